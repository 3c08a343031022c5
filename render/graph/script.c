#include "render/graph/script.h"

/* Going by lines is safe because no string in these files spans lines, which eslint checks. */
static void write_without_comments(struct span text, struct buffer *out)
{
    while (text.size) {
        text = span_trim(text);
        const char *end = span_take(&text, "/*") ? memmem(text.at, text.size, "*/", 2) : NULL;
        if (end) {
            text = span_from(text, (size_t)(end - text.at) + 2);
            continue;
        }
        struct span line = span_split(&text, '\n');
        if (line.size && !span_take(&line, "//")) {
            buffer_add_span(out, line);
            buffer_add_char(out, '\n');
        }
    }
}

static void write_file(const struct templates *templates, const char *name, struct buffer *out)
{
    struct span text = template_text(templates, name);
    if (template_is_replaced(templates, name)) {
        buffer_add_span(out, text);
        buffer_add_char(out, '\n');
    } else {
        write_without_comments(text, out);
    }
}

static void write_references(const struct templates *templates, const char *entry,
                             struct buffer *out)
{
    for (struct span text = template_text(templates, entry); text.size;) {
        struct span line = span_split(&text, '\n');
        if (!span_take(&line, "/// <reference path=\""))
            continue;
        struct span name = span_split(&line, '"');
        for (const struct template_file *file = BUILT_IN_TEMPLATES; file->name; file++)
            if (span_is(name, file->name))
                write_file(templates, file->name, out);
    }
}

void script_write(const struct templates *templates, struct buffer *out)
{
    struct buffer modules = {0};
    write_references(templates, "graph.js", &modules);
    buffer_add_text(out, "<style><![CDATA[\n");
    buffer_add_span(out, template_text(templates, "graph.css"));
    buffer_add_text(out, "]]></style>\n<script><![CDATA[\n");
    write_file(templates, "stacks.js", out);
    /* The modules get a scope of their own, as a page around the graph may declare the same names.
     * A graph.js that needs none, such as that of release 0.1.0, stays at the top level. */
    if (modules.size) {
        buffer_add_text(out, "(() => {\n\"use strict\";\n");
        buffer_add_span(out, buffer_span(&modules));
    }
    write_file(templates, "graph.js", out);
    buffer_add_text(out, modules.size ? "})();\n]]></script>\n" : "]]></script>\n");
    buffer_free(&modules);
}

void script_write_modules(const struct templates *templates, const char *entry, struct buffer *out)
{
    buffer_add_text(out, "(() => {\n\"use strict\";\n");
    write_references(templates, entry, out);
    write_file(templates, entry, out);
    buffer_add_text(out, "})();\n");
}
