/* How a history and a bisection both show commits, and the steps between them. */
#ifndef FLAMEFOLD_RENDER_COMMITS_STEPS_H
#define FLAMEFOLD_RENDER_COMMITS_STEPS_H

#include "aggregate/commits/history.h"
#include "render/common/figures.h"
#include "render/common/json.h"
#include "render/report/document.h"

/* A step, with the change of the total over the same commits. That can be far more than the blamed
 * function's part, as when most of it is in a kernel that the recorder could not see. */
struct shown_step {
    struct step step;
    double total_percent, total_margin, threshold;
};

/* Of a point that has a step. */
struct shown_step shown_step_at(const struct point *point);

/* The first digits of an id. */
struct figure commit_short(const char *id);

/* "+4.1% ± 0.3 in wall time". */
struct figure step_size(struct step step, double threshold);

/* The commit after `from`; or if `to` is later than that, the range, as git would take it. */
void commits_write(const struct section_context *section, const struct commit *commits, size_t from,
                   size_t to, bool in_table, struct buffer *out);

/* A step's cells under these columns, for the commits after `from`, up to and with `to`. */
#define STEP_COLUMNS                                                                               \
    {"Commit", COLUMN_MARKUP}, {"Subject", COLUMN_MARKUP}, {"Change", COLUMN_NUMBER},              \
        {"Function", COLUMN_MARKUP},                                                               \
    {                                                                                              \
        "Total", COLUMN_NUMBER                                                                     \
    }
void step_add_cells(const struct section_context *section, struct table *table,
                    const struct commit *commits, size_t from, size_t to, struct shown_step shown);

/* Each writes into the open object. The first: `commit`, `subject`, `from`, `exact` and
 * `candidates`. The second: `function`, `percent`, `margin`, `measure`, `touched`,
 * `total_percent` and `total_margin`. */
void commits_json(const struct commit *commits, size_t from, size_t to, struct json *json);
void step_json(struct shown_step shown, struct json *json);

/* As JSON spells it. */
const char *measure_name(enum measure measure);

/* Adds "2 slowdowns" to a list that starts at `start` in `out`, unless the count is 0. */
void list_count(size_t count, const char *noun, size_t start, struct buffer *out);

#endif
