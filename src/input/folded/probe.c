#include "src/input/folded/probe.h"

#include <strings.h>

#include "src/input/folded/line.h"
#include "src/input/text/encoding.h"
#include "src/input/text/gutter.h"
#include "src/input/text/lines.h"

enum { PROBED_LINES = 20 };

/* "Profile of run 3" has the shape of a stack of one frame. It is a title if it stands apart. */
static bool is_title(struct span name, struct lines following)
{
    size_t own = following.number;
    struct span line;
    if (span_has(name, ";") || !lines_next(&following, &line))
        return false;
    if (span_starts(line, "```") || span_only(line, "-=~"))
        return true;
    size_t second = following.number;
    return second > own + 1 && lines_next(&following, &line) && following.number == second + 1;
}

static bool is_word_of_failure(struct span word)
{
    static const char *const words[] = {"error",  "http",    "exit",        "exited",
                                        "status", "failed",  "fatal",       "fault",
                                        "found",  "killed",  "signal",      "forbidden",
                                        "denied", "gateway", "unavailable", "unauthorized"};
    span_take_suffix(&word, ":");
    word = span_starts(word, "HTTP/") ? span_split(&word, '/') : word;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (word.size == strlen(words[i]) && strncasecmp(word.at, words[i], word.size) == 0)
            return true;
    return false;
}

/* What a failed download or command leaves in the file that was meant for its output. One word in
 * lower case, such as "exit", is more likely a function. */
static bool is_error_message(struct span text)
{
    if (span_only(text, "abcdefghijklmnopqrstuvwxyz"))
        return false;
    while (text.size)
        if (is_word_of_failure(span_word(&text)))
            return true;
    return false;
}

/* The start of "totals: 12" or "size = 4", of a row of numbers, or of a message. */
static bool is_unlike_frame(struct span name)
{
    return is_error_message(name) || span_ends(name, ":") || span_ends(name, " =") ||
           (span_only(name, "0123456789.+-* \t") && !span_only(name, "0123456789"));
}

static bool take_stack(struct span text, struct span *line)
{
    struct decimal weight;
    return folded_line_is_empty_stack(text, *line, &weight) ||
           folded_line_take_weight(line, ONLY_COLUMN, &weight);
}

bool folded_is_exact(struct span text)
{
    return span_starts(text, EXACT_STACKS " 0\n") || span_starts(text, EXACT_STACKS " 0\r\n");
}

bool folded_probe(struct span head)
{
    struct lines lines = lines_of(head, 1);
    struct span first, line;
    if (folded_is_exact(head))
        return true;
    if (!lines_next(&lines, &first) || folded_line_is_command(first) ||
        memchr(first.at, 0, first.size) || !take_stack(head, &first) || is_title(first, lines))
        return false;
    size_t stacks = 1, others = 0, unlike_frames = is_unlike_frame(first);
    bool has_callers = span_has(first, ";"), has_name = !span_only(first, "0123456789");
    while (stacks + others < PROBED_LINES && lines_next(&lines, &line) &&
           !span_starts(line, "```")) {
        bool is_stack = take_stack(head, &line);
        has_callers |= is_stack && span_has(line, ";");
        has_name |= !span_only(line, "0123456789");
        unlike_frames += is_unlike_frame(line);
        *(is_stack ? &stacks : &others) += 1;
    }
    if (has_callers)
        return stacks >= others;
    return !others && unlike_frames * 2 <= stacks && (has_name || stacks == 1);
}

/* "worker 1 30" and "worker 2 40" would be one stack twice, which difffolded never writes. */
bool folded_probe_two_columns(struct span head)
{
    if (!folded_probe(head))
        return false;
    struct registry seen = {0};
    struct span line;
    struct decimal weight;
    bool paired = true;
    for (struct lines lines = lines_of(head, 1); paired && lines_next(&lines, &line);) {
        size_t before = seen.count;
        if (folded_line_take_weight(&line, ONLY_COLUMN, &weight))
            paired = folded_line_take_weight(&line, ONLY_COLUMN, &weight) &&
                     registry_text(&seen, line) && seen.count > before;
    }
    paired &= seen.count > 1;
    registry_free(&seen);
    return paired;
}

/* A number that is padded, or has a tab or a bar after it, is laid out as a column. */
static bool starts_with_column(struct span text, struct span line)
{
    bool is_indented = line.at > text.at && (line.at[-1] == ' ' || line.at[-1] == '\t');
    uint64_t number;
    if (gutter_runs_through(line))
        return true;
    if (!span_take_number(&line, 10, &number))
        return span_starts(line, "| ");
    return is_indented || span_starts(line, "\t") || span_starts(line, "  ") ||
           span_starts(span_trim(line), "|");
}

bool folded_is_as_written(struct span text, struct span line, bool after_blank)
{
    (void)after_blank;
    struct decimal weight;
    if (folded_line_is_empty_stack(text, line, &weight))
        return true;
    struct span stack = line;
    return !span_starts(line, NO_BREAK_SPACE) && !folded_line_is_command(line) &&
           folded_line_take_weight(&stack, ONLY_COLUMN, &weight) &&
           !starts_with_column(text, stack);
}

bool folded_is_whole(struct span head)
{
    struct span line;
    for (struct lines lines = lines_of(head, 1); lines_next(&lines, &line);)
        if (!folded_is_as_written(head, line, false))
            return folded_is_exact(head);
    return true;
}

bool folded_has_two_columns(struct span text)
{
    struct span line = span_trim(span_split(&text, '\n'));
    struct decimal weight;
    return folded_line_take_weight(&line, BASE_COLUMN, &weight);
}
