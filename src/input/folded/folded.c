#include "src/input/folded/folded.h"

#include <stdlib.h>

#include "src/input/folded/frames.h"
#include "src/input/folded/line.h"
#include "src/input/folded/probe.h"
#include "src/input/folded/weight.h"
#include "src/input/text/lines.h"
#include "src/input/text/strays.h"

/* A frame of the line before, which in a sorted file shares most of its frames with this one. */
struct step {
    size_t end; /* Of its name within the line. */
    node_id node;
};

struct folded_reader {
    struct collector *collector;
    struct span text;
    enum column_choice column;
    bool is_whole; /* See folded_is_whole(). */
    struct named_frames frames;
    struct sample_origin origin;
    struct span previous;
    ARRAY(struct step) path;
};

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

/* Returns false if the line is no stack. */
static bool read_line(struct folded_reader *reader, struct span line, struct span raw)
{
    struct decimal weight;
    struct span stack = line, figure;
    if (reader->frames.is_exact) {
        if (!span_split_last(raw, " ", &stack, &figure) ||
            !weight_parse(span_trim(figure), &weight))
            return false;
    } else if (reader->column == ONLY_COLUMN &&
               folded_line_is_empty_stack(reader->text, line, &weight)) {
        stack.size = 0;
    } else if ((!reader->is_whole && folded_line_is_command(line)) ||
               !folded_line_take_weight(&stack, reader->column, &weight)) {
        return false;
    }
    add_stack(reader, stack, weight);
    return true;
}

/* "Run 3" or "$ sleep 3" above the stacks cannot be told from a thread with no frames. */
static void note_possible_title(struct collector *collector, struct span head)
{
    struct span first = span_trim(span_split(&head, '\n')), name = first;
    struct decimal weight;
    if (span_has(first, ";") || !folded_line_take_weight(&name, ONLY_COLUMN, &weight))
        return;
    bool is_like_title = (name.at[0] >= 'A' && name.at[0] <= 'Z') || span_has(name, " ");
    if (is_like_title && weight.digits && span_has(head, ";") &&
        !memmem(head.at, head.size, name.at, name.size))
        collector_note(collector, first,
                       "the first line was read as a stack, though it may be a title");
}

/* Nor can `grep -n` be told from threads called "1:worker" and "2:worker". */
static void warn_of_possible_numbers(struct collector *collector, struct span head)
{
    /* Many threads with just one stack each are rare, and so are any that count from 1. */
    const size_t fewest_from_one = 3, fewest_otherwise = 10;
    uint64_t first = 0, last = 0;
    struct lines lines = lines_of(head, 1);
    struct span line;
    for (uint64_t number; lines_next(&lines, &line); last = number) {
        if (!span_take_number(&line, 10, &number) || number <= last)
            return;
        first = first ? first : number;
    }
    if (lines.number >= (first == 1 ? fewest_from_one : fewest_otherwise))
        collector_warn(collector, NO_QUOTE,
                       "each line starts with a rising number, which was read as part of a name; "
                       "remove the numbers if they are not");
}

static bool read_column(struct reading *reading, enum column_choice column, struct error *err)
{
    struct span head = text_head(reading->bytes), line;
    struct folded_reader reader = {
        .collector = reading->collector,
        .text = reading->bytes,
        .column = column,
        .is_whole = folded_is_whole(head),
        .frames = {.profile = reading->profile, .is_exact = folded_is_exact(head)},
        .origin = collector_plain_origin(reading->collector)};
    struct strays strays = {0};
    size_t stacks = 0, released = 0;
    bool ok = true;
    for (struct lines lines = lines_of(reading->bytes, reading->first_line);
         lines_next(&lines, &line) && (ok = line_is_within_limit(line, lines.number, err));) {
        if (read_line(&reader, line, lines.raw))
            stacks++;
        else
            strays_add(&strays, lines.number, line);
        reading_release(reading->file, line.at, &released);
    }
    note_possible_title(reading->collector, head);
    warn_of_possible_numbers(reading->collector, head);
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
