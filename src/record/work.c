#include "src/record/work.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "aggregate/base/patterns.h"

/* What a line holds beyond this is passed on, but not searched. */
enum { LONGEST_SEARCHED = 1 << 20 };

static bool open_relay(struct relay *relay, int to)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    *relay = (struct relay){.from = ends[0], .to = to, .command_end = ends[1]};
    return fcntl(relay->from, F_SETFL, O_NONBLOCK) == 0;
}

bool work_open(struct work *work, const char *expression, int out, int errors, struct error *err)
{
    const struct relay closed = {.from = -1, .command_end = -1};
    *work = (struct work){.relays = {closed, closed}};
    if (!pattern_compile(&work->pattern, expression, 0, err))
        return false;
    if (open_relay(&work->relays[0], out) && open_relay(&work->relays[1], errors))
        return true;
    error_set(err, "cannot make a pipe: %s", strerror(errno));
    work_close(work);
    return false;
}

void work_close(struct work *work)
{
    for (struct relay *relay = work->relays; relay < work->relays + RELAYS; relay++) {
        if (relay->from >= 0) {
            close(relay->from);
            close(relay->command_end);
        }
        buffer_free(&relay->line);
    }
    regfree(&work->pattern);
    buffer_free(&work->match);
}

static void search_line(struct work *work, struct buffer *line)
{
    regmatch_t found[2];
    if (line->size && regexec(&work->pattern, buffer_text(line), 2, found, 0) == 0) {
        regmatch_t part = found[found[1].rm_so >= 0];
        work->has_match = true;
        work->match.size = 0;
        buffer_add(&work->match, line->bytes + part.rm_so, (size_t)(part.rm_eo - part.rm_so));
    }
    line->size = 0;
}

/* If it cannot be written, the command's output is lost as it would be without us. */
static void pass_on(int to, struct span bytes)
{
    for (ssize_t written; bytes.size && (written = write(to, bytes.at, bytes.size)) > 0;)
        bytes = span_from(bytes, (size_t)written);
}

bool work_relay(struct work *work, struct relay *relay)
{
    char block[1 << 16];
    ssize_t size = read(relay->from, block, sizeof block);
    if (size <= 0)
        return false;
    pass_on(relay->to, (struct span){block, (size_t)size});
    for (ssize_t i = 0; i < size; i++) {
        if (block[i] == '\n' || block[i] == '\r' || !block[i])
            search_line(work, &relay->line);
        else if (relay->line.size < LONGEST_SEARCHED)
            buffer_add_char(&relay->line, block[i]);
    }
    return true;
}

bool work_finish(struct work *work, double *amount, struct error *err)
{
    for (struct relay *relay = work->relays; relay < work->relays + RELAYS; relay++) {
        while (work_relay(work, relay))
            continue;
        search_line(work, &relay->line);
    }
    if (!work->has_match)
        return fail(err, "no line of the command's output matches");
    char *end;
    double number = strtod(buffer_text(&work->match), &end);
    if (span_trim(span_of(end)).size || !isnormal(number) || number < 0)
        return fail(err, "the match, '%.*s', is not a number above 0%s",
                    SPAN_QUOTED(buffer_span(&work->match)),
                    work->pattern.re_nsub ? "" : "; put the number's part in parentheses");
    *amount = number;
    return true;
}
