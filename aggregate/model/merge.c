#include "aggregate/model/merge.h"

#include <stdlib.h>

#include "aggregate/base/limits.h"

/* Each table is copied in its own order, so everything gets the index that reading would have given
 * it. The arrays are by the index in `later`. */
struct merge {
    struct profile *profile;
    const struct profile *later;
    struct event **events;
    struct module **modules;
    const struct function **functions;
    const struct label_set **label_sets;
    location_id *locations;
    uint32_t *roots;
};

/* The limit on length was applied in reading. A name can pass it since, by becoming UTF-8. */
static const char *copy_of(const struct merge *merge, const char *text)
{
    return text ? registry_text(&merge->profile->texts, span_of(text)) : NULL;
}

/* The profile's own pointer for a text; NULL if it has none. */
static const char *find_text(const struct profile *profile, const char *text)
{
    return text ? registry_find(&profile->texts, text, strlen(text)) : NULL;
}

static bool events_can_merge(const struct profile *profile, const struct profile *later)
{
    size_t count = profile->events.count;
    for (size_t i = 0; i < later->events.count; i++) {
        const struct event *event = later->events.items[i];
        const char *name = find_text(profile, event->name);
        const struct event *known = registry_find(&profile->events, &name, sizeof name);
        count += !known;
        if (known && (known->unit != event->unit || event->had_other_unit || known->decimals ||
                      event->decimals || event->total.weight > INT64_MAX - known->total.weight ||
                      event->total.samples > INT64_MAX - known->total.samples))
            return false;
    }
    return count <= MOST_EVENTS;
}

static bool texts_conflict(const char *a, const char *b)
{
    return a && b && strcmp(a, b) != 0;
}

static bool modules_can_merge(const struct profile *profile, const struct profile *later)
{
    for (size_t i = 0; i < later->modules.count; i++) {
        const struct module *module = later->modules.items[i];
        const char *key[] = {find_text(profile, module->path),
                             find_text(profile, module->build_id)};
        bool may_be_known = !key[0] == !module->path && !key[1] == !module->build_id;
        const struct module *known =
            may_be_known ? registry_find(&profile->modules, key, sizeof key) : NULL;
        if (known && (texts_conflict(known->name, module->name) ||
                      texts_conflict(known->symbols, module->symbols)))
            return false;
    }
    return true;
}

static void merge_events(struct merge *merge)
{
    const struct registry *events = &merge->later->events;
    merge->events = alloc_zeroed(events->count, sizeof(struct event *));
    for (size_t i = 0; i < events->count; i++) {
        const struct event *from = events->items[i];
        struct event *event = profile_event(merge->profile, copy_of(merge, from->name), from->unit);
        event->decimals = from->decimals;
        tally_add(&event->total, from->total);
        event->credited = event->total;
        merge->events[i] = event;
    }
}

static void merge_modules(struct merge *merge)
{
    const struct registry *modules = &merge->later->modules;
    merge->modules = alloc_zeroed(modules->count, sizeof(struct module *));
    for (size_t i = 0; i < modules->count; i++) {
        const struct module *from = modules->items[i];
        struct module *module = profile_module(merge->profile, copy_of(merge, from->path),
                                               copy_of(merge, from->build_id));
        module->name = module->name ? module->name : copy_of(merge, from->name);
        module->symbols = module->symbols ? module->symbols : copy_of(merge, from->symbols);
        module->is_stripped |= from->is_stripped;
        for (const struct attempt *attempt = from->attempts; attempt; attempt = attempt->next)
            profile_add_attempt(merge->profile, module, copy_of(merge, attempt->path),
                                copy_of(merge, attempt->verdict));
        merge->modules[i] = module;
    }
}

static void merge_functions(struct merge *merge)
{
    const struct registry *functions = &merge->later->functions;
    merge->functions = alloc_zeroed(functions->count, sizeof(const struct function *));
    for (size_t i = 0; i < functions->count; i++) {
        struct function function = *(const struct function *)functions->items[i];
        function.name = copy_of(merge, function.name);
        function.file = copy_of(merge, function.file);
        function.module = function.module ? merge->modules[registry_index(function.module)] : NULL;
        merge->functions[i] = profile_function(merge->profile, &function);
    }
}

static void merge_locations(struct merge *merge)
{
    size_t count = merge->later->locations.count;
    merge->locations = alloc_zeroed(count, sizeof *merge->locations);
    for (location_id id = 0; id < count; id++) {
        struct location location = *profile_location_at(merge->later, id);
        location.function = merge->functions[registry_index(location.function)];
        location.file = copy_of(merge, location.file);
        merge->locations[id] = profile_location(merge->profile, &location);
    }
}

static void merge_labels(struct merge *merge)
{
    const struct registry *sets = &merge->later->label_sets, *keys = &merge->later->label_keys;
    for (size_t i = 0; i < keys->count; i++)
        registry_text(&merge->profile->label_keys, span_of(keys->items[i]));
    merge->label_sets = alloc_zeroed(sets->count, sizeof(const struct label_set *));
    for (size_t i = 0; i < sets->count; i++) {
        const struct label_set *set = sets->items[i];
        struct label *labels = alloc_copy(set->items, set->count * sizeof *labels);
        for (struct label *label = labels; label < labels + set->count; label++)
            *label = (struct label){copy_of(merge, label->key), copy_of(merge, label->value),
                                    copy_of(merge, label->unit)};
        merge->label_sets[i] = label_set_intern(&merge->profile->label_sets, labels, set->count);
        free(labels);
    }
}

static void merge_roots(struct merge *merge)
{
    size_t count = merge->later->roots.count;
    merge->roots = alloc_zeroed(count, sizeof *merge->roots);
    for (uint32_t i = 0; i < count; i++) {
        struct root root = *profile_root_at(merge->later, i);
        root.event = merge->events[registry_index(root.event)];
        root.thread = copy_of(merge, root.thread);
        root.process = copy_of(merge, root.process);
        root.labels = root.labels ? merge->label_sets[registry_index(root.labels)] : NULL;
        merge->roots[i] = registry_index(
            registry_intern(&merge->profile->roots, &root, sizeof root, sizeof root));
    }
}

static void merge_stacks(struct merge *merge)
{
    const struct tree *from = &merge->later->tree;
    struct tree *tree = &merge->profile->tree;
    node_id *places = alloc_zeroed(from->count, sizeof *places);
    for (node_id id = 1; id < from->count; id++) {
        struct node node = from->nodes[id];
        uint32_t key = (node.parent == TREE_TOP ? merge->roots : merge->locations)[node.key];
        places[id] = tree_child(tree, places[node.parent], key);
        tree_count(tree, places[id], tree_self(from, id));
    }
    times_merge(&merge->profile->times, &merge->later->times, places);
    free(places);
}

static int compare_sources(const void *first, const void *second)
{
    const struct event_source *a = first, *b = second;
    if (a->input != b->input)
        return COMPARE(a->input, b->input);
    return COMPARE(registry_index(a->event), registry_index(b->event));
}

static void merge_inputs(struct merge *merge)
{
    struct profile *profile = merge->profile;
    const struct profile *later = merge->later;
    for (size_t i = 0; i < later->sources.count; i++) {
        struct event_source source = later->sources.items[i];
        ARRAY_PUSH(profile->sources,
                   (struct event_source){merge->events[registry_index(source.event)],
                                         profile->inputs.count + source.input});
    }
    ARRAY_SORT(profile->sources, compare_sources);
    for (size_t i = 0; i < later->inputs.count; i++) {
        struct input input = later->inputs.items[i];
        input.path = copy_of(merge, input.path);
        for (size_t fact = 0; fact < FACT_COUNT; fact++)
            input.facts[fact] = copy_of(merge, input.facts[fact]);
        ARRAY_PUSH(profile->inputs, input);
    }
    notes_add_all(&profile->notes, &later->notes);
}

bool profile_merge(struct profile *profile, const struct profile *later)
{
    if (later->processes.count || later->mappings.count || !activity_is_empty(&later->activity) ||
        !events_can_merge(profile, later) || !modules_can_merge(profile, later))
        return false;
    struct merge merge = {.profile = profile, .later = later};
    merge_events(&merge);
    merge_modules(&merge);
    merge_functions(&merge);
    merge_locations(&merge);
    merge_labels(&merge);
    merge_roots(&merge);
    merge_stacks(&merge);
    merge_inputs(&merge);
    free(merge.events);
    free(merge.modules);
    free(merge.functions);
    free(merge.label_sets);
    free(merge.locations);
    free(merge.roots);
    return true;
}
