#include "src/input/xml/flame_svg.h"

#include <math.h>
#include <stdlib.h>

#include "src/input/folded/frames.h"
#include "src/input/folded/weight.h"
#include "src/input/xml/stream.h"

struct drawn_frame {
    double left, right, y;
    double slack; /* How far rounding may have moved an edge. */
    location_id frame;
    bool is_all;
    size_t line;
    uint64_t self; /* At first its total, from which its callees' are taken. */
    node_id node;
};

struct svg_reader {
    struct named_frames frames;
    struct buffer title, scratch;
    bool has_title, differential;
    ARRAY(struct drawn_frame) drawn;
    uint64_t overdrawn; /* Frames that weigh more than their caller has left. */
};

bool flame_svg_probe(struct span head)
{
    while (xml_skip_markup(&head, "<!--", "-->") || xml_skip_markup(&head, "<?", "?>") ||
           xml_skip_markup(&head, "<!DOCTYPE svg", ">"))
        continue;
    return span_starts(head, "<svg") && span_has(head, "%)</title>");
}

/* "name (1,234 samples, 12.3%)", where a differential graph has "; +1.2%" before the bracket. */
static bool parse_title(struct svg_reader *reader, struct span *name, uint64_t *weight)
{
    struct span title = buffer_span(&reader->title), figures;
    if (!span_ends(span_trim(title), "%)") || !span_split_last(title, " (", name, &figures))
        return false;
    reader->differential |= span_has(figures, ";");
    struct span count = span_word(&figures);
    reader->scratch.size = 0;
    for (size_t i = 0; i < count.size; i++)
        buffer_add(&reader->scratch, &count.at[i], count.at[i] != ',');
    struct decimal number;
    if (!weight_parse(buffer_span(&reader->scratch), &number) || number.decimals)
        return false;
    *weight = number.digits;
    return true;
}

/* NAN if the attribute is missing or no number. */
static double length_of(struct svg_reader *reader, const struct xml_element *element,
                        const char *prefix, const char *name, double *slack)
{
    struct span text = span_trim(xml_attribute(element, prefix, name, &reader->scratch));
    struct decimal number;
    *slack = prefix ? 0 : span_take_suffix(&text, "%") ? 0.0002 : 0.11;
    return weight_parse(text, &number) ? (double)number.digits / pow(10, number.decimals) : NAN;
}

static bool add_frame(struct xml_stream *stream, const struct xml_element *rect)
{
    struct svg_reader *reader = stream->context;
    struct drawn_frame frame = {.line = xml_line(stream)};
    struct span name;
    if (!parse_title(reader, &name, &frame.self))
        return fail(stream->err, "the title '%.*s' does not give a frame's weight",
                    SPAN_QUOTED(buffer_span(&reader->title)));
    frame.y = length_of(reader, rect, NULL, "y", &frame.slack);
    /* inferno also gives the exact edges, in units of weight. */
    const char *exact = isnan(length_of(reader, rect, "fg", "x", &frame.slack)) ? NULL : "fg";
    frame.left = length_of(reader, rect, exact, "x", &frame.slack);
    frame.right = frame.left + length_of(reader, rect, exact, exact ? "w" : "width", &frame.slack);
    if (isnan(frame.right + frame.y))
        return fail(stream->err, "the frame '%.*s' has no place", SPAN_QUOTED(name));
    frame.is_all = span_is(name, "all") || !name.size;
    frame.frame = named_frames_get(&reader->frames, name);
    ARRAY_PUSH(reader->drawn, frame);
    return true;
}

static bool start_element(struct xml_stream *stream, const struct xml_element *element)
{
    struct svg_reader *reader = stream->context;
    if (span_is(element->name, "title") && stream->depth > 1) {
        reader->title.size = 0;
        reader->has_title = true;
        stream->text = &reader->title;
    } else if (span_is(element->name, "rect") && reader->has_title) {
        reader->has_title = false;
        return add_frame(stream, element);
    }
    return true;
}

static bool end_element(struct xml_stream *stream, struct span name)
{
    stream->text = NULL;
    ((struct svg_reader *)stream->context)->has_title &= !span_is(name, "g");
    return true;
}

static int compare_places(const void *left, const void *right)
{
    const struct drawn_frame *a = left, *b = right;
    if (a->y != b->y)
        return COMPARE(a->y, b->y);
    return a->left != b->left     ? COMPARE(a->left, b->left)
           : a->right != b->right ? COMPARE(a->right, b->right)
                                  : COMPARE(a->frame, b->frame);
}

/* Puts the rows in order from the root, which is at the top of an icicle graph and else
 * the bottom. */
static bool sort_from_root(struct svg_reader *reader, struct error *err)
{
    struct drawn_frame *frames = reader->drawn.items;
    size_t count = reader->drawn.count;
    for (int attempt = 0; count && attempt < 2; attempt++) {
        for (size_t i = 0; i < count; i++)
            frames[i].y = -frames[i].y;
        ARRAY_SORT(reader->drawn, compare_places);
        if (frames[0].is_all && (count == 1 || frames[1].y != frames[0].y))
            return true;
    }
    return fail(err, "the graph has no frame named 'all', which the others would rest on");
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

static bool link_rows(struct svg_reader *reader, struct tree *tree, struct error *err)
{
    struct drawn_frame *end = reader->drawn.items + reader->drawn.count,
                       *callers = reader->drawn.items, *row = callers + 1;
    for (struct drawn_frame *frame = row; frame < end; frame++) {
        if (frame->y != row->y) {
            callers = row;
            row = frame;
        }
        struct drawn_frame *caller = find_caller(&callers, row, frame);
        if (!caller)
            return fail(err, "line %zu: this frame rests on no other", frame->line);
        /* Weights with fractions were rounded one by one. */
        reader->overdrawn += frame->self > caller->self;
        caller->self -= frame->self > caller->self ? caller->self : frame->self;
        frame->node = tree_child(tree, caller->node, frame->frame);
    }
    return true;
}

static bool add_stacks(struct svg_reader *reader, struct collector *collector, struct error *err)
{
    struct sample_origin origin = collector_plain_origin(collector);
    reader->drawn.items[0].node = collector_root(collector, &origin);
    if (!link_rows(reader, &collector->profile->tree, err))
        return false;
    for (size_t i = 0; i < reader->drawn.count; i++) {
        origin.tally.weight = decimals_scale(collector, origin.event,
                                             (struct decimal){reader->drawn.items[i].self, 0});
        if (origin.tally.weight && collector_selects(collector, NO_TIME, NO_ID))
            collector_add_at(collector, &origin, reader->drawn.items[i].node);
    }
    collector_note(collector, NO_QUOTE,
                   "rebuilt from a picture: frames that were too narrow to be drawn are missing, "
                   "and count for their callers");
    if (reader->differential)
        collector_note(
            collector, NO_QUOTE,
            "this is a differential graph, and only the side that gave its widths is read");
    if (reader->overdrawn)
        collector_warn(
            collector, NO_QUOTE,
            "%zu frames weigh more than their callers have room for, so the total is too high",
            (size_t)reader->overdrawn);
    return true;
}

bool flame_svg_read(struct reading *reading, struct error *err)
{
    struct svg_reader reader = {.frames.profile = reading->profile};
    struct xml_stream stream = {.reading = reading,
                                .err = err,
                                .context = &reader,
                                .start = start_element,
                                .end = end_element};
    bool ok = xml_parse(&stream) &&
              (stream.root_closed ||
               fail(err, "line %zu: the graph is cut short, and its frames come in no order",
                    stream.last_line)) &&
              sort_from_root(&reader, err) && add_stacks(&reader, reading->collector, err);
    named_frames_free(&reader.frames);
    buffer_free(&reader.title);
    buffer_free(&reader.scratch);
    free(reader.drawn.items);
    return ok;
}
