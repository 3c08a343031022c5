#include <stdio.h>

#include "aggregate/redact.h"
#include "render/escape.h"
#include "render/recording.h"
#include "src/cli/options.h"
#include "src/cli/output.h"

static const struct command *const COMMANDS[] = {
    &GRAPH_COMMAND, &REPORT_COMMAND, &TOP_COMMAND, &FOLD_COMMAND, &SAVE_COMMAND, &INFO_COMMAND,
};

/* A recording of a whole system can draw a note for each of hundreds of binaries. */
enum { MOST_NOTES = 12 };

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
        "  perf record -g -- ./server && flamefold graph perf.data\n"
        "  flamefold report perf.data -o report.md\n\n"
        "'flamefold COMMAND --help' lists a command's options; --version prints the version.\n");
}

static void write_command_help(const struct command *command, struct buffer *out)
{
    buffer_printf(out, "Usage: flamefold %s INPUT... [OPTION...]\n\n%s\n", command->name,
                  command->description);
    options_write_help(command, out);
    buffer_printf(out, "\nExamples:\n%s", command->examples);
}

static void print_notes(const struct profile *profile)
{
    struct buffer text = {0};
    size_t printed = 0;
    for (int warnings = 1; warnings >= 0; warnings--) {
        for (size_t i = 0; i < profile->notes.count; i++) {
            if (profile->notes.items[i].is_warning == warnings && printed++ < MOST_NOTES) {
                buffer_add_text(&text, "flamefold: ");
                note_for_terminal(&profile->notes.items[i], &text);
            }
        }
    }
    if (printed > MOST_NOTES)
        buffer_printf(&text, "flamefold: and %zu more; 'flamefold info --json' lists them all\n",
                      printed - MOST_NOTES);
    fputs(buffer_text(&text), stderr);
    buffer_free(&text);
}

static bool read_and_run(const struct command *command, struct settings *settings,
                         struct error *err)
{
    struct profile profile;
    profile_init(&profile);
    bool ok = input_read_all(&profile, settings->inputs.items, settings->inputs.count,
                             &settings->input, err);
    if (ok && settings->redact) {
        profile_redact(&profile, &settings->view);
        patterns_free(
            &settings->view.own); /* They have had their say, on paths that are now gone. */
    }
    ok = ok && command->run(settings, &profile, err);
    if (ok)
        print_notes(&profile);
    profile_free(&profile);
    return ok;
}

static bool run_command(const struct command *command, char *const *arguments, struct error *err)
{
    struct settings settings;
    struct buffer help = {0};
    bool ok = options_parse(command, arguments, &settings, err);
    if (ok && settings.help)
        write_command_help(command, &help);
    ok = ok &&
         (settings.help ? output_write("-", &help, err) : read_and_run(command, &settings, err));
    options_free(&settings);
    return ok;
}

static bool dispatch(char *const *arguments, struct error *err)
{
    static const char *const help_words[] = {"--help", "-h", "help", NULL};
    if (!arguments[0])
        return fail(err, "no command was given; see 'flamefold --help'");
    bool wants_help = span_is_any(span_of(arguments[0]), help_words);
    const char *name = arguments[wants_help];
    for (size_t i = 0; name && i < COUNT_OF(COMMANDS); i++)
        if (strcmp(name, COMMANDS[i]->name) == 0)
            return run_command(COMMANDS[i],
                               wants_help ? (char *const[]){"--help", NULL} : arguments + 1, err);

    struct buffer text = {0};
    if (!name)
        write_overview(&text);
    else if (strcmp(name, "--version") == 0)
        buffer_add_text(&text, "flamefold " FLAMEFOLD_VERSION "\n");
    else
        return fail(err, "unknown command '%s'; see 'flamefold --help'", name);
    return output_write("-", &text, err);
}

int main(int argc, char **argv)
{
    struct error err;
    if (dispatch(argv + (argc > 0), &err))
        return EXIT_OK;
    struct buffer line = {0};
    escape_terminal(&line, span_of(err.text));
    fprintf(stderr, "flamefold: %s\n", buffer_text(&line));
    buffer_free(&line);
    return EXIT_UNUSABLE;
}
