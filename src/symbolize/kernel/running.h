/* The kernel that runs here. It takes tens of milliseconds to print its symbols, so they can be
 * read beside other work. A zeroed struct is ready for use. */
#ifndef FLAMEFOLD_SYMBOLIZE_KERNEL_RUNNING_H
#define FLAMEFOLD_SYMBOLIZE_KERNEL_RUNNING_H

#include <stdatomic.h>

#include "aggregate/base/task.h"
#include "aggregate/model/build_id.h"
#include "src/symbolize/kernel/kallsyms.h"

#define RUNNING_KALLSYMS "/proc/kallsyms"

struct running_kernel {
    struct task_thread reader;
    atomic_bool is_unwanted;
    struct kallsyms kallsyms;
    int problem; /* An errno. */
};

struct build_id running_kernel_build_id(void);

/* Starts to read the symbols on another thread, if there is one to be had. */
void running_kernel_read_ahead(struct running_kernel *running);

/* Moves the symbols into `kallsyms`, which must be empty. They are none if their addresses are
 * hidden. The error gives the cause alone. */
bool running_kernel_take(struct running_kernel *running, struct kallsyms *kallsyms,
                         struct error *err);

void running_kernel_free(struct running_kernel *running);

#endif
