/* One run of a command. */
#ifndef FLAMEFOLD_CLI_JOB_H
#define FLAMEFOLD_CLI_JOB_H

#include "src/cli/progress.h"
#include "src/cli/settings.h"

enum exit_status { EXIT_OK, EXIT_GATE_FAILED, EXIT_UNUSABLE, EXIT_COMMAND_FAILED };

struct job {
    const struct settings *settings;
    struct profile profile; /* The inputs, merged, unless the command reads them itself. */
    struct progress progress;
    enum exit_status
        status; /* If a command fails and leaves this at EXIT_OK, it is EXIT_UNUSABLE. */
};

/* Applies --redact, and returns the options by which the profile is then to be viewed. */
struct view_options job_redact(const struct settings *settings, struct profile *profile);

/* Each writes to stderr, where the text may be the user's. */
PRINTF_LIKE(1) void job_say(const char *format, ...);
void job_print_notes(const struct profile *profile);

/* Says which checks failed, and sets the status if any did. */
void job_apply_checks(struct job *job, const struct checks *checks);

#endif
