#include "aggregate/compare/run_set.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/compare/sample_size.h"
#include "aggregate/model/event_name.h"
#include "aggregate/names/namesakes.h"
#include "aggregate/names/script.h"
#include "aggregate/names/stable_name.h"
#include "aggregate/view/groups.h"

enum { SAMPLES_OF_A_MEASUREMENT = 10000 };

/* Starting a process varies by some tenths of a millisecond, however little it then does. As a
 * sample's weight, this gives a run of 1 ms that much noise, and one of a second the usual 1%. */
enum { LEAST_NS_OF_A_TIMING = 100000 };

void run_set_init(struct run_set *run_set)
{
    *run_set = (struct run_set){.view.unit = UNIT_UNKNOWN};
    profile_init(&run_set->profile);
    tree_init(&run_set->view.tree);
}

void run_set_free(struct run_set *run_set)
{
    for (size_t i = 0; i < run_set->runs.count; i++) {
        free(run_set->runs.items[i].stacks.items);
        free(run_set->runs.items[i].lines.items);
    }
    free(run_set->runs.items);
    view_free(&run_set->view);
    profile_free(&run_set->profile);
}

/* Which description of a function to keep where the runs differ. Folded stacks have no modules, so
 * what an input with them says counts for more. */
static int authority_of(const struct shown_function *function)
{
    if (function->module)
        return function->own ? 4 : 3;
    if (function->kind == FRAME_GROUP)
        return 2;
    return function->own;
}

/* A script's function always has its whole path here, and one with no name its line too. */
static const char *name_with_script(struct run_set *run_set, const struct shown_function *from,
                                    const char *bare_name, const char *script)
{
    bool is_anonymous = strcmp(bare_name, ANONYMOUS_FUNCTION) == 0;
    uint32_t line = is_anonymous ? namesakes_split(span_of(from->name)).line : 0;
    return namesakes_join(&run_set->profile, bare_name, span_of(script), line);
}

/* The name alone is the key, since the two builds may be files of different names. It is made from
 * the bare name, since whether a function has a namesake depends on what each run sampled. */
static frame_id adopt_function(struct run_set *run_set, const struct view *view,
                               const struct shown_function *from, bool is_thread)
{
    struct buffer text = {0};
    if (!is_thread)
        stable_name(span_of(from->bare_name), &text);
    else if (groups_name_is_label(&view->options->groups, from->name))
        buffer_add_text(&text, from->name); /* Its numbers are data, as in "status=404". */
    else
        stable_thread_name(span_of(from->bare_name), &text);
    const char *bare_name = profile_text(&run_set->profile, buffer_span(&text));
    buffer_free(&text);

    const char *script = is_thread ? NULL : profile_copy_text(&run_set->profile, from->script);
    const char *name = script ? name_with_script(run_set, from, bare_name, script) : bare_name;
    struct shown_function adopted = {.name = name,
                                     .module = profile_copy_text(&run_set->profile, from->module),
                                     .kind = is_thread ? FRAME_GROUP : from->kind,
                                     .named = from->named,
                                     .own = from->own && !is_thread,
                                     .bare_name = bare_name,
                                     .script = script,
                                     .script_line =
                                         script ? namesakes_split(span_of(name)).line : 0};
    struct shown_function *function =
        registry_intern(&run_set->view.frames.functions, &name, sizeof name, sizeof *function);
    adopted.needs_directory = function->needs_directory |= from->needs_directory;
    if (!function->bare_name || authority_of(&adopted) > authority_of(function))
        *function = adopted;
    return frame_of(registry_index(function), false);
}

/* Functions of one name in several modules become one. Of those that this run is the first to have,
 * the heaviest gives the module, so that it does not matter which is met first. */
static void choose_modules(struct run_set *run_set, const struct view *view, const frame_id *frames,
                           size_t known_before)
{
    const struct registry *from = &view->frames.functions, *all = &run_set->view.frames.functions;
    uint64_t *self = alloc_zeroed(from->count, sizeof *self),
             *most = alloc_zeroed(all->count, sizeof *most);
    for (node_id id = 1; id < view->tree.count; id++)
        self[frame_function_index(view->tree.nodes[id].key)] += tree_self(&view->tree, id).weight;
    for (size_t i = 0; i < from->count; i++) {
        size_t index = frame_function_index(frames[i] - 1);
        if (!frames[i] || index < known_before)
            continue;
        const struct shown_function *function = from->items[i];
        struct shown_function *adopted = all->items[index];
        if (authority_of(function) != authority_of(adopted) || self[i] < most[index])
            continue;
        most[index] = self[i] + 1;
        adopted->module = profile_copy_text(&run_set->profile, function->module);
    }
    free(most);
    free(self);
}

/* Folded stacks do not say whether their first frames are threads. If one were taken for a function
 * of the user's, it would be charged with all that a collector or a compiler does. */
static bool starts_with_threads(const struct view *view)
{
    const struct tree *tree = &view->tree;
    bool *is_thread = alloc_zeroed(tree->count, sizeof *is_thread);
    uint64_t weight = 0;
    for (node_id id = 1; id < tree->count; id++) {
        node_id root = tree->nodes[id].parent;
        if (!root || tree->nodes[root].parent || is_thread[root])
            continue;
        const struct shown_function *above = view_function(view, root),
                                    *next = view_function(view, id);
        is_thread[root] = above->kind != FRAME_GROUP && !above->module && !above->script &&
                          above->own && !is_entry_point(span_of(above->name)) &&
                          (!next->named || is_entry_point(span_of(next->name)));
        weight += is_thread[root] ? view->totals[root].weight : 0;
    }
    free(is_thread);
    return weight > view->total.weight / 2;
}

/* `frames` is by the view's function, and holds the run set's frame plus 1. */
static void adopt_stacks(struct run_set *run_set, struct run *run, const struct view *view,
                         frame_id *frames)
{
    const struct tree *tree = &view->tree;
    node_id *copies = alloc_zeroed(tree->count, sizeof *copies);
    bool has_threads = starts_with_threads(view);
    for (node_id id = 1; id < tree->count; id++) {
        const struct shown_function *function = view_function(view, id);
        node_id parent = tree->nodes[id].parent;
        frame_id *frame = &frames[registry_index(function)];
        bool is_thread =
            function->kind == FRAME_GROUP ||
            (!parent && !function->module && !function->script && tree->nodes[id].first_child &&
             (has_threads || looks_like_thread(span_of(function->name))));
        if (!*frame)
            *frame = adopt_function(run_set, view, function, is_thread) + 1;
        copies[id] = tree_child(&run_set->view.tree, copies[parent], *frame - 1);
        if (!tally_is_empty(tree_self(tree, id)))
            ARRAY_PUSH(run->stacks, (struct run_stack){copies[id], tree_self(tree, id)});
        run->unnamed += function->named ? 0 : (double)tree_self(tree, id).weight;
        if (function->kind == FRAME_GROUP && strcmp(function->name, TRUNCATED_FRAME) == 0)
            run->truncated += (double)view->totals[id].weight;
    }
    run->unnamed /= fmax((double)view->total.weight, 1);
    run->truncated /= fmax((double)view->total.weight, 1);
    free(copies);
}

static void adopt_symbols(struct run_set *run_set, const struct view *view, const frame_id *frames)
{
    for (size_t i = 0; i < view->frames.symbols.count; i++) {
        const struct shown_symbol *symbol = view->frames.symbols.items[i];
        if (frames[symbol->function])
            frames_add_symbol(&run_set->view.frames,
                              profile_copy_text(&run_set->profile, symbol->raw),
                              frame_function_index(frames[symbol->function] - 1));
    }
}

static void adopt_lines(struct run_set *run_set, struct run *run, const struct view *view,
                        const frame_id *frames)
{
    for (location_id id = 0; view->by_owner && id < view->profile->locations.count; id++) {
        const struct location *location = profile_location_at(view->profile, id);
        const char *file = location->function->file ? location->function->file : location->file;
        frame_id shown = view->frames.of_location[id];
        if (!file || shown == NO_FRAME || !frames[frame_function_index(shown)])
            continue;
        ARRAY_PUSH(run->lines,
                   (struct run_line){profile_copy_text(&run_set->profile, file),
                                     frame_function_index(frames[frame_function_index(shown)] - 1),
                                     location->function->start_line,
                                     location->file == file ? location->line : 0,
                                     view->by_owner[id]});
    }
}

static bool is_all_cpu_time(const struct view *view, const struct input *input)
{
    struct event_name name = event_name_parse(span_of(view->event.name ? view->event.name : ""));
    return span_ends(name.base, "-clock") && view->unit == UNIT_NANOSECONDS &&
           !span_is(name.modifiers, "k") && !input->unselected &&
           view->total.weight == view->event.total.weight;
}

static struct input adopt_input(struct run_set *run_set, const struct profile *profile)
{
    struct input input = profile_sum_of_inputs(profile);
    input.path = profile_copy_text(&run_set->profile, profile->inputs.items[0].path);
    input.format = profile->inputs.items[0].format;
    for (size_t fact = 0; fact < FACT_COUNT; fact++)
        input.facts[fact] =
            profile_copy_text(&run_set->profile, profile->inputs.items[0].facts[fact]);
    ARRAY_PUSH(run_set->profile.inputs, input);
    return input;
}

/* A clock's samples stand for time even where they come without their periods. */
static bool units_are_comparable(enum unit a, enum unit b, const char *event)
{
    if (a == b || a == UNIT_UNKNOWN || b == UNIT_UNKNOWN)
        return true;
    if (unit_is_measure(a) == unit_is_measure(b))
        return !unit_is_measure(a);
    enum unit measure = unit_is_measure(a) ? a : b, count = unit_is_measure(a) ? b : a;
    bool is_clock = event && event_unit(span_of(event)) == UNIT_NANOSECONDS;
    return measure == UNIT_NANOSECONDS && (count == UNIT_SAMPLES || is_clock);
}

static bool adopt_event(struct run_set *run_set, const struct view *view, struct error *err)
{
    const char *name = view->event.name, *known = run_set->view.event.name;
    bool is_named = name && strcmp(name, UNNAMED_EVENT) != 0;
    if (is_named && known && !event_names_agree(name, known))
        return fail(err,
                    "its event is %s, but that of the runs before it is %s, and different events "
                    "cannot be compared",
                    name, known);
    if (!units_are_comparable(view->unit, run_set->view.unit, is_named ? name : known))
        return fail(err,
                    "its weights are in %s, but those of the runs before it are in %s, and these "
                    "cannot be compared",
                    unit_name(view->unit), unit_name(run_set->view.unit));
    if (is_named && !known)
        run_set->view.event.name = profile_copy_text(&run_set->profile, name);
    if (run_set->view.unit == UNIT_UNKNOWN ||
        (run_set->view.unit == UNIT_SAMPLES && view->unit != UNIT_UNKNOWN))
        run_set->view.unit = view->unit;
    return true;
}

bool run_set_add(struct run_set *run_set, enum side side, const struct view *view,
                 const struct notes *notes, struct error *err)
{
    if (!adopt_event(run_set, view, err))
        return false;
    notes_add_all(&run_set->profile.notes, notes);
    struct run run = {
        .side = side, .input = adopt_input(run_set, view->profile), .unit = view->unit};
    run.worth = pow(10, -(double)view->event.decimals);
    /* Waits, pages and a whole run's time are measured, not sampled, however few they are. */
    double measured = (double)view->total.weight / SAMPLES_OF_A_MEASUREMENT;
    if (event_is_derived(view->event.name))
        run.sample_weight = measured;
    else if (run.input.blind_spots & BLIND_TO_STACKS)
        run.sample_weight =
            fmax(measured, view->unit == UNIT_NANOSECONDS ? LEAST_NS_OF_A_TIMING : 0);
    else if (!view->total.samples && view->total.weight)
        run.sample_weight = sample_size_guess(&view->tree);
    run.total = run_amount(&run, view->total);
    run.is_all_cpu_time = is_all_cpu_time(view, &run.input);
    frame_id *frames = alloc_zeroed(view->frames.functions.count, sizeof *frames);
    size_t known_before = run_set->view.frames.functions.count;
    adopt_stacks(run_set, &run, view, frames);
    choose_modules(run_set, view, frames, known_before);
    adopt_symbols(run_set, view, frames);
    adopt_lines(run_set, &run, view, frames);
    free(frames);
    ARRAY_PUSH(run_set->runs, run);
    run_set->run_counts[side]++;
    return true;
}
