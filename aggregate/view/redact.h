/* Takes host and user names, directories and command lines out of a profile, so that no output can
 * show them. It is the last step of reading one. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_REDACT_H
#define FLAMEFOLD_AGGREGATE_VIEW_REDACT_H

#include "aggregate/view/options.h"

/* Directories tell own code, so that is decided first, by `options`, and kept in the functions.
 * What is taken out stays in the profile's registries, but nothing refers to it any more. */
void profile_redact(struct profile *profile, const struct view_options *options);

#endif
