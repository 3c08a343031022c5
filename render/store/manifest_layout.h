/* What the writer and the reader of a manifest agree on. */
#ifndef FLAMEFOLD_RENDER_STORE_MANIFEST_LAYOUT_H
#define FLAMEFOLD_RENDER_STORE_MANIFEST_LAYOUT_H

#include "aggregate/commits/suite.h"

enum { MANIFEST_VERSION = 1 };

static const char *const MANIFEST_SIDES[SIDES] = {"base", "head"};
static const char *const MANIFEST_STATES[BENCHMARK_STATES] = {"compared", "new",     "gone",
                                                              "failed",   "missing", "left_out"};

#endif
