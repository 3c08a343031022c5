/* The sections that both the report and the comparison have. */
#include <inttypes.h>

#include "render/common/escape.h"
#include "render/common/figures.h"
#include "render/common/recording.h"
#include "render/report/document.h"

enum { MOST_NOTES = 10, LONGEST_LINKED_PATH = 4096 };

void section_finish_table(const struct section_context *section, struct table *table,
                          size_t available, const char *noun, struct buffer *out)
{
    size_t shown = table_rows(table);
    (section->html ? table_finish_html : table_finish_markdown)(table, out);
    if (!shown)
        buffer_add_text(out, "None.");
    else if (available > shown)
        buffer_printf(out, "\n%s not shown.", figure_of(available - shown, noun).text);
}

void section_finish_list(size_t available, size_t most, const char *noun, struct buffer *out)
{
    if (available > most)
        buffer_printf(out, "- %s not shown.\n", figure_of(available - most, noun).text);
}

size_t section_rows_or(const struct section_context *section, size_t usual)
{
    return section->document->options->is_limited ? section->rows : usual;
}

static void write_source_url(const char *pattern, struct span path, uint64_t line,
                             struct buffer *out)
{
    struct span rest = span_of(pattern);
    struct buffer url = {0};
    bool has_path = span_has(rest, "{path}");
    while (rest.size) {
        if (span_take(&rest, "{path}")) {
            escape_url(&url, path, "/");
        } else if (span_take(&rest, "{line}")) {
            buffer_printf(&url, "%" PRIu64, line);
        } else {
            escape_url(&url, span_head(rest, 1), "/:?#=&%+@,;");
            rest = span_from(rest, 1);
        }
    }
    if (!has_path) {
        buffer_repeat(&url, "/", !span_ends(span_of(pattern), "/"));
        escape_url(&url, path, "/");
        buffer_printf(&url, "#L%" PRIu64, line);
    }
    escape_xml(out, buffer_span(&url));
    buffer_free(&url);
}

void section_write_source_line(const struct section_context *section, struct source_link link,
                               bool in_table, struct buffer *out)
{
    bool is_linked = link.path && strlen(link.path) <= LONGEST_LINKED_PATH;
    const char *pattern = is_linked ? section->document->options->source_url : NULL;
    bool is_html = section->html && in_table;
    if (pattern && is_html) {
        buffer_add_text(out, "<a href=\"");
        write_source_url(pattern, span_of(link.path), link.line, out);
    }
    buffer_repeat(out, is_html ? "\">" : "[", pattern != NULL);
    section_write_name(section,
                       registry_format(section->texts, "%s:%" PRIu64, link.shown, link.line),
                       in_table, out);
    buffer_repeat(out, is_html ? "</a>" : "](", pattern != NULL);
    if (pattern && !is_html) {
        write_source_url(pattern, span_of(link.path), link.line, out);
        buffer_add_char(out, ')');
    }
}

void section_notes(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct notes *notes = section->document->notes;
    size_t most = section->rows < MOST_NOTES ? section->rows : MOST_NOTES;
    const struct note *note;
    for (size_t i = 0; i < most && (note = notes_by_rank(notes, i)); i++) {
        buffer_add_text(out, note->is_warning ? "- Warning: " : "- Note: ");
        section_write_name(section, note->subject ? note->subject : "", false, out);
        buffer_printf(out, "%s%s%s", note->subject ? ": " : "", note->text,
                      note->quote ? ": " : "");
        section_write_name(section, note->quote ? note->quote : "", false, out);
        buffer_add_char(out, '\n');
    }
    section_finish_list(notes->count, most, "more note", out);
}

void section_checks(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct checks *checks = section->document->checks;
    for (const struct check *check = checks->items; check && check < checks->items + checks->count;
         check++) {
        const char *failure = check->pattern ? "- **Over budget:** " : "- **Too poor to judge:** ";
        buffer_add_text(out, check->failed ? failure : "- Passed: ");
        if (check->pattern)
            section_write_name(section, check->pattern, false, out);
        buffer_printf(out, "%s %.2f%%, and the limit is %g%%.\n",
                      check->pattern ? " takes" : "unnamed code takes", check->percent,
                      check->limit);
    }
}

void section_recording(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    struct section_context roomy = *section;
    roomy.name_length *= 3; /* For the command line. */
    /* A comparison names its two sides, and the files of many runs would add nothing. */
    struct table table =
        recording_table(section->document->profile, !section->document->comparison);
    for (size_t i = 0; i < table.cells.count; i++)
        table.cells.items[i] = section_fit_name(&roomy, table.cells.items[i]);
    section_finish_table(section, &table, 0, "", out);
}
