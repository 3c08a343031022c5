/* What a profiler attached to a sample besides its event and thread, such as a request's tenant.
 * These are pprof's labels. A key may have several values in one sample. */
#ifndef FLAMEFOLD_AGGREGATE_MODEL_LABELS_H
#define FLAMEFOLD_AGGREGATE_MODEL_LABELS_H

#include "aggregate/base/registry.h"

/* Its texts are the profile's. */
struct label {
    const char *key;
    const char *value; /* A number is held in decimal. */
    const char *unit;  /* NULL for text, and empty for a number that has no unit. */
};

/* Sorted by key and then by value, and interned, so that equal sets are one pointer. */
struct label_set {
    size_t count;
    struct label items[];
};

/* The set of these labels, whatever their order; NULL for none. It lasts as long as `sets`. */
const struct label_set *label_set_intern(struct registry *sets, const struct label *labels,
                                         size_t count);

/* The labels of a set that have this key, which lie side by side. `set` may be NULL. */
const struct label *label_set_find(const struct label_set *set, struct span key, size_t *count);

#endif
