/* The figures that tables are made from. Every list is sorted hottest first, ties by name. */
#ifndef FLAMEFOLD_AGGREGATE_TOTALS_SUMMARY_H
#define FLAMEFOLD_AGGREGATE_TOTALS_SUMMARY_H

#include "aggregate/view/view.h"

/* `self` counts the stacks that end in something; `total` those that pass through it, each once
 * however often it recurs. */
struct function_total {
    const struct shown_function *function;
    struct tally self, total;
};

struct module_total {
    const char *name;
    struct tally self, total;
};

struct thread_total {
    const char *name;
    int32_t pid, tid;
    struct tally total;
};

struct summary {
    ARRAY(struct function_total) functions; /* By self weight. */
    ARRAY(struct module_total) modules;
    ARRAY(struct thread_total) threads;
    struct tally unnamed;   /* Stacks whose leaf has no symbol. */
    struct tally truncated; /* Stacks that lack their outermost callers. */
};

/* The view must not be reversed, and must outlive the summary. */
void summary_build(struct summary *summary, const struct view *view);
void summary_free(struct summary *summary);

/* Sorts the functions by total weight instead. */
void summary_sort_by_total(struct summary *summary);

#endif
