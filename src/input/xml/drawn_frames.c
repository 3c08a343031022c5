#include "src/input/xml/drawn_frames.h"

#include <math.h>

static int compare_places(const void *left, const void *right)
{
    const struct drawn_frame *a = left, *b = right;
    if (a->y != b->y)
        return COMPARE(a->y, b->y);
    return a->left != b->left     ? COMPARE(a->left, b->left)
           : a->right != b->right ? COMPARE(a->right, b->right)
                                  : COMPARE(a->frame, b->frame);
}

static void turn_over(struct drawn_frames *drawn)
{
    for (size_t i = 0; i < drawn->count; i++)
        drawn->items[i].y = -drawn->items[i].y;
    ARRAY_SORT(*drawn, compare_places);
}

/* How many frames the first row has, if they could all be roots, and what they cover; else 0. */
static size_t count_roots(const struct drawn_frames *drawn, double *width)
{
    size_t count = 0;
    for (*width = 0; count < drawn->count && drawn->items[count].y == drawn->items[0].y; count++) {
        if (!drawn->items[count].is_all)
            return 0;
        *width += drawn->items[count].right - drawn->items[count].left;
    }
    return count;
}

/* Puts the rows in order from the roots, which are at the top of an icicle graph and else the
 * bottom. Returns how many there are. */
static size_t sort_from_roots(struct drawn_frames *drawn)
{
    double top_width, bottom_width;
    ARRAY_SORT(*drawn, compare_places);
    size_t at_top = count_roots(drawn, &top_width);
    turn_over(drawn);
    size_t at_bottom = count_roots(drawn, &bottom_width);
    if (!at_top || (at_bottom && bottom_width >= top_width))
        return at_bottom;
    turn_over(drawn);
    return at_top;
}

/* Gives each frame its total, as a whole number of the event's unit. */
static void weigh(struct drawn_frames *drawn, struct collector *collector, struct event *event)
{
    struct drawn_frame *frames = drawn->items;
    unsigned decimals = 0;
    for (size_t i = 0; i < drawn->count; i++)
        decimals = frames[i].weight.decimals > decimals ? frames[i].weight.decimals : decimals;
    if (event->unit == UNIT_UNKNOWN)
        decimals_scale(collector, event, (struct decimal){0, decimals});
    for (size_t i = 0; i < drawn->count; i++) {
        struct decimal weight = frames[i].weight;
        frames[i].self = event->unit == UNIT_UNKNOWN
                             ? decimals_scale(collector, event, weight)
                             : unit_convert(weight.digits, collector->input.unit_factor);
        if (event->unit != UNIT_UNKNOWN && frames[i].self != UINT64_MAX)
            frames[i].self /= times_ten(1, weight.decimals);
    }
    double density = (double)frames[0].self / (frames[0].right - frames[0].left);
    for (size_t i = 0; i < drawn->count; i++)
        if (!frames[i].has_weight && isfinite(density))
            frames[i].self =
                (uint64_t)fmin(round((frames[i].right - frames[i].left) * density), 0x1p63);
}

/* `*first` is the first of the callers that do not lie wholly to the left. Rounding can leave a
 * narrow frame over several, and then the one with the weight for it is its caller. */
static struct drawn_frame *find_caller(struct drawn_frame **first, const struct drawn_frame *end,
                                       const struct drawn_frame *frame)
{
    const size_t most_tried = 8;
    while (*first < end && (*first)->right + frame->slack < frame->right)
        ++*first;
    struct drawn_frame *best = NULL;
    double best_fit = -INFINITY;
    for (struct drawn_frame *caller = *first;
         caller < end && caller < *first + most_tried && caller->left <= frame->left + frame->slack;
         caller++) {
        double overlap = fmin(caller->right, frame->right) - fmax(caller->left, frame->left);
        double fit = overlap + (caller->self >= frame->self ? 4 * frame->slack : 0);
        if (fit > best_fit + frame->slack / 100) {
            best = caller;
            best_fit = fit;
        }
    }
    return best;
}

static bool link_rows(struct drawn_frames *drawn, size_t roots, struct collector *collector,
                      struct error *err)
{
    struct drawn_frame *end = drawn->items + drawn->count, *callers = drawn->items,
                       *row = callers + roots;
    size_t overdrawn = 0;
    for (struct drawn_frame *frame = row; frame < end; frame++) {
        if (frame->y != row->y) {
            callers = row;
            row = frame;
        }
        struct drawn_frame *caller = find_caller(&callers, row, frame);
        if (!caller)
            return fail(err, "line %zu: this frame rests on no other", frame->line);
        overdrawn += frame->self > caller->self;
        frame->self = frame->self > caller->self ? caller->self : frame->self;
        caller->self -= frame->self;
        frame->node = tree_child(&collector->profile->tree, caller->node, frame->frame);
    }
    if (overdrawn)
        collector_warn(collector, NO_QUOTE,
                       "%zu frame%s cut to fit the weight of the caller, as the titles' weights "
                       "are rounded or do not add up",
                       overdrawn, overdrawn == 1 ? " was" : "s were");
    return true;
}

/* What is counted, such as "pages", becomes the event, so that different things stay apart. Only
 * weights with no unit can be given decimals. */
static struct event *event_of(const struct drawn_frames *drawn, struct profile *profile,
                              enum unit unit)
{
    bool is_named = unit == UNIT_EVENTS && drawn->unit_text[0];
    for (size_t i = 0; !unit_is_measure(unit) && i < drawn->count; i++)
        if (drawn->items[i].weight.decimals)
            unit = UNIT_UNKNOWN;
    return profile_event(
        profile, is_named ? drawn->unit_text : profile_text(profile, span_of(UNNAMED_EVENT)), unit);
}

bool drawn_frames_collect(struct drawn_frames *drawn, struct collector *collector,
                          struct error *err)
{
    size_t roots = sort_from_roots(drawn);
    if (!roots)
        return fail(err, "the graph has no frame named 'all', which the others would rest on");
    struct scaled_unit given = unit_parse(span_of(drawn->unit_text));
    struct sample_origin origin =
        collector_origin_of(event_of(drawn, collector->profile, given.unit));
    collector->input.unit_factor = given.factor;
    weigh(drawn, collector, origin.event);
    for (size_t i = 0; i < roots; i++)
        drawn->items[i].node = collector_root(collector, &origin);
    if (!link_rows(drawn, roots, collector, err))
        return false;
    for (size_t i = 0; i < drawn->count; i++) {
        origin.tally.weight = drawn->items[i].self;
        if (origin.tally.weight && collector_selects(collector, NO_TIME, NO_ID))
            collector_add_at(collector, &origin, drawn->items[i].node);
    }
    decimals_note(collector, origin.event);
    return true;
}
