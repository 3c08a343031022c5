#include "src/input/folded/frames.h"

static void take_mark(struct span *name, struct frame *frame)
{
    static const struct {
        const char *mark;
        enum frame_kind kind;
        bool inlined;
    } marks[] = {
        {"_[k]", FRAME_KERNEL, false},
        {"_[j]", FRAME_JIT, false},
        {"_[i]", FRAME_JIT, true},
        /* async-profiler's for interpreted code, and for that of the JVM's quick compiler. */
        {"_[0]", FRAME_INTERPRETED, false},
        {"_[1]", FRAME_JIT, false},
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (name->size > strlen(marks[i].mark) && span_take_suffix(name, marks[i].mark)) {
            frame->kind = (uint16_t)marks[i].kind;
            frame->inlined = marks[i].inlined;
            return;
        }
    }
}

/* Only as we would write it, so that the name comes out as it went in. */
static bool is_address(struct span name, uint64_t *address)
{
    return span_take(&name, "0x") && !span_starts(name, "0") &&
           span_only(name, "0123456789abcdef") && span_to_hex(name, address);
}

/* Threads and remarks are put in brackets too, as in [main tid=7], but hold spaces. */
static bool is_module(struct span name)
{
    return name.size > 2 && span_starts(name, "[") && span_ends(name, "]") && !span_has(name, " ");
}

static frame_id parse_frame(struct profile *profile, struct span name)
{
    struct frame frame = {0};
    uint64_t address;
    take_mark(&name, &frame);
    if (!name.size || span_is(name, "[unknown]"))
        return profile_frame(profile, &frame);
    if (frame.kind == FRAME_NATIVE && is_address(name, &address)) {
        frame.kind = FRAME_ADDRESS;
        frame.offset = address;
    } else if (is_module(name)) {
        struct module *module = profile_module(profile, profile_text(profile, name), NULL);
        module->name = module->path;
        frame.module = module;
        frame.kind = span_has(name, "[kernel.kallsyms]") ? FRAME_KERNEL : frame.kind;
    } else {
        frame.name = profile_text(profile, name);
    }
    return profile_frame(profile, &frame);
}

frame_id named_frames_get(struct named_frames *frames, struct span text)
{
    frame_id *frame = text_cache_find(&frames->by_text, text);
    if (!frame)
        *(frame = text_cache_add(&frames->by_text, text, sizeof *frame)) =
            parse_frame(frames->profile, text);
    return *frame;
}

void named_frames_free(struct named_frames *frames)
{
    text_cache_free(&frames->by_text);
}
