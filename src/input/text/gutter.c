#include "src/input/text/gutter.h"

#include "src/input/text/lines.h"

/* A text is taken as numbered only once this many numbers count up by one. */
enum { CONVINCING_RUN = 3, MOST_TITLE_LINES = 200 };

/* Removes "12 ", "12:", "12.", "12|" or "| 12 |" from the front of a trimmed line. */
static bool take_line_number(struct span *line, uint64_t *number)
{
    struct span rest = *line;
    bool in_table = span_take(&rest, "|");
    rest = span_trim(rest);
    if (!span_take_number(&rest, 10, number))
        return false;
    bool apart = !rest.size || is_space(rest.at[0]);
    rest = span_trim(rest);
    if (rest.size && (rest.at[0] == '|' || (!apart && strchr(":.)", rest.at[0]))))
        rest = span_from(rest, 1);
    else if (!apart)
        return false;
    if (in_table)
        span_take_suffix(&rest, "|");
    *line = rest;
    return true;
}

/* Removes and returns what precedes the word `number`, which goes too. Of two in a row the first
 * is a value and the second the line number, as in "5 size: 6 6 config". */
static bool split_at_number(struct span *line, uint64_t number, struct span *before)
{
    bool quoted = false;
    for (struct span rest = *line; rest.size;) {
        struct span word = span_word(&rest), ahead = rest, digits = word;
        uint64_t value;
        if (!quoted && span_take_number(&digits, 10, &value) && !digits.size && value == number &&
            !span_equal(span_word(&ahead), word)) {
            *before = span_head(*line, (size_t)(word.at - line->at));
            *line = rest;
            return true;
        }
        for (size_t i = 0; i < word.size; i += word.at[i] == '\\' ? 2 : 1)
            quoted ^= word.at[i] == '"';
    }
    return false;
}

/* `grep -n .` numbers blank lines, but leaves them out. */
static bool follows(uint64_t number, uint64_t last)
{
    return number == last + 1 || number == last + 2;
}

/* 0 if it has none. */
static uint64_t next_line_number(struct lines lines)
{
    struct span line;
    uint64_t number;
    return lines_next(&lines, &line) && take_line_number(&line, &number) ? number : 0;
}

static void add_line(struct spool *out, struct span line)
{
    if (out) {
        spool_add(out, line.at, line.size);
        spool_add(out, "\n", 1);
    }
}

/* Copies one line, which may be several run together, and returns how many numbers it lost. */
static size_t copy_numbered(struct span line, uint64_t *last, const struct lines *following,
                            struct spool *out)
{
    size_t removed = 1;
    struct span piece;
    uint64_t next = next_line_number(*following);
    /* A lone number at the end is more likely a value, such as a folded stack's weight. */
    for (struct span rest = line;
         !follows(next, *last) && split_at_number(&rest, *last + 1, &piece) &&
         (removed > 1 || span_trim(rest).size);
         line = rest) {
        add_line(out, piece);
        ++*last;
        removed++;
    }
    add_line(out, line);
    return removed;
}

/* How many numbers count up from the start of `lines`, with text beside them. */
static size_t run_length(struct lines lines)
{
    size_t run = 0;
    uint64_t last = 0, number;
    bool has_text = false;
    struct span line, text = lines.rest;
    while ((run < CONVINCING_RUN || !has_text) && run < MOST_TITLE_LINES &&
           lines_next(&lines, &line) && !line_starts_with_address(text, line) &&
           take_line_number(&line, &number) && (!run || follows(number, last))) {
        last = number;
        has_text |= line.size > 0;
        run += copy_numbered(line, &last, &lines, NULL);
    }
    bool is_whole_text = run == 2 && last == 2 && !lines.rest.size && lines.number == 2;
    if (!has_text)
        return 0;
    return is_whole_text ? CONVINCING_RUN : run;
}

bool gutter_runs_through(struct span line)
{
    return run_length(lines_of(line, 1)) >= CONVINCING_RUN;
}

bool gutter_remove(struct span text, struct spool *out)
{
    struct lines lines = lines_of(text, 1);
    struct span line;
    while (run_length(lines) < CONVINCING_RUN)
        if (!lines_next(&lines, &line) || lines.number > MOST_TITLE_LINES)
            return false;

    spool_add(out, text.at, text.size - lines.rest.size);
    uint64_t last = 0;
    for (bool first = true; lines_next(&lines, &line); first = false) {
        struct span rest = line;
        uint64_t number;
        if (take_line_number(&rest, &number) && (first || follows(number, last))) {
            last = number;
            copy_numbered(rest, &last, &lines, out);
        } else {
            add_line(out, line);
        }
    }
    return true;
}
