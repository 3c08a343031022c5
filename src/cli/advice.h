/* The notes and errors that tell the user which option to give, or how to record. They are worded
 * here because the code that finds their causes knows nothing of the command line. */
#ifndef FLAMEFOLD_CLI_ADVICE_H
#define FLAMEFOLD_CLI_ADVICE_H

#include "aggregate/totals/checks.h"
#include "aggregate/totals/timeline.h"
#include "render/graph/svg.h"

/* view_build(), but it also fails if the options select by something that no sample has, and it
 * warns if the view comes out empty. With `shows_one_event` a note lists the other events. */
bool view_build_with_advice(struct view *view, const struct profile *profile,
                            const struct view_options *options, bool shows_one_event,
                            struct notes *notes, struct error *err);

/* Adds a note for each module that is stripped or has no symbols, if over a tenth of the weight
 * ends unnamed in it. One more note lists the other modules in the view that have no symbols. */
void advise_on_missing_symbols(const struct view *view, struct notes *notes);

/* Tells of many broken stacks and of much unnamed generated code, for a result that has no section
 * on health. */
void advise_on_recording(const struct view *view, struct notes *notes);

void advise_on_budgets(const struct checks *checks, struct notes *notes);
void advise_on_timeline(const struct timeline *timeline, struct notes *notes);
void advise_on_graph(const struct svg *svg, struct notes *notes);

#endif
