#include "src/input/folded/line.h"

#include "src/input/folded/weight.h"

/* Removes the number at the end of a trimmed line, if some text comes before it. */
static bool take_weight(struct span *line, struct decimal *weight)
{
    size_t start = line->size;
    while (start && !is_space(line->at[start - 1]))
        start--;
    if (!start || !weight_parse(span_from(*line, start), weight))
        return false;
    *line = span_trim(span_head(*line, start));
    return true;
}

/* A semicolon in a sentence or a command has a space after it. */
static bool has_callers(struct span line)
{
    span_split(&line, ';');
    return line.size && !is_space(line.at[0]);
}

bool folded_line_take_weight(struct span *line, enum column_choice column, struct decimal *weight)
{
    struct decimal before;
    bool is_comment = span_starts(*line, "# ") && !has_callers(*line);
    if (is_comment || !take_weight(line, weight))
        return false;
    return column == ONLY_COLUMN || take_weight(line, column == BASE_COLUMN ? weight : &before);
}

bool folded_line_is_empty_stack(struct span text, struct span line, struct decimal *weight)
{
    struct span before = span_head(text, (size_t)(line.at - text.at));
    return span_take_suffix(&before, " ") && (!before.size || span_ends(before, "\n")) &&
           weight_parse(line, weight);
}

/* As in "(venv) me@box:~/src$ ls". */
static bool starts_with_user(struct span line)
{
    struct span user, rest;
    return (span_split_last(line, "$ ", &user, &rest) ||
            span_split_last(line, "# ", &user, &rest)) &&
           span_has(user, "@");
}

bool folded_line_is_command(struct span line)
{
    static const char *const prompts[] = {"$ ", "% ", "> ", "PS ", "C:\\", NULL};
    if (has_callers(line))
        return false;
    return starts_with_user(line) ||
           (span_starts_any(line, prompts) &&
            (span_has(line, " -") || span_has(line, " ./") || span_has(line, "; ")));
}
