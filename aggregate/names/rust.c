/* Rust. Names with neither a hash nor escapes are signatures like those of C++. */
#include "aggregate/base/alloc.h"
#include "aggregate/names/languages.h"
#include "aggregate/names/signature.h"

// clang-format off
static const char *const CRATES[] = {
    "std::", "core::", "alloc::", "hashbrown::", "__rust", "__rdl_", "tokio::", "rayon::", "rayon_core::", NULL,
};

static const char *const PRIMITIVE_TYPES[] = {
    "str", "char", "bool", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize",
    "u8", "u16", "u32", "u64", "u128", "usize", NULL,
};

static const char *const ESCAPES[][2] = {
    {"$LT$", "<"}, {"$GT$", ">"}, {"$LP$", "("}, {"$RP$", ")"}, {"$C$", ","}, {"$RF$", "&"}, {"$BP$", "*"},
    {"$SP$", "@"}, {"..", "::"},
};
// clang-format on

struct span rust_without_hash(struct span name)
{
    const size_t size = strlen("::h0123456789abcdef");
    struct span hash = span_from(name, name.size > size ? name.size - size : name.size);
    bool is_hash = span_take(&hash, "::h") && span_only(hash, "0123456789abcdef");
    return is_hash ? span_head(name, name.size - size) : name;
}

bool rust_is_symbol(struct span name)
{
    struct span path, hash;
    if (span_starts(name, "_ZN"))
        return span_split_last(name, "17h", &path, &hash) && hash.size > 16 && hash.at[16] == 'E' &&
               span_only(span_head(hash, 16), "0123456789abcdef");
    return span_starts(name, "_RN") || span_starts(name, "_RIN") ||
           rust_without_hash(name).size < name.size;
}

/* Decodes an escape such as "$LT$" or "$u7b$", if `*rest` starts with one. */
static bool take_escape(struct span *rest, struct buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(ESCAPES); i++) {
        if (span_take(rest, ESCAPES[i][0])) {
            buffer_add_text(out, ESCAPES[i][1]);
            return true;
        }
    }
    struct span after = *rest;
    uint64_t code;
    if (!span_take(&after, "$u") || !span_take_number(&after, 16, &code) ||
        !span_take(&after, "$") || code < ' ' || code > '~')
        return false;
    buffer_add_char(out, (char)code);
    *rest = after;
    return true;
}

/* A C++ demangler splits a legacy Rust name into its parts, but leaves their escapes. */
static void unescape(struct span name, struct buffer *out)
{
    while (name.size) {
        /* The underscore is there only because an identifier cannot start with an escape. */
        if (span_starts(name, "_$") && (!out->size || span_ends(buffer_span(out), "::")))
            name = span_from(name, 1);
        if (!take_escape(&name, out)) {
            buffer_add_char(out, name.at[0]);
            name = span_from(name, 1);
        }
    }
}

bool rust_shorten(struct span name, struct buffer *out)
{
    struct span path = rust_without_hash(name);
    bool has_hash = path.size < name.size;
    bool has_escapes = span_has(path, "$") && span_has(path, "::") &&
                       (has_hash || span_has(path, "$LT$") || span_has(path, "$u7b$"));
    if (!has_hash && !has_escapes)
        return false;
    struct buffer plain = {0};
    if (has_escapes)
        unescape(path, &plain);
    signature_shorten(has_escapes ? buffer_span(&plain) : path, out);
    buffer_free(&plain);
    return true;
}

static bool is_library_type(struct span type)
{
    static const char *const wrappers[] = {"&", "mut ", "dyn ", "*const ", "*mut ", NULL};
    for (const char *const *wrapper = wrappers; *wrapper;)
        wrapper = span_take(&type, *wrapper) ? wrappers : wrapper + 1;
    bool is_slice_or_tuple = span_starts(type, "[") || span_starts(type, "(");
    return is_slice_or_tuple || span_is_any(type, PRIMITIVE_TYPES) || span_starts_any(type, CRATES);
}

/* Rust lets a crate implement a trait only if the trait or the type is its own. So the method in
 * <Type as Trait>::method is a library's only if both are. */
bool rust_is_library(struct span name)
{
    if (!span_take(&name, "<"))
        return span_starts_any(name, CRATES);
    struct span type = name, trait = {0};
    size_t depth = 0, at = 0;
    for (; at < name.size && (depth || name.at[at] != '>' || (at && name.at[at - 1] == '-'));
         at++) {
        struct span rest = span_from(name, at);
        if (!depth && !trait.size && span_take(&rest, " as ")) {
            type = span_head(name, at);
            trait = rest;
        }
        depth += name.at[at] == '<';
        depth -= depth && name.at[at] == '>' && name.at[at - 1] != '-';
    }
    if (!trait.size)
        return span_starts(span_from(name, at), ">::") && is_library_type(span_head(name, at));
    /* A type with no path is a parameter, as in <T as Trait>. */
    return span_starts_any(trait, CRATES) && (is_library_type(type) || !span_has(type, "::"));
}
