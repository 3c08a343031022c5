#include "src/input/folded/folded.h"

#include <stdlib.h>

#include "src/input/folded/frames.h"
#include "src/input/folded/weight.h"
#include "src/input/text/lines.h"
#include "src/input/text/strays.h"

enum { PROBED_LINES = 20 };

/* A frame of the line before, which in a sorted file shares most of its frames with this one. */
struct step {
    size_t end; /* Of its name within the line. */
    node_id node;
};

struct folded_reader {
    struct collector *collector;
    struct named_frames frames;
    struct sample_origin origin;
    struct span previous;
    ARRAY(struct step) path;
};

/* Removes the number at the end of a trimmed line, if some text comes before it. */
static bool take_weight(struct span *line, struct decimal *weight)
{
    size_t start = line->size;
    while (start && !is_space(line->at[start - 1]))
        start--;
    if (!start || !weight_parse(span_from(*line, start), weight))
        return false;
    *line = span_trim(span_head(*line, start));
    return true;
}

static bool take_column(struct span *line, enum column_choice column, struct decimal *weight)
{
    struct decimal before;
    if (span_starts(*line, "# ") || !take_weight(line, weight))
        return false;
    if (column == ONLY_COLUMN)
        return true;
    return take_weight(line, column == BASE_COLUMN ? weight : &before);
}

/* As in "$ ls" and "(venv) me@box:~/src$ ls". */
static bool is_shell_prompt(struct span line)
{
    struct span start = span_split(&line, ';'), user, rest;
    if (span_starts(start, "$ "))
        return true;
    return (span_split_last(start, "$ ", &user, &rest) ||
            span_split_last(start, "# ", &user, &rest)) &&
           span_has(user, "@");
}

static bool is_prompt(struct span line)
{
    static const char *const prompts[] = {"% ", "> ", "PS ", "C:\\", NULL};
    return span_starts_any(line, prompts) || is_shell_prompt(line);
}

/* "Profile of run 3" has the shape of a stack of one frame. It is taken for a title if it stands
 * apart, or is several words above stacks whose first frames are not. */
static bool is_title(struct span name, struct lines following)
{
    struct lines ahead = following;
    struct span line;
    if (span_has(name, ";") || !lines_next(&ahead, &line))
        return false;
    size_t gap = ahead.number - following.number, second = ahead.number;
    bool fenced = span_starts(line, "```") || span_only(line, "-=~");
    if (fenced || (gap > 1 && lines_next(&ahead, &line) && ahead.number == second + 1))
        return true;
    struct span words = name;
    span_word(&words);
    span_word(&words);
    bool has_stacks = false;
    for (size_t i = 0; words.size && i < PROBED_LINES && lines_next(&following, &line); i++) {
        struct span root = span_split(&line, ';');
        if (line.size && span_has(root, " "))
            return false;
        has_stacks |= line.size > 0;
    }
    return has_stacks && !span_has(name, "(") && !span_has(name, "<");
}

bool folded_probe(struct span head)
{
    struct lines lines = lines_of(head, 1);
    struct span line;
    struct decimal weight;
    if (!lines_next(&lines, &line) || is_prompt(line) || memchr(line.at, 0, line.size) ||
        !take_column(&line, ONLY_COLUMN, &weight) || is_title(line, lines))
        return false;
    size_t stacks = 1, others = 0;
    bool has_callers = span_has(line, ";");
    while (stacks + others < PROBED_LINES && lines_next(&lines, &line) &&
           !span_starts(line, "```")) {
        bool is_stack = take_column(&line, ONLY_COLUMN, &weight);
        has_callers |= is_stack && span_has(line, ";");
        *(is_stack ? &stacks : &others) += 1;
    }
    return has_callers ? stacks >= others : !others;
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
        if ((lines.terminated || head.size < PROBED_BYTES) &&
            take_column(&line, ONLY_COLUMN, &weight))
            paired =
                take_weight(&line, &weight) && registry_text(&seen, line) && seen.count > before;
    }
    paired &= seen.count > 1;
    registry_free(&seen);
    return paired;
}

bool folded_has_two_columns(struct span text)
{
    struct span line = span_trim(span_split(&text, '\n'));
    struct decimal weight;
    return take_column(&line, BASE_COLUMN, &weight);
}

static size_t shared_size(struct span a, struct span b)
{
    const size_t block = 32;
    size_t most = a.size < b.size ? a.size : b.size, size = 0;
    while (size + block <= most && memcmp(a.at + size, b.at + size, block) == 0)
        size += block;
    while (size < most && a.at[size] == b.at[size])
        size++;
    return size;
}

static node_id node_of(struct folded_reader *reader, struct span stack)
{
    size_t shared = shared_size(stack, reader->previous);
    while (reader->path.count && reader->path.items[reader->path.count - 1].end >= shared)
        reader->path.count--;
    reader->previous = stack;
    const struct step *last =
        reader->path.count ? &reader->path.items[reader->path.count - 1] : NULL;
    node_id node = last ? last->node : collector_root(reader->collector, &reader->origin);
    for (struct span rest = span_from(stack, last ? last->end + 1 : 0);
         rest.size && !(reader->collector->too_deep |= reader->path.count == DEEPEST_STACK);) {
        struct span name = span_split(&rest, ';');
        node = tree_child(&reader->collector->profile->tree, node,
                          named_frames_get(&reader->frames, name));
        ARRAY_PUSH(reader->path, (struct step){(size_t)(name.at - stack.at) + name.size, node});
    }
    return node;
}

static void add_stack(struct folded_reader *reader, struct span stack, struct decimal weight)
{
    struct collector *collector = reader->collector;
    if (!weight.digits && span_is(stack, INCOMPLETE_STACK))
        collector_restore_marks(collector, true, false);
    if (!weight.digits || !collector_selects(collector, NO_TIME, NO_ID))
        return;
    reader->origin.tally.weight = decimals_scale(collector, reader->origin.event, weight);
    collector_add_at(collector, &reader->origin, node_of(reader, stack));
}

/* "Run 3" above the stacks cannot be told from a thread with no frames. */
static void note_possible_title(const struct reading *reading)
{
    struct span rest = span_head(
        reading->bytes, reading->bytes.size < PROBED_BYTES ? reading->bytes.size : PROBED_BYTES);
    struct span first = span_trim(span_split(&rest, '\n')), name = first;
    struct decimal weight;
    if (!span_has(first, ";") && take_weight(&name, &weight) && weight.digits &&
        name.at[0] >= 'A' && name.at[0] <= 'Z' && span_has(rest, ";") &&
        !memmem(rest.at, rest.size, name.at, name.size))
        collector_note(reading->collector, first,
                       "the first line was read as a stack, though it may be a title");
}

static bool read_column(struct reading *reading, enum column_choice column, struct error *err)
{
    struct folded_reader reader = {.collector = reading->collector,
                                   .frames.profile = reading->profile,
                                   .origin = collector_plain_origin(reading->collector)};
    struct strays strays = {0};
    struct span line;
    size_t stacks = 0, released = 0;
    bool ok = true;
    for (struct lines lines = lines_of(reading->bytes, reading->first_line);
         lines_next(&lines, &line) && (ok = line_is_within_limit(line, lines.number, err));) {
        struct span stack = line;
        struct decimal weight;
        if (!is_shell_prompt(line) && take_column(&stack, column, &weight)) {
            add_stack(&reader, stack, weight);
            stacks++;
        } else {
            strays_add(&strays, lines.number, line);
        }
        reading_release(reading->file, line.at, &released);
    }
    note_possible_title(reading);
    decimals_note(reading->collector, reader.origin.event);
    named_frames_free(&reader.frames);
    free(reader.path.items);
    return ok && strays_report(&strays, stacks, reading, err);
}

bool folded_read(struct reading *reading, struct error *err)
{
    return read_column(reading, ONLY_COLUMN, err);
}

bool folded_read_two_columns(struct reading *reading, struct error *err)
{
    enum column_choice column = reading->collector->options->column;
    if (column == ONLY_COLUMN)
        return fail(err,
                    "every line ends in two numbers. If they are weights before and after, give "
                    "this file alone to 'flamefold diff'; if the first is part of a name, add "
                    "--input-format folded");
    return read_column(reading, column, err);
}
