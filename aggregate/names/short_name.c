#include "aggregate/names/short_name.h"

#include "aggregate/base/alloc.h"
#include "aggregate/names/script.h"
#include "aggregate/names/signature.h"

/* Those whose names are the most distinctive come first. */
static bool (*const LANGUAGES[])(struct span name, struct buffer *out) = {
    javascript_shorten, go_shorten,   ocaml_shorten, dotnet_shorten,
    swift_shorten,      rust_shorten, java_shorten,  cpp_shorten,
};

void short_name(struct span name, struct buffer *out)
{
    struct script_name script;
    if (script_name_split(name, &script)) {
        buffer_add_span(out, script.function);
        return;
    }
    name = c_without_clone_numbers(name);
    for (size_t i = 0; i < COUNT_OF(LANGUAGES); i++)
        if (LANGUAGES[i](name, out))
            return;
    buffer_add_span(out, name);
}

void former_short_name(struct span name, struct buffer *out)
{
    if (span_starts_any(name, (const char *const[]){"RegExp", "JS:", "LazyCompile:", "py::", NULL}))
        buffer_add_span(out, name);
    else
        signature_shorten(c_without_clone_numbers(rust_without_hash(name)), out);
}

struct span name_without_offset(struct span name)
{
    struct span trimmed = span_trim(name), function, offset;
    uint64_t value;
    if (!span_split_last(trimmed, "+", &function, &offset) || !function.size ||
        span_starts(trimmed, "RegExp"))
        return name;
    /* Without the indent, "app+0x1f" may as well be an address in a module that has no symbols. */
    bool is_offset =
        span_to_decimal(offset, &value) ||
        (trimmed.at > name.at && span_starts(offset, "0x") && span_to_hex(offset, &value));
    char last = function.at[function.size - 1];
    return is_offset && (is_word(last) || last == ')' || last == '>') ? function : name;
}
