/* The two plots over time, each an SVG with no script or blank line. They write nothing if the
 * profile lacks their data. */
#ifndef FLAMEFOLD_RENDER_REPORT_PLOTS_H
#define FLAMEFOLD_RENDER_REPORT_PLOTS_H

#include "aggregate/base/buffer.h"
#include "aggregate/totals/usage.h"

#define CPU_PLOT_FILE "cpus.svg"
#define MEMORY_PLOT_FILE "memory.svg"

void plot_cpus(const struct usage *usage, const struct activity *activity, struct buffer *out);
void plot_memory(const struct activity *activity, struct buffer *out);

#endif
