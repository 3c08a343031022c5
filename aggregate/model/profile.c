#include "aggregate/model/profile.h"

#include <stdlib.h>

#include "aggregate/base/buffer.h"
#include "aggregate/base/limits.h"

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
    registry_free(&profile->texts);
    registry_free(&profile->events);
    registry_free(&profile->modules);
    registry_free(&profile->functions);
    registry_free(&profile->locations);
    registry_free(&profile->roots);
    registry_free(&profile->label_sets);
    registry_free(&profile->label_keys);
    free(profile->inputs.items);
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

struct event *profile_event(struct profile *profile, const char *name, enum unit unit)
{
    struct event *event = registry_intern(&profile->events, &name, sizeof name, sizeof *event);
    event->mixes_units |= event->unit != unit && !tally_is_empty(event->total);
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
    return registry_intern(&profile->functions, function, sizeof *function, sizeof *function);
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

void profile_replace_locations(struct profile *profile, const location_id *replacements)
{
    struct tree old = profile->tree;
    node_id *copies = alloc_zeroed(old.count, sizeof *copies);
    tree_init(&profile->tree);
    for (node_id id = 1; id < old.count; id++) {
        struct node node = old.nodes[id];
        copies[id] = tree_child(&profile->tree, copies[node.parent],
                                node.parent == TREE_TOP ? node.key : replacements[node.key]);
        tree_count(&profile->tree, copies[id], old.self[id]);
    }
    free(copies);
    tree_free(&old);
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
        sum.blind_spots |= input->blind_spots;
        sum.incomplete |= input->incomplete;
        sum.pruned |= input->pruned;
    }
    return sum;
}
