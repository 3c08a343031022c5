/* The table of `flamefold top`, for a terminal. */
#include "render/top/top.h"

#include "render/common/escape.h"
#include "render/common/figures.h"
#include "render/common/recording.h"
#include "render/common/table.h"

void top_write_text(const struct view *view, const struct summary *summary, size_t limit,
                    struct buffer *out)
{
    static const struct column columns[] = {{"Self", COLUMN_NUMBER},
                                            {"Total", COLUMN_NUMBER},
                                            {"Self weight", COLUMN_NUMBER},
                                            {"Samples", COLUMN_NUMBER},
                                            {"Module", COLUMN_NAME},
                                            {"Function", COLUMN_NAME},
                                            {0}};
    escape_terminal(out, span_of(view->event.name ? view->event.name : "no events"));
    buffer_printf(
        out, ": %s%s",
        !tally_is_empty(view->total) ? figure_tally(view->total, view->unit).text : "no samples",
        profile_is_incomplete(view->profile) ? " (INCOMPLETE: the recording was cut short)" : "");
    recording_write_recorder(view->profile, "; recorded by ", out);
    buffer_add_char(out, '\n');
    struct table table = {.columns = columns};
    for (size_t i = 0; i < summary->functions.count && i < limit; i++) {
        const struct function_total *row = &summary->functions.items[i];
        table_add(&table, figure_percent(row->self.weight, view->total.weight).text);
        table_add(&table, figure_percent(row->total.weight, view->total.weight).text);
        table_add(&table, view->unit == UNIT_SAMPLES
                              ? NULL
                              : figure_weight(row->self.weight, view->unit).text);
        table_add(&table, view->total.samples ? figure_count(row->self.samples).text : NULL);
        table_add(&table, row->function->module);
        table_add(&table, row->function->name);
    }
    table_finish_terminal(&table, "", out);
    table_write_left_out(summary->functions.count, limit, "more function", "", out);
}
