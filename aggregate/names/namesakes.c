#include "aggregate/names/namesakes.h"

#include "aggregate/base/path.h"
#include "aggregate/names/own_code.h"
#include "aggregate/names/script.h"

/* A suffix has the name of a file, that with its directory, or else the whole path. */
enum { DEPTHS = 2 };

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
    if (!function->name || !function->file)
        return false;
    return function_is_script(function) ||
           (function->start_line &&
            (!function->module || function_is_own(function, name, &(struct own_rules){0})));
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
    return path_has_ending(file, endings);
}

/* The units of a binary can reach one header by different paths, so there only its name counts. */
static bool goes_by_path(const struct function *function)
{
    return !function->module || function_is_script(function);
}

static bool start_in_one_file(const struct function *a, const struct function *b)
{
    return goes_by_path(a) ? a->file == b->file : span_equal(file_name(a), file_name(b));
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

struct span namesakes_path_end(struct span path, unsigned directories)
{
    struct span above = path, name;
    for (unsigned i = 0; i <= directories; i++)
        if (!span_split_last(above, "/", &above, &name))
            return path;
    return span_from(path, above.size + 1);
}

/* Those that this end of a path and a line would not tell apart. */
static struct family *suffix_family(struct namesakes *namesakes, const struct function *function,
                                    const char *name, unsigned depth)
{
    const char *file =
        registry_text(&namesakes->texts, namesakes_path_end(span_of(function->file), depth));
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
    bool is_anonymous = strcmp(name, ANONYMOUS_FUNCTION) == 0;
    if ((family->has_several && family->has_private) || is_anonymous)
        family_of(&namesakes->ambiguous, shown_key(function, name));
    for (unsigned depth = 0; depth < DEPTHS && goes_by_path(function); depth++)
        join(suffix_family(namesakes, function, name, depth), function);
}

/* The brackets are square because py-spy writes "f (app.py:10)". */
static void write_suffix(struct span file, uint32_t line, struct buffer *out)
{
    buffer_printf(out, " [%.*s", (int)file.size, file.at);
    if (line)
        buffer_printf(out, ":%u", (unsigned)line);
    buffer_add_char(out, ']');
}

void namesakes_add_suffix(struct namesakes *namesakes, const struct function *function,
                          const char *name, struct buffer *out)
{
    struct family key = shown_key(function, name);
    if (!registry_find(&namesakes->ambiguous, &key, offsetof(struct family, first)) ||
        !can_be_told_apart(function, name))
        return;
    unsigned depth = 0;
    while (depth < DEPTHS && goes_by_path(function) &&
           suffix_family(namesakes, function, name, depth)->has_several)
        depth++;
    struct span file = depth < DEPTHS ? namesakes_path_end(span_of(function->file), depth)
                                      : span_of(function->file);
    write_suffix(file, function->start_line, out);
}

const char *namesakes_join(struct profile *profile, const char *name, struct span file,
                           uint32_t line)
{
    struct buffer text = {0};
    buffer_add_text(&text, name);
    write_suffix(file, line, &text);
    const char *joined = profile_text(profile, buffer_span(&text));
    buffer_free(&text);
    return joined;
}

void namesakes_free(struct namesakes *namesakes)
{
    registry_free(&namesakes->by_module);
    registry_free(&namesakes->by_suffix);
    registry_free(&namesakes->ambiguous);
    registry_free(&namesakes->texts);
}

struct suffixed_name namesakes_split(struct span name)
{
    struct suffixed_name parts = {0};
    struct span rest = name;
    bool has_suffix = span_take_suffix(&rest, "]") &&
                      span_split_last(rest, " [", &parts.bare, &parts.file) && parts.bare.size &&
                      (script_take_line(&parts.file, &parts.line) || is_script_file(parts.file)) &&
                      parts.file.size;
    return has_suffix ? parts : (struct suffixed_name){.bare = name};
}
