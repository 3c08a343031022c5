/* The line that starts a sample: `comm pid/tid [cpu] time: period event: rest`. The user chooses
 * the fields, and a thread's name can look like any of them, so it is parsed outwards from the time
 * or the event. */
#ifndef FLAMEFOLD_INPUT_SCRIPT_HEADING_H
#define FLAMEFOLD_INPUT_SCRIPT_HEADING_H

#include "aggregate/model/profile.h"

struct heading {
    struct span comm, event;
    struct span rest; /* A frame or a tracepoint's fields, with the spaces before it. */
    int32_t pid, tid, cpu;
    uint64_t time, period;
    bool has_period;
    bool is_sure; /* No frame or other text would look like it. */
};

/* `line` has no white space at its end. Fails only on the text of ftrace. */
bool heading_parse(struct span line, struct heading *heading);

/* Removes all up to the last address that has a column of its own, and returns whether there was
 * one. */
bool heading_find_address(struct span *text);

#endif
