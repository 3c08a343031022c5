/* Cuts a demangled name down to what identifies the function, by the rules of its language. */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_SHORT_NAME_H
#define FLAMEFOLD_AGGREGATE_NAMES_SHORT_NAME_H

#include "aggregate/base/buffer.h"

/* A name that is recognized as no language's is appended as it is. */
void short_name(struct span name, struct buffer *out);

/* The short name of version 0.1.0, which took every name for a signature. Filters and budgets that
 * were written against it must go on matching. */
void former_short_name(struct span name, struct buffer *out);

/* "f" for "    f+52", which is how bpftrace writes a place in f. */
struct span name_without_offset(struct span name);

#endif
