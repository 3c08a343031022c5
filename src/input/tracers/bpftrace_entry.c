#include "src/input/tracers/bpftrace_entry.h"

#include <stdlib.h>

static bool take_map_name(struct span *line, struct span *name)
{
    struct span rest = *line;
    size_t size = 0;
    /* The terminal shows the Ctrl-C that made bpftrace print its maps. */
    span_take(&rest, "^C");
    if (!span_take(&rest, "@"))
        return false;
    while (size < rest.size && is_word(rest.at[size]))
        size++;
    *name = span_head(rest, size);
    rest = span_from(rest, size);
    if (!span_take(&rest, "["))
        return false;
    *line = rest;
    return true;
}

/* Takes the text between two stacks, or before or after one. Returns how many commas it has. */
static size_t take_other_keys(struct bpftrace_entry *entry, struct span keys)
{
    struct span after;
    size_t commas = 0;
    entry->is_whole = span_split_last(keys, "]:", &after, &entry->value);
    keys = entry->is_whole ? after : keys;
    entry->value = entry->is_whole ? span_trim(entry->value) : span_head(keys, 0);
    while (keys.size) {
        size_t before = keys.size;
        struct span raw = span_split(&keys, ','), key = span_trim(raw);
        commas += raw.size < before;
        if (key.size && entry->other_keys.size)
            buffer_add_text(&entry->other_keys, ", ");
        buffer_add_span(&entry->other_keys, key);
    }
    return commas;
}

bool bpftrace_entry_read(struct bpftrace_entry *entry, struct span line, struct lines *lines)
{
    if (!take_map_name(&line, &entry->map))
        return false;
    entry->frames.count = entry->other_keys.size = 0;
    entry->line_count = 1;
    size_t key = take_other_keys(entry, line);
    if (!entry->is_whole && line.size && !span_ends(line, ","))
        return false;
    struct span name;
    for (struct lines ahead = *lines;
         !entry->is_whole && lines_next(&ahead, &line) && !take_map_name(&line, &name);
         *lines = ahead) {
        entry->line_count++;
        if (span_starts(line, ",") || span_starts(line, "]"))
            key += take_other_keys(entry, line);
        else
            ARRAY_PUSH(entry->frames, (struct bpftrace_frame){line, key});
    }
    return true;
}

void bpftrace_entry_free(struct bpftrace_entry *entry)
{
    free(entry->frames.items);
    buffer_free(&entry->other_keys);
}
