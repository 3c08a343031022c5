#include "src/symbolize/binaries/binary.h"

static const char *const ANONYMOUS_PREFIXES[] = {
    "//anon", "/dev/zero", "/anon_hugepage", "/SYSV", "/memfd:", "[heap]", "[stack", "[anon", NULL,
};

enum binary_kind binary_kind_of(const struct mmap_record *mmap, int32_t pid)
{
    if (mmap->jit)
        return mmap->mode == MODE_KERNEL ? BINARY_KERNEL_CODE : BINARY_ANDROID_JIT;
    if (span_starts(mmap->path, "[kernel.kallsyms"))
        return BINARY_KERNEL;
    if (mmap->mode == MODE_KERNEL && path_is_kernel_image(mmap->path))
        return BINARY_KERNEL;
    /* perf inject gives a module's mapping the pid of the first sample in it. */
    bool is_like_module =
        path_is_kernel_module(mmap->path) || (span_starts(mmap->path, "[") && mmap->start >> 63);
    if (mmap->mode == MODE_KERNEL && (pid <= 0 || is_like_module))
        return BINARY_KERNEL_MODULE;
    if (!mmap->path.size || span_starts_any(mmap->path, ANONYMOUS_PREFIXES))
        return BINARY_ANONYMOUS;
    if (span_is(mmap->path, "[vdso]"))
        return BINARY_VDSO;
    return span_starts(mmap->path, "[") ? BINARY_SPECIAL : BINARY_FILE;
}
