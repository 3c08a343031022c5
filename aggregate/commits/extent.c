#include "aggregate/commits/extent.h"

/* What may stand as far left as a function's first line, and still be in the function. */
static const char *const CONTINUATIONS[] = {"{", ")", ":", "-> ", "where", "throws ", NULL};
static const char *const ASIDES[] = {"#", "//", "/*", "*/", "--", NULL};
static const char *const CLOSERS[] = {"}", "end", NULL};

static size_t indentation_of(struct span line)
{
    const size_t tab_width = 8;
    size_t columns = 0;
    for (size_t i = 0; i < line.size && (line.at[i] == ' ' || line.at[i] == '\t'); i++)
        columns += line.at[i] == '\t' ? tab_width - columns % tab_width : 1;
    return columns;
}

/* Of a goto, as in "out:". */
static bool is_label(struct span text)
{
    size_t size = 0;
    while (size < text.size && is_word(text.at[size]))
        size++;
    struct span rest = span_from(text, size);
    return size && span_starts(rest, ":") && !span_starts(rest, "::") &&
           !span_is_any(
               span_head(text, size),
               (const char *const[]){"public", "private", "protected", "else", "try", NULL});
}

static bool is_closer(struct span text)
{
    const size_t keyword = strlen("end");
    return span_starts_any(text, CLOSERS) &&
           (text.at[0] == '}' || text.size == keyword || !is_word(text.at[keyword]));
}

uint32_t extent_last_line(struct span source, uint32_t start)
{
    for (uint32_t number = 1; number < start && source.size; number++)
        span_split(&source, '\n');
    size_t margin = indentation_of(span_split(&source, '\n'));
    uint32_t last = start;
    for (uint32_t number = start + 1; source.size; number++) {
        struct span line = span_split(&source, '\n'), text = span_trim(line);
        size_t indentation = indentation_of(line);
        /* A comment counts only if more of the function follows it. */
        if (!text.size || span_starts_any(text, ASIDES) || span_starts(text, "* ") ||
            span_is(text, "*") || is_label(text))
            continue;
        if (indentation <= margin && !span_starts_any(text, CONTINUATIONS))
            return indentation == margin && is_closer(text) ? number : last;
        last = number;
    }
    return last;
}

static bool is_prefix(struct span text)
{
    static const char *const starts[] = {"@",          "#[",       "[[",     "__attribute__",
                                         "__declspec", "template", "static", "inline",
                                         "#pragma",    NULL};
    return span_starts_any(text, starts) && !span_has(text, ";") && !span_has(text, "{");
}

uint32_t extent_first_line(struct span source, uint32_t start)
{
    uint32_t first = 1;
    for (uint32_t number = 1; number < start; number++)
        if (!is_prefix(span_trim(span_split(&source, '\n'))))
            first = number + 1;
    return first;
}
