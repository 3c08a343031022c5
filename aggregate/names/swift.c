/* Swift, once it is demangled. */
#include "aggregate/names/languages.h"

/* These start the names of code that the compiler makes for a function. */
static const char *const WRAPPERS[] = {
    "partial apply for ",    "specialized ",         "thunk for ", "@objc ",
    "protocol witness for ", "reabstraction thunk ", NULL};

/* "closure #1 in Oven.bake(at:)" is kept whole. Its argument labels are part of a function's name,
 * and what stands before that is no return type. */
bool swift_shorten(struct span name, struct buffer *out)
{
    bool has_labels = span_has(name, ":)");
    bool is_nested = span_has(name, " #") && span_has(name, " in ");
    if (!has_labels && !is_nested && !span_starts_any(name, WRAPPERS))
        return false;
    buffer_add_span(out, name);
    return true;
}
