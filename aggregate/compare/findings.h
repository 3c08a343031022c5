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

/* What the commits that are compared did to a finding's function. */
enum touch_kind {
    TOUCH_NOT_ASKED, /* There are only runs, and no commits. */
    TOUCH_UNKNOWN,   /* It has no source lines, or the build made its source. */
    TOUCH_NONE,
    TOUCH_ITSELF,
    TOUCH_CALLER, /* They touched not it, but a function that leads to it. */
    TOUCH_CALLEE, /* Or one that it calls. */
};

struct touch {
    enum touch_kind kind;
    const struct shown_function *function; /* The caller or the callee. */
    struct edit {
        const char *path; /* In the repository. */
        uint32_t line;
        bool is_linkable;
    } edit; /* The first line that was changed, in whichever function was touched, or else in its
               file. */
};

static inline bool touch_is_known(struct touch touch)
{
    return touch.kind > TOUCH_UNKNOWN;
}

struct finding {
    const struct row *row;
    enum status status; /* What the row's would be, if it were settled. */
    struct change change;
    /* Only the largest findings of a kind have the rest. */
    ARRAY(const struct shown_function *) path; /* From the root, to where it changed most. */
    ARRAY(struct portion) portions; /* Library calls, or for a total its callees; largest first. */
    struct source_lines source;
    struct touch touch;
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
