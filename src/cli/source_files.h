/* Reads source lines for --with-source. A recording names the files, and may be a stranger's. So a
 * file is read only if it lies below the source root once every link is followed, and if no part of
 * its path there is hidden, as .env and .git are. */
#ifndef FLAMEFOLD_CLI_SOURCE_FILES_H
#define FLAMEFOLD_CLI_SOURCE_FILES_H

#include <time.h>

#include "aggregate/model/source_text.h"
#include "src/cli/job.h"

/* It must not move. */
struct source_files {
    struct notes *notes;
    char *root;               /* With no links; NULL if no source is wanted. */
    struct timespec recorded; /* When the oldest input was written; zeros if that is not known. */
    struct registry files, texts;
};

/* Notes on the files go to the job's. Only on success is source_files_free() needed. */
bool source_files_open(struct source_files *files, struct job *job, struct error *err);
void source_files_free(struct source_files *files);

struct source_text source_files_text(struct source_files *files);

#endif
