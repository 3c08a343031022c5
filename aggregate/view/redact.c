#include "aggregate/view/redact.h"

#include <stdlib.h>

#include "aggregate/names/directories.h"
#include "aggregate/view/frames.h"

static const char *without_directory(struct profile *profile, const char *path)
{
    if (!path)
        return NULL;
    size_t end = strlen(path);
    end -= end && is_slash(path[end - 1]);
    size_t start = end;
    while (start && !is_slash(path[start - 1]))
        start--;
    return profile_text(profile, (struct span){path + start, end - start});
}

static const char *without_inner_paths(struct profile *profile, const char *name)
{
    if (!name || !strpbrk(name, "/\\"))
        return name;
    struct buffer plain = {0};
    directories_remove(name, &plain);
    const char *interned = profile_text(profile, buffer_span(&plain));
    buffer_free(&plain);
    return interned;
}

static const struct module *redacted_module(struct profile *profile, const struct module *module)
{
    if (!module)
        return NULL;
    /* A name in brackets can hold a path too, as in [anon:dalvik-/data/app/base.apk]. */
    const char *name = without_directory(profile, module->name);
    struct module *plain = profile_module(profile, name, module->build_id);
    plain->name = name;
    plain->symbols = without_directory(profile, module->symbols);
    plain->attempts = NULL;
    return plain;
}

static void redact_locations(struct profile *profile, const struct view_options *options)
{
    size_t count = profile->locations.count, modules = profile->modules.count;
    struct frames frames;
    frames_build(&frames, profile, options);
    location_id *redacted = alloc_zeroed(count, sizeof *redacted);
    for (location_id id = 0; id < count; id++) {
        if (frames.of_location[id] == NO_FRAME)
            continue;
        struct location location = *profile_location_at(profile, id);
        struct function function = *location.function;
        function.ownership =
            frames_function_at(&frames, id)->own ? OWNERSHIP_OWN : OWNERSHIP_LIBRARY;
        function.name = without_inner_paths(profile, function.name);
        function.file = without_directory(profile, function.file);
        function.module = redacted_module(profile, function.module);
        location.file = without_directory(profile, location.file);
        redacted[id] = profile_location_in(profile, &function, location);
    }
    profile_replace_locations(profile, redacted, count);
    for (size_t i = 0; i < modules; i++) {
        struct module *module = profile->modules.items[i];
        module->superseded = redacted_module(profile, module) != module;
    }
    free(redacted);
    frames_free(&frames);
}

static void redact_input(struct profile *profile, struct input *input)
{
    input->path = without_directory(profile, input->path);
    input->facts[FACT_HOST] = input->facts[FACT_COMMAND] = NULL;
    /* A recorder built by hand has its builder's user name in its version. */
    struct span recorder = span_of(input->facts[FACT_RECORDER] ? input->facts[FACT_RECORDER] : "");
    input->facts[FACT_RECORDER] =
        recorder.size ? profile_text(profile, span_word(&recorder)) : NULL;
}

static void redact_notes(struct profile *profile)
{
    struct notes redacted = {0};
    for (size_t i = 0; i < profile->notes.count; i++) {
        struct note note = profile->notes.items[i];
        note.subject = without_directory(profile, note.subject);
        note.quote = note.quote ? "(redacted)" : NULL; /* It could be a shell prompt. */
        notes_add(&redacted, note);
    }
    notes_free(&profile->notes);
    profile->notes = redacted;
}

void profile_redact(struct profile *profile, const struct view_options *options)
{
    profile->redacted = true;
    redact_locations(profile, options);
    for (size_t i = 0; i < profile->inputs.count; i++)
        redact_input(profile, &profile->inputs.items[i]);
    redact_notes(profile);
    for (size_t i = 0; i < profile->mappings.count; i++) {
        struct mapping_entry *mapping = &profile->mappings.items[i];
        mapping->path = without_directory(profile, mapping->path);
        mapping->replaces = without_directory(profile, mapping->replaces);
    }
}
