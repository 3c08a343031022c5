#include "render/common/template.h"

#include "aggregate/base/utf8.h"

static const struct template_file *find(const struct templates *templates, const char *name)
{
    for (size_t i = 0; i < templates->count; i++)
        if (strcmp(templates->items[i].name, name) == 0)
            return &templates->items[i];
    const struct template_file *file = BUILT_IN_TEMPLATES;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return file;
}

struct span template_text(const struct templates *templates, const char *name)
{
    return find(templates, name)->text;
}

static bool fill_line(struct span line, const struct slot *slots, void *context, struct buffer *out,
                      struct error *err)
{
    for (const char *open; (open = memmem(line.at, line.size, "{{", 2));) {
        buffer_add(out, line.at, (size_t)(open - line.at));
        line = span_from(line, (size_t)(open - line.at) + 2);
        struct span name = span_trim(span_split(&line, '}'));
        if (!span_take(&line, "}"))
            return fail(err, "'{{' is not closed by '}}'");
        const struct slot *slot = slots;
        while (slot->name && !span_is(name, slot->name))
            slot++;
        if (!slot->name)
            return fail(err, "there is no slot named '%.*s'", SPAN_QUOTED(name));
        slot->write(context, out);
    }
    buffer_add_span(out, line);
    return true;
}

bool template_fill(const struct templates *templates, const char *name, const struct slot *slots,
                   void *context, struct buffer *out, struct error *err)
{
    const struct template_file *file = find(templates, name);
    struct span text = utf8_skip_mark(file->text);
    for (size_t number = 1; text.size; number++) {
        struct span line = span_split(&text, '\n');
        span_take_suffix(&line, "\r");
        size_t before = out->size;
        if (!fill_line(line, slots, context, out, err))
            return fail_within(err, "%s: line %zu", file->path ? file->path : name, number);
        /* A line whose slots wrote nothing leaves no gap, nor does a blank line after another. */
        struct span written = buffer_span(out);
        if (line.size ? out->size > before && !span_ends(written, "\n")
                      : !span_ends(written, "\n\n"))
            buffer_add_char(out, '\n');
    }
    return true;
}

bool template_is_replaced(const struct templates *templates, const char *name)
{
    for (size_t i = 0; i < templates->count; i++)
        if (strcmp(templates->items[i].name, name) == 0)
            return true;
    return false;
}
