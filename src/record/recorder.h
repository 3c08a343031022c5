/* The recorders. Each is one file that defines one of these, and one row in recorder.c. */
#ifndef FLAMEFOLD_RECORD_RECORDER_H
#define FLAMEFOLD_RECORD_RECORDER_H

#include <sched.h>

#include "src/input/reading.h"

enum {
    FIRST_STACK_BYTES = 16384,
    MOST_STACK_BYTES = 65528, /* The kernel's limit for a sample. */
};

/* What to record, spelled as for perf. */
struct sampling {
    const char *event;
    const char *call_graph;  /* NULL leaves it to the recorder, which copies stacks if it can. */
    size_t frequency;        /* 0 takes every event. */
    bool is_frequency_usual; /* Neither the user nor a plan chose it, so the recorder may. */
    /* In a second event, to be checked against the first, which must copy FIRST_STACK_BYTES. */
    bool adds_frame_pointers;
    bool adds_switches; /* The times at which threads leave a CPU and get one back. */
};

/* One run, while it is recorded. */
struct recording {
    struct sampling *sampling;  /* recorder_start() may change its frequency. */
    const struct id_list *pids; /* Their threads and later children are followed. */
    struct reading *reading;
    const char *scratch_directory;
    const cpu_set_t *cpus; /* To which the command is kept, or NULL. */
    size_t followers;      /* Recordings that start after it, and need as much locked memory. */

    /* The recorder sets these. */
    size_t stack_bytes; /* Copied with each sample. */
    int early_end;      /* If not -1, it becomes readable when the recorder ends by itself. */
    bool (*has_failed)(const struct recording *recording); /* Tells how, once it has. */
    struct id_list held_fds; /* To be closed when the symbolizer has finished. */
    void *state;
};

struct recorder {
    const char *name;
    /* For a run with no plan, and the highest that a plan may choose; 0 if not its own. */
    size_t usual_frequency, most_frequency;
    bool always_copies_stacks;
    bool takes_no_samples;
    /* Fails if it has no way of doing this on any machine. */
    bool (*accepts)(const struct sampling *sampling, struct error *err);
    /* A failure adds nothing to the reading, so that another recorder can be tried. */
    bool (*start)(struct recording *recording, struct error *err);
    /* Stops, and completes the reading. */
    bool (*finish)(struct recording *recording, const struct measures *measures, struct error *err);
};

extern const struct recorder BUILTIN_RECORDER, PTRACE_RECORDER, TIMING_RECORDER, PERF_RECORDER;

/* In the order in which they are tried; NULL past the last. */
const struct recorder *recorder_at(size_t index);

/* Starts `*recorder`, or if that is NULL the first that works, and sets it. Why those before it did
 * not work goes into `refusals`, which is empty if none was tried in vain. */
bool recorder_start(const struct recorder **recorder, struct recording *recording,
                    struct error *refusals, struct error *err);

/* Reads "fp", "dwarf" or "dwarf,BYTES" as the bytes to copy; NULL gives `otherwise`. */
bool sampling_stack_bytes(const struct sampling *sampling, size_t otherwise, size_t *bytes,
                          struct error *err);

/* For a recorder that knows only CPU time. That may stand in for cycles, as it does in perf. */
bool sampling_require_clock(const struct sampling *sampling, struct error *err);
struct event *sampling_clock(const struct sampling *sampling, struct profile *profile);

#endif
