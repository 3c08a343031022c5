/* The command `flamefold compare`, which gives one verdict on the benchmarks of two commits. */
#include <unistd.h>

#include "src/cli/commits/comparing.h"
#include "src/cli/commits/merging.h"
#include "src/cli/commits/scopes.h"
#include "src/cli/output.h"

/* One that is still to be made is known by a name with no ending. */
static bool is_folder(const char *path)
{
    struct stat status;
    if (output_is_stdout(path))
        return false;
    if (stat(path, &status) == 0)
        return S_ISDIR(status.st_mode);
    return span_ends(span_of(path), "/") || !span_has(span_basename(span_of(path)), ".");
}

static bool check_arguments(const struct command *command, struct settings *settings,
                            struct error *err)
{
    (void)command;
    struct suite_options *suite = &settings->suite;
    size_t count = settings->inputs.count;
    if (suite->merges ? !count : !count || count > SIDES)
        return fail(err, "compare needs BASE and perhaps HEAD, or --merge DIR...; see "
                         "'flamefold compare --help'");
    if (suite->merges &&
        (suite->config || suite->build || suite->benchmarks.count || suite->only.count))
        return fail(err, "--merge builds and runs nothing, so it takes no --config, --build, "
                         "--bench or --only");
    if (is_folder(settings->output)) {
        suite->folder = settings->output;
        settings->output = "-";
    }
    return true;
}

/* git is told to ignore a new one, or it would be in the head of the next comparison. */
static bool make_folder(struct job *job, const char *folder, struct error *err)
{
    bool is_new = access(folder, F_OK) != 0;
    if (!output_prepare(folder, OUTPUT_DIRECTORY, err))
        return false;
    if (!is_new)
        return true;
    struct buffer everything = {0};
    buffer_add_text(&everything, "*\n");
    return output_write(registry_format(&job->texts, "%s/.gitignore", folder), &everything, err);
}

static bool run(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    const char *folder = settings->suite.folder;
    return (folder ? make_folder(job, folder, err)
                   : output_prepare(settings->output, settings->format, err)) &&
           (settings->suite.merges ? merging_run : comparing_run)(job, err);
}

const struct command COMPARE_COMMAND = {
    .name = "compare",
    .usage = "BASE [HEAD]\n"
             "--merge DIR...",
    .summary = "build two commits, and compare their benchmarks",
    .description =
        "Builds both commits in scratch checkouts, measures each benchmark of flamefold.ini, and\n"
        "prints one verdict. With no HEAD it takes the working tree as it is. The two sides run\n"
        "--together with --runs auto. A directory as output also gets diff.md, index.html,\n"
        "diff.json, junit.xml and the runs.",
    .examples = "  flamefold compare main --gate -o out\n"
                "  flamefold compare v1.0 v1.1 --build 'make bench' --bench 'parse=./bench parse'\n"
                "  flamefold compare --merge shard-1 shard-2 -o out\n",
    .output_help = {"PATH", "a .md, .html, .json or .xml file, or DIR (Markdown on stdout)"},
    .main_options = {{"What to measure", "only build bench max-time in-turn"},
                     {"When to fail", "gate threshold accept"},
                     {"What to write", "output keep"}},
    .option_sets = COMPARE_OPTIONS,
    .default_output = "-",
    .formats = {OUTPUT_MARKDOWN, OUTPUT_HTML, OUTPUT_JSON, OUTPUT_JUNIT, OUTPUT_GITHUB},
    .check_arguments = check_arguments,
    .run = run,
};
