#include "aggregate/view/frames.h"

#include <inttypes.h>
#include <stdlib.h>

#include "aggregate/names/namesakes.h"
#include "aggregate/names/own_code.h"
#include "aggregate/names/script.h"
#include "aggregate/names/short_name.h"
#include "aggregate/view/name_patterns.h"

struct namer {
    struct frames *frames;
    const struct view_options *options;
    struct own_rules own_rules;
    struct namesakes namesakes;
    struct flat_table demangled;   /* From the index of a raw name to that of its result, plus 1. */
    struct flat_table with_source; /* The shown functions whose `own` comes from a source file. */
    struct buffer text;
};

/* Interns the text that was put together, and empties it. */
static const char *take_text(struct namer *namer)
{
    const char *name = registry_text(&namer->frames->names, buffer_span(&namer->text));
    namer->text.size = 0;
    return name;
}

static const char *without_suffix(struct namer *namer, const char *raw)
{
    return registry_text(&namer->frames->names, namesakes_split(span_of(raw)).bare);
}

/* The name that a raw one, which is interned, has without any suffix. It is in the style asked
 * for, but shortened where that is NAMES_RAW, since namespaces tell own code. */
static const char *demangled_name(struct namer *namer, const char *raw)
{
    uint32_t known = flat_table_get(&namer->demangled, registry_index(raw));
    if (known)
        return namer->frames->names.items[known - 1];
    const char *bare = namesakes_split(span_of(raw)).file.size ? without_suffix(namer, raw) : raw;
    demangle_name(bare, namer->options->names == NAMES_FULL ? NAMES_FULL : NAMES_SHORT,
                  &namer->text);
    if (!namer->text.size)
        buffer_add_text(&namer->text, bare);
    const char *name = take_text(namer);
    flat_table_put(&namer->demangled, registry_index(raw), registry_index(name) + 1);
    return name;
}

/* What a function that has a name is shown as, but for any suffix. */
static const char *bare_name_of(struct namer *namer, const struct function *function)
{
    return namer->options->names == NAMES_RAW ? without_suffix(namer, function->name)
                                              : demangled_name(namer, function->name);
}

static const char *stand_in_name(struct namer *namer, const struct location *location)
{
    const struct module *module = location->function->module;
    bool addresses = namer->options->addresses;
    if (location->function->kind == FRAME_ADDRESS || (addresses && !module))
        buffer_printf(&namer->text, "0x%" PRIx64, location->offset);
    else if (!module)
        buffer_add_text(&namer->text, "[unknown]");
    else if (addresses)
        buffer_printf(&namer->text, "%s+0x%" PRIx64, module->name, location->offset);
    else
        buffer_printf(&namer->text, module->name[0] == '[' ? "%s" : "[%s]", module->name);
    return take_text(namer);
}

static struct shown_function *intern_function(struct frames *frames, struct shown_function key)
{
    return registry_intern(&frames->functions, &key, offsetof(struct shown_function, named),
                           sizeof key);
}

/* A shown function is own code if any of its functions is. But a source file tells more than a name
 * does, so where some have one, only they count. Go gives none to the inlined copies. */
static void decide_own(struct namer *namer, struct shown_function *shown,
                       const struct function *function, const char *name)
{
    bool own = function_is_own(function, name, &namer->own_rules);
    bool has_source = !namer->options->own.count &&
                      (function->file || function->ownership != OWNERSHIP_UNDECIDED);
    bool had_source = flat_table_get(&namer->with_source, registry_index(shown));
    if (has_source == had_source) {
        shown->own |= own;
    } else if (has_source) {
        shown->own = own;
        flat_table_put(&namer->with_source, registry_index(shown), true);
    }
}

/* In the other styles a script's file is part of the name. */
static const char *script_of(struct namer *namer, const struct function *function,
                             struct span file_in_suffix)
{
    struct span file = function_is_script(function) ? span_of(function->file) : (struct span){0};
    if (is_script_file(file_in_suffix))
        file = file_in_suffix;
    return file.size && namer->options->names == NAMES_SHORT
               ? registry_text(&namer->frames->names, file)
               : NULL;
}

/* A method is one function whether the JVM was interpreting it or had compiled it. */
static uint32_t shown_kind(const struct function *function)
{
    return function->kind == FRAME_INTERPRETED && !function->module ? FRAME_JIT : function->kind;
}

static enum runtime_role role_of(struct namer *namer, const struct function *function,
                                 const char *demangled)
{
    if (namer->options->names != NAMES_FULL || !function->name)
        return runtime_role_of(function, span_of(demangled));
    short_name(span_of(demangled), &namer->text);
    enum runtime_role role = runtime_role_of(function, buffer_span(&namer->text));
    namer->text.size = 0;
    return role;
}

static struct shown_function *show(struct namer *namer, const struct location *location)
{
    const struct function *function = location->function;
    const char *bare_name =
        function->name ? bare_name_of(namer, function) : stand_in_name(namer, location);
    struct span raw = span_of(function->name ? function->name : "");
    struct suffixed_name stored = namesakes_split(raw);
    buffer_add_text(&namer->text, bare_name);
    if (stored.file.size)
        buffer_add_span(&namer->text, span_from(raw, stored.bare.size));
    else
        namesakes_add_suffix(&namer->namesakes, function, bare_name, &namer->text);
    struct shown_function *shown = intern_function(
        namer->frames,
        (struct shown_function){.name = take_text(namer),
                                .module = function->module ? function->module->name : NULL,
                                .kind = shown_kind(function)});
    /* Nothing here may depend on which function came first, as that follows the inputs' order. */
    if (!shown->bare_name || bare_name != shown->name)
        shown->bare_name = bare_name;
    const char *script = script_of(namer, function, stored.file);
    if (script) {
        uint32_t line = stored.file.size ? stored.line : function->start_line;
        shown->script_line = !shown->script || line == shown->script_line ? line : 0;
        shown->script =
            !shown->script || strcmp(script, shown->script) < 0 ? script : shown->script;
        shown->needs_directory = span_has(namesakes_split(span_of(shown->name)).file, "/");
    }
    if (function->name && namer->options->names == NAMES_SHORT)
        frames_add_symbol(namer->frames, function->name, registry_index(shown));
    shown->named |= function->name != NULL;
    const char *demangled = function->name ? demangled_name(namer, function->name) : bare_name;
    decide_own(namer, shown, function, demangled);
    enum runtime_role role = role_of(namer, function, demangled);
    shown->role = role > shown->role ? role : shown->role;
    return shown;
}

/* Readers also make locations that no stack ends up with. */
static bool *find_used_locations(const struct profile *profile)
{
    bool *used = alloc_zeroed(profile->locations.count, sizeof *used);
    for (node_id id = 1; id < profile->tree.count; id++)
        if (profile->tree.nodes[id].parent != TREE_TOP)
            used[profile->tree.nodes[id].key] = true;
    return used;
}

/* The user may name own code in any way that a filter takes. */
static void add_own_by_name(struct frames *frames, const struct patterns *own)
{
    bool *matches = name_patterns_match(own, frames);
    for (size_t i = 0; i < frames->functions.count; i++)
        ((struct shown_function *)frames->functions.items[i])->own |= matches[i];
    free(matches);
}

void frames_build(struct frames *frames, const struct profile *profile,
                  const struct view_options *options)
{
    size_t count = profile->locations.count;
    *frames = (struct frames){.of_location = alloc_zeroed(count, sizeof *frames->of_location),
                              .locations = count};
    struct namer namer = {
        .frames = frames, .options = options, .own_rules = own_rules_for(profile, &options->own)};
    bool *used = find_used_locations(profile);
    for (location_id id = 0; id < count; id++) {
        const struct function *function = profile_function_at(profile, id);
        if (used[id] && function->name && function->file)
            namesakes_add(&namer.namesakes, function, bare_name_of(&namer, function));
    }

    struct shown_function **of_function =
        alloc_zeroed(profile->functions.count, sizeof *of_function);
    for (location_id id = 0; id < count; id++) {
        const struct location *location = profile_location_at(profile, id);
        struct shown_function **shown = &of_function[registry_index(location->function)];
        /* Code with no name may be shown by its address, which differs between locations. */
        if (used[id] && (!*shown || !location->function->name))
            *shown = show(&namer, location);
        frames->of_location[id] =
            used[id] ? frame_of(registry_index(*shown), location->inlined) : NO_FRAME;
    }
    if (options->own.count)
        add_own_by_name(frames, &options->own);
    free(of_function);
    free(used);
    namesakes_free(&namer.namesakes);
    flat_table_free(&namer.demangled);
    flat_table_free(&namer.with_source);
    buffer_free(&namer.text);
}

void frames_free(struct frames *frames)
{
    registry_free(&frames->functions);
    registry_free(&frames->names);
    registry_free(&frames->symbols);
    free(frames->of_location);
}

void frames_add_symbol(struct frames *frames, const char *raw, size_t function)
{
    struct shown_symbol symbol = {raw, function};
    registry_intern(&frames->symbols, &symbol, sizeof symbol, sizeof symbol);
}

frame_id frames_add_group(struct frames *frames, const char *name)
{
    name = registry_text(&frames->names, span_of(name));
    struct shown_function *group =
        intern_function(frames, (struct shown_function){.name = name, .kind = FRAME_GROUP});
    group->bare_name = name;
    group->named = true;
    return frame_of(registry_index(group), false);
}

int shown_function_compare(const struct shown_function *a, const struct shown_function *b)
{
    if (!a || !b)
        return COMPARE(a != NULL, b != NULL);
    int order = strcmp(a->name, b->name);
    if (!order)
        order = strcmp(a->module ? a->module : "", b->module ? b->module : "");
    return order ? order : COMPARE(a->kind, b->kind);
}

static int compare_function_pointers(const void *a, const void *b)
{
    return shown_function_compare(*(void *const *)a, *(void *const *)b);
}

uint32_t *frames_ranks(const struct frames *frames)
{
    size_t count = frames->functions.count;
    void **sorted = alloc_copy(frames->functions.items, count * sizeof *sorted);
    sort_items(sorted, count, sizeof *sorted, compare_function_pointers);
    uint32_t *ranks = alloc_zeroed(frames_count(frames), sizeof *ranks);
    for (uint32_t i = 0; i < count; i++) {
        ranks[frame_of(registry_index(sorted[i]), false)] = frame_of(i, false);
        ranks[frame_of(registry_index(sorted[i]), true)] = frame_of(i, true);
    }
    free(sorted);
    return ranks;
}
