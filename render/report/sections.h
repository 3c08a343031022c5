/* What the report's slots write. */
#ifndef FLAMEFOLD_RENDER_REPORT_SECTIONS_H
#define FLAMEFOLD_RENDER_REPORT_SECTIONS_H

#include "render/common/figures.h"
#include "render/report/report.h"

section_writer section_headline, section_timeline, section_health;
section_writer section_own_code, section_functions, section_functions_by_total,
    section_all_functions;
section_writer section_callers, section_lines, section_modules, section_threads;
section_writer section_hot_paths, section_scheduling, section_kernel_memory;

static inline struct figure section_share(const struct section_context *section, struct tally tally)
{
    return figure_percent(tally.weight, section->report->view->total.weight);
}

static inline bool is_notable(struct tally part, struct tally whole)
{
    return part.weight && part.weight >= whole.weight / 20;
}

static inline bool view_lacks_stacks(const struct view *view)
{
    return profile_sum_of_inputs(view->profile).blind_spots & BLIND_TO_STACKS;
}

#endif
