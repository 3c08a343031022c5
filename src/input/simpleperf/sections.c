#include "src/input/simpleperf/sections.h"

#include "render/store/wire.h"
#include "src/input/simpleperf/shared.h"
#include "src/input/simpleperf/simpleperf.pb-c.h"

static struct symbols_record begin_file(struct span path, uint32_t type, uint64_t first_address)
{
    return (struct symbols_record){.path = path,
                                   .type = type < EMBEDDED_UNKNOWN ? type : EMBEDDED_UNKNOWN,
                                   .first_address = first_address,
                                   .first_offset = NO_OFFSET};
}

static void read_file_entry(struct perf_events *events, struct cursor *entry)
{
    struct span path = cursor_text(entry);
    uint32_t type = cursor_u32(entry);
    struct symbols_record file = begin_file(path, type, cursor_u64(entry));
    for (uint32_t count = cursor_u32(entry); count > 0 && !entry->overrun; count--) {
        uint64_t address = cursor_u64(entry);
        uint32_t size = cursor_u32(entry);
        ARRAY_PUSH(file.symbols, (struct embedded_symbol){address, size, cursor_text(entry)});
    }
    /* Old files end the entry here. */
    if ((type == EMBEDDED_ELF || type == EMBEDDED_KERNEL_MODULE) && entry->rest.size)
        file.first_offset = cursor_u64(entry);
    /* Without the offset, the symbols would be matched to the wrong addresses. */
    if (entry->overrun)
        file.symbols.count = 0;
    simpleperf_embed(events->reading, &file);
}

void simpleperf_read_files(struct perf_events *events, struct cursor *section)
{
    bool damaged = false;
    while (section->rest.size) {
        struct cursor entry = cursor_take(section, cursor_u32(section));
        read_file_entry(events, &entry);
        damaged |= entry.overrun;
    }
    section->overrun |= damaged;
}

static void read_file_message(struct perf_events *events, const Simpleperf__SymbolFile *message)
{
    struct symbols_record file =
        begin_file(wire_span(message->path), message->type, message->first_address);
    const Simpleperf__Placement *placement = message->elf ? message->elf : message->kernel_module;
    if (placement)
        file.first_offset = placement->first_offset;
    for (size_t i = 0; i < message->n_symbols; i++) {
        const Simpleperf__Symbol *symbol = message->symbols[i];
        ARRAY_PUSH(file.symbols, (struct embedded_symbol){symbol->address, symbol->size,
                                                          wire_span(symbol->name)});
    }
    simpleperf_embed(events->reading, &file);
}

void simpleperf_read_files2(struct perf_events *events, struct cursor *section)
{
    struct arena arena = {0};
    bool damaged = false;
    while (section->rest.size) {
        struct span bytes = cursor_bytes(section, cursor_u32(section));
        const Simpleperf__SymbolFile *message =
            wire_unpack(&simpleperf__symbol_file__descriptor, bytes, &arena);
        if (message && bytes.size)
            read_file_message(events, message);
        damaged |= !message;
        arena_reset(&arena);
    }
    arena_free(&arena);
    section->overrun |= damaged;
}

/* Each line is "name,type,config". */
static void name_events(struct perf_events *events, struct span lines)
{
    while (lines.size) {
        struct span name = span_split(&lines, '\n'), type_text, config_text;
        uint64_t type, config;
        if (!span_split_last(name, ",", &name, &config_text) ||
            !span_split_last(name, ",", &name, &type_text) || !span_to_integer(type_text, &type) ||
            !span_to_integer(config_text, &config))
            continue;
        for (size_t i = 0; i < events->attrs.count; i++) {
            struct perf_attr *attr = &events->attrs.items[i];
            if (attr->type == type && attr->config == config && !attr->name)
                attr->name = profile_text(events->reading->profile, name);
        }
    }
}

void simpleperf_read_meta_info(struct perf_events *events, struct cursor *section)
{
    while (section->rest.size) {
        struct span key = cursor_text(section), value = cursor_text(section);
        if (span_is(key, "event_type_info"))
            name_events(events, value);
        else
            simpleperf_note_fact(events->reading, key, value);
    }
}
