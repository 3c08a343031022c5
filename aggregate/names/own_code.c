#include "aggregate/names/own_code.h"

// clang-format off
static const char *const SYSTEM_DIRECTORIES[] = {
    "/lib/", "/lib32/", "/lib64/", "/usr/lib/", "/usr/lib32/", "/usr/lib64/",
    "/system/", "/system_ext/", "/apex/", "/vendor/", "[", NULL,
};

/* These are libraries wherever they are installed. */
static const char *const RUNTIME_MODULES[] = {
    "libc.so", "libc-2", "libm.so", "libpthread", "ld-linux", "ld-musl", "libstdc++", "libc++",
    "libgcc_s", "libstd-", "libjvm.so", "libjava.so", "libjli.so", "libnode.so", "libpython",
    "python2", "python3", "boot.oat", "boot-", NULL,
};
static const char *const RUNTIME_PROGRAMS[] = {"node", "nodejs", "java", "python", NULL};

/* Found anywhere in the path of a source or a module, or in the name of compiled script code, which holds one. */
static const char *const LIBRARY_SOURCES[] = {
    "/usr/include/", "/usr/local/include/", "/usr/lib/", "/include/c++/", "/lib/gcc/", "/lib/clang/",
    "/sysroot/usr/", "/sysdeps/", "/.conan", "/vcpkg_installed/", "/_deps/", "/third_party/",
    "/rustc/", "/rust/deps/", "/.cargo/registry/", "/.cargo/git/", "/rustlib/",
    "/pkg/mod/", "/node_modules/", " node:", "/lib/python", "/site-packages/", "<frozen ", NULL,
};

static const char *const LIBRARY_NAMESPACES[] = {
    /* C and C++ */
    "std::", "__gnu_cxx::", "__cxxabiv1::", "__cxa_", "_Unwind_", "__libc_", "operator new",
    "operator delete", "boost::", "absl::", "fmt::", "google::protobuf::", "v8::", "node::",
    /* Rust */
    "core::", "alloc::", "hashbrown::", "__rust", "__rdl_", "tokio::", "rayon::", "rayon_core::",
    /* Java and Kotlin */
    "java.", "javax.", "jdk.", "sun.", "com.sun.", "android.", "androidx.", "com.android.internal.",
    "dalvik.", "libcore.", "kotlin.", "kotlinx.", "scala.", "Ljava/", "Ljavax/", "Ljdk/", "Lsun/",
    "java/", "jdk/", "sun/", "StubRoutines", "I2C/C2I ",
    /* V8's own generated code */
    "Builtin:", "Builtins_", "BytecodeHandler:", "Handler:", "Stub:", "RegExp:", "RegExp.", NULL,
};

static const char *const STARTUP_CODE[] = {
    "_start", "_init", "_fini", "frame_dummy", "__do_global_dtors_aux", "Interpreter", "call_stub",
    NULL,
};

/* For folded stacks, where no module tells that a function is the C library's. */
static const char *const C_LIBRARY_PREFIXES[] = {
    "__", "_IO_", "_int_", "_dl_", "_itoa", "pthread_", "tcache_", "malloc_", NULL,
};
static const char *const C_LIBRARY_FUNCTIONS[] = {
    "malloc", "calloc", "realloc", "free", "cfree", "sysmalloc", "unlink_chunk", "memcpy", "memmove", "memset",
    "memcmp", "memchr", "strlen", "strnlen", "strcmp", "strncmp", "strcasecmp", "strchr", "strrchr", "strstr",
    "strcpy", "strdup", "strtol", "strtod", "tolower", "toupper", "qsort", "qsort_r", "msort_with_tmp",
    "printf", "fprintf", "sprintf", "snprintf", "vfprintf", "vsnprintf", "sscanf", "fwrite", "fread",
    "start_thread", "clone", "clone3", NULL,
};

static const char *const GO_STANDARD_PACKAGES[] = {
    "archive", "bufio", "bytes", "cmp", "compress", "container", "context", "crypto", "database",
    "encoding", "errors", "fmt", "hash", "html", "image", "internal", "io", "iter", "log", "maps",
    "math", "mime", "net", "os", "path", "reflect", "regexp", "runtime", "slices", "sort", "strconv",
    "strings", "sync", "syscall", "testing", "text", "time", "unicode", "vendor", NULL,
};
// clang-format on

static bool is_library_source(struct span path)
{
    for (const char *const *part = LIBRARY_SOURCES; *part; part++)
        if (span_has(path, *part))
            return true;
    return false;
}

bool function_is_in_library(const struct function *function)
{
    if (!function->module)
        return false;
    struct span path = span_of(function->module->path), name = span_basename(path);
    /* Compiled code of the user's and of libraries lies in the same cache. */
    if (function->kind == FRAME_JIT)
        return !function->name;
    return span_starts_any(path, SYSTEM_DIRECTORIES) || span_starts_any(name, RUNTIME_MODULES) ||
           span_is_any(name, RUNTIME_PROGRAMS) || is_library_source(path);
}

/* "net/http.(*Server).Serve" is; C's "sort.part.0" and "time.cold" are not. */
static bool is_go_standard_name(struct span name)
{
    static const char *const clones[] = {"part.", "isra.",     "constprop.", "cold",
                                         "llvm.", "lto_priv.", NULL};
    struct span rest = name, path = span_split(&rest, '.'), first = span_split(&path, '/');
    return rest.size && !is_digit(rest.at[0]) && !span_starts_any(rest, clones) &&
           span_is_any(first, GO_STANDARD_PACKAGES);
}

static bool is_library_name(struct span name)
{
    if (span_ends(name, "@plt") || span_is_any(name, STARTUP_CODE))
        return true;
    /* Rust's <Type as Trait>::method is the type's; with a built-in type, the trait's. */
    if (span_take(&name, "<")) {
        struct span type, trait;
        while (span_take(&name, "&") || span_take(&name, "mut ") || span_take(&name, "dyn "))
            continue;
        if (span_split_last(name, " as ", &type, &trait) && !span_has(type, "::"))
            name = trait;
    }
    return span_starts_any(name, LIBRARY_NAMESPACES) || is_go_standard_name(name);
}

bool function_is_own(const struct function *function, const char *name, const struct patterns *own)
{
    if (own->count)
        return patterns_match(own, name) || patterns_match(own, function->file) ||
               (function->module && patterns_match(own, function->module->path));
    if (function->ownership != OWNERSHIP_UNDECIDED)
        return function->ownership == OWNERSHIP_OWN;
    if (function->kind == FRAME_KERNEL || function_is_in_library(function) ||
        (!function->module && !function->name))
        return false;
    if (!function->module &&
        (span_starts_any(span_of(name), C_LIBRARY_PREFIXES) ||
         span_is_any(span_of(name), C_LIBRARY_FUNCTIONS)) &&
        !span_has(span_of(name), ".py"))
        return false;
    /* Only a file's directory shows whose it is, and perf script leaves that out. */
    if (!function->file || (!strchr(function->file, '/') && is_library_name(span_of(name))))
        return !is_library_name(span_of(name)) && !is_library_source(span_of(name));
    /* Go's library is compiled from wherever the toolchain lies, so its path tells nothing. */
    struct span file = span_of(function->file);
    if (span_ends(file, ".go") || span_ends(file, ".s"))
        return !is_library_source(file) && !is_go_standard_name(span_of(name)) &&
               !span_has(file, "/runtime/");
    return !is_library_source(file);
}
