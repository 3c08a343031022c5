#include "aggregate/model/profile.h"

#include <stdlib.h>

#include "aggregate/base/buffer.h"
#include "aggregate/base/limits.h"
#include "aggregate/base/utf8.h"

_Static_assert(sizeof(struct function) == 3 * sizeof(void *) + 8, "a key has no padding");
_Static_assert(sizeof(struct location) == 2 * sizeof(void *) + 16, "a key has no padding");
_Static_assert(sizeof(struct root) == 4 * sizeof(void *) + 16, "a key has no padding");

void profile_init(struct profile *profile)
{
    *profile = (struct profile){0};
    tree_init(&profile->tree);
}

void profile_free(struct profile *profile)
{
    tree_free(&profile->tree);
    times_free(&profile->times);
    registry_free(&profile->texts);
    registry_free(&profile->events);
    registry_free(&profile->modules);
    registry_free(&profile->functions);
    registry_free(&profile->locations);
    registry_free(&profile->roots);
    registry_free(&profile->label_sets);
    registry_free(&profile->label_keys);
    free(profile->inputs.items);
    free(profile->sources.items);
    notes_free(&profile->notes);
    free(profile->processes.items);
    free(profile->mappings.items);
    activity_free(&profile->activity);
    arena_free(&profile->arena);
}

const char *profile_text(struct profile *profile, struct span text)
{
    const size_t quoted = 40;
    if (text.size > LONGEST_TEXT)
        return profile->overlong_text = registry_text(&profile->texts, span_head(text, quoted));
    return registry_text(&profile->texts, text);
}

const char *profile_name(struct profile *profile, const char *name)
{
    struct span rest = span_of(name ? name : "");
    if (utf8_is_ascii(rest))
        return name;
    struct buffer converted = {0};
    while (rest.size)
        utf8_add(&converted, utf8_take(&rest));
    name = registry_text(&profile->texts, buffer_span(&converted));
    buffer_free(&converted);
    return name;
}

const char *profile_copy_text(struct profile *profile, const char *text)
{
    return text ? profile_text(profile, span_of(text)) : NULL;
}

const char *profile_format(struct profile *profile, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    const char *interned = profile_text(profile, buffer_span(&text));
    buffer_free(&text);
    return interned;
}

static bool is_bare(enum unit unit)
{
    return unit == UNIT_UNKNOWN || unit == UNIT_SAMPLES;
}

struct event *profile_event(struct profile *profile, const char *name, enum unit unit)
{
    size_t known = profile->events.count;
    struct event *event = registry_intern(&profile->events, &name, sizeof name, sizeof *event);
    event->had_other_unit |= registry_index(event) < known && unit != event->unit;
    bool has_weights = !tally_is_empty(event->total);
    /* A picture calls any weights samples unless it is told otherwise, so it may join folded text.
     */
    if (has_weights && unit != event->earlier_unit && is_bare(unit) &&
        is_bare(event->earlier_unit) && strcmp(name, UNNAMED_EVENT) == 0)
        unit = event->unit = event->earlier_unit = UNIT_UNKNOWN;
    if (!has_weights)
        event->earlier_unit = unit;
    if (!has_weights || unit != event->earlier_unit)
        event->unit = unit;
    return event;
}

struct module *profile_module(struct profile *profile, const char *path, const char *build_id)
{
    const char *key[] = {path, build_id};
    return registry_intern(&profile->modules, key, sizeof key, sizeof(struct module));
}

const struct function *profile_function(struct profile *profile, const struct function *function)
{
    struct function key = *function;
    key.name = profile_name(profile, key.name);
    return registry_intern(&profile->functions, &key, sizeof key, sizeof key);
}

location_id profile_location(struct profile *profile, const struct location *location)
{
    return registry_index(
        registry_intern(&profile->locations, location, sizeof *location, sizeof *location));
}

location_id profile_location_in(struct profile *profile, const struct function *function,
                                struct location location)
{
    location.function = profile_function(profile, function);
    return profile_location(profile, &location);
}

location_id profile_plain_location(struct profile *profile, const struct function *function,
                                   uint64_t offset)
{
    return profile_location_in(profile, function, (struct location){.offset = offset});
}

static bool merges_locations(const struct profile *profile, const location_id *replacements,
                             size_t count)
{
    bool *is_taken = alloc_zeroed(profile->locations.count, sizeof *is_taken), merges = false;
    for (size_t id = 0; id < count; id++) {
        merges |= is_taken[replacements[id]];
        is_taken[replacements[id]] = true;
    }
    free(is_taken);
    return merges;
}

void profile_replace_locations(struct profile *profile, const location_id *replacements,
                               size_t count)
{
    struct tree *tree = &profile->tree;
    if (!merges_locations(profile, replacements, count)) {
        tree_rename_keys(tree, replacements);
        return;
    }
    struct tree old = tree_restart(tree);
    node_id *copies = alloc_zeroed(old.count, sizeof *copies);
    for (node_id id = 1; id < old.count; id++) {
        struct node node = old.nodes[id];
        struct tally self = tree_self(&old, id);
        copies[id] = tree_child(tree, copies[node.parent],
                                node.parent == TREE_TOP ? node.key : replacements[node.key]);
        tree_count(tree, copies[id], self);
    }
    times_renumber(&profile->times, copies);
    free(copies);
    free(old.tallies.items);
}

void profile_add_attempt(struct profile *profile, struct module *module, const char *path,
                         const char *verdict)
{
    struct attempt **end = &module->attempts;
    const size_t most = 32; /* The module [anon] gets some for every process that has it. */
    for (size_t count = 1; *end; end = &(*end)->next, count++)
        if ((*end)->path == path || count == most)
            return;
    *end = arena_alloc(&profile->arena, sizeof **end);
    **end = (struct attempt){path, verdict, NULL};
}

struct input profile_sum_of_inputs(const struct profile *profile)
{
    struct input sum = {0};
    for (size_t i = 0; i < profile->inputs.count; i++) {
        const struct input *input = &profile->inputs.items[i];
        sum.duration_ns += input->duration_ns;
        sum.lost += input->lost;
        sum.skipped += input->skipped;
        sum.unselected += input->unselected;
        sum.measures = i ? measures_sum(sum.measures, input->measures) : input->measures;
        sum.pairing = i ? (struct pairing){0} : input->pairing;
        sum.unit_factor = i ? 0 : input->unit_factor;
        sum.blind_spots |= input->blind_spots;
        sum.incomplete |= input->incomplete;
        sum.pruned |= input->pruned;
        sum.filtered |= input->filtered;
    }
    return sum;
}
