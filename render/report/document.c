#include "render/report/document.h"

#include <cmark.h>
#include <stdlib.h>

#include "aggregate/base/utf8.h"
#include "render/common/escape.h"
#include "render/common/figures.h"

enum { LONGEST_NAME = 160, SHORTEST_NAME = 40 };

static size_t count_characters(struct span text)
{
    size_t count = 0;
    for (; text.size; count++)
        count += utf8_take(&text) > 0xffff; /* GitHub counts these twice. */
    return count;
}

const char *section_fit_name(const struct section_context *section, const char *name)
{
    struct span rest = span_of(name);
    size_t length = count_characters(rest), kept = section->name_length / 2;
    if (length <= section->name_length)
        return name;
    const char *head_end = name;
    for (size_t i = 0; rest.size && i < length - kept; i++) {
        utf8_take(&rest);
        head_end = i < kept ? rest.at : head_end;
    }
    return registry_format(section->texts, "%.*s…%s", (int)(head_end - name), name, rest.at);
}

void section_write_name(const struct section_context *section, const char *name, bool in_table,
                        struct buffer *out)
{
    struct span text = span_of(section_fit_name(section, name));
    if (section->html && in_table)
        table_write_html_name(out, text);
    else
        escape_markdown(out, text, in_table);
}

static const char *title_of(const struct document *document)
{
    return document->options->title ? document->options->title : document->default_title;
}

/* A title that could hold markup is shown as code, like any other text of the user's. */
void section_title(void *context, struct buffer *out)
{
    const char *title = title_of(((const struct section_context *)context)->document);
    bool plain = true;
    for (const char *c = title; *c; c++)
        plain &= (is_word(*c) && *c != '_') || strchr(" ,-()'", *c) ||
                 (strchr(".:", *c) && !is_word(c[1]));
    if (plain)
        buffer_add_text(out, title);
    else
        escape_markdown(out, span_of(title), false);
}

void section_given_title(void *context, struct buffer *out)
{
    if (!((const struct section_context *)context)->document->options->title)
        return;
    buffer_add_text(out, "\n\n");
    section_title(context, out);
}

struct section_context document_context(const struct document *document)
{
    return (struct section_context){.document = document,
                                    .report = document->report,
                                    .rows = document->options->rows,
                                    .name_length = LONGEST_NAME};
}

static bool fill(struct section_context context, struct buffer *out, struct error *err)
{
    const struct document *document = context.document;
    struct registry texts = {0};
    context.texts = &texts;
    out->size = 0;
    bool ok = template_fill(document->templates, document->template_name, document->slots, &context,
                            out, err);
    registry_free(&texts);
    return ok;
}

bool document_write_markdown(const struct document *document, const char *graph_file,
                             struct buffer *out, struct error *err)
{
    size_t limit = document->options->max_length;
    struct section_context context = document_context(document);
    context.graph_file = graph_file;
    bool ok = fill(context, out, err);
    while (ok && count_characters(buffer_span(out)) > limit) {
        if (context.is_cramped)
            return fail(err, "--max-length: the report cannot be cut to %zu characters", limit);
        context.is_cramped = context.rows == 1;
        if (context.is_cramped)
            context.name_length = SHORTEST_NAME;
        size_t most_rows = limit / 100 + 1; /* No more than this could fit. */
        context.rows = context.rows > most_rows ? most_rows : context.rows - (context.rows + 2) / 4;
        ok = fill(context, out, err);
        buffer_printf(out, "\n*To stay within %s characters, each table was cut to %s%s.*\n",
                      figure_count(limit).text, figure_of(context.rows, "row").text,
                      context.is_cramped ? " and names were shortened" : "");
    }
    return ok;
}

struct page {
    const struct document *document;
    struct span body, graph;
};

static void page_title(void *context, struct buffer *out)
{
    escape_xml(out, span_of(title_of(((const struct page *)context)->document)));
}

static void page_styles(void *context, struct buffer *out)
{
    buffer_add_span(out,
                    template_text(((const struct page *)context)->document->templates, "page.css"));
}

static void page_script(void *context, struct buffer *out)
{
    buffer_add_span(out,
                    template_text(((const struct page *)context)->document->templates, "page.js"));
}

static void page_report(void *context, struct buffer *out)
{
    const struct page *page = context;
    struct span before, after;
    if (!span_split_last(page->body, GRAPH_MARK, &before, &after)) {
        buffer_add_span(out, page->body);
        return;
    }
    buffer_add_span(out, before);
    buffer_add_text(out, page->document->has_explorer ? "" : "<figure>\n");
    buffer_add_span(out, page->graph);
    buffer_add_text(out, page->document->has_explorer ? "" : "</figure>");
    buffer_add_span(out, after);
}

bool document_write_html(const struct document *document, struct span graph, struct buffer *out,
                         struct error *err)
{
    static const struct slot slots[] = {{"title", page_title},
                                        {"styles", page_styles},
                                        {"script", page_script},
                                        {"report", page_report},
                                        {0}};
    struct buffer markdown = {0};
    struct section_context context = document_context(document);
    context.html = true;
    bool ok = fill(context, &markdown, err);
    /* The only raw HTML is ours and the template's. */
    char *body = cmark_markdown_to_html(buffer_text(&markdown), markdown.size, CMARK_OPT_UNSAFE);
    ok = ok && template_fill(document->templates, "page.html", slots,
                             &(struct page){document, span_of(body), graph}, out, err);
    free(body);
    buffer_free(&markdown);
    return ok;
}
