#include "render/commits/steps.h"

#include "render/diff/figures.h"

struct shown_step shown_step_at(const struct point *point)
{
    return (struct shown_step){point->step, point->change.percent, estimate_margin(point->change),
                               point->measurement->threshold};
}

struct figure commit_short(const char *id)
{
    return figure_format("%.10s", id);
}

struct figure step_size(struct step step, double threshold)
{
    static const char *const measures[MEASURES] = {"", " in wall time", " in peak memory"};
    return figure_format("%s%s", percent_interval(step.percent, step.margin, threshold).text,
                         measures[step.measure]);
}

void commits_write(const struct section_context *section, const struct commit *commits, size_t from,
                   size_t to, bool in_table, struct buffer *out)
{
    struct figure text = commit_short(commits[to].id);
    if (to > from + 1)
        text = figure_format("%s..%s", commit_short(commits[from].id).text, text.text);
    section_write_name(section, text.text, in_table, out);
}

static void add_cell(struct table *table, struct buffer *cell)
{
    table_add(table, buffer_text(cell));
    cell->size = 0;
}

void step_add_cells(const struct section_context *section, struct table *table,
                    const struct commit *commits, size_t from, size_t to, struct shown_step shown)
{
    struct step step = shown.step;
    struct buffer cell = {0};
    commits_write(section, commits, from, to, true, &cell);
    add_cell(table, &cell);
    if (to == from + 1)
        section_write_name(section, commits[to].subject, true, &cell);
    else
        buffer_printf(&cell, "Somewhere in %s", figure_of(to - from, "commit").text);
    add_cell(table, &cell);
    table_add(table, step_size(step, shown.threshold).text);
    if (step.function)
        section_write_name(section, step.function, true, &cell);
    else if (step.measure == MEASURE_TOTAL)
        buffer_add_text(&cell, "none could be named");
    buffer_repeat(&cell, ", which was not touched", step.is_touched == ANSWER_NO);
    add_cell(table, &cell);
    table_add(table,
              percent_interval(shown.total_percent, shown.total_margin, shown.threshold).text);
    buffer_free(&cell);
}

void commits_json(const struct commit *commits, size_t from, size_t to, struct json *json)
{
    json_text(json, "commit", commits[to].id);
    json_text(json, "subject", commits[to].subject);
    json_text(json, "from", commits[from].id);
    json_bool(json, "exact", to == from + 1);
    json_open_list(json, "candidates");
    for (size_t i = from + 1 + json_omit_excess(json, to - from); i <= to; i++)
        json_text(json, NULL, commits[i].id);
    json_close(json, ']');
}

const char *measure_name(enum measure measure)
{
    static const char *const names[MEASURES] = {"total", "wall", "memory"};
    return names[measure];
}

void step_json(struct shown_step shown, struct json *json)
{
    struct step step = shown.step;
    json_text(json, "function", step.function);
    json_real(json, "percent", step.percent);
    json_real(json, "margin", step.margin);
    json_text(json, "measure", measure_name(step.measure));
    if (step.is_touched == ANSWER_UNKNOWN)
        json_text(json, "touched", NULL);
    else
        json_bool(json, "touched", step.is_touched == ANSWER_YES);
    json_real(json, "total_percent", shown.total_percent);
    json_real(json, "total_margin", shown.total_margin);
}

void list_count(size_t count, const char *noun, size_t start, struct buffer *out)
{
    if (count)
        buffer_printf(out, "%s%s", out->size > start ? ", " : "", figure_of(count, noun).text);
}
