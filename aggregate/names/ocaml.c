/* OCaml. */
#include "aggregate/names/languages.h"

/* The character of an escape such as "$2b" at the start, or 0. */
static char escaped_char(struct span text)
{
    if (text.size < 3 || text.at[0] != '$' || digit_value(text.at[2]) > 15)
        return 0;
    unsigned code = digit_value(text.at[1]) * 16 + digit_value(text.at[2]);
    return (char)(code >= ' ' && code <= '~' ? code : 0);
}

bool ocaml_is_symbol(struct span name)
{
    return span_take(&name, "caml") && name.size && name.at[0] >= 'A' && name.at[0] <= 'Z';
}

/* "camlStdlib__list__map_154" is "Stdlib.list.map_154", as perf has it. */
bool ocaml_shorten(struct span name, struct buffer *out)
{
    if (!ocaml_is_symbol(name))
        return false;
    span_take(&name, "caml");
    while (name.size) {
        char escaped = escaped_char(name);
        if (span_take(&name, "__")) {
            buffer_add_char(out, '.');
        } else {
            buffer_add(out, escaped ? &escaped : name.at, 1);
            name = span_from(name, escaped ? strlen("$2b") : 1);
        }
    }
    return true;
}

bool ocaml_is_library(struct span name)
{
    return span_starts_any(name, (const char *const[]){"Stdlib.", "Camlinternal", "caml_", NULL});
}
