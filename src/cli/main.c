/* Finds the command, parses its options, reads its inputs, runs it and reports any error. */
#include <signal.h>

#include "aggregate/base/suggestion.h"
#include "src/cli/options.h"
#include "src/cli/output.h"
#include "src/record/supervisor.h"

static const struct command *const COMMANDS[] = {
    &RUN_COMMAND,    &GRAPH_COMMAND,   &REPORT_COMMAND, &DIFF_COMMAND,
    &TOP_COMMAND,    &FOLD_COMMAND,    &SAVE_COMMAND,   &INFO_COMMAND,
    &RECORD_COMMAND, &COMPARE_COMMAND, &BISECT_COMMAND, &HISTORY_COMMAND,
};

static void write_overview(struct buffer *out)
{
    buffer_add_text(out, "flamefold turns profiles into flame graphs and reports.\n\n"
                         "Usage: flamefold COMMAND INPUT... [OPTION...]\n\nCommands:\n");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        buffer_printf(out, "  %-8s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    buffer_add_text(out, "\nAn input is a file, a directory or - for stdin. Its format is found "
                         "from its content:\n");
    const struct format *format;
    for (size_t i = 0; (format = formats_at(i)); i++)
        buffer_printf(out, "  %-17s %s\n", format->name, format->description);
    buffer_add_text(
        out,
        "\nExamples:\n"
        "  flamefold run -- ./server\n"
        "  perf record -g -- ./server && flamefold graph perf.data\n"
        "  flamefold report perf.data -o report.md\n"
        "  flamefold record --base-cmd old/bench --head-cmd new/bench --gate -o out\n"
        "  flamefold compare main --gate -o out\n\n"
        "'flamefold COMMAND --help' lists a command's options; --version prints the version.\n");
}

static void write_command_help(const struct command *command, struct buffer *out)
{
    buffer_printf(out, "Usage: flamefold %s %s [OPTION...]\n\n%s\n", command->name,
                  command->usage ? command->usage : "INPUT...", command->description);
    options_write_help(command, out);
    buffer_printf(out, "\nExamples:\n%s", command->examples);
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
        write_command_help(command, &help);
    ok = ok &&
         (settings.help ? output_write("-", &help, err) : run_job(command, &settings, status, err));
    options_free(&settings);
    return ok;
}

static bool dispatch(char *const *arguments, enum exit_status *status, struct error *err)
{
    static const char *const help_words[] = {"--help", "-h", "help", NULL};
    if (!arguments[0])
        return fail(err, "no command was given; see 'flamefold --help'");
    bool wants_help = span_is_any(span_of(arguments[0]), help_words);
    const char *name = arguments[wants_help];
    struct suggestion suggestion = {.typed = span_of(name ? name : "")};
    for (size_t i = 0; name && i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(name, COMMANDS[i]->name) == 0)
            return run_command(COMMANDS[i],
                               wants_help ? (char *const[]){"--help", NULL} : arguments + 1, status,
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
    /* A closed pipe should end us quietly, even if our parent ignores the signal. */
    signal(SIGPIPE, SIG_DFL);
    if (dispatch(argv + (argc > 0), &status, &err))
        return (int)status;
    job_say("%s", err.text);
    return status == EXIT_COMMAND_FAILED ? EXIT_COMMAND_FAILED : EXIT_UNUSABLE;
}
