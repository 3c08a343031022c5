#include "aggregate/names/namesakes.h"

#include "aggregate/names/own_code.h"
#include "aggregate/names/short_name.h"

/* The functions that have something in common. */
struct family {
    const char *name; /* The key runs from here to `first`. */
    const void *scope;
    uintptr_t line;
    const struct function *first;
    bool has_several;
};

/* Most commands do not read the source files of libraries, and all commands should agree. */
static bool can_be_told_apart(const struct function *function)
{
    return function->name && function->file && function->start_line &&
           !function_is_in_library(function);
}

static struct span file_name(const struct function *function)
{
    return span_basename(span_of(function->file));
}

/* The units of a binary can reach one header by different paths, so there only its name counts. */
static bool start_alike(const struct function *a, const struct function *b)
{
    return a->start_line == b->start_line &&
           (a->module ? span_equal(file_name(a), file_name(b)) : a->file == b->file);
}

/* A copy that the compiler made of a function goes by that function's name. */
static const char *name_of(struct namesakes *namesakes, const struct function *function)
{
    return registry_text(&namesakes->texts, name_without_clone_numbers(span_of(function->name)));
}

static struct family *family_of(struct registry *families, struct family key)
{
    return registry_intern(families, &key, offsetof(struct family, first), sizeof key);
}

/* Returns whether the family now has functions that start at different places. */
static bool join(struct family *family, const struct function *function)
{
    family->first = family->first ? family->first : function;
    family->has_several |= !start_alike(family->first, function);
    return family->has_several;
}

/* Those with this name in any module that is shown under the same name. */
static struct family shown_key(struct namesakes *namesakes, const struct function *function)
{
    return (struct family){.name = name_of(namesakes, function),
                           .scope = function->module ? function->module->name : NULL};
}

/* Those that a file's name and a line would not tell apart. */
static struct family *suffix_family(struct namesakes *namesakes, const struct function *function)
{
    const char *file = registry_text(&namesakes->texts, file_name(function));
    return family_of(&namesakes->by_suffix, (struct family){.name = name_of(namesakes, function),
                                                            .scope = file,
                                                            .line = function->start_line});
}

void namesakes_add(struct namesakes *namesakes, const struct function *function)
{
    if (!can_be_told_apart(function))
        return;
    /* Two builds are two modules, so a function that only moved between them has no namesake. */
    struct family key = {.name = name_of(namesakes, function), .scope = function->module};
    if (join(family_of(&namesakes->by_module, key), function))
        family_of(&namesakes->ambiguous, shown_key(namesakes, function));
    if (!function->module)
        join(suffix_family(namesakes, function), function);
}

void namesakes_add_suffix(struct namesakes *namesakes, const struct function *function,
                          struct buffer *out)
{
    if (!can_be_told_apart(function) || !namesakes->ambiguous.count)
        return;
    struct family key = shown_key(namesakes, function);
    if (!registry_find(&namesakes->ambiguous, &key, offsetof(struct family, first)))
        return;
    bool needs_directory = !function->module && suffix_family(namesakes, function)->has_several;
    struct span file = needs_directory ? span_of(function->file) : file_name(function);
    buffer_printf(out, " (%.*s:%u)", (int)file.size, file.at, (unsigned)function->start_line);
}

void namesakes_free(struct namesakes *namesakes)
{
    registry_free(&namesakes->by_module);
    registry_free(&namesakes->by_suffix);
    registry_free(&namesakes->ambiguous);
    registry_free(&namesakes->texts);
}
