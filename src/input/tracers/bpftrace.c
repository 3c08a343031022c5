#include "src/input/tracers/bpftrace.h"

#include <stdlib.h>

#include "aggregate/names/module_path.h"
#include "src/input/text/cache.h"
#include "src/input/text/strays.h"
#include "src/input/tracers/bpftrace_entry.h"
#include "src/input/tracers/frame.h"

enum { PROBED_ENTRIES = 200 };

/* A map in which some entry has a stack. */
struct map {
    const char *event;    /* The key. */
    uint64_t kernel_keys; /* A bit for the position of each key that is a kstack. */
};

struct bpftrace_reader {
    struct reading *reading;
    struct registry maps;
    struct text_cache frames_by_text[2]; /* Outside the kernel, and in it. */
    struct bpftrace_entry entry;
    ARRAY(location_id) frames;
    struct strays strays;
    struct strays stackless, summaries,
        negatives; /* Entries with no stack; and those of hist() or stats(). */
    size_t understood;
};

/* The parts of a frame, each of which may be empty. */
struct frame_text {
    struct span address, symbol, module, file;
    uint64_t line;
    bool is_inlined;
};

static bool is_greeting(struct span line)
{
    return span_is(line, "^C") ||
           ((span_starts(line, "Attaching ") || span_starts(line, "Attached ")) &&
            span_has(line, " probe"));
}

bool bpftrace_probe(struct span head)
{
    struct bpftrace_entry entry = {0};
    struct lines lines = lines_of(head, 1);
    struct span line;
    bool has_stack = false;
    for (size_t i = 0; i < PROBED_ENTRIES && !has_stack && lines_next(&lines, &line); i++) {
        if (!is_greeting(line) && !bpftrace_entry_read(&entry, line, &lines))
            break;
        has_stack = entry.frames.count > 0;
    }
    bpftrace_entry_free(&entry);
    return has_stack;
}

/* With debug information: "[inlined] knead@oven.c:7" and "bake+3@oven.c:12". A path may have an @
 * in it, and so may a symbol that has a version. */
static void take_source(struct frame_text *frame)
{
    struct span place, number;
    if (!span_split_last(frame->symbol, ":", &place, &number) ||
        !span_to_decimal(number, &frame->line))
        return;
    struct span file = place, symbol = span_split(&file, '@'), bare = symbol;
    if (!frame->is_inlined && !tracer_take_offset(&bare) && span_has(file, "@")) {
        span_split(&file, '@');
        symbol = span_head(place, place.size - file.size - 1);
    }
    frame->file = file;
    frame->symbol = file.size ? symbol : frame->symbol;
}

/* The mode `perf` prints "55d0c4 bake+3 (/opt/bakery)", and the mode `raw` only the address. */
static struct frame_text split_frame(struct span text)
{
    struct frame_text frame = {.symbol = text};
    struct span rest = text, first = span_word(&rest);
    if (span_only(first, "0123456789abcdef")) {
        frame.address = first;
        frame.symbol = span_trim(rest);
        struct span module = span_last_parentheses(frame.symbol);
        struct span before = span_head(frame.symbol, frame.symbol.size - module.size);
        if (module.size && span_take_suffix(&before, " ")) {
            frame.symbol = before;
            frame.is_inlined = span_is(module, "(inlined)");
            if (!frame.is_inlined && !span_is(module, "([unknown])"))
                frame.module = (struct span){module.at + 1, module.size - strlen("()")};
        }
    } else {
        frame.is_inlined = span_take(&frame.symbol, "[inlined] ");
        take_source(&frame);
    }
    tracer_take_offset(&frame.symbol);
    return frame;
}

static location_id parse_frame(struct collector *collector, struct span text, bool in_kernel)
{
    struct profile *profile = collector->profile;
    struct frame_text frame = split_frame(text);
    struct function function = {.kind = in_kernel ? FRAME_KERNEL : FRAME_NATIVE};
    struct location location = {.inlined = frame.is_inlined};
    if (frame.module.size)
        function.module = module_for_path(profile, frame.module, NULL);
    if (collector->options->keep_lines && frame.file.size && frame.line &&
        frame.line <= UINT32_MAX) {
        location.file = profile_text(profile, frame.file);
        location.line = (uint32_t)frame.line;
    }
    if (frame.address.size && !frame.symbol.size)
        frame.symbol = span_of(profile_format(profile, "0x%.*s", SPAN_QUOTED(frame.address)));
    return tracer_locate(collector, frame.symbol, function, location);
}

/* Whether this outermost frame is one at which Linux is entered, or lies in its half of memory. */
static bool enters_kernel(struct span text)
{
    static const char *const entries[] = {"entry_SYS",          "asm_exc_",
                                          "asm_sysvec_",        "asm_common_interrupt",
                                          "ret_from_fork",      "el0t_",
                                          "el0_sync",           "secondary_startup_64",
                                          "common_startup_64",  "__secondary_switched",
                                          "__primary_switched", NULL};
    struct frame_text frame = split_frame(text);
    uint64_t address;
    if (frame.address.size || tracer_is_address(frame.symbol))
        return span_to_hex(frame.address.size ? frame.address : frame.symbol, &address) &&
               address >> 48 == 0xffff && address != UINT64_MAX;
    return span_starts_any(frame.symbol, entries);
}

static uint64_t key_bit(size_t key)
{
    return key < 64 ? UINT64_C(1) << key : 0;
}

static const char *event_name(struct bpftrace_reader *reader)
{
    struct span map = reader->entry.map;
    return profile_text(reader->reading->profile, map.size ? map : span_of(UNNAMED_EVENT));
}

/* The first pass. Nothing marks a kstack, but one telling entry does so for its whole map. */
static void survey(struct bpftrace_reader *reader)
{
    struct bpftrace_entry *entry = &reader->entry;
    struct span line;
    size_t released = 0;
    for (struct lines lines = lines_of(reader->reading->bytes, 1); lines_next(&lines, &line);) {
        if (!bpftrace_entry_read(entry, line, &lines) || !entry->frames.count)
            continue;
        const char *event = event_name(reader);
        struct map *map = registry_intern(&reader->maps, &event, sizeof event, sizeof *map);
        const struct bpftrace_frame *frames = entry->frames.items;
        for (size_t i = 0; i < entry->frames.count; i++) {
            bool is_outermost = i + 1 == entry->frames.count || frames[i + 1].key != frames[i].key;
            if (is_outermost && enters_kernel(frames[i].text))
                map->kernel_keys |= key_bit(frames[i].key);
        }
        reading_release(reader->reading->file, line.at, &released);
    }
}

static void add_frames(struct bpftrace_reader *reader, const struct map *map, bool in_kernel,
                       struct sample_origin *origin)
{
    struct text_cache *cache = &reader->frames_by_text[in_kernel];
    for (size_t i = 0; i < reader->entry.frames.count; i++) {
        struct bpftrace_frame frame = reader->entry.frames.items[i];
        if (((map->kernel_keys & key_bit(frame.key)) != 0) != in_kernel)
            continue;
        if (span_is(frame.text, "<unwind failure>")) {
            origin->truncated = true;
            continue;
        }
        location_id *location = text_cache_find(cache, frame.text);
        if (!location)
            *(location = text_cache_add(cache, frame.text, sizeof *location)) =
                parse_frame(reader->reading->collector, frame.text, in_kernel);
        ARRAY_PUSH(reader->frames, *location);
    }
}

/* The kernel's frames are the innermost, whichever key came first. */
static void add_entry(struct bpftrace_reader *reader, const struct map *map, uint64_t value)
{
    struct collector *collector = reader->reading->collector;
    struct sample_origin origin =
        collector_origin_of(profile_event(collector->profile, map->event, UNIT_UNKNOWN));
    if (!value || !collector_selects(collector, NO_TIME, NO_ID))
        return;
    if (reader->entry.other_keys.size)
        origin.thread = profile_text(collector->profile, buffer_span(&reader->entry.other_keys));
    origin.tally.weight = value;
    reader->frames.count = 0;
    add_frames(reader, map, true, &origin);
    add_frames(reader, map, false, &origin);
    collector_add(collector, &origin, reader->frames.items, reader->frames.count);
}

static void read_entry(struct bpftrace_reader *reader, struct span line, size_t number,
                       bool is_last)
{
    const struct bpftrace_entry *entry = &reader->entry;
    const char *event = event_name(reader);
    const struct map *map = registry_find(&reader->maps, &event, sizeof event);
    uint64_t value;
    if (!entry->is_whole && is_last) {
        collector_cut_short(reader->reading->collector, "the entry at line %zu has no value",
                            number);
    } else if (!map && entry->is_whole) {
        strays_add(&reader->stackless, number, line);
    } else if (map && span_to_decimal(entry->value, &value)) {
        add_entry(reader, map, value);
        reader->understood += entry->line_count;
    } else if (entry->is_whole && span_starts(entry->value, "-")) {
        strays_add(&reader->negatives, number, line);
    } else if (entry->is_whole && (!entry->value.size || span_has(entry->value, "count"))) {
        strays_add(&reader->summaries, number, line);
    } else {
        strays_add(&reader->strays, number, line);
        reader->strays.count += entry->line_count - 1;
    }
}

/* As in "[2K, 4K)  3 |@@@    |". */
static bool is_histogram_row(struct span line)
{
    return (span_starts(line, "[") || span_starts(line, "(")) && span_ends(line, "|");
}

static void read_entries(struct bpftrace_reader *reader)
{
    struct reading *reading = reader->reading;
    struct span line;
    size_t released = 0;
    for (struct lines lines = lines_of(reading->bytes, reading->first_line);
         lines_next(&lines, &line);) {
        size_t number = lines.number;
        if (bpftrace_entry_read(&reader->entry, line, &lines))
            read_entry(reader, line, number, !span_trim(lines.rest).size);
        else if (!is_greeting(line) && !is_histogram_row(line))
            strays_add(&reader->strays, number, line);
        reading_release(reading->file, line.at, &released);
    }
}

static void note_left_out(struct collector *collector, struct strays entries, const char *why)
{
    if (entries.count)
        collector_note(collector, entries.first,
                       "left out %zu entr%s of maps that %s, starting with", entries.count,
                       entries.count == 1 ? "y" : "ies", why);
}

static bool report(const struct bpftrace_reader *reader, struct error *err)
{
    if (reader->negatives.count && !reader->understood)
        return fail(err, "line %zu: the value is negative, so the map has no flame graph",
                    reader->negatives.first_number);
    if (reader->summaries.count && !reader->understood)
        return fail(err,
                    "line %zu: the value is a histogram or a summary, which is no weight; use "
                    "count() or sum()",
                    reader->summaries.first_number);
    reader->reading->collector->input.skipped += reader->negatives.count;
    if (reader->negatives.count)
        collector_warn(reader->reading->collector, NO_QUOTE,
                       "skipped entries whose value is negative: %zu, starting with line %zu",
                       reader->negatives.count, reader->negatives.first_number);
    note_left_out(reader->reading->collector, reader->stackless, "have no stacks");
    note_left_out(reader->reading->collector, reader->summaries, "hold histograms or summaries");
    return strays_report(&reader->strays, reader->understood, reader->reading, err);
}

bool bpftrace_read(struct reading *reading, struct error *err)
{
    struct bpftrace_reader reader = {.reading = reading};
    survey(&reader);
    read_entries(&reader);
    registry_free(&reader.maps);
    for (size_t i = 0; i < COUNT_OF(reader.frames_by_text); i++)
        text_cache_free(&reader.frames_by_text[i]);
    bpftrace_entry_free(&reader.entry);
    free(reader.frames.items);
    return report(&reader, err);
}
