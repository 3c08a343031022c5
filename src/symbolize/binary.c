#include "src/symbolize/binary.h"

static const char *const ANONYMOUS_PREFIXES[] = {
    "//anon", "/dev/zero", "/anon_hugepage", "/SYSV", "/memfd:", "[heap]", "[stack", "[anon", NULL,
};

static bool is_kernel_image(struct span path)
{
    /* simpleperf's [bpf] covers every address and uses the kernel's symbols. */
    return span_starts(path, "[kernel.kallsyms") || span_is(path, "[bpf]") ||
           span_starts(span_basename(path), "vmlinux");
}

static bool is_module_file(struct span path)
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

enum binary_kind binary_kind_of(const struct mmap_record *mmap, int32_t pid)
{
    if (mmap->jit)
        return mmap->mode == MODE_KERNEL ? BINARY_KERNEL_CODE : BINARY_ANDROID_JIT;
    if (span_starts(mmap->path, "[kernel.kallsyms"))
        return BINARY_KERNEL;
    if (mmap->mode == MODE_KERNEL && is_kernel_image(mmap->path))
        return BINARY_KERNEL;
    if (mmap->mode == MODE_KERNEL && (pid <= 0 || is_module_file(mmap->path)))
        return BINARY_KERNEL_MODULE;
    if (!mmap->path.size || span_starts_any(mmap->path, ANONYMOUS_PREFIXES))
        return BINARY_ANONYMOUS;
    if (span_is(mmap->path, "[vdso]"))
        return BINARY_VDSO;
    return span_starts(mmap->path, "[") ? BINARY_SPECIAL : BINARY_FILE;
}

static bool is_injected(struct span path)
{
    return span_starts(span_basename(path), "jitted-") && span_ends(path, ".so");
}

bool binary_is_injected(const struct binary *binary)
{
    return is_injected(span_of(binary->path));
}

static struct span display_name(struct span path)
{
    if (!path.size || span_is(path, "//anon"))
        return span_of("[anon]");
    if (is_injected(path))
        return span_of(JIT_PATH);
    struct span name = span_starts(path, "[") ? path : span_basename(path);
    struct span stem, compression;
    if (is_module_file(name) && span_split_last(name, ".ko.", &stem, &compression))
        name.size = stem.size + strlen(".ko");
    return name.size ? name : path;
}

struct module *binary_module(struct profile *profile, struct span path, const char *build_id)
{
    const char *jit = android_jit_name(path);
    if (jit)
        path = span_of(jit);
    else if (span_starts(path, "[kernel.kallsyms") || span_is(path, "[bpf]"))
        path = span_of(KERNEL_PATH);
    struct module *module =
        profile_module(profile, profile_text(profile, path), jit ? NULL : build_id);
    if (!module->name)
        module->name = profile_text(profile, display_name(path));
    return module;
}

enum frame_kind binary_guess_frame_kind(struct span path)
{
    if (is_kernel_image(path) || is_module_file(path))
        return FRAME_KERNEL;
    struct span name = span_basename(path);
    if (android_jit_name(path) || (span_starts(name, "perf-") && span_ends(name, ".map")))
        return FRAME_JIT;
    bool is_dex = span_ends(name, ".dex") || span_ends(name, ".vdex") || span_ends(name, ".jar") ||
                  span_ends(name, ".apk") || span_starts(name, "dexfile_in_memory");
    return is_dex ? FRAME_INTERPRETED : FRAME_NATIVE;
}
