/* The command `flamefold run`, which records a command or a process once and reports on it. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "aggregate/base/path.h"
#include "src/cli/output.h"
#include "src/cli/recording.h"
#include "src/cli/reporting.h"

static void set_defaults(struct settings *settings)
{
    settings->view.mark_truncated = true;
    settings->view.keeps_places = true;
    settings->record.runtime_flags = true;
}

static bool check_arguments(const struct command *command, struct settings *settings,
                            struct error *err)
{
    (void)command;
    if (!settings->inputs.count && !settings->record.attach)
        return fail(err, "run needs a command after --, or --attach PID");
    /* As for the other commands, a format that is asked for by name goes to stdout. */
    if (!settings->output)
        settings->output = settings->format && settings->format != OUTPUT_SVG ? "-" : "flame.svg";
    return recording_check_options(settings, err);
}

static bool report(struct job *job, const struct profile *profile, struct error *err)
{
    const char *output = job->settings->output;
    bool takes_stdout = output_is_stdout(output);
    job->profile = profile;
    recording_copy_notes(profile, &job->notes);
    bool ok = reporting_write(job, takes_stdout ? NULL : "-", err);
    job->profile = NULL;
    if (!ok)
        return false;
    /* Now, since the command's failure may follow. */
    job_print_notes(&job->notes);
    notes_free(&job->notes);
    if (!takes_stdout)
        job_say("wrote %s", output);
    return true;
}

static bool run(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    if (!output_prepare(settings->output, settings->format, err))
        return false;
    struct target target = recording_target(job);
    struct capture_options options = recording_options(settings);
    options.scratch_directory = path_for_temporaries();
    options.streams = (struct streams){
        true, output_is_stdout(settings->output) ? STDERR_FILENO : STDOUT_FILENO, STDERR_FILENO};
    if (target.pid && !options.duration_ns)
        job_say("recording process %d until it ends, or until Ctrl-C", target.pid);

    struct profile profile;
    struct capture capture = {.target = &target, .profile = &profile, .reading = &settings->input};
    profile_init(&profile);
    bool ok = capture_runs(&capture, 1, &options, err);
    /* Ctrl-C is the usual way to end a run. Any other signal is meant for us too. */
    job->signal = capture.signal == SIGINT ? 0 : capture.signal;
    if (ok)
        recording_say_refusals(&capture);
    ok = ok && (capture.end == RUN_NOT_STARTED || report(job, &profile, err)) &&
         recording_check_end(job, &capture, err);
    profile_free(&profile);
    return ok;
}

const struct command RUN_COMMAND = {
    .name = "run",
    .usage = "-- COMMAND...\n"
             "--attach PID",
    .summary = "profile a command or a process, and draw its flame graph",
    .description = "Records a program once, prints where its time went, and writes a flame graph. "
                   "The command\n"
                   "keeps the terminal, and Ctrl-C ends it. If the command fails, the result is "
                   "still written,\n"
                   "and the exit status is 3.",
    .examples = "  flamefold run -- ./server --port 8080\n"
                "  flamefold run --timeout 2min -o report.html -- ./bench\n"
                "  flamefold run --attach PID --duration 10s\n",
    .output_help = {"PATH", "a .svg, .html, .md, .json or .pb.gz file, or DIR/ (flame.svg)"},
    .main_options = {{"What to record", "attach duration timeout frequency"},
                     {"What to write", "output title with-source redact"}},
    .option_sets = OPTIONS_OUTPUT | OPTIONS_JSON | OPTIONS_ROWS | OPTIONS_REPORT |
                   OPTIONS_SOURCE_TEXT | OPTIONS_DOCUMENT | OPTIONS_RECORD | OPTIONS_GRAPH |
                   OPTIONS_STACKS | OPTIONS_VIEW | OPTIONS_INPUT,
    .needs = NEEDED_TO_SAVE,
    .formats = {OUTPUT_SVG, OUTPUT_HTML, OUTPUT_MARKDOWN, OUTPUT_JSON, OUTPUT_PPROF,
                OUTPUT_DIRECTORY},
    .set_defaults = set_defaults,
    .check_arguments = check_arguments,
    .run = run,
};
