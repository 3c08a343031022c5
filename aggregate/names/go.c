/* Go. */
#include "aggregate/names/languages.h"

// clang-format off
static const char *const STANDARD_PACKAGES[] = {
    "archive", "bufio", "bytes", "cmp", "compress", "container", "context", "crypto", "database",
    "encoding", "errors", "fmt", "hash", "html", "image", "internal", "io", "iter", "log", "maps",
    "math", "mime", "net", "os", "path", "reflect", "regexp", "runtime", "slices", "sort", "strconv",
    "strings", "sync", "syscall", "testing", "text", "time", "unicode", "vendor", NULL,
};
// clang-format on

/* Go's own profiles and tracebacks write "main.Sum[...]" for "main.Sum[go.shape.int]". */
bool go_shorten(struct span name, struct buffer *out)
{
    struct span rest = name, generic = span_split(&rest, '['), shapes, after;
    if (!span_split_last(rest, "]", &shapes, &after) || !span_has(shapes, "go.shape."))
        return false;
    buffer_add_span(out, generic);
    buffer_add_text(out, "[...]");
    buffer_add_span(out, after);
    return true;
}

/* The first part of the package's path: "net" for "net/http.(*Server).Serve". It is empty for C's
 * "sort.part.0" and "time.cold". */
static struct span top_package(struct span name)
{
    static const char *const clones[] = {"part.", "isra.",     "constprop.", "cold",
                                         "llvm.", "lto_priv.", NULL};
    struct span rest = name, path = span_split(&rest, '.'), first = span_split(&path, '/');
    bool is_go = rest.size && !is_digit(rest.at[0]) && !span_starts_any(rest, clones);
    return span_head(first, is_go ? first.size : 0);
}

bool go_is_library(struct span name)
{
    return span_is_any(top_package(name), STANDARD_PACKAGES);
}

bool go_is_symbol(struct span name)
{
    return span_is_any(top_package(name), (const char *const[]){"main", "runtime", NULL});
}

bool go_starts_stack(struct span name)
{
    static const char *const starts[] = {"goexit", "systemstack", "morestack", "mcall",
                                         "mstart", "rt0_go",      NULL};
    if (!span_take(&name, "runtime."))
        return false;
    span_take_suffix(&name, ".abi0");
    return span_is_any(name, starts);
}
