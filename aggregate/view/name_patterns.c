#include "aggregate/view/name_patterns.h"

#include <stdlib.h>

#include "aggregate/names/namesakes.h"
#include "aggregate/names/stable_name.h"

/* As an expression, "[libc.so.6]" would match any name with one of those letters. */
static bool is_stand_in(struct span text)
{
    const size_t word_size = 4; /* A set of characters such as [a-z] or [xyz] has no such run. */
    if (!span_take(&text, "[") || !span_take_suffix(&text, "]") || span_has(text, "]") ||
        span_starts(text, "^"))
        return false;
    size_t run = 0;
    for (size_t i = 0; i < text.size && run < word_size; i++)
        run = is_word(text.at[i]) ? run + 1 : 0;
    return run == word_size || span_is(text, "JIT") || span_has(text, ".so");
}

/* These are names even where no function has them, as in one run of a comparison. */
static bool is_plainly_a_name(struct span text)
{
    if (span_has(text, "\\") || span_has(text, "|") || span_starts(text, "^") ||
        span_has(text, ".*"))
        return false;
    struct suffixed_name parts = namesakes_split(text);
    return is_stand_in(text) || span_has(parts.file, ".") || span_has(text, "[...]");
}

/* Mistyped expressions, such as "f(" and "*alloc*", should still be errors. */
static bool could_be_name(const char *text)
{
    static const char *const pairs[] = {"()", "[]", "{}"};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        long open = 0;
        for (const char *c = text; *c; c++)
            open += (*c == pairs[i][0]) - (*c == pairs[i][1]);
        if (open)
            return false;
    }
    return !strchr("*+?", text[0]) || span_starts(span_of(text), "+[");
}

bool name_patterns_add(struct patterns *patterns, const char *text, struct error *err)
{
    if (!is_plainly_a_name(span_of(text))) {
        if (patterns_add(patterns, text, err))
            return true;
        if (!could_be_name(text))
            return false;
    }
    patterns_add_literal(patterns, text);
    return true;
}

static bool is_end_of_path(struct span end, struct span path)
{
    return end.size <= path.size && span_equal(span_from(path, path.size - end.size), end) &&
           (end.size == path.size || path.at[path.size - end.size - 1] == '/');
}

/* A script's function has its suffix only beside a namesake, but is meant by it in any profile. */
static bool is_at(const struct shown_function *function, struct suffixed_name wanted)
{
    if (!function->script || !wanted.file.size || !span_is(wanted.bare, function->bare_name))
        return false;
    struct span path = span_of(function->script);
    return (is_end_of_path(wanted.file, path) || is_end_of_path(path, wanted.file)) &&
           (!wanted.line || !function->script_line || wanted.line == function->script_line);
}

/* Marks the functions that some output of ours calls `text`, and returns whether there is one. */
static bool mark_by_name(const char *text, const struct frames *frames, bool *matches)
{
    struct suffixed_name wanted = namesakes_split(span_of(text));
    struct buffer stable = {0};
    bool any = false;
    for (size_t i = 0; i < frames->functions.count; i++) {
        const struct shown_function *function = frames->functions.items[i];
        stable.size = 0;
        stable_name(span_of(function->bare_name), &stable);
        bool has_name = strcmp(text, function->name) == 0 ||
                        strcmp(text, function->bare_name) == 0 ||
                        span_is(buffer_span(&stable), text) || is_at(function, wanted);
        matches[i] |= has_name;
        any |= has_name;
    }
    buffer_free(&stable);
    return any;
}

static void mark_by_former_name(const struct pattern *pattern, const struct frames *frames,
                                bool *matches)
{
    struct buffer former = {0}, stable = {0};
    for (size_t i = 0; i < frames->symbols.count; i++) {
        const struct shown_symbol *symbol = frames->symbols.items[i];
        former.size = stable.size = 0;
        demangle_former_name(symbol->raw, &former);
        if (frames->has_stable_names)
            stable_name(buffer_span(&former), &stable);
        matches[symbol->function] |=
            pattern_matches(pattern, buffer_text(frames->has_stable_names ? &stable : &former));
    }
    buffer_free(&former);
    buffer_free(&stable);
}

static void mark(const struct pattern *pattern, const struct frames *frames, bool *matches)
{
    bool is_name = mark_by_name(pattern->text, frames, matches) || pattern->is_name;
    /* A plain word is an expression all the same: "parse" has always matched parse_header too. */
    if (is_name && strpbrk(pattern->text, "()[]{}*+?|^$\\"))
        return;
    for (size_t i = 0; i < frames->functions.count; i++) {
        const struct shown_function *function = frames->functions.items[i];
        /* The file in a suffix is no part of the name that "score" was pasted from. */
        matches[i] |= pattern_matches(pattern, function->bare_name) ||
                      (!is_name && function->name != function->bare_name &&
                       pattern_matches(pattern, function->name));
    }
    if (!is_name)
        mark_by_former_name(pattern, frames, matches);
}

bool *name_patterns_match(const struct patterns *patterns, const struct frames *frames)
{
    bool *matches = alloc_zeroed(frames->functions.count, sizeof *matches);
    for (size_t i = 0; i < patterns->count; i++)
        mark(&patterns->items[i], frames, matches);
    return matches;
}

bool name_pattern_is_name(const struct pattern *pattern, const struct frames *frames)
{
    bool *matches = alloc_zeroed(frames->functions.count, sizeof *matches);
    bool is_name = mark_by_name(pattern->text, frames, matches);
    free(matches);
    return is_name;
}

bool name_pattern_is_unknown(const struct pattern *pattern, const struct frames *frames)
{
    if (pattern->expression || is_plainly_a_name(span_of(pattern->text)))
        return false;
    bool *matches = alloc_zeroed(frames->functions.count, sizeof *matches), any = false;
    mark(pattern, frames, matches);
    for (size_t i = 0; i < frames->functions.count; i++)
        any |= matches[i];
    free(matches);
    return !any;
}
