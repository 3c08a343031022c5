#include "src/input/text/pasted.h"

#include "aggregate/base/utf8.h"
#include "src/input/folded/line.h"
#include "src/input/folded/probe.h"
#include "src/input/text/encoding.h"
#include "src/input/text/gutter.h"
#include "src/input/text/lines.h"
#include "src/input/tracers/dtrace.h"

enum { MOST_TITLE_LINES = 200, USUAL_TITLE_LINES = 8 };

struct debris {
    size_t lines;
    struct span first;
    uint64_t next_number; /* If line numbers stand on lines of their own, the one due next. */
    bool fenced;
};

static void count_debris(struct debris *debris, struct span line)
{
    if (!debris->lines++)
        debris->first = line;
}

static bool is_fence(struct span line)
{
    return span_starts(line, "```") || span_starts(line, "~~~");
}

/* What is left of the borders of a table. */
static bool is_border(struct span line)
{
    return line.at[0] == '|' && span_only(line, "|-: \t");
}

/* Any long text has some line that a loose format would claim. */
static bool outweighs_titles(struct span content, size_t titles)
{
    struct span line, head = text_head(content);
    size_t count = 0;
    for (struct lines lines = lines_of(head, 1); count <= titles && lines_next(&lines, &line);)
        count++;
    return count > titles || (titles <= USUAL_TITLE_LINES && span_has(head, ";"));
}

/* Unlike a padded line number, py-spy's " 4" has stacks straight after it and no next number. */
static bool is_empty_stack(struct span text, struct lines following, struct span line)
{
    struct decimal weight;
    uint64_t next;
    return folded_line_is_empty_stack(text, line, &weight) && lines_next(&following, &line) &&
           span_has(line, ";") &&
           !(lines_next(&following, &line) && span_to_decimal(line, &next) &&
             next == weight.digits + 1);
}

/* A number with something indented below it heads that, as a tid does its frames. */
static bool is_heading(const struct lines *lines, struct span number, enum format_kind kind)
{
    if (kind == FORMAT_LOOSE_TEXT)
        return span_starts(lines->rest, "\t");
    size_t width = (size_t)(number.at - lines->raw.at) + number.size;
    return dtrace_starts_with_key(span_head(lines->raw, width), text_head(lines->rest));
}

/* Skips titles, prompts and columns of numbers until a format claims what follows. */
static void find_content(struct pasted_text *text, struct span bytes, enum format_kind kind,
                         const struct format *only, struct debris *debris)
{
    *debris = (struct debris){0};
    text->format = NULL;
    struct lines lines = lines_of(utf8_skip_mark(bytes), 1);
    struct span line;
    for (size_t titles = 0; titles < MOST_TITLE_LINES && lines_next(&lines, &line);) {
        uint64_t number;
        if (span_to_decimal(line, &number) && !is_heading(&lines, line, kind) &&
            !line_starts_with_address(bytes, line) && !is_empty_stack(bytes, lines, line)) {
            debris->next_number = number + 1;
        } else if (!is_border(line)) {
            size_t start = (size_t)(line.at - bytes.at);
            /* In perf script's text, how a line is indented tells what it is. */
            while (kind == FORMAT_LOOSE_TEXT && start &&
                   (bytes.at[start - 1] == ' ' || bytes.at[start - 1] == '\t'))
                start--;
            text->content = span_from(bytes, start);
            text->first_line = lines.number;
            text->format = formats_probe(text_head(text->content), kind, only);
            if (text->format && kind == FORMAT_LOOSE_TEXT && !only &&
                !outweighs_titles(text->content, titles)) {
                text->format = NULL;
                return;
            }
            if (text->format)
                return;
            debris->next_number = 0;
            debris->fenced ^= is_fence(line);
            titles++;
        }
        count_debris(debris, line);
    }
}

/* Counts the debris inside the content, and with `out` copies the rest, keeping each line's
 * number. A closing fence ends the content. */
static void sift_content(const struct mapped_file *file, struct span content, struct debris *debris,
                         struct spool *out)
{
    bool ended = false;
    size_t released = 0;
    while (content.size) {
        size_t before = content.size;
        struct span raw = span_split(&content, '\n'), line = span_trim(raw);
        uint64_t number;
        bool is_line_number =
            debris->next_number && span_to_decimal(line, &number) && number == debris->next_number;
        debris->next_number += is_line_number;
        ended |= debris->fenced && is_fence(line);
        bool is_layout = line.size && (is_border(line) || (is_fence(line) && !span_has(line, ";")));
        if (line.size && (ended || is_line_number || is_layout))
            count_debris(debris, line);
        else if (out)
            spool_add(out, raw.at, raw.size);
        if (out && raw.size < before)
            spool_add(out, "\n", 1);
        reading_release(file, raw.at, &released);
    }
}

/* What a tool wrote to a file is clean from the start, and is spared a pass over gigabytes. Should
 * there be debris further in, the reader counts it among the lines that it does not understand. */
static bool is_long_and_clean(const struct mapped_file *file, struct span content,
                              struct debris debris)
{
    size_t above = debris.lines;
    if (content.size <= 2 * (size_t)PROBED_BYTES || debris.fenced || debris.next_number)
        return false;
    sift_content(file, text_head(content), &debris, NULL);
    return debris.lines == above;
}

static bool replace_file(struct mapped_file *file, struct spool *cleaned, struct error *err)
{
    mapped_file_close(file);
    return spool_finish(cleaned, file, err);
}

static void report(struct collector *collector, const struct debris *debris, bool numbered)
{
    if (debris->lines)
        collector_note(collector, debris->first,
                       "ignored %s%zu line%s not part of the profile, starting with",
                       numbered ? "the line numbers and " : "", debris->lines,
                       debris->lines == 1 ? " that is" : "s that are");
    else if (numbered)
        collector_note(collector, NO_QUOTE, "ignored the line numbers in the text");
}

/* Exports of a fixed size, and crashes, leave zeros at the end. */
static struct span without_zeros_at_end(struct span text)
{
    while (text.size && !text.at[text.size - 1])
        text.size--;
    return text;
}

const struct format *pasted_text_whole_stacks(struct span text, const struct format *only)
{
    struct span head = text_head(text);
    if (formats_probe(head, FORMAT_TEXT, only) || !folded_is_whole(head))
        return NULL;
    const struct format *format = formats_probe(head, FORMAT_LOOSE_TEXT, only);
    return format && format->is_as_written == folded_is_as_written ? format : NULL;
}

/* Numbers in front of the lines spoil half of them or more, and a remark or two only those. */
static bool is_mostly_as_written(const struct pasted_text *text)
{
    struct span head = text_head(text->content), line;
    size_t good = 0, count = 0, last = 0;
    for (struct lines lines = lines_of(head, 1);
         count < MOST_TITLE_LINES && lines_next(&lines, &line) && !is_fence(line); count++) {
        good += text->format->is_as_written(head, line, !last || lines.number > last + 1);
        last = lines.number;
    }
    return good * 3 > count * 2;
}

/* Returns false if the text may need its line numbers removed. */
static bool find_unnumbered(struct pasted_text *text, struct span bytes, const struct format *only,
                            struct debris *debris)
{
    find_content(text, bytes, FORMAT_TEXT, only, debris);
    if (text->format)
        return true;
    find_content(text, bytes, FORMAT_LOOSE_TEXT, only, debris);
    return text->format && is_mostly_as_written(text);
}

static bool repair(struct pasted_text *text, struct mapped_file *file, const struct format *only,
                   struct collector *collector, struct error *err)
{
    struct spool cleaned = {0};
    struct debris debris;
    bool numbered = !find_unnumbered(text, file->bytes, only, &debris) &&
                    gutter_remove(utf8_skip_mark(file->bytes), &cleaned);
    if (numbered) {
        if (!replace_file(file, &cleaned, err))
            return false;
        find_unnumbered(text, file->bytes, only, &debris);
    }
    if (!text->format)
        return true;

    text->content = without_zeros_at_end(text->content);
    struct debris above = debris;
    if (!is_long_and_clean(file, text->content, debris))
        sift_content(file, text->content, &debris, NULL);
    report(collector, &debris, numbered);
    if (debris.lines == above.lines)
        return true;
    sift_content(file, text->content, &above, &cleaned);
    bool ok = replace_file(file, &cleaned, err);
    text->content = file->bytes;
    return ok;
}

bool pasted_text_open(struct pasted_text *text, struct mapped_file *file, const struct format *only,
                      struct collector *collector, struct error *err)
{
    *text = (struct pasted_text){0};
    struct spool cleaned = {0};
    if (encoding_needs_converting(file->bytes) &&
        !(encoding_convert(file->bytes, &cleaned, err) && replace_file(file, &cleaned, err)))
        return false;
    struct styling styling = encoding_find_styling(file);
    if (styling.has_colours) {
        encoding_remove_colours(file->bytes, &cleaned);
        if (!replace_file(file, &cleaned, err))
            return false;
    }
    text->content = without_zeros_at_end(utf8_skip_mark(file->bytes));
    text->first_line = 1;
    text->format = pasted_text_whole_stacks(text->content, only);
    if ((text->is_whole = text->format != NULL))
        return true;
    if (styling.has_no_break_spaces) {
        encoding_restore_spaces(file->bytes, &cleaned);
        if (!replace_file(file, &cleaned, err))
            return false;
    }
    return repair(text, file, only, collector, err);
}
