/* The sections that both the report and the comparison have. */
#include "render/common/figures.h"
#include "render/common/recording.h"
#include "render/report/document.h"

enum { MOST_NOTES = 10 };

void rendition_finish_table(const struct rendition *r, struct table *table, size_t available,
                            const char *noun, struct buffer *out)
{
    size_t shown = table_rows(table);
    (r->html ? table_finish_html : table_finish_markdown)(table, out);
    if (!shown)
        buffer_add_text(out, "None.");
    else if (available > shown)
        buffer_printf(out, "\n%s not shown.", figure_of(available - shown, noun).text);
}

void section_notes(void *context, struct buffer *out)
{
    const struct rendition *r = context;
    const struct profile *profile = r->document->profile;
    size_t most = r->rows < MOST_NOTES ? r->rows : MOST_NOTES;
    const struct note *note;
    for (size_t i = 0; i < most && (note = profile_note_by_rank(profile, i)); i++) {
        buffer_add_text(out, note->is_warning ? "- Warning: " : "- Note: ");
        rendition_name(r, note->subject ? note->subject : "", false, out);
        buffer_printf(out, "%s%s%s", note->subject ? ": " : "", note->text,
                      note->quote ? ": " : "");
        rendition_name(r, note->quote ? note->quote : "", false, out);
        buffer_add_char(out, '\n');
    }
    if (profile->notes.count > most)
        buffer_printf(out, "- %s not shown.\n",
                      figure_of(profile->notes.count - most, "more note").text);
}

void section_checks(void *context, struct buffer *out)
{
    const struct rendition *r = context;
    const struct checks *checks = r->document->checks;
    for (const struct check *check = checks->items; check && check < checks->items + checks->count;
         check++) {
        buffer_add_text(out, !check->failed   ? "- Passed: "
                             : check->pattern ? "- **Over budget:** "
                                              : "- **Too poor to judge:** ");
        if (check->pattern)
            rendition_name(r, check->pattern, false, out);
        buffer_printf(out, "%s %.2f%%, and the limit is %g%%.\n",
                      check->pattern ? " takes" : "unnamed code takes", check->percent,
                      check->limit);
    }
}

void section_recording(void *context, struct buffer *out)
{
    const struct rendition *r = context;
    struct rendition roomy = *r;
    roomy.name_length *= 3; /* For the command line. */
    struct table table = recording_table(r->document->profile);
    for (size_t i = 0; i < table.cells.count; i++)
        table.cells.items[i] = rendition_fit(&roomy, table.cells.items[i]);
    rendition_finish_table(r, &table, 0, "", out);
}
