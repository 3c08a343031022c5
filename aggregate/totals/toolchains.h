/* Which toolchain a view's weight is of, so that advice can be in its terms. A stack is of the
 * toolchain of its process, since it may show nothing but the C library. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_TOOLCHAINS_H
#define FLAMEFOLD_AGGREGATE_TOTALS_TOOLCHAINS_H

#include "aggregate/names/toolchain.h"
#include "aggregate/view/view.h"

struct toolchains {
    enum toolchain main;            /* That of the most weight. */
    enum toolchain of_unnamed_code; /* That of the most weight in generated code with no name. */
};

struct toolchains toolchains_of(const struct view *view);

#endif
