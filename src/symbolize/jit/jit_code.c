#include "src/symbolize/jit/jit_code.h"

#include <stdlib.h>
#include <unistd.h>

#include "aggregate/base/cursor.h"
#include "aggregate/base/path.h"
#include "src/symbolize/binaries/binary.h"
#include "src/symbolize/binaries/candidates.h"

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
static bool add_code(struct jit_code *code, uint64_t start, uint64_t size, struct span name,
                     bool ambiguous)
{
    struct mapping range = {.start = start, .end = start + size, .offset = code->names.count};
    if (range.end <= range.start)
        return false;
    const struct mapping *covered = maps_add(&code->allocator, &code->table, &range);
    bool renamed = covered && !span_equal(code->names.items[covered->offset], name);
    ARRAY_PUSH(code->names, renamed && ambiguous ? span_head(name, 0) : name);
    return covered != NULL;
}

/* Lines of "START SIZE name". The last may be half written, as the runtime can be killed. */
static void read_perf_map(struct jit_code *code)
{
    for (struct span lines = code->file.bytes; lines.size;) {
        struct span line = span_split(&lines, '\n');
        uint64_t start, size;
        if (span_to_hex(span_word(&line), &start) && span_to_hex(span_word(&line), &size))
            add_code(code, start, size, span_trim(line), false);
    }
}

static bool apply_dump_record(struct jit_code *code, uint32_t kind, struct cursor body,
                              bool ambiguous)
{
    /* The pid, the tid, and addresses that are not needed. */
    cursor_skip(&body, kind == CODE_MOVE ? 24 : 16);
    uint64_t start = cursor_u64(&body), size = cursor_u64(&body), index = cursor_u64(&body);
    if (body.overrun || (kind != CODE_LOAD && kind != CODE_MOVE))
        return false;
    if (kind == CODE_MOVE) {
        uint32_t moved = flat_table_get(&code->by_index, index);
        return moved && add_code(code, start, size, code->names.items[moved - 1], ambiguous);
    }
    if (start + size <= start)
        return false;
    flat_table_put(&code->by_index, index, (uint32_t)code->names.count + 1);
    return add_code(code, start, size, cursor_text(&body), ambiguous);
}

static bool read_dump_until(struct jit_code *code, uint64_t time, bool ambiguous)
{
    bool changed = false;
    while (code->unread.size) {
        struct cursor records = cursor_over(code->unread, code->swapped);
        uint32_t kind = cursor_u32(&records), size = cursor_u32(&records);
        if (cursor_u64(&records) > time)
            break;
        struct cursor body = cursor_take(&records, (uint64_t)size - DUMP_RECORD_HEADER);
        code->unread = records.rest;
        changed |= apply_dump_record(code, kind, body, ambiguous);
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
    candidates_of_file(context, span_of(path), &(struct build_id){0}, &candidates);
    if (context->directory)
        ARRAY_PUSH(candidates, (struct candidate){path_below(&context->profile->texts,
                                                             span_of(context->directory),
                                                             span_basename(span_of(path))),
                                                  true, true});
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
        code->module->symbols = candidate.path;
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

struct span jit_code_name(struct jit_code *code, const struct symbol_context *context,
                          struct module *anonymous, uint64_t address)
{
    if (!code->module && !code->map_searched) {
        code->map_searched = true;
        if (open_file(code, context, anonymous,
                      profile_format(context->profile, "/tmp/perf-%d.map", code->pid), false))
            read_perf_map(code);
    }
    const struct mapping *range = maps_find(&code->table, address);
    return range ? code->names.items[range->offset] : (struct span){0};
}

void jit_code_free(struct jit_code *code)
{
    mapped_file_close(&code->file);
    arena_free(&code->allocator.arena);
    free(code->names.items);
    flat_table_free(&code->by_index);
}
