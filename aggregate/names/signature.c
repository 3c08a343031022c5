#include "aggregate/names/signature.h"

struct shortening {
    struct span name;
    size_t at;
    struct buffer *out;
    size_t start;      /* Where the name begins in `out`. */
    size_t after_type; /* Where it would begin without a return type. */
    bool past_type;    /* Past "operator" or an argument list: no return type ends after those. */
};

static const char *const QUALIFIERS[] = {" const", " volatile", " &&", " &", " noexcept", NULL};

/* Longest first. */
static const char *const BRACKET_OPERATORS[] = {
    "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "[]", "<", ">", NULL,
};

/* The length of the first of `options` that starts the text, or 0. */
static size_t match_any(struct span text, const char *const *options)
{
    for (; *options; options++)
        if (span_starts(text, *options))
            return strlen(*options);
    return 0;
}

/* The length of "operator" and any brackets that are its name, if that word is at `at`; else 0. */
static size_t operator_size(struct span name, size_t at)
{
    struct span rest = span_from(name, at);
    if ((at && is_word(name.at[at - 1])) || !span_take(&rest, "operator") ||
        (rest.size && is_word(rest.at[0])))
        return 0;
    return strlen("operator") + match_any(rest, BRACKET_OPERATORS);
}

/* The position after the bracket that closes the one at `at`, or 0. Inside round brackets, angle
 * brackets may be comparisons, so they are counted only outside them. */
static size_t group_end(struct span name, size_t at)
{
    size_t rounds = 0, angles = 0;
    while (at < name.size) {
        size_t skipped = name.at[at] == 'o' ? operator_size(name, at) : 0;
        char c = name.at[at];
        bool is_arrow = c == '>' && at && name.at[at - 1] == '-';
        at += skipped ? skipped : 1;
        bool is_angle = !rounds && (c == '<' || (c == '>' && !is_arrow));
        size_t *depth = is_angle ? &angles : &rounds;
        if (c == '(' || c == '{' || c == '[' || (is_angle && c == '<'))
            ++*depth;
        else if ((c == ')' || c == '}' || c == ']' || is_angle) && (*depth)-- == 0)
            return 0;
        if (!rounds && !angles)
            return at;
    }
    return 0;
}

static char previous_char(const struct shortening *s)
{
    return (char)(s->at ? s->name.at[s->at - 1] : '\0');
}

static void copy_to(struct shortening *s, size_t end)
{
    buffer_add(s->out, s->name.at + s->at, end - s->at);
    s->at = end;
}

/* Arguments follow a name directly, and end it or a function that scopes what comes next. */
static bool drop_arguments(struct shortening *s, size_t end)
{
    char before = previous_char(s);
    if (!before || strchr(" .:(", before))
        return false;
    for (size_t size; (size = match_any(span_from(s->name, end), QUALIFIERS));)
        end += size;
    struct span rest = span_from(s->name, end);
    /* To a reader, the compiler's clones of a function are that function. */
    if (span_starts(rest, " [clone "))
        end = s->name.size;
    else if (rest.size && !span_starts(rest, "::"))
        return false;
    s->out->size = s->start + (s->out->size - s->after_type);
    if (s->after_type > s->start)
        memmove(s->out->bytes + s->start, s->out->bytes + s->after_type, s->out->size - s->start);
    s->after_type = s->start;
    s->past_type = true;
    s->at = end;
    return true;
}

static bool are_template_arguments(const struct shortening *s)
{
    struct span before = span_head(s->name, s->at);
    /* Rust's f::<T>, but not its mod::<impl T>::f, nor the JVM's constructors. */
    if (span_take_suffix(&before, "::"))
        return !span_starts_any(span_from(s->name, s->at),
                                (const char *const[]){"<impl ", "<init>", "<clinit>", NULL});
    char last = previous_char(s);
    return is_word(last) || last == ']' || (s->past_type && last != '.'); /* As in operator+<T>. */
}

/* "<Type<>>" for the "<Type<T>>" of Rust's <Type<T>>::f. */
static void add_generic_rust_type(struct span group, struct buffer *out)
{
    struct span inside = {group.at + 1, group.size - strlen("<>>")};
    struct span type = span_split(&inside, '<');
    buffer_printf(out, "%.*s<>>", (int)type.size + 1, group.at);
}

static bool shorten_group(struct shortening *s)
{
    size_t end = group_end(s->name, s->at);
    if (!end)
        return false;
    struct span group = span_from(span_head(s->name, end), s->at);
    if (group.at[0] == '(' && drop_arguments(s, end))
        return true;
    if (group.at[0] == '<' && are_template_arguments(s))
        buffer_add_text(s->out, "<>");
    else if (s->at == 0 && span_ends(group, ">>") && !span_has(group, " as "))
        add_generic_rust_type(group, s->out);
    else if (!span_starts(group, "[abi:"))
        buffer_add_span(s->out, group);
    s->at = end;
    return true;
}

void signature_shorten(struct span name, struct buffer *out)
{
    struct shortening s = {name, 0, out, out->size, out->size, false};
    while (s.at < s.name.size) {
        char c = s.name.at[s.at];
        size_t skipped = c == 'o' ? operator_size(s.name, s.at) : 0;
        if (skipped) {
            s.past_type = true;
            copy_to(&s, s.at + skipped);
        } else if (c != '(' && c != '<' && c != '{' && c != '[') {
            copy_to(&s, s.at + 1);
            if (c == ' ' && !s.past_type)
                s.after_type = out->size;
        } else if (!shorten_group(&s)) {
            out->size = s.start;
            buffer_add_span(out, name);
            return;
        }
    }
}
