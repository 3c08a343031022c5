/* One round of `record`: a run of its one command, or a pair of runs, in turn or together. */
#ifndef FLAMEFOLD_CLI_RECORD_ROUND_H
#define FLAMEFOLD_CLI_RECORD_ROUND_H

#include "src/cli/record_session.h"

enum round_end {
    ROUND_RECORDED,
    ROUND_REPLANNED,   /* It and the rounds before it must be made again, so that all are alike. */
    ROUND_NEEDS_TURNS, /* The same, and the commands cannot run at once. */
};

/* The caller sets the first four fields. */
struct round {
    size_t index; /* From 0. */
    bool is_together;
    bool is_also_alone; /* Each command is run once more, for its wall time. */
    struct pairing pairing;

    enum round_end end;
    struct error trouble;       /* With ROUND_NEEDS_TURNS, the reason. */
    struct profile runs[SIDES]; /* By target. */
};

/* round_free() is needed either way. */
bool round_record(struct round *round, struct session *session, struct error *err);
void round_free(struct round *round);

#endif
