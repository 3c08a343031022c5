/* JavaScript, as V8 names it. */
#include "aggregate/base/alloc.h"
#include "aggregate/names/script.h"

// clang-format off
static const char *const KINDS_OF_CODE[] = {
    "JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Script:", "Eval:", NULL,
};

static const char *const RUNTIME_PREFIXES[] = {
    "v8::", "node::", "Builtin:", "Builtins_", "BytecodeHandler:", "Handler:", "Stub:", "RegExp:", "RegExp.",
    "(garbage collector)", "(program)", NULL,
};

/* V8 calls JSON.parse "JsonParse", and Array.prototype.map either "ArrayPrototypeMap" or "ArrayMap". It
 * has many more builtins that are no function of JavaScript, so these are listed. */
static const struct builtins {
    const char *in_v8, *in_javascript, *methods;
} BUILTINS[] = {
    {"Json", "JSON.", "parse stringify"},
    {"Math", "Math.", "abs atan2 ceil cos exp floor hypot log max min pow random round sin sqrt tan trunc"},
    {"Object", "Object.", "assign create defineProperty entries freeze fromEntries keys values"},
    {"Object", "Object.prototype.", "hasOwnProperty toString"},
    {"Array", "Array.", "from isArray of"},
    {"Array", "Array.prototype.", "concat every fill filter find findIndex flat flatMap forEach includes "
                                  "indexOf join map pop push reduce reverse shift slice some sort splice unshift"},
    {"TypedArray", "TypedArray.prototype.", "fill set slice sort subarray"},
    {"String", "String.prototype.", "charAt charCodeAt concat endsWith includes indexOf lastIndexOf "
                                    "localeCompare match normalize padEnd padStart repeat replace replaceAll "
                                    "slice split startsWith substr substring toLowerCase toUpperCase trim"},
    {"Number", "Number.prototype.", "toFixed toLocaleString toString"},
    {"RegExp", "RegExp.prototype.", "exec test"},
    {"Map", "Map.prototype.", "delete forEach get has set"},
    {"Set", "Set.prototype.", "add delete forEach has"},
    {"Date", "Date.", "now parse"},
    {"Date", "Date.prototype.", "toISOString toLocaleDateString toLocaleString"},
};
// clang-format on

/* Both a function's name, as in "get size", and its path may hold spaces. */
static size_t find_space_before_file(struct span text)
{
    static const char *const starts[] = {" /", " file:", " node:", " http:", " https:", NULL};
    size_t last = text.size;
    for (size_t at = 0; at < text.size; at++) {
        if (text.at[at] == ' ' && span_starts_any(span_from(text, at), starts))
            return at;
        last = text.at[at] == ' ' ? at : last;
    }
    return last;
}

bool javascript_take_kind(struct span *name)
{
    for (const char *const *kind = KINDS_OF_CODE; *kind; kind++) {
        struct span rest = *name;
        if (span_take(&rest, *kind) && !span_starts(rest, ":")) {
            *name = rest;
            return true;
        }
    }
    return false;
}

/* "JS:*parse /srv/app.js:10:4": the kind of code, a mark for the compiler's tier, the function, and
 * the line and column at which that starts. Older versions leave out the column. */
bool javascript_split(struct span name, struct script_name *parts)
{
    if (!javascript_take_kind(&name) || !name.size)
        return false;
    if (strchr("*~^+", name.at[0]))
        name = span_from(name, 1);
    span_take(&name, "'");
    struct span place = name;
    uint32_t line = 0;
    script_take_line(&place, &line);
    script_take_line(&place, &line);
    size_t space = find_space_before_file(place);
    /* Without a line, only a path that is plainly one is told from the end of the name. */
    if (space < place.size && (place.size < name.size || span_has(span_from(place, space), "/"))) {
        parts->file = span_from(place, space + 1);
        parts->start_line = line;
        span_take(&parts->file, "file://");
        name = span_head(place, space);
    }
    parts->function = name.size ? name : span_of(ANONYMOUS_FUNCTION);
    return true;
}

/* The one of `methods` that is `wanted`, whatever the case of its first letter; or nothing. */
static struct span find_method(const char *methods, struct span wanted)
{
    for (struct span rest = span_of(methods); wanted.size && rest.size;) {
        struct span method = span_word(&rest);
        if ((wanted.at[0] | 0x20) == method.at[0] &&
            span_equal(span_from(wanted, 1), span_from(method, 1)))
            return method;
    }
    return (struct span){0};
}

static bool name_builtin(struct span name, struct buffer *out)
{
    if (!span_take(&name, "Builtins_") && !span_take(&name, "Builtin:") &&
        !span_take(&name, "v8::internal::Builtin_"))
        return false;
    name = span_split(&name, '(');
    if (!span_take_suffix(&name, "Fast"))
        span_take_suffix(&name, "Intl");
    for (const struct builtins *row = BUILTINS; row < BUILTINS + COUNT_OF(BUILTINS); row++) {
        struct span rest = name;
        if (!span_take(&rest, row->in_v8))
            continue;
        if (span_ends(span_of(row->in_javascript), ".prototype."))
            span_take(&rest, "Prototype");
        struct span method = find_method(row->methods, rest);
        if (method.size) {
            buffer_add_text(out, row->in_javascript);
            buffer_add_span(out, method);
            return true;
        }
    }
    return false;
}

bool javascript_shorten(struct span name, struct buffer *out)
{
    /* A compiled pattern is named by its source, whose brackets are no signature's. */
    if (!span_starts(name, "RegExp:") && !span_starts(name, "RegExp."))
        return name_builtin(name, out);
    buffer_add_span(out, name);
    return true;
}

bool javascript_is_builtin(struct span name)
{
    for (const struct builtins *row = BUILTINS; row < BUILTINS + COUNT_OF(BUILTINS); row++) {
        struct span rest = name;
        if (span_take(&rest, row->in_javascript) &&
            span_equal(find_method(row->methods, rest), rest))
            return true;
    }
    return false;
}

bool javascript_is_library(struct span name)
{
    return span_starts_any(name, RUNTIME_PREFIXES) || javascript_is_builtin(name);
}
