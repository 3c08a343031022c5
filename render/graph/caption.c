#include "render/graph/caption.h"

#include "aggregate/base/utf8.h"
#include "render/common/escape.h"

enum { FEWEST_COLUMNS = 3, TOOLTIP_COLUMNS = 160 };

/* The last part of "a::b::c", or of a dotted name such as Java's and Go's; else all of the name.
 * The dots of "f.part.0" and "[libc.so]" qualify nothing. */
static struct span last_part(struct span name)
{
    struct span before, last;
    if (span_split_last(name, "::", &before, &last))
        return last;
    bool dotted = !span_has(name, " ") && !span_starts(name, "[") &&
                  span_split_last(name, ".", &before, &last);
    return dotted && last.size && !is_digit(last.at[0]) && !span_is(last, "cold") ? last : name;
}

void caption_fit(struct span name, size_t columns, struct buffer *out)
{
    size_t width = utf8_width(name);
    if (width <= columns || columns < FEWEST_COLUMNS) {
        buffer_add(out, name.at, width <= columns ? name.size : 0);
        return;
    }
    struct span last = last_part(name);
    if (utf8_width(last) < columns) {
        while (width >= columns)
            width -= utf8_char_width(utf8_take(&name));
        buffer_add_text(out, "…");
        buffer_add_span(out, name);
        return;
    }
    struct span rest = last, ahead = last;
    for (size_t used = 1; (used += utf8_char_width(utf8_take(&ahead))) <= columns;)
        rest = ahead;
    buffer_add(out, last.at, last.size - rest.size);
    buffer_add_text(out, "…");
}

/* Cuts at a character and only then escapes, so that neither can be split. */
void caption_write(struct span name, double columns, struct buffer *out)
{
    struct buffer fitted = {0};
    caption_fit(name, columns > 0 ? (size_t)columns : 0, &fitted);
    escape_xml(out, buffer_span(&fitted));
    buffer_free(&fitted);
}

void caption_write_tooltip(struct span name, struct buffer *out)
{
    /* The rest cannot show, and would take long to measure for each mark. */
    const size_t most_bytes = (size_t)TOOLTIP_COLUMNS * 8;
    caption_write(name.size > most_bytes ? span_head(name, most_bytes) : name, TOOLTIP_COLUMNS,
                  out);
}
