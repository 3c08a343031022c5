#include "src/input/folded/frames.h"

/* Removes a mark from the end of the name. Returns whether it says that the frame is inlined. */
static bool take_mark(struct span *name, struct function *function)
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
            function->kind = (uint16_t)marks[i].kind;
            return marks[i].inlined;
        }
    }
    return false;
}

bool named_frame_has_mark(struct span text)
{
    size_t size = text.size;
    take_mark(&text, &(struct function){0});
    return text.size < size;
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

static location_id parse_frame(const struct named_frames *frames, struct span name)
{
    struct profile *profile = frames->profile;
    struct function function = {0};
    struct location location = {.inlined = !frames->is_exact && take_mark(&name, &function)};
    uint64_t address;
    if (function.kind == FRAME_NATIVE && is_address(name, &address)) {
        function.kind = FRAME_ADDRESS;
        location.offset = address;
    } else if (is_module(name) && !span_is(name, "[unknown]")) {
        struct module *module =
            profile_module(profile, profile_name(profile, profile_text(profile, name)), NULL);
        module->name = module->path;
        function.module = module;
        function.kind = span_has(name, "[kernel.kallsyms]") ? FRAME_KERNEL : function.kind;
    } else if (name.size && !span_is(name, "[unknown]")) {
        function.name = profile_text(profile, name);
    }
    return profile_location_in(profile, &function, location);
}

location_id named_frames_get(struct named_frames *frames, struct span text)
{
    location_id *frame = text_cache_find(&frames->by_text, text);
    if (!frame)
        *(frame = text_cache_add(&frames->by_text, text, sizeof *frame)) =
            parse_frame(frames, text);
    return *frame;
}

void named_frames_free(struct named_frames *frames)
{
    text_cache_free(&frames->by_text);
}
