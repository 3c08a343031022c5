/* The lists of kernel symbols that this process has read, each of them once. A zeroed struct is
 * ready for use. */
#ifndef FLAMEFOLD_SYMBOLIZE_KERNEL_KALLSYMS_FILES_H
#define FLAMEFOLD_SYMBOLIZE_KERNEL_KALLSYMS_FILES_H

#include "src/symbolize/kernel/running.h"

struct kallsyms_files {
    struct registry by_path, paths;
    struct running_kernel running;
};

/* The list lasts as long as `files`. It has no symbols if their addresses are hidden. The error
 * gives the cause alone. */
bool kallsyms_files_read(struct kallsyms_files *files, const char *path,
                         const struct kallsyms **kallsyms, struct error *err);

/* Starts to read the running kernel's list on another thread, unless it has been read. */
void kallsyms_files_read_ahead(struct kallsyms_files *files);

/* Gives that up if no one has asked for the list since, so that no thread is left running. */
void kallsyms_files_stop_reading(struct kallsyms_files *files);

void kallsyms_files_free(struct kallsyms_files *files);

#endif
