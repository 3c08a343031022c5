/* The figures of a comparison, as people read them. Percentages are of the base's total. */
#ifndef FLAMEFOLD_RENDER_DIFF_FIGURES_H
#define FLAMEFOLD_RENDER_DIFF_FIGURES_H

#include "aggregate/compare/comparison.h"
#include "render/common/figures.h"

/* "12.3%", "+1.2%" and "+1.2% ± 0.4". */
struct figure diff_share(const struct comparison *comparison, double weight);
struct figure diff_growth(const struct comparison *comparison, double weight);
struct figure diff_interval(const struct comparison *comparison, struct change change);

/* Against its own weight before: "+50%", "-100%", or "new". */
struct figure diff_relative(struct change change);

/* "1.24 s". */
struct figure diff_weight(const struct comparison *comparison, double weight);

#endif
