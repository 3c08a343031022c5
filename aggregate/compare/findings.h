/* The changes that are worth a reader's time, each with where it is. */
#ifndef FLAMEFOLD_AGGREGATE_COMPARE_FINDINGS_H
#define FLAMEFOLD_AGGREGATE_COMPARE_FINDINGS_H

#include "aggregate/compare/blame.h"
#include "aggregate/compare/lines.h"

enum finding_kind {
    FINDING_REGRESSION,
    FINDING_DOUBTFUL,  /* It would be one, but the inputs could be the cause. */
    FINDING_UNSETTLED, /* It looks like one, but noise could be. */
    FINDING_ACCEPTED,
    FINDING_IMPROVEMENT,
    FINDING_KINDS
};

/* Some of a finding's change, and the function that it is in; NULL for the blamed one itself. */
struct portion {
    const struct shown_function *function;
    double before, after;
};

struct finding {
    const struct row *row;
    enum status status; /* What the row's would be, if it were settled. */
    struct change change;
    /* Only the largest findings of a kind have the rest. */
    ARRAY(const struct shown_function *) path; /* From the root, to where it changed most. */
    ARRAY(struct portion) portions; /* Library calls, or for a total its callees; largest first. */
    struct source_lines source;
};

struct findings {
    struct finding *items; /* Largest change first. */
    size_t count, capacity;
};

/* Takes a row and a change, and fills in the rest. */
void finding_locate(struct finding *finding, const struct blame *blame);
void finding_free(struct finding *finding);

/* Of all of them together. */
double findings_growth(const struct findings *findings);

/* Sorts them, and locates the largest. */
void findings_finish(struct findings *findings, const struct blame *blame);

#endif
