#include "aggregate/names/module_path.h"

bool path_is_kernel_image(struct span path)
{
    /* simpleperf's [bpf] covers every address and uses the kernel's symbols. */
    return span_starts(path, "[kernel.kallsyms") || span_is(path, "[bpf]") ||
           span_starts(span_basename(path), "vmlinux");
}

bool path_is_kernel_module(struct span path)
{
    return span_ends(path, ".ko") || span_has(span_basename(path), ".ko.");
}

/* The name that simpleperf shows for one of its JIT files, or NULL. */
static const char *android_jit_name(struct span path)
{
    if (span_has(path, "_jit_app_cache") || span_is(path, "[JIT app cache]"))
        return "[JIT app cache]";
    if (span_has(path, "_jit_zygote_cache") || span_is(path, "[JIT zygote cache]"))
        return "[JIT zygote cache]";
    if (span_starts(span_basename(path), "TemporaryFile-") || span_is(path, "[JIT cache]"))
        return "[JIT cache]";
    return NULL;
}

bool path_is_injected_code(struct span path)
{
    return span_starts(span_basename(path), "jitted-") && span_ends(path, ".so");
}

static struct span display_name(struct span path)
{
    if (!path.size || span_is(path, "//anon"))
        return span_of("[anon]");
    if (path_is_injected_code(path))
        return span_of(JIT_PATH);
    struct span name = span_starts(path, "[") ? path : span_basename(path);
    struct span stem, compression;
    if (path_is_kernel_module(name) && span_split_last(name, ".ko.", &stem, &compression))
        name.size = stem.size + strlen(".ko");
    return name.size ? name : path;
}

struct module *module_for_path(struct profile *profile, struct span path, const char *build_id)
{
    const char *jit = android_jit_name(path);
    if (jit)
        path = span_of(jit);
    else if (span_starts(path, "[kernel.kallsyms") || span_is(path, "[bpf]"))
        path = span_of(KERNEL_PATH);
    struct module *module =
        profile_module(profile, profile_text(profile, path), jit ? NULL : build_id);
    if (!module->name)
        module->name = profile_name(profile, profile_text(profile, display_name(path)));
    return module;
}

enum frame_kind frame_kind_for_path(struct span path)
{
    if (path_is_kernel_image(path) || path_is_kernel_module(path))
        return FRAME_KERNEL;
    struct span name = span_basename(path);
    if (android_jit_name(path) || (span_starts(name, "perf-") && span_ends(name, ".map")))
        return FRAME_JIT;
    bool is_dex = span_ends(name, ".dex") || span_ends(name, ".vdex") || span_ends(name, ".jar") ||
                  span_ends(name, ".apk") || span_starts(name, "dexfile_in_memory");
    return is_dex ? FRAME_INTERPRETED : FRAME_NATIVE;
}
