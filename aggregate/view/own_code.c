#include "aggregate/view/own_code.h"

static const char *const SYSTEM_MODULES[] = {
    "/lib/",        "/lib32/", "/lib64/",  "/usr/lib/", "/usr/lib32/", "/usr/lib64/", "/system/",
    "/system_ext/", "/apex/",  "/vendor/", "[",         "//anon",      NULL,
};

static const char *const SYSTEM_SOURCES[] = {"/usr/include/", "/usr/lib/", "/rustc/", NULL};

static const char *const LIBRARY_NAMESPACES[] = {
    "std::", "__gnu_cxx::", "core::", "alloc::", "java.", "android.", "androidx.", NULL,
};

bool frame_is_own(const struct frame *frame, const char *name, const struct patterns *own)
{
    const char *module = frame->module ? frame->module->path : NULL;
    if (own->count)
        return patterns_match(own, name) || patterns_match(own, module) ||
               patterns_match(own, frame->file);
    if (frame->kind == FRAME_KERNEL || (!frame->name && !module))
        return false;
    if (frame->file)
        return !span_starts_any(span_of(frame->file), SYSTEM_SOURCES);
    if (module && frame->kind != FRAME_JIT && span_starts_any(span_of(module), SYSTEM_MODULES))
        return false;
    return !span_starts_any(span_of(name), LIBRARY_NAMESPACES);
}
