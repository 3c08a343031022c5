/* Two things about a view depend on its profile: whether a pattern is a function's whole name, and
 * whether a runtime's frames can be told. The runs of a comparison must all be seen alike, so where
 * they differ in these, they are read again with options that settle it. All zeros has seen no run.
 */
#ifndef FLAMEFOLD_CLI_CONSENSUS_H
#define FLAMEFOLD_CLI_CONSENSUS_H

#include "aggregate/view/view.h"

enum { CONSENSUS_LISTS = 4 };

struct consensus {
    struct patterns lists[CONSENSUS_LISTS]; /* Shallow copies of the filters, with `is_name` set. */
    size_t runs;
    bool differ_in_names;
    bool has_hidden_runtime; /* Some run had its runtime's frames hidden by their modules. */
    bool has_bare_runtime;   /* Some run has such frames, and no modules to tell them by. */
};

void consensus_add_run(struct consensus *consensus, const struct view *view);

/* Returns false if the runs agree. Else it changes `options`, which then borrow from it. */
bool consensus_settle(const struct consensus *consensus, struct view_options *options);

void consensus_free(struct consensus *consensus);

#endif
