/* Several benchmarks compared between the same two commits, and their one verdict. */
#ifndef FLAMEFOLD_AGGREGATE_COMMITS_SUITE_H
#define FLAMEFOLD_AGGREGATE_COMMITS_SUITE_H

#include "aggregate/commits/sources.h"

enum benchmark_state {
    BENCHMARK_COMPARED,
    BENCHMARK_NEW,      /* The base lacks it. */
    BENCHMARK_GONE,     /* The head lacks it. */
    BENCHMARK_FAILED,   /* Its command did. */
    BENCHMARK_MISSING,  /* Shards were merged, and none of them ran it. */
    BENCHMARK_LEFT_OUT, /* It is for another shard to run, and no output shows it. */
    BENCHMARK_STATES
};

/* An option as it was given. A flag has no value, or one such as "no". */
struct option_value {
    const char *name, *value;
};

struct option_values {
    struct option_value *items;
    size_t count, capacity;
};

struct benchmark {
    const char *name;
    enum benchmark_state state;
    const char *reason;           /* How its command failed, or NULL. It may quote the user. */
    struct measures head;         /* Of one run of a benchmark that is new. */
    struct option_values options; /* All that apply to it, the weakest first. */
    struct sources sources;

    /* These are set once a benchmark that was compared is judged. The suite does not own them. */
    const struct comparison *comparison;
    const struct checks *checks;
    const struct notes *notes;
    struct span graph; /* An SVG, if an output needs it and there is anything to draw. */
};

/* All zeros is an empty one. */
struct suite {
    const char *commits[SIDES]; /* Under a working tree, the head's is the one checked out. */
    const char *edits;          /* An id for the head's uncommitted changes; empty for none. */
    const char *labels[SIDES];
    const char *source_url;       /* Of the head's files, as in report_options; or NULL. */
    struct option_values options; /* Those that are not for one benchmark alone. */
    ARRAY(struct benchmark) benchmarks;
    struct notes notes; /* About the commits, and not any one benchmark. */
    struct registry texts;
};

struct benchmark *suite_find(const struct suite *suite, const char *name);
size_t suite_count(const struct suite *suite, enum benchmark_state state);
size_t suite_count_outcome(const struct suite *suite, enum outcome outcome);

/* The worst of the benchmarks'. It is inconclusive too if one failed or is missing, or if nothing
 * was compared. */
enum outcome suite_outcome(const struct suite *suite);

struct ranked_benchmarks {
    const struct benchmark **items; /* The caller frees them. */
    size_t count, capacity;
};

/* Those that are shown, with what a reviewer must see first at the top. */
struct ranked_benchmarks suite_rank(const struct suite *suite);

/* The finding that a comparison's verdict is about, or NULL. */
const struct finding *suite_blamed(const struct comparison *comparison);

/* Moves a shard's benchmarks into `suite`, which may be empty. It fails if the shard is of other
 * commits, or if both ran the same benchmark. The shard must outlive the suite. */
bool suite_merge(struct suite *suite, struct suite *shard, struct error *err);

void suite_free(struct suite *suite);

#endif
