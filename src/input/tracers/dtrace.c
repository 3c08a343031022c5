#include "src/input/tracers/dtrace.h"

#include <stdlib.h>

#include "aggregate/base/buffer.h"
#include "aggregate/names/module_path.h"
#include "src/input/text/cache.h"
#include "src/input/text/lines.h"
#include "src/input/text/strays.h"
#include "src/input/tracers/frame.h"

/* Frames are indented by 14 columns, and keys of other types by 2. */
enum { PROBED_LINES = 2000, KEY_INDENT = 2 };

/* An integer key of 32 bits, such as a pid, is padded to this many columns. */
enum { INTEGER_KEY_COLUMNS = 9 };

/* An entry is its keys, each on lines of its own, and then its value. A stack runs leaf first. */
struct dtrace_reader {
    struct collector *collector;
    struct text_cache frames_by_text;
    struct strays strays;
    size_t understood;
    size_t histogram_line; /* The number of the first histogram's heading, or 0. */
    const char *start;     /* Of the text. */
    bool is_indented;
    bool starts_with_number; /* Each entry does, so such a number is a key and no value. */

    /* Of the entry so far. */
    ARRAY(location_id) frames;
    struct buffer keys; /* Those that are no stacks, such as execname, with ", " between them. */
    struct strays lines;
};

/* With an offset, there may be more backticks: LM1`libc.so.1`read+0x7 is in a second link map. */
static bool is_native_frame(struct span line)
{
    struct span symbol = line, module = span_split(&symbol, '`');
    if (!module.size || !symbol.size)
        return tracer_is_address(line);
    /* A module may have spaces in its name, but a wider gap comes after a line number. */
    if (span_has(module, "  ") || span_has(module, "\t"))
        return false;
    return !span_has(symbol, "`") || tracer_take_offset(&symbol);
}

static bool is_column_heading(struct span line)
{
    return span_is(span_word(&line), "CPU") && span_is(span_word(&line), "ID") &&
           span_is(span_word(&line), "FUNCTION:NAME");
}

/* The columns, a probe that fired such as "0 64091 :tick-60s", or how many probes there are. */
static bool is_heading(struct span line)
{
    if (span_starts(line, "dtrace: "))
        return span_has(line, " matched ");
    struct span rest = line, cpu = span_word(&rest), probe_id = span_word(&rest);
    uint64_t number;
    return is_column_heading(line) ||
           (span_to_decimal(cpu, &number) && span_to_decimal(probe_id, &number) &&
            span_has(span_word(&rest), ":"));
}

static bool is_histogram_heading(struct span line)
{
    return span_has(line, "- Distribution -");
}

/* A key that follows the stack shares its line with the value, and is padded. */
static bool take_value(struct span *line, uint64_t *value)
{
    struct span key, number;
    if (!span_split_last(*line, "  ", &key, &number)) {
        key = span_head(*line, 0);
        number = *line;
    }
    if (!span_to_decimal(span_trim(number), value))
        return false;
    *line = span_trim(key);
    return true;
}

/* The line that comes straight after the last one, with no blank line between. */
static bool peek_adjacent(struct lines lines, struct span *line)
{
    size_t number = lines.number;
    return lines_next(&lines, line) && lines.number == number + 1;
}

/* A line of folded stacks may have the same frames, but it ends in a weight. */
static bool has_module_and_no_weight(struct span line)
{
    struct span before, last;
    uint64_t weight;
    return is_native_frame(line) && !tracer_is_address(line) && !span_has(line, ";") &&
           !(span_split_last(line, " ", &before, &last) && span_to_decimal(last, &weight));
}

bool dtrace_probe(struct span head)
{
    struct lines lines = lines_of(head, 1);
    struct span line = {0}, next;
    uint64_t value;
    /* An empty stack has only its value. */
    while (lines_next(&lines, &line) && lines.number < PROBED_LINES &&
           (is_heading(line) || span_to_decimal(line, &value)))
        if (is_column_heading(line))
            return true;
    if (!line.size || span_has(line, ";") || span_starts(line, "```") ||
        !(is_native_frame(line) || (peek_adjacent(lines, &next) && is_native_frame(next))))
        return false;
    bool has_module = false;
    do {
        if (has_module && take_value(&line, &value))
            return true;
        has_module |= has_module_and_no_weight(line);
    } while (lines.number < PROBED_LINES && lines_next(&lines, &line));
    return false;
}

bool dtrace_starts_with_key(struct span line, struct span text)
{
    struct span frame;
    return line.size == INTEGER_KEY_COLUMNS && line.at[0] == ' ' &&
           peek_adjacent(lines_of(text, 1), &frame) && is_native_frame(frame) && dtrace_probe(text);
}

/* Those of illumos, macOS, FreeBSD and Linux. Loadable modules cannot be told from programs. */
static bool is_kernel(struct span module)
{
    static const char *const names[] = {"unix", "genunix", "mach_kernel", "kernel", NULL};
    return span_is_any(module, names) || span_starts(module, "kernel.") ||
           frame_kind_for_path(module) == FRAME_KERNEL;
}

/* A frame with no module comes from a runtime's helper, as those of jstack() do. */
static location_id parse_frame(struct collector *collector, struct span symbol)
{
    struct function function = {.kind = FRAME_JIT};
    tracer_take_offset(&symbol);
    if (span_starts(symbol, "LM") && symbol.size > 2 && is_digit(symbol.at[2]) &&
        memchr(symbol.at, '`', symbol.size) != memrchr(symbol.at, '`', symbol.size))
        span_split(&symbol, '`');
    if (span_has(symbol, "`")) {
        struct span module = span_split(&symbol, '`');
        function.module = module_for_path(collector->profile, module, NULL);
        function.kind = is_kernel(module) ? FRAME_KERNEL : FRAME_NATIVE;
    }
    return tracer_locate(collector, symbol, function, (struct location){0});
}

static void add_frame(struct dtrace_reader *reader, struct span line)
{
    location_id *frame = text_cache_find(&reader->frames_by_text, line);
    if (!frame)
        *(frame = text_cache_add(&reader->frames_by_text, line, sizeof *frame)) =
            parse_frame(reader->collector, line);
    ARRAY_PUSH(reader->frames, *frame);
}

static void forget_entry(struct dtrace_reader *reader)
{
    reader->frames.count = reader->keys.size = reader->lines.count = 0;
}

static void reject_entry(struct dtrace_reader *reader)
{
    if (!reader->strays.count)
        reader->strays = reader->lines;
    else
        reader->strays.count += reader->lines.count;
    forget_entry(reader);
}

/* Keys on one line are padded, so two spaces or more lie between them. */
static void add_keys(struct dtrace_reader *reader, struct span line)
{
    while (line.size) {
        const char *gap = memmem(line.at, line.size, "  ", 2);
        size_t size = gap ? (size_t)(gap - line.at) : line.size;
        buffer_add_text(&reader->keys, reader->keys.size ? ", " : "");
        buffer_add_span(&reader->keys, span_head(line, size));
        line = span_trim(span_from(line, size));
    }
}

static void add_entry(struct dtrace_reader *reader, uint64_t value)
{
    struct collector *collector = reader->collector;
    struct sample_origin origin = collector_plain_origin(collector);
    if (reader->keys.size)
        origin.thread = profile_text(collector->profile, buffer_span(&reader->keys));
    origin.tally.weight = value;
    if (value && collector_selects(collector, NO_TIME, NO_ID))
        collector_add(collector, &origin, reader->frames.items, reader->frames.count);
    reader->understood += reader->lines.count;
    forget_entry(reader);
}

static size_t indent_of(const struct lines *lines, struct span line)
{
    return (size_t)(line.at - lines->raw.at);
}

static bool frames_are_indented(struct span text)
{
    struct span line;
    for (struct lines lines = lines_of(text, 1);
         lines.number < PROBED_LINES && lines_next(&lines, &line);)
        if (is_native_frame(line) && indent_of(&lines, line) > KEY_INDENT)
            return true;
    return false;
}

/* In @[pid, ustack()] the pid looks like the value of an empty stack. But most stacks then come
 * straight after a number that ends no other stack. */
static bool entries_start_with_number(struct span text)
{
    size_t stacks = 0, after_number = 0;
    bool in_stack = false;
    struct span line, next;
    uint64_t number;
    for (struct lines lines = lines_of(text, 1);
         lines.number < PROBED_LINES && lines_next(&lines, &line);) {
        if (!take_value(&line, &number)) {
            /* A key in the first line may have been taken for a line number. */
            stacks += !in_stack && is_native_frame(line) && lines.number > 1;
            in_stack |= is_native_frame(line);
            continue;
        }
        after_number += !in_stack && peek_adjacent(lines, &next) && is_native_frame(next);
        in_stack = false;
    }
    return after_number * 2 > stacks;
}

/* A runtime's helper may call a frame anything, so only its indentation tells it from a key or a
 * remark. Where that was lost, it must follow a frame, or have a class, a file or V8's brackets.
 * The text's first line comes without its indentation. */
static bool is_helper_frame(const struct dtrace_reader *reader, const struct lines *lines,
                            struct span line)
{
    if (is_histogram_heading(line) || span_only(line, "[.]"))
        return false;
    if (reader->is_indented && lines->raw.at != reader->start)
        return indent_of(lines, line) > KEY_INDENT;
    return reader->frames.count || span_has(line, "/") || span_has(line, " at ") ||
           span_starts(line, "<<");
}

static void end_entry(struct dtrace_reader *reader, struct span last_key, uint64_t value)
{
    /* A key with no stack is of another aggregation, and a bar is of a histogram. */
    if (last_key.size && (!reader->frames.count || span_has(last_key, "|"))) {
        reject_entry(reader);
        return;
    }
    add_keys(reader, last_key);
    add_entry(reader, value);
}

static void read_line(struct dtrace_reader *reader, const struct lines *lines, struct span line)
{
    struct span key = line, next;
    uint64_t value;
    if (is_heading(line)) {
        reject_entry(reader);
        return;
    }
    /* Its complaints, as of dropped records, may come at any point. */
    if (span_starts(line, "dtrace: ")) {
        strays_add(&reader->strays, lines->number, line);
        return;
    }
    if (!reader->histogram_line && is_histogram_heading(line))
        reader->histogram_line = lines->number;
    strays_add(&reader->lines, lines->number, line);
    bool heads_entry = reader->lines.count == 1 && peek_adjacent(*lines, &next);
    bool ends_in_number = take_value(&key, &value);
    if (ends_in_number && !(heads_entry && reader->starts_with_number))
        end_entry(reader, key, value);
    else if (!ends_in_number && (is_native_frame(line) || is_helper_frame(reader, lines, line)))
        add_frame(reader, line);
    else if (heads_entry && !span_only(line, "[.]"))
        add_keys(reader, line);
    else
        reject_entry(reader);
}

bool dtrace_read(struct reading *reading, struct error *err)
{
    struct dtrace_reader reader = {.collector = reading->collector,
                                   .start = reading->bytes.at,
                                   .is_indented = frames_are_indented(reading->bytes),
                                   .starts_with_number = entries_start_with_number(reading->bytes)};
    struct span line;
    size_t released = 0;
    for (struct lines lines = lines_of(reading->bytes, reading->first_line);
         lines_next(&lines, &line);) {
        read_line(&reader, &lines, line);
        reading_release(reading->file, line.at, &released);
    }
    if (reader.frames.count)
        collector_cut_short(reading->collector, "the stack at line %zu has no value",
                            reader.lines.first_number);
    else
        reject_entry(&reader);
    text_cache_free(&reader.frames_by_text);
    buffer_free(&reader.keys);
    free(reader.frames.items);
    if (reader.histogram_line && !reader.understood)
        return fail(err,
                    "line %zu: the value is a histogram, which is no weight; use count() or sum()",
                    reader.histogram_line);
    return strays_report(&reader.strays, reader.understood, reading, err);
}
