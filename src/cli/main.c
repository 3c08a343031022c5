/* Finds the command, parses its options, reads its inputs, runs it and reports any error. */
#include <signal.h>

#include "aggregate/base/suggestion.h"
#include "src/cli/options.h"
#include "src/cli/output.h"
#include "src/cli/truncation.h"
#include "src/record/supervisor.h"

/* In the order of the overview: recording, then reading, comparing, and converting. */
static const struct command *const COMMANDS[] = {
    &RUN_COMMAND,     &GRAPH_COMMAND,  &REPORT_COMMAND,  &TOP_COMMAND,    &SHOW_COMMAND,
    &COMPARE_COMMAND, &BISECT_COMMAND, &HISTORY_COMMAND, &RECORD_COMMAND, &DIFF_COMMAND,
    &SAVE_COMMAND,    &FOLD_COMMAND,   &INFO_COMMAND,
};

static void write_overview(struct buffer *out)
{
    buffer_add_text(
        out, "flamefold shows where a program's time goes, and which change made it slower.\n"
             "\n"
             "Usage: flamefold COMMAND [ARGUMENT...] [OPTION...]\n"
             "\n"
             "Examples:\n"
             "  flamefold run -- ./server                       # see where the time goes\n"
             "  flamefold compare main --gate -o out            # guard a pull request\n"
             "  flamefold bisect v1.0                           # find the commit that slowed it\n"
             "  flamefold run --redact -o bug.html -- ./server  # make a profile to send\n"
             "  flamefold graph perf.data                       # draw what another tool recorded\n"
             "\n"
             "Commands:\n");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        buffer_printf(out, "  %-8s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    buffer_add_text(out, "\nAn input is a file, a directory or - for stdin. Its format is found "
                         "from its content:\n");
    const struct format *format;
    for (size_t i = 0; (format = formats_at(i)); i++)
        buffer_printf(out, "  %-17s %s\n", format->name, format->description);
    buffer_add_text(out,
                    "\n"
                    "'flamefold COMMAND --help' shows a command's main options, and --help-all "
                    "shows all of them.\n"
                    "Defaults are in parentheses. 'flamefold --version' prints the version.\n");
}

static void write_command_help(const struct command *command, bool all, struct buffer *out)
{
    struct span forms = span_of(command->usage ? command->usage : "INPUT...");
    for (const char *lead = "Usage"; forms.size; lead = "   or") {
        struct span form = span_split(&forms, '\n');
        buffer_printf(out, "%s: flamefold %s [OPTION...] %.*s\n", lead, command->name,
                      (int)form.size, form.at);
    }
    buffer_printf(out, "\n%s\n\nExamples:\n%s", command->description, command->examples);
    options_write_help(command, all, out);
    if (!all)
        buffer_printf(out, "\n'flamefold %s --help-all' shows every option.\n", command->name);
}

static bool read_and_run(const struct command *command, struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    struct profile profile;
    profile_init(&profile);
    progress_start(&job->progress);
    /* Only after reading is it known which files in a directory are inputs. */
    bool ok = input_read_all(&profile, settings->inputs.items, settings->inputs.count,
                             &settings->input, err) &&
              output_spares_inputs(settings, settings->output, err);
    if (ok) {
        progress_end_reading(&job->progress, settings->output);
        job->profile = &profile;
        job->profile_tree = &profile.tree;
        notes_add_all(&job->notes, &profile.notes);
        ok = command->run(job, err);
        job->profile = NULL;
    }
    profile_free(&profile);
    return ok;
}

static bool run_job(const struct command *command, struct settings *settings,
                    enum exit_status *status, struct error *err)
{
    struct job job = {.settings = settings};
    for (size_t i = 0; i < settings->repeated.count; i++)
        job_say("warning: --%s was given twice, and only the last counts",
                settings->repeated.items[i]);
    settings->input.collect.position = &job.progress.position;
    settings->input.symbols.cache = symbol_cache_new();
    settings->input.symbols.show_download = progress_show_download;
    bool ok = command->needs & NEEDS_MERGED_INPUTS ? read_and_run(command, &job, err)
                                                   : command->run(&job, err);
    progress_stop(&job.progress);
    settings->input.collect.position = NULL;
    if (ok)
        job_print_notes(&job.notes);
    if (job.signal) {
        signal(job.signal, SIG_DFL);
        raise(job.signal);
    }
    symbol_cache_free(settings->input.symbols.cache);
    notes_free(&job.notes);
    registry_free(&job.texts);
    *status = job.status;
    return ok;
}

static bool run_command(const struct command *command, char *const *arguments,
                        enum exit_status *status, struct error *err)
{
    struct settings settings;
    struct buffer help = {0};
    bool ok = options_parse(command, arguments, &settings, err);
    if (ok && settings.help)
        write_command_help(command, settings.help_all, &help);
    ok = ok &&
         (settings.help ? output_write("-", &help, err) : run_job(command, &settings, status, err));
    options_free(&settings);
    return ok;
}

static bool dispatch(char *const *arguments, enum exit_status *status, struct error *err)
{
    static const char *const help_words[] = {"--help", "--help-all", "-h", "help", NULL};
    if (!arguments[0])
        return fail(err, "no command was given; see 'flamefold --help'");
    bool wants_help = span_is_any(span_of(arguments[0]), help_words);
    const char *name = arguments[wants_help];
    bool wants_all = strcmp(arguments[0], "--help-all") == 0;
    char *const help_arguments[] = {wants_all ? "--help-all" : "--help", NULL};
    struct suggestion suggestion = {.typed = span_of(name ? name : "")};
    for (size_t i = 0; name && i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(name, COMMANDS[i]->name) == 0)
            return run_command(COMMANDS[i], wants_help ? help_arguments : arguments + 1, status,
                               err);
        suggestion_consider(&suggestion, COMMANDS[i]->name);
    }

    suggestion_consider(&suggestion, "--version");
    suggestion_consider(&suggestion, "--help");

    struct buffer text = {0};
    if (!name)
        write_overview(&text);
    else if (strcmp(name, "--version") == 0)
        buffer_add_text(&text, "flamefold " FLAMEFOLD_VERSION "\n");
    else
        return fail(err, "unknown command '%s'%s; see 'flamefold --help'", name,
                    suggestion_phrase(&suggestion, ""));
    return output_write("-", &text, err);
}

int main(int argc, char **argv)
{
    struct error err;
    enum exit_status status = EXIT_OK;
    if (argc > 1 && strcmp(argv[1], SUPERVISOR_ARGUMENT) == 0)
        supervisor_main(argv + 2);
    alloc_init();
    truncation_catch();
    /* A closed pipe should end us quietly, even if our parent ignores the signal. */
    signal(SIGPIPE, SIG_DFL);
    if (dispatch(argv + (argc > 0), &status, &err))
        return (int)status;
    job_say("%s", err.text);
    return status == EXIT_COMMAND_FAILED ? EXIT_COMMAND_FAILED : EXIT_UNUSABLE;
}
