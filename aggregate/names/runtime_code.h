/* What a function is to a language runtime. Each of these goes by short names. */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_RUNTIME_CODE_H
#define FLAMEFOLD_AGGREGATE_NAMES_RUNTIME_CODE_H

#include "aggregate/model/profile.h"

enum runtime_role {
    RUNTIME_UNRELATED,
    RUNTIME_GUEST, /* A function of the language that the runtime runs. */
    RUNTIME_HOST,  /* The runtime's own. Between two guests it only passes the call on. */
    RUNTIME_GLUE,  /* An interpreter's loop or a call stub, whose time is that of the guest. */
};

/* `name` is the function's short name, or whatever stands in for one. */
enum runtime_role runtime_role_of(const struct function *function, struct span name);

/* Work that a runtime does for itself. */
enum chore { CHORE_NONE, CHORE_GARBAGE_COLLECTION, CHORE_COMPILATION, CHORES };

/* The chore that a function, with all that it calls, is part of; or that a thread is there for. */
enum chore chore_of_function(struct span name);
enum chore chore_of_thread(struct span name);

#endif
