/* C and C++. */
#include "aggregate/names/languages.h"
#include "aggregate/names/signature.h"

// clang-format off
static const char *const NAMESPACES[] = {
    "std::", "__gnu_cxx::", "__cxxabiv1::", "__cxa_", "_Unwind_", "__libc_", "operator new",
    "operator delete", "boost::", "absl::", "fmt::", "google::protobuf::", NULL,
};

static const char *const STARTUP_CODE[] = {
    "_start", "_init", "_fini", "frame_dummy", "__do_global_dtors_aux", NULL,
};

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

static const char *const TYPE_WORDS[] = {
    "void", "bool", "char", "short", "int", "long", "unsigned", "signed", "float", "double", "auto", "const",
    "decltype", "operator", NULL,
};
// clang-format on

/* Words before a bracket are a return type only in a signature. "SELECT count(*)" has none. */
static bool is_signature(struct span name)
{
    size_t first_word = 0, before_bracket = 0;
    while (first_word < name.size && is_word(name.at[first_word]))
        first_word++;
    while (before_bracket < name.size && !strchr("(<", name.at[before_bracket]))
        before_bracket++;
    bool is_template = span_starts(span_from(name, before_bracket), "<") && span_has(name, ">(");
    return !span_has(span_head(name, before_bracket), " ") || span_has(name, "::") || is_template ||
           span_is_any(span_head(name, first_word), TYPE_WORDS);
}

bool cpp_shorten(struct span name, struct buffer *out)
{
    if (!is_signature(name))
        return false;
    signature_shorten(name, out);
    return true;
}

bool cpp_is_library(struct span name)
{
    return span_ends(name, "@plt") || span_is_any(name, STARTUP_CODE) ||
           span_starts_any(name, NAMESPACES);
}

bool c_is_library(struct span name)
{
    return span_starts_any(name, C_LIBRARY_PREFIXES) || span_is_any(name, C_LIBRARY_FUNCTIONS);
}

struct span c_without_clone_numbers(struct span name)
{
    static const char *const kinds[] = {"part", "isra", "constprop", "lto_priv", "llvm", NULL};
    struct span before, number, kind;
    /* LLVM's demangler puts the suffix in parentheses. */
    if (span_ends(name, ")") && span_split_last(name, " (.llvm.", &before, &number) &&
        span_only(number, "0123456789)"))
        name = before;
    while (name.size && is_digit(name.at[name.size - 1]) &&
           span_split_last(name, ".", &before, &number) && span_only(number, "0123456789") &&
           span_split_last(before, ".", &before, &kind) && span_is_any(kind, kinds))
        name = before;
    return name;
}
