/* C# and the other languages of .NET, as its runtime names them in a perf map. */
#include "aggregate/names/languages.h"

/* Rust's "<&mut [u8] as a::T>::f" also has a word in brackets, but no method after it. */
static bool starts_with_method(struct span text)
{
    return span_has(span_word(&text), "::");
}

/* The position after " [Assembly] ", or 0. The assembly of a return type has no space after it. */
static size_t find_type(struct span name)
{
    struct span rest = name;
    while (rest.size) {
        struct span word = span_word(&rest);
        if (word.at > name.at && span_take(&word, "[") && span_take_suffix(&word, "]") &&
            word.size && !is_digit(word.at[0]) && starts_with_method(rest))
            return (size_t)(span_trim(rest).at - name.at);
        if (span_has(word, "::"))
            break;
    }
    return 0;
}

/* The compiler calls a lambda in Bake "<Bake>b__0", and other parts of it "<Bake>d__1" and so on.
 */
static bool is_generated(struct span name)
{
    return span_has(name, ">b__") || span_has(name, ">d__") || span_has(name, ">g__");
}

/* "instance int32 [Pantry] Pantry.Oven::Bake(int32)[OptimizedTier1]" is "Pantry.Oven::Bake". */
bool dotnet_shorten(struct span name, struct buffer *out)
{
    size_t start = span_has(name, "] ") && span_has(name, "(") ? find_type(name) : 0;
    if (!start && !is_generated(name))
        return false;
    struct span rest = span_from(name, start);
    buffer_add_span(out, span_split(&rest, '('));
    return true;
}

bool dotnet_is_library(struct span name)
{
    return span_starts(name, "System.") || span_starts(name, "Microsoft.");
}
