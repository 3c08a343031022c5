#include "src/symbolize/jit/jit_code.h"

#include <stdlib.h>

#include "aggregate/base/cursor.h"
#include "src/symbolize/binaries/binary.h"
#include "src/symbolize/binaries/candidates.h"
#include "src/symbolize/jit/perf_map.h"

enum {
    DUMP_MAGIC = 0x4a695444,
    DUMP_COUNTS_TICKS = 1,
    DUMP_RECORD_HEADER = 16,
    CODE_LOAD = 0,
    CODE_MOVE = 1
};

bool jit_is_dump_path(struct span path)
{
    return span_starts(span_basename(path), "jit-") && span_ends(path, ".dump");
}

/* Returns whether it covered code with another name. Where the order of the two says nothing about
 * the time of a sample, `ambiguous`, neither name is given. */
static bool add_code(struct jit_code *code, uint64_t start, uint64_t size, struct code_name name,
                     bool ambiguous)
{
    struct mapping range = {.start = start, .end = start + size, .offset = code->names.count};
    if (range.end <= range.start)
        return false;
    const struct mapping *covered = maps_add(&code->allocator, &code->table, &range);
    bool renamed = covered && !span_equal(code->names.items[covered->offset].text, name.text);
    name.text.size = renamed && ambiguous ? 0 : name.text.size;
    name.since = ambiguous ? 0 : name.since;
    ARRAY_PUSH(code->names, name);
    return covered != NULL;
}

static void read_perf_map(struct jit_code *code)
{
    for (struct span lines = code->file.bytes; lines.size;) {
        struct perf_map_line line;
        if (perf_map_take_line(&lines, &line))
            add_code(code, line.start, line.size, (struct code_name){line.name, 0}, false);
    }
}

static bool apply_dump_record(struct jit_code *code, uint32_t kind, uint64_t time,
                              struct cursor body, bool ambiguous)
{
    /* The pid, the tid, and addresses that are not needed. */
    cursor_skip(&body, kind == CODE_MOVE ? 24 : 16);
    uint64_t start = cursor_u64(&body), size = cursor_u64(&body), index = cursor_u64(&body);
    if (body.overrun || (kind != CODE_LOAD && kind != CODE_MOVE))
        return false;
    if (kind == CODE_MOVE) {
        uint32_t moved = flat_table_get(&code->by_index, index);
        return moved &&
               add_code(code, start, size,
                        (struct code_name){code->names.items[moved - 1].text, time}, ambiguous);
    }
    if (start + size <= start)
        return false;
    flat_table_put(&code->by_index, index, (uint32_t)code->names.count + 1);
    return add_code(code, start, size, (struct code_name){cursor_text(&body), time}, ambiguous);
}

static bool read_dump_until(struct jit_code *code, uint64_t time, bool ambiguous)
{
    bool changed = false;
    while (code->unread.size) {
        struct cursor records = cursor_over(code->unread, code->swapped);
        uint32_t kind = cursor_u32(&records), size = cursor_u32(&records);
        uint64_t written = cursor_u64(&records);
        if (written > time)
            break;
        struct cursor body = cursor_take(&records, (uint64_t)size - DUMP_RECORD_HEADER);
        code->unread = records.rest;
        changed |= apply_dump_record(code, kind, written, body, ambiguous);
    }
    return changed;
}

static const char *start_dump(struct jit_code *code, const struct symbol_context *context)
{
    struct cursor header = cursor_over(code->file.bytes, false);
    uint32_t magic = cursor_u32(&header);
    header.swapped = code->swapped = magic != DUMP_MAGIC;
    cursor_skip(&header, 4);
    uint32_t header_size = cursor_u32(&header);
    cursor_skip(&header, 20);
    bool counts_ticks = cursor_u64(&header) & DUMP_COUNTS_TICKS;
    if (header.overrun || header_size > code->file.bytes.size ||
        (magic != DUMP_MAGIC && __builtin_bswap32(magic) != DUMP_MAGIC))
        return "not a jitdump";
    code->unread = span_from(code->file.bytes, header_size);
    if ((counts_ticks || !context->monotonic_clock) && read_dump_until(code, UINT64_MAX, true))
        collector_warn(context->collector, span_of(code->dump_path),
                       "compiled code at reused addresses has no name, since only perf record -k "
                       "mono shares a clock with the jitdump");
    return NULL;
}

/* These files have no build id. One from this machine names the wrong process only if another with
 * the same pid also had its code at the same random addresses. */
static bool open_file(struct jit_code *code, const struct symbol_context *context,
                      struct module *anonymous, const char *path, bool is_dump)
{
    code->table = maps_empty(&code->allocator);
    struct candidates candidates = {0};
    const struct held_file *held = held_files_find(context->held_files, path, 0, NO_TIME);
    if (held)
        ARRAY_PUSH(candidates,
                   (struct candidate){held_file_path(held, context->profile), true, true});
    candidates_of_runtime_file(context, span_of(path), &candidates);
    for (size_t i = 0; i < candidates.count && !code->module; i++) {
        struct candidate candidate = candidates.items[i];
        struct error err;
        const char *verdict = mapped_file_open(&code->file, candidate.path, &err) ? NULL : err.text;
        if (!verdict && !candidate.chosen && context_origin(context) == ORIGIN_ELSEWHERE)
            verdict = "the recording was made on another machine";
        if (!verdict && is_dump)
            verdict = start_dump(code, context);
        if (verdict) {
            mapped_file_close(&code->file);
            if (anonymous && !candidate.guess)
                context_refuse(context, anonymous, candidate.path, verdict);
            continue;
        }
        /* One name for every process, so that a function is the same frame in each. */
        code->module = module_for_path(context->profile, span_of(JIT_PATH), NULL);
        code->path = candidate.path;
    }
    free(candidates.items);
    return code->module != NULL;
}

bool jit_code_advance(struct jit_code *code, const struct symbol_context *context, uint64_t time)
{
    if (code->dump_path && !code->module && !code->dump_searched) {
        code->dump_searched = true;
        struct module *module = module_for_path(context->profile, span_of(code->dump_path), NULL);
        open_file(code, context, module, code->dump_path, true);
    }
    return read_dump_until(code, time, false);
}

static void open_perf_map(struct jit_code *code, const struct symbol_context *context,
                          const struct mapping *mapping)
{
    struct module *anonymous = mapping->binary->module;
    bool found = open_file(code, context, anonymous, perf_map_path(context, code->pid), false);
    int32_t inner_pid =
        !found && code->inner_pid ? perf_map_find_inner_pid(context, mapping, code->inner_pid) : 0;
    if (found || (inner_pid &&
                  open_file(code, context, anonymous, perf_map_path(context, inner_pid), false)))
        read_perf_map(code);
}

/* Only code that was there by `time` counts. */
static struct span own_name(struct jit_code *code, const struct symbol_context *context,
                            const struct mapping *mapping, uint64_t address, uint64_t time)
{
    if (!code->module && !code->map_searched) {
        code->map_searched = true;
        open_perf_map(code, context, mapping);
    }
    const struct mapping *range = maps_find(&code->table, address);
    struct code_name name = range ? code->names.items[range->offset] : (struct code_name){0};
    if (name.text.size && name.since <= time)
        return name.text;
    if (code->module && mapping->binary->module)
        context_refuse(context, mapping->binary->module, code->path,
                       "it has no name for some of the sampled addresses");
    return (struct span){0};
}

struct span jit_code_name(struct jit_code *code, const struct symbol_context *context,
                          const struct mapping *mapping, uint64_t address, struct module **module)
{
    struct span name = own_name(code, context, mapping, address, NO_TIME);
    while (!name.size && code->inherited.code &&
           maps_find(&code->inherited.maps, address) == mapping) {
        uint64_t forked = code->inherited.time;
        code = code->inherited.code;
        /* Other recordings took this step at the fork. */
        if (context->live)
            jit_code_advance(code, context, forked);
        name = own_name(code, context, mapping, address, forked);
    }
    *module = name.size ? code->module : NULL;
    if (*module)
        (*module)->symbols = code->path;
    return name;
}

void jit_code_free(struct jit_code *code)
{
    mapped_file_close(&code->file);
    arena_free(&code->allocator.arena);
    free(code->names.items);
    flat_table_free(&code->by_index);
}
