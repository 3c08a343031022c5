/* Writes a saved profile, which is a pprof file with a few fields of our own. */
#include "render/store/pprof.h"

#include <stdlib.h>

#include "aggregate/base/limits.h"
#include "aggregate/view/selection.h"
#include "render/store/deflate.h"
#include "render/store/pprof_labels.h"
#include "render/store/pprof_times.h"

/* A message may be written in pieces, so each element is packed as a profile of its own. */
struct writer {
    const struct view *view;
    const struct notes *notes;
    struct selection stacks;
    struct buffer bytes;
    struct registry strings, functions, mappings;
    /* A location is a frame and the calls inlined into it, so locations form a tree of their own,
     * whose nodes serve as their ids. */
    struct tree locations;
    bool *location_used;
    struct arena scratch; /* For the parts of one message. */
    /* The samples of a root mostly come together, and have the same labels. */
    const struct root *last_root;
    Pprof__Sample labelled;
    struct arena label_room;
};

static void emit(struct writer *writer, Pprof__Profile piece)
{
    piece.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&pprof__profile__descriptor);
    pprof__profile__pack(
        &piece, (uint8_t *)buffer_extend(&writer->bytes, pprof__profile__get_packed_size(&piece)));
}

static void emit_sample_type(struct writer *writer, const char *name, const char *unit)
{
    Pprof__ValueType type = PPROF__VALUE_TYPE__INIT;
    WIRE_SET(type, type, pprof_add_string(&writer->strings, name));
    WIRE_SET(type, unit, pprof_add_string(&writer->strings, unit));
    emit(writer,
         (Pprof__Profile){.n_sample_types = 1, .sample_types = (Pprof__ValueType *[]){&type}});
}

static bool is_saved(const struct view *view, size_t event)
{
    return !view->options->event || view->event.chosen[event];
}

/* By event: 1 + its index among those saved, or 0. */
static size_t *emit_sample_types(struct writer *writer, size_t *count)
{
    const struct view *view = writer->view;
    const struct registry *events = &view->profile->events;
    size_t *numbers = alloc_zeroed(events->count, sizeof *numbers);
    const char *shown = NULL;
    for (size_t i = 0; i < events->count; i++) {
        const struct event *event = events->items[i];
        if (!is_saved(view, i))
            continue;
        numbers[i] = ++*count;
        emit_sample_type(writer, registry_format(&writer->strings, "%s_samples", event->name),
                         "count");
        emit_sample_type(writer, event->name, pprof_unit_name(event->unit));
        if (!shown && view->event.chosen[i] && !tally_is_empty(event->total))
            shown = event->name;
    }
    emit(writer,
         (Pprof__Profile){.has_default_sample_type = true,
                          .default_sample_type = pprof_add_string(&writer->strings, shown)});
    return numbers;
}

/* A label may hold anything, such as a user's name, so a redacted profile is saved without them. */
static void emit_sample(struct writer *writer, const struct root *root, Pprof__Sample sample)
{
    const struct label_set *labels = writer->view->profile->redacted ? NULL : root->labels;
    if (root != writer->last_root) {
        arena_reset(&writer->label_room);
        pprof_labels_write(root, labels, &writer->strings, &writer->label_room, &writer->labelled);
        writer->last_root = root;
    }
    sample.labels = writer->labelled.labels;
    sample.n_labels = writer->labelled.n_labels;
    emit(writer, (Pprof__Profile){.n_samples = 1, .samples = (Pprof__Sample *[]){&sample}});
}

struct node_info {
    node_id location; /* The id of pprof's location that ends at this node of the stacks. */
    node_id caller;   /* The node at which the location before that one ends. */
    uint32_t root;
    uint32_t frames; /* Of the location. */
};

static struct node_info *find_locations(struct writer *writer, const struct tree *tree)
{
    struct node_info *infos = alloc_zeroed(tree->count, sizeof *infos);
    for (node_id id = 1; id < tree->count; id++) {
        struct node node = tree->nodes[id];
        struct node_info above = infos[node.parent];
        if (node.parent == TREE_TOP) {
            infos[id].root = node.key;
            continue;
        }
        const struct location *location = selection_location(&writer->stacks, node.key);
        const struct function *host =
            above.location
                ? selection_location(&writer->stacks, tree->nodes[node.parent].key)->function
                : NULL;
        bool joins = location->inlined && location->function->name && host && host->name &&
                     host->module == location->function->module && above.frames < MOST_INLINED;
        infos[id] = (struct node_info){
            tree_child(&writer->locations, joins ? above.location : TREE_TOP, node.key),
            joins ? above.caller : node.parent, above.root, joins ? above.frames + 1 : 1};
    }
    return infos;
}

static void emit_samples(struct writer *writer, const struct tree *tree)
{
    size_t event_count = 0, *event_numbers = emit_sample_types(writer, &event_count);
    struct node_info *infos = find_locations(writer, tree);
    int64_t *values = alloc_zeroed(event_count * 2, sizeof *values);
    ARRAY(uint64_t) stack = {0};
    writer->location_used = alloc_zeroed(writer->locations.count, sizeof *writer->location_used);
    const struct times *times = &writer->stacks.times;
    size_t next_cell = 0;
    for (node_id id = 1; id < tree->count; id++) {
        size_t first_cell = next_cell;
        while (next_cell < times->cells.count && times->cells.items[next_cell].node == id)
            next_cell++;
        if (tally_is_empty(tree_self(tree, id)))
            continue;
        stack.count = 0;
        for (node_id at = id; infos[at].location; at = infos[at].caller) {
            ARRAY_PUSH(stack, infos[at].location);
            writer->location_used[infos[at].location] = true;
        }
        const struct root *root = writer->view->profile->roots.items[infos[id].root];
        int64_t *pair = &values[(event_numbers[registry_index(root->event)] - 1) * 2];
        pair[0] = (int64_t)tree_self(tree, id).samples;
        pair[1] = (int64_t)tree_self(tree, id).weight;
        Pprof__Sample sample = {PROTOBUF_C_MESSAGE_INIT(&pprof__sample__descriptor),
                                .n_locations = stack.count, .locations = stack.items,
                                .n_values = event_count * 2, .values = values};
        arena_reset(&writer->scratch);
        if (next_cell > first_cell)
            pprof_times_write(times->cells.items + first_cell, next_cell - first_cell,
                              tree_self(tree, id), &writer->scratch, &sample);
        emit_sample(writer, root, sample);
        pair[0] = pair[1] = 0;
    }
    free(stack.items);
    free(values);
    free(infos);
    free(event_numbers);
}

static uint64_t function_id(struct writer *writer, uint32_t key)
{
    const struct location *location = selection_location(&writer->stacks, key);
    const struct function *ours = location->function;
    const char *file = location->line ? location->file : ours->file;
    const void *identity[] = {ours, file};
    size_t known = writer->functions.count;
    uint64_t number = registry_index(registry_intern(&writer->functions, identity, sizeof identity,
                                                     sizeof identity)) +
                      1;
    if (number <= known)
        return number;
    Pprof__Function function = PPROF__FUNCTION__INIT;
    WIRE_SET(function, id, number);
    WIRE_SET(
        function, name,
        pprof_add_string(&writer->strings, selection_function(&writer->stacks, key)->bare_name));
    WIRE_SET(function, system_name, pprof_add_string(&writer->strings, ours->name));
    WIRE_SET(function, file, pprof_add_string(&writer->strings, file));
    if (file == ours->file) {
        WIRE_SET(function, start_line, ours->start_line);
    } else {
        WIRE_SET(function, start_file, pprof_add_string(&writer->strings, ours->file));
        WIRE_SET(function, line_in_start_file, ours->start_line);
    }
    emit(writer, (Pprof__Profile){.n_functions = 1, .functions = (Pprof__Function *[]){&function}});
    return number;
}

/* An address is an offset in its module, so every mapping starts at 0. */
static uint64_t mapping_id(struct writer *writer, const struct module *module)
{
    size_t known = writer->mappings.count;
    uint64_t number = module ? registry_index(registry_intern(&writer->mappings, &module,
                                                              sizeof module, sizeof module)) +
                                   1
                             : 0;
    if (number <= known)
        return number;
    Pprof__Mapping mapping = PPROF__MAPPING__INIT;
    WIRE_SET(mapping, id, number);
    WIRE_SET(mapping, limit, UINT64_MAX);
    WIRE_SET(mapping, path, pprof_add_string(&writer->strings, module->path));
    WIRE_SET(mapping, name, pprof_add_string(&writer->strings, module->name));
    WIRE_SET(mapping, build_id, pprof_add_string(&writer->strings, module->build_id));
    WIRE_SET(mapping, has_functions, true); /* So that pprof looks for no binary. */
    emit(writer, (Pprof__Profile){.n_mappings = 1, .mappings = (Pprof__Mapping *[]){&mapping}});
    return number;
}

/* pprof names a profile after its first mapping. */
static void emit_main_mapping(struct writer *writer)
{
    for (node_id id = 1; id < writer->locations.count && !writer->mappings.count; id++) {
        uint32_t key = writer->locations.nodes[id].key;
        if (writer->location_used[id] && selection_function(&writer->stacks, key)->own)
            mapping_id(writer, selection_location(&writer->stacks, key)->function->module);
    }
}

static uint32_t traits_of(const struct writer *writer, uint32_t key)
{
    const struct location *location = selection_location(&writer->stacks, key);
    uint32_t ownership = location->function->ownership;
    if (writer->view->options->own.count)
        ownership =
            selection_function(&writer->stacks, key)->own ? OWNERSHIP_OWN : OWNERSHIP_LIBRARY;
    return (uint32_t)location->function->kind << 3 | ownership << 1 | location->inlined;
}

static void emit_location(struct writer *writer, node_id id)
{
    struct arena *arena = &writer->scratch;
    arena_reset(arena);
    const struct node *nodes = writer->locations.nodes;
    size_t depth = 0;
    for (node_id at = id; at; at = nodes[at].parent)
        depth++;
    const struct location *innermost = selection_location(&writer->stacks, nodes[id].key);
    Pprof__Location location = PPROF__LOCATION__INIT;
    WIRE_SET(location, id, id);
    WIRE_SET(location, mapping, mapping_id(writer, innermost->function->module));
    WIRE_SET(location, address, innermost->offset);
    location.lines = arena_alloc(arena, depth * sizeof *location.lines);
    location.traits = arena_alloc(arena, depth * sizeof *location.traits);
    for (node_id at = id; at; at = nodes[at].parent) {
        const struct location *ours = selection_location(&writer->stacks, nodes[at].key);
        location.traits[location.n_traits++] = traits_of(writer, nodes[at].key);
        if (!ours->function->name)
            continue;
        Pprof__Line *line = location.lines[location.n_lines++] = arena_alloc(arena, sizeof *line);
        *line = (Pprof__Line)PPROF__LINE__INIT;
        WIRE_SET(*line, function, function_id(writer, nodes[at].key));
        WIRE_SET(*line, line, ours->line);
    }
    emit(writer, (Pprof__Profile){.n_locations = 1, .locations = (Pprof__Location *[]){&location}});
}

/* Inputs that disagree on a fact give the first value, marked. */
static const char *merged_fact(struct writer *writer, enum fact fact)
{
    const struct profile *profile = writer->view->profile;
    static const char mark[] = ", and others";
    const char *merged = NULL;
    for (size_t i = 0; i < profile->inputs.count; i++) {
        const char *value = profile->inputs.items[i].facts[fact];
        if (value && merged && value != merged)
            return span_ends(span_of(merged), mark)
                       ? merged
                       : registry_format(&writer->strings, "%s%s", merged, mark);
        merged = value ? value : merged;
    }
    return merged;
}

static int64_t warning_string(struct writer *writer, const struct note *note)
{
    if (strcmp(note->text, SAVED_WARNING) == 0)
        return pprof_add_string(&writer->strings, note->quote);
    return pprof_add_string(&writer->strings, registry_format(&writer->strings, "%s%s%s%s%s",
                                                              note->subject ? note->subject : "",
                                                              note->subject ? ": " : "", note->text,
                                                              note->quote ? ": " : "",
                                                              note->quote ? note->quote : ""));
}

static Pprof__Measures measures_message(struct measures measures)
{
    Pprof__Measures message = PPROF__MEASURES__INIT;
    WIRE_SET(message, runs, measures.runs);
    WIRE_SET(message, wall_ns, measures.wall_ns);
    WIRE_SET(message, cpu_ns, measures.cpu_ns);
    WIRE_SET(message, peak_rss_bytes, measures.peak_rss_bytes);
    WIRE_SET(message, work, measures.work);
    if (measures.queued_ns)
        WIRE_SET(message, queued_ns, measures.queued_ns);
    if (measures.is_together)
        WIRE_SET(message, is_together, true);
    return message;
}

static Pprof__Pairing pairing_message(struct pairing pairing, Pprof__Measures *alone)
{
    Pprof__Pairing message = PPROF__PAIRING__INIT;
    WIRE_SET(message, id, pairing.id);
    WIRE_SET(message, is_sequential, pairing.is_sequential);
    WIRE_SET(message, is_of_waits, pairing.is_of_waits);
    *alone = measures_message(pairing.alone);
    message.alone = pairing.alone.runs ? alone : NULL;
    return message;
}

static void emit_metadata(struct writer *writer)
{
    const struct profile *profile = writer->view->profile;
    int64_t facts[FACT_COUNT], *warnings = alloc_zeroed(writer->notes->count, sizeof *warnings);
    struct input sum = profile_sum_of_inputs(profile);
    Pprof__Saved saved = PPROF__SAVED__INIT;
    for (saved.facts = facts; saved.n_facts < FACT_COUNT; saved.n_facts++)
        facts[saved.n_facts] =
            pprof_add_string(&writer->strings, merged_fact(writer, (enum fact)saved.n_facts));
    saved.warnings = warnings;
    for (size_t i = 0; i < writer->notes->count; i++)
        if (writer->notes->items[i].is_warning)
            warnings[saved.n_warnings++] = warning_string(writer, &writer->notes->items[i]);
    bool has_times = writer->stacks.times.cells.count > 0;
    WIRE_SET(saved, version, has_times ? PPROF_VERSION : PPROF_UNTIMED_VERSION);
    if (has_times)
        WIRE_SET(saved, bucket_ns, times_bucket_ns(&writer->stacks.times));
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = profile->events.items[i];
        if (event->decimals)
            WIRE_SET(saved, decimals, event->decimals);
    }
    WIRE_SET(saved, lost, sum.lost);
    WIRE_SET(saved, skipped, sum.skipped);
    WIRE_SET(saved, incomplete, sum.incomplete);
    WIRE_SET(saved, pruned, sum.pruned);
    if (saved.has_bucket_ns && view_is_filtered(writer->view))
        WIRE_SET(saved, filtered, true);
    Pprof__Measures measures = measures_message(sum.measures), alone;
    Pprof__Pairing pairing = pairing_message(sum.pairing, &alone);
    saved.measures = sum.measures.runs ? &measures : NULL;
    saved.pairing = sum.pairing.id || sum.pairing.is_of_waits ? &pairing : NULL;
    if (sum.blind_spots)
        WIRE_SET(saved, blind_spots, sum.blind_spots);
    int64_t comment = pprof_add_string(
        &writer->strings, sum.incomplete ? "Incomplete: the recording was cut short" : NULL);
    emit(writer, (Pprof__Profile){.has_duration_ns = true,
                                  .duration_ns = (int64_t)sum.duration_ns,
                                  .n_comments = sum.incomplete,
                                  .comments = &comment,
                                  .saved = &saved});
    free(warnings);
}

static bool check_padding(const struct view *view, const struct tree *tree, struct error *err)
{
    size_t events = 0, stacks = 0;
    for (size_t i = 0; i < view->profile->events.count; i++)
        events += is_saved(view, i);
    for (node_id id = 1; id < tree->count; id++)
        stacks += !tally_is_empty(tree_self(tree, id));
    return events < 2 || stacks <= MOST_SAVED_PADDING / (events - 1) ||
           fail(err,
                "%zu events and %zu stacks are too many to save, since pprof gives every stack a "
                "value for every event, and the limit is %d empty ones; --event saves one event",
                events, stacks, MOST_SAVED_PADDING);
}

static bool check_depth(const struct tree *tree, struct error *err)
{
    uint32_t *depths = alloc_zeroed(tree->count, sizeof *depths);
    size_t frames = 0;
    for (node_id id = 1; id < tree->count; id++) {
        node_id parent = tree->nodes[id].parent;
        depths[id] = parent == TREE_TOP ? 0 : depths[parent] + 1; /* A root is no frame. */
        frames += tally_is_empty(tree_self(tree, id)) ? 0 : depths[id];
    }
    free(depths);
    return frames <= ALWAYS_SAVED_FRAMES || frames / MOST_SAVED_FRAMES_OF_A_NODE <= tree->count ||
           fail(err,
                "the stacks are too deep to save, since pprof would spell out %zu frames, and the "
                "limit is %d; --hide or --root shortens them",
                frames, ALWAYS_SAVED_FRAMES);
}

static void emit_profile(struct writer *writer)
{
    pprof_add_string(&writer->strings, "");
    emit_samples(writer, &writer->stacks.tree);
    emit_main_mapping(writer);
    for (node_id id = 1; id < writer->locations.count; id++)
        if (writer->location_used[id])
            emit_location(writer, id);
    emit_metadata(writer);
    for (size_t i = 0; i < writer->strings.count; i++)
        emit(writer,
             (Pprof__Profile){.n_strings = 1,
                              .strings = &(ProtobufCBinaryData){strlen(writer->strings.items[i]),
                                                                writer->strings.items[i]}});
}

/* A file that our own reader would take for a decompression bomb is of no use. */
static bool compress(struct span plain, struct buffer *out, struct error *err)
{
    size_t start = out->size;
    deflate_bytes(plain, WRAP_GZIP, out);
    if (!inflation_is_excessive(plain.size, out->size - start))
        return true;
    out->size = start;
    return fail(err, "the saved profile could not be read back, as it would decompress to over 256 "
                     "MiB and 500 times its size; --event or --focus saves a part");
}

bool pprof_write(const struct view *view, const struct notes *notes, struct buffer *out,
                 struct error *err)
{
    struct writer writer = {.view = view, .notes = notes};
    tree_init(&writer.locations);
    selection_build(&writer.stacks, view);
    bool ok =
        check_padding(view, &writer.stacks.tree, err) && check_depth(&writer.stacks.tree, err);
    if (ok)
        emit_profile(&writer);
    ok = ok && compress(buffer_span(&writer.bytes), out, err);

    arena_free(&writer.scratch);
    arena_free(&writer.label_room);
    selection_free(&writer.stacks);
    tree_free(&writer.locations);
    free(writer.location_used);
    registry_free(&writer.strings);
    registry_free(&writer.functions);
    registry_free(&writer.mappings);
    buffer_free(&writer.bytes);
    return ok;
}
