/* Reading the runs of two sides and comparing them: the work of diff, and the end of record and of
 * each benchmark in a suite. */
#ifndef FLAMEFOLD_CLI_JUDGING_H
#define FLAMEFOLD_CLI_JUDGING_H

#include "aggregate/compare/comparison.h"
#include "src/cli/job.h"

/* It must not move. */
struct judgement {
    struct job *job;
    struct run_set runs, waits;
    struct comparison comparison;
    struct checks checks;
    struct notes notes;
};

/* Each path is a run, or a directory of runs. Only on success is judgement_free() needed. */
bool judgement_make(struct judgement *judgement, struct job *job,
                    const struct text_list sides[SIDES], struct error *err);
void judgement_free(struct judgement *judgement);

/* Says which gates and checks failed, and sets the job's status if any did. */
void judgement_apply_gates(const struct judgement *judgement);

struct destination {
    const char *path; /* NULL ends a list. */
    enum output_format format;
};

/* All of that in one: it judges, writes the result, and then applies the gates. */
bool judging_compare(struct job *job, const struct text_list sides[SIDES],
                     const struct destination *destinations, struct error *err);

/* Adds a run as the options ask to see it. */
bool judging_add_run(const struct settings *settings, struct run_set *run_set, enum side side,
                     const struct profile *profile, struct error *err);

#endif
