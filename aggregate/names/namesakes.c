#include "aggregate/names/namesakes.h"

#include "aggregate/names/own_code.h"

/* The functions that have a name and a scope in common. */
struct family {
    const char *name; /* The key runs from here to `first`. */
    const void *scope;
    uintptr_t line;
    const struct function *first;
    bool has_several; /* Not all of them start where `first` does. */
    bool has_private; /* Some may share their name with another function of the program. */
};

/* Most commands do not read the source files of a binary's library code, and all should agree. */
static bool can_be_told_apart(const struct function *function, const char *name)
{
    return function->name && function->file && function->start_line &&
           (!function->module || function_is_own(function, name, &(struct patterns){0}));
}

static struct span file_name(const struct function *function)
{
    return span_basename(span_of(function->file));
}

static bool is_closure(const char *name)
{
    return strstr(name, "{lambda}") || strstr(name, "{{closure}}");
}

/* A mangled name is unique in its program, unless it is marked as local to a file. Others that are
 * shortened to the same name are overloads or instances, which short names join on purpose. */
static bool is_private(const struct function *function, const char *name)
{
    struct span raw = span_of(function->name);
    bool is_mangled = span_starts(raw, "_Z") || span_starts(raw, "_R");
    return !is_mangled || span_starts(raw, "_ZL") || span_has(raw, "_GLOBAL__N_") ||
           is_closure(name);
}

static bool language_has_overloads(struct span file)
{
    static const char *const endings[] = {"cc",  "cpp", "cxx",   "c++",   "C",   "h",  "hh",
                                          "hpp", "hxx", "inl",   "ipp",   "tcc", "cu", "java",
                                          "kt",  "cs",  "scala", "swift", NULL};
    struct span stem, ending;
    return span_split_last(file, ".", &stem, &ending) && span_is_any(ending, endings);
}

/* The units of a binary can reach one header by different paths, so there only its name counts. */
static bool start_in_one_file(const struct function *a, const struct function *b)
{
    return a->module ? span_equal(file_name(a), file_name(b)) : a->file == b->file;
}

static bool count_as_one(const struct function *a, const struct function *b, const char *name)
{
    bool are_overloads = language_has_overloads(file_name(a)) && !is_closure(name);
    return start_in_one_file(a, b) && (a->start_line == b->start_line || are_overloads);
}

static struct family *family_of(struct registry *families, struct family key)
{
    return registry_intern(families, &key, offsetof(struct family, first), sizeof key);
}

static void join(struct family *family, const struct function *function)
{
    family->first = family->first ? family->first : function;
    family->has_several |= !count_as_one(family->first, function, family->name);
    family->has_private |= is_private(function, family->name);
}

/* Those with this name in any module that is shown under the same name. */
static struct family shown_key(const struct function *function, const char *name)
{
    return (struct family){.name = name, .scope = function->module ? function->module->name : NULL};
}

/* Those that a file's name and a line would not tell apart. */
static struct family *suffix_family(struct namesakes *namesakes, const struct function *function,
                                    const char *name)
{
    const char *file = registry_text(&namesakes->texts, file_name(function));
    return family_of(&namesakes->by_suffix,
                     (struct family){.name = name, .scope = file, .line = function->start_line});
}

void namesakes_add(struct namesakes *namesakes, const struct function *function, const char *name)
{
    if (!can_be_told_apart(function, name))
        return;
    /* Two builds are two modules, so a function that only moved between them has no namesake. */
    struct family *family =
        family_of(&namesakes->by_module, (struct family){.name = name, .scope = function->module});
    join(family, function);
    if (family->has_several && family->has_private)
        family_of(&namesakes->ambiguous, shown_key(function, name));
    if (!function->module)
        join(suffix_family(namesakes, function, name), function);
}

void namesakes_add_suffix(struct namesakes *namesakes, const struct function *function,
                          const char *name, struct buffer *out)
{
    struct family key = shown_key(function, name);
    if (!registry_find(&namesakes->ambiguous, &key, offsetof(struct family, first)) ||
        !can_be_told_apart(function, name))
        return;
    bool needs_directory =
        !function->module && suffix_family(namesakes, function, name)->has_several;
    struct span file = needs_directory ? span_of(function->file) : file_name(function);
    buffer_printf(out, " [%.*s:%u]", (int)file.size, file.at, (unsigned)function->start_line);
}

void namesakes_free(struct namesakes *namesakes)
{
    registry_free(&namesakes->by_module);
    registry_free(&namesakes->by_suffix);
    registry_free(&namesakes->ambiguous);
    registry_free(&namesakes->texts);
}

struct span namesakes_suffix_of(struct span name)
{
    struct span rest = name, bare, start, file, line;
    bool has_suffix = span_take_suffix(&rest, "]") && span_split_last(rest, " [", &bare, &start) &&
                      bare.size && span_split_last(start, ":", &file, &line) && file.size &&
                      line.size && span_only(line, "0123456789");
    return span_from(name, has_suffix ? bare.size : name.size);
}
