/* The command `flamefold bisect`, which finds the commits that changed a benchmark. */
#include "src/cli/commits/bisecting.h"
#include "src/cli/commits/scopes.h"
#include "src/cli/output.h"

enum { DEFAULT_PARTS = 4 };

static void set_defaults(struct settings *settings)
{
    settings->suite.parts = DEFAULT_PARTS;
}

static bool check_arguments(const struct command *command, struct settings *settings,
                            struct error *err)
{
    (void)command;
    return (settings->inputs.count && settings->inputs.count <= SIDES) ||
           fail(err, "bisect needs GOOD and perhaps BAD, as in 'flamefold bisect v1.0 main'");
}

static bool run(struct job *job, struct error *err)
{
    return output_prepare(job->settings->output, job->settings->format, err) &&
           bisecting_run(job, err);
}

const struct command BISECT_COMMAND = {
    .name = "bisect",
    .usage = "GOOD [BAD]",
    .summary = "find the commits that changed a benchmark, and the function",
    .description =
        "Finds each commit after GOOD, up to BAD (HEAD), that made a benchmark of flamefold.ini "
        "slower\n"
        "or faster. It follows first parents, builds a commit once, and skips one that does not "
        "build.\n"
        "After an interruption, the same command goes on where it was. A directory as output gets\n"
        "bisect.md, index.html and bisect.json.",
    .examples = "  flamefold bisect v1.0\n"
                "  flamefold bisect v1.0 main --only parse --threshold 2 --json\n",
    .output_help = {"PATH", "a .md, .html or .json file, or DIR/ (Markdown on stdout)"},
    .main_options = {{"What to measure", "only build bench"},
                     {"How closely to look", "threshold parts max-time"},
                     {"What to write", "output json"}},
    .option_sets = BISECT_AND_COMPARE_OPTIONS | OPTIONS_BISECT,
    .default_output = "-",
    .formats = {OUTPUT_MARKDOWN, OUTPUT_HTML, OUTPUT_JSON, OUTPUT_DIRECTORY},
    .set_defaults = set_defaults,
    .check_arguments = check_arguments,
    .run = run,
};
