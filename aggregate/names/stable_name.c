#include "aggregate/names/stable_name.h"

#include "aggregate/base/alloc.h"
#include "aggregate/names/directories.h"
#include "aggregate/names/languages.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* Removes the run of bytes from `set` at the start or the end, and returns its length. */
static size_t take_first(struct span *text, const char *set)
{
    size_t count = 0;
    while (count < text->size && text->at[count] && strchr(set, text->at[count]))
        count++;
    *text = span_from(*text, count);
    return count;
}

static size_t take_last(struct span *text, const char *set)
{
    size_t before = text->size;
    while (text->size && text->at[text->size - 1] && strchr(set, text->at[text->size - 1]))
        text->size--;
    return before - text->size;
}

/* Removes `mark` and at least `fewest` digits from the end, if some name is left. */
static bool take_numbered(struct span *name, const char *mark, const char *digits, size_t fewest)
{
    struct span rest = *name;
    if (take_last(&rest, digits) < fewest || !span_take_suffix(&rest, mark) || !rest.size)
        return false;
    *name = rest;
    return true;
}

static bool take_clone_suffix(struct span *name)
{
    static const char *const clones[] = {".isra.",        ".constprop.", ".part.",       ".cold.",
                                         ".llvm.",        ".lto_priv.",  ".localalias.", ".__uniq.",
                                         ".specialized.", NULL};
    struct span before, clone;
    if (span_ends(*name, "]") && span_split_last(*name, " [clone .", &before, &clone)) {
        *name = before;
        return true;
    }
    for (const char *const *mark = clones; *mark; mark++)
        if (take_numbered(name, *mark, DIGITS, 1))
            return true;
    return take_numbered(name, ".cold", "", 0) || take_numbered(name, ".localalias", "", 0) ||
           take_numbered(name, "::h", HEX_DIGITS, 16) || take_numbered(name, "+0x", HEX_DIGITS, 1);
}

/* "JS:*parse /srv/app.js:10:4" is "parse", with its file. */
static bool take_script_tier(struct span *name)
{
    if (!javascript_take_kind(name))
        return false;
    take_first(name, "*~^+'");
    return true;
}

/* Of "libfoo.so.1.2", "libfoo-1.2.so" and "python3.11", and the pid of "perf-123.map". */
static void add_module(struct span module, struct buffer *out)
{
    take_first(&module, "[");
    take_last(&module, "]");
    module = span_basename(module);
    struct span stem = module, version;
    bool is_library =
        span_split_last(module, ".so", &stem, &version) && span_only(version, DIGITS ".");
    if (!is_library)
        stem = module;
    if (!span_ends(stem, "x86-64") && !take_numbered(&stem, "-", HEX_DIGITS, 16) &&
        !take_numbered(&stem, "-", DIGITS ".", 1) && span_has(stem, "."))
        take_numbered(&stem, "", DIGITS ".", 3);
    if (span_starts(module, "perf-") && span_ends(module, ".map"))
        stem = span_of("JIT");
    buffer_printf(out, "[%.*s%s]", (int)stem.size, stem.at, is_library ? ".so" : "");
}

/* Java's "$$Lambda$12/0x0000000800c0" and "lambda$run$3", and the crate hashes of Rust. */
static size_t generated_at(struct span name, size_t at)
{
    struct span before = span_head(name, at), rest = span_from(name, at);
    if (rest.at[0] == '[') {
        rest = span_from(rest, 1);
        bool is_hash = take_first(&rest, HEX_DIGITS) >= 12 && span_take(&rest, "]");
        return is_hash ? name.size - at - rest.size : 0;
    }
    if (span_ends(before, "$Lambda") || span_ends(before, "$$ExternalSyntheticLambda")) {
        take_first(&rest, "$" DIGITS);
        if (span_take(&rest, "/0x") || span_take(&rest, ".0x") || span_take(&rest, "+0x"))
            take_first(&rest, HEX_DIGITS);
        if (rest.size > 1 && strchr("/.", rest.at[0]) && is_digit(rest.at[1])) {
            rest = span_from(rest, 1);
            take_first(&rest, DIGITS);
        }
    } else if (rest.size > 1 && rest.at[0] == '$' && is_digit(rest.at[1]) &&
               span_has(before, "lambda$")) {
        take_first(&rest, "$" DIGITS);
    }
    return name.size - at - rest.size;
}

static void add_without_generated(struct span name, struct buffer *out)
{
    for (size_t at = 0; at < name.size;) {
        size_t skipped = generated_at(name, at);
        if (!skipped)
            buffer_add_char(out, name.at[at]);
        at += skipped ? skipped : 1;
    }
}

void stable_name(struct span name, struct buffer *out)
{
    const size_t longest = 1 << 14; /* Past this, looking back from each '$' would take too long. */
    struct span whole = name, address = name;
    if (name.size > longest) {
        buffer_add_span(out, name);
        return;
    }
    while (take_clone_suffix(&name))
        continue;
    /* No loader places code this low, so a short address is the same in every run. */
    if (span_take(&address, "0x") && address.size > 4 && span_only(address, HEX_DIGITS)) {
        buffer_add_text(out, "[unknown]");
        return;
    }
    bool is_bracketed = span_starts(name, "[") && span_ends(name, "]") && !span_has(name, " ");
    if (is_bracketed ||
        (span_has(whole, "+0x") && (span_has(name, ".so.") || span_ends(name, ".so")))) {
        add_module(name, out);
        return;
    }
    /* A function with no name has only its line to tell it from others. */
    bool is_script = take_script_tier(&name), is_anonymous = is_script && span_starts(name, " ");
    for (int i = 0; is_script && !is_anonymous && i < 2; i++)
        take_numbered(&name, ":", DIGITS, 1);
    struct span without_line = name;
    bool has_line = span_take_suffix(&without_line, ")") &&
                    take_numbered(&without_line, ":", DIGITS, 1) && span_has(without_line, " (");

    struct buffer plain = {0};
    buffer_add_text(&plain, is_anonymous ? ANONYMOUS_FUNCTION : "");
    add_without_generated(has_line ? without_line : name, &plain);
    buffer_add_text(&plain, has_line ? ")" : "");
    size_t before = out->size;
    directories_remove(buffer_text(&plain), out);
    if (out->size == before)
        buffer_add_span(out, whole);
    buffer_free(&plain);
}

/* As in fmt::v11, std::__1, absl::lts_20240116 and nlohmann::json_abi_v3_11_2. */
static bool is_namespace_version(struct span before, struct span after)
{
    take_first(&after, DIGITS "_");
    bool has_v = span_take_suffix(&before, "v") || span_take_suffix(&before, "V");
    return span_starts(after, "::") &&
           (span_ends(before, "_") || (has_v && span_ends(before, "::")));
}

/* OCaml's compiler numbers every function, as in "Oven.bake_267". */
static bool is_ocaml_stamp(struct span before, size_t digits, struct span after)
{
    return digits > 1 && !after.size && span_ends(before, "_") && span_has(before, ".") &&
           before.at[0] >= 'A' && before.at[0] <= 'Z';
}

/* Of Go, Rust, C++, Swift, Java and C#. An anonymous function of JavaScript goes by its line. */
static bool is_closure_number(struct span before)
{
    static const char *const marks[] = {".func", ".gowrap", ".deferwrap", "-range", "*.",
                                        "#",     "$_",      "$",          ">b__",   "*_"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (span_ends(before, marks[i]))
            return true;
    return span_starts(before, ANONYMOUS_FUNCTION) && span_ends(before, ":");
}

bool family_name(struct span name, struct buffer *out)
{
    size_t start = out->size;
    bool has_number = false;
    while (name.size) {
        struct span before = span_from(buffer_span(out), start), rest = name;
        size_t digits = take_first(&rest, DIGITS);
        if (digits && (is_closure_number(before) || is_namespace_version(before, rest) ||
                       is_ocaml_stamp(before, digits, rest))) {
            buffer_add_char(out, '*');
            has_number = true;
        } else {
            buffer_add_span(out, span_head(name, digits ? digits : 1));
        }
        name = span_from(name, digits ? digits : 1);
    }
    return has_number;
}

void stable_thread_name(struct span name, struct buffer *out)
{
    while (name.size) {
        if (take_first(&name, DIGITS)) {
            buffer_add_char(out, '*');
        } else {
            buffer_add_char(out, name.at[0]);
            name = span_from(name, 1);
        }
    }
}

bool looks_like_thread(struct span name)
{
    if (span_has(name, "(") || span_has(name, "<") || span_has(name, "::") || span_has(name, "."))
        return false;
    for (size_t i = 1; i < name.size; i++)
        if (is_digit(name.at[i]) && strchr("-#/: =", name.at[i - 1]))
            return true;
    return false;
}

bool is_entry_point(struct span name)
{
    static const char *const names[] = {"_start",
                                        "__libc_start_main",
                                        "__libc_start_main_impl",
                                        "__libc_start_call_main",
                                        "start_thread",
                                        "thread_start",
                                        "clone",
                                        "clone3",
                                        "__clone",
                                        "__clone3",
                                        "__GI___clone",
                                        "__GI___clone3",
                                        "__start_thread",
                                        "runtime.goexit",
                                        "runtime.goexit.abi0",
                                        "main",
                                        NULL};
    return span_is_any(name, names);
}
