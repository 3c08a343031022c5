#include "src/input/perf/tracepoints.h"

enum field { PREV_COMM, PREV_PID, PREV_STATE, NEXT_COMM, NEXT_PID, ORDER, PFN, FIELDS };

static const char *const FIELD_NAMES[FIELDS] = {"prev_comm", "prev_pid", "prev_state", "next_comm",
                                                "next_pid",  "order",    "pfn"};

struct field_layout {
    uint64_t offset, size; /* The size is 0 if there is no such field. */
    bool indirect;         /* It holds the offset and size of the value. */
};

struct tracepoint_format {
    uint64_t id; /* The key. */
    const char *name;
    struct field_layout layouts[FIELDS];
};

/* As in "field:char prev_comm[16]; offset:8; size:16; signed:0;", less its first word. */
static void read_field(struct tracepoint_format *format, struct span line)
{
    struct span declaration = span_split(&line, ';'), type, name;
    struct field_layout layout = {.indirect = span_has(declaration, "__data_loc")};
    if (!span_split_last(span_trim(declaration), " ", &type, &name))
        return;
    name = span_split(&name, '[');
    while (line.size) {
        struct span part = span_trim(span_split(&line, ';'));
        if (span_take(&part, "offset:"))
            span_to_integer(part, &layout.offset);
        else if (span_take(&part, "size:"))
            span_to_integer(part, &layout.size);
    }
    for (size_t i = 0; i < FIELDS; i++)
        if (span_is(name, FIELD_NAMES[i]))
            format->layouts[i] = layout;
}

static void read_format(struct tracepoints *tracepoints, struct span system, struct span text,
                        struct profile *profile)
{
    struct tracepoint_format format = {0};
    while (text.size) {
        struct span line = span_trim(span_split(&text, '\n'));
        if (span_take(&line, "name:"))
            format.name = profile_format(profile, "%.*s:%.*s", SPAN_QUOTED(system),
                                         SPAN_QUOTED(span_trim(line)));
        else if (span_take(&line, "ID:"))
            span_to_integer(span_trim(line), &format.id);
        else if (span_take(&line, "field:"))
            read_field(&format, line);
    }
    *(struct tracepoint_format *)registry_intern(&tracepoints->formats, &format.id,
                                                 sizeof format.id, sizeof format) = format;
}

void tracepoints_read(struct tracepoints *tracepoints, struct cursor *data, struct profile *profile)
{
    const uint64_t largest_page = 1 << 20;
    data->overrun |= !span_take(&data->rest, "\x17\x08\x44tracing");
    cursor_text(data); /* The version. */
    data->swapped = tracepoints->swapped = (cursor_u8(data) != 0) != host_is_big_endian();
    cursor_skip(data, 1);
    uint64_t page_size = cursor_u32(data);
    tracepoints->page_size = page_size && page_size <= largest_page ? page_size : USUAL_PAGE_SIZE;
    for (int header = 0; header < 2; header++) {
        cursor_text(data);
        cursor_skip(data, cursor_u64(data));
    }
    for (uint32_t count = cursor_u32(data); count > 0 && !data->overrun; count--)
        cursor_skip(data, cursor_u64(data));
    for (uint32_t systems = cursor_u32(data); systems > 0 && !data->overrun; systems--) {
        struct span system = cursor_text(data);
        for (uint32_t count = cursor_u32(data); count > 0 && !data->overrun; count--)
            read_format(tracepoints, system, cursor_bytes(data, cursor_u64(data)), profile);
    }
}

const char *tracepoints_name(const struct tracepoints *tracepoints, uint64_t id)
{
    const struct tracepoint_format *format = registry_find(&tracepoints->formats, &id, sizeof id);
    return format ? format->name : NULL;
}

static uint64_t take_unsigned(struct cursor *field, uint64_t size)
{
    switch (size) {
    case 8:
        return cursor_u64(field);
    case 4:
        return cursor_u32(field);
    case 2:
        return cursor_u16(field);
    default:
        return cursor_u8(field);
    }
}

/* Each marks `raw` overrun if the field is not there. A number of all ones stays all ones. */
static uint64_t number_at(struct cursor *raw, struct field_layout layout)
{
    struct cursor field = cursor_slice(*raw, layout.offset, layout.size);
    uint64_t value = take_unsigned(&field, layout.size);
    raw->overrun |= field.overrun;
    return layout.size == 4 && value == UINT32_MAX ? UINT64_MAX : value;
}

static const char *text_at(struct cursor *raw, struct field_layout layout, struct profile *profile)
{
    if (layout.indirect) {
        uint32_t location = (uint32_t)number_at(raw, layout);
        layout = (struct field_layout){location & 0xffff, location >> 16, false};
    }
    struct cursor field = cursor_slice(*raw, layout.offset, layout.size);
    struct span text = cursor_text(&field);
    return text.size ? profile_text(profile, text) : NULL;
}

void tracepoints_decode(const struct tracepoints *tracepoints, uint64_t id, struct span raw,
                        struct profile *profile, struct trace_fields *fields)
{
    const struct tracepoint_format *format = registry_find(&tracepoints->formats, &id, sizeof id);
    if (!format)
        return;
    const struct field_layout *layouts = format->layouts;
    struct cursor data = cursor_over(raw, tracepoints->swapped);
    if (fields->kind == TRACE_SWITCH) {
        fields->previous =
            (struct task){.pid = NO_ID, .tid = (int32_t)number_at(&data, layouts[PREV_PID])};
        fields->next =
            (struct task){.pid = NO_ID, .tid = (int32_t)number_at(&data, layouts[NEXT_PID])};
        fields->previous.name = text_at(&data, layouts[PREV_COMM], profile);
        fields->next.name = text_at(&data, layouts[NEXT_COMM], profile);
        fields->wait = layouts[PREV_STATE].size
                           ? wait_of_state(number_at(&data, layouts[PREV_STATE]))
                           : WAIT_UNKNOWN;
    } else {
        fields->order = number_at(&data, layouts[ORDER]);
        fields->has_pfn = layouts[PFN].size;
        fields->pfn = fields->has_pfn ? number_at(&data, layouts[PFN]) : 0;
        fields->page_size = tracepoints->page_size;
    }
    fields->decoded = !data.overrun;
}

void tracepoints_free(struct tracepoints *tracepoints)
{
    registry_free(&tracepoints->formats);
}
