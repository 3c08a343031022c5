/* The figures of a comparison, as people read them. Percentages are of the base's total. */
#ifndef FLAMEFOLD_RENDER_DIFF_FIGURES_H
#define FLAMEFOLD_RENDER_DIFF_FIGURES_H

#include "aggregate/compare/comparison.h"
#include "render/common/figures.h"

/* "+4.1% ± 0.3", with two decimals if the threshold is below 1%. All three are percentages. */
struct figure percent_interval(double percent, double margin, double threshold);

/* "12.3%", "+1.2%" and "+1.2% ± 0.4". */
struct figure diff_share(const struct comparison *comparison, double weight);
struct figure diff_growth(const struct comparison *comparison, double weight);
struct figure diff_interval(const struct comparison *comparison, struct change change);

/* "0.42%", rounded up. */
struct figure diff_bound(const struct comparison *comparison, double weight);

/* Against its own weight before: "+50%", "-100%", "×12", or "new". */
struct figure diff_relative(struct change change);

/* Against its own weight before, with the margin, for a whole run's figure: "+1.2% ± 0.4". */
struct figure diff_own_interval(const struct comparison *comparison, struct change change);

double diff_percent(const struct comparison *comparison, double weight);
const char *status_name(enum status status);
const char *outcome_name(enum outcome outcome);

/* "1.24 s". */
struct figure diff_weight(const struct comparison *comparison, double weight);

#endif
