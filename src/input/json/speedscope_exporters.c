#include "src/input/json/speedscope_exporters.h"

#include "aggregate/names/module_path.h"

enum exporter exporter_named(struct span name)
{
    struct span program = span_split(&name, '@');
    if (span_is(program, "flamefold"))
        return EXPORTER_FLAMEFOLD;
    return span_is(program, "py-spy") || span_is(program, "rbspy") ? EXPORTER_SPY : EXPORTER_OTHER;
}

/* Code with no name is shown as "[libc.so.6]", or as its module if that is like "[vdso]". */
static bool stands_for_module(struct span name, const char *module)
{
    if (module[0] == '[')
        return span_is(name, module);
    return span_take(&name, "[") && span_take_suffix(&name, "]") && span_is(name, module);
}

static location_id locate_own(const struct speedscope_frame *frame, struct named_frames *stand_ins)
{
    if (!frame->file)
        return named_frames_get(stand_ins, span_of(frame->name));
    struct span module = span_of(frame->file);
    struct function function = {
        .name = stands_for_module(span_of(frame->name), frame->file) ? NULL : frame->name,
        .module = module_for_path(stand_ins->profile, module, NULL),
        .kind = (uint16_t)(span_is(module, JIT_PATH) ? FRAME_JIT : frame_kind_for_path(module))};
    return profile_plain_location(stand_ins->profile, &function, 0);
}

/* py-spy --native mixes in frames of C. Python's files such as <string> are in brackets. */
static bool is_script(struct span file)
{
    return span_ends(file, ".py") || span_ends(file, ".rb") || span_starts(file, "<");
}

location_id exporter_locate(enum exporter exporter, const struct speedscope_frame *frame,
                            struct named_frames *stand_ins, const struct collect_options *options)
{
    if (exporter == EXPORTER_FLAMEFOLD)
        return locate_own(frame, stand_ins);
    struct function function = {.name = frame->name[0] ? frame->name : NULL, .file = frame->file};
    struct location location = {0};
    if (frame->file && is_script(span_of(frame->file)))
        function.kind = FRAME_INTERPRETED;
    if (exporter != EXPORTER_SPY)
        function.start_line = frame->line;
    else if (options->keep_lines && frame->line)
        location = (struct location){.file = frame->file, .line = frame->line};
    return profile_location_in(stand_ins->profile, &function, location);
}

/* Where py-spy does not know the system's id of a thread, it gives Python's, in hex. */
static int32_t take_id(struct span *text)
{
    uint64_t id;
    bool is_id = span_to_decimal(span_word(text), &id) && id && id <= INT32_MAX;
    *text = span_trim(*text);
    return is_id ? (int32_t)id : NO_ID;
}

/* As in: Process 7 Thread 8 "MainThread". The process is there only with --subprocesses. */
static bool parse_spy_thread(struct span text, struct profile *profile,
                             struct sample_origin *origin)
{
    int32_t pid = span_take(&text, "Process ") ? take_id(&text) : NO_ID;
    if (!span_take(&text, "Thread "))
        return false;
    int32_t tid = take_id(&text);
    if (!span_take(&text, "\"") || !span_take_suffix(&text, "\"") || (!text.size && tid == NO_ID))
        return false;
    origin->pid = pid;
    origin->tid = tid;
    origin->thread = text.size ? profile_text(profile, text) : NULL;
    return true;
}

void exporter_set_thread(enum exporter exporter, const char *name, bool is_only_profile,
                         struct profile *profile, struct sample_origin *origin)
{
    if (exporter == EXPORTER_SPY && parse_spy_thread(span_of(name), profile, origin))
        return;
    if (exporter != EXPORTER_FLAMEFOLD && !is_only_profile && name[0])
        origin->thread = name;
}
