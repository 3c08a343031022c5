/* The command `flamefold diff`, which compares the runs of two builds. */
#include "src/cli/command.h"
#include "src/cli/judging.h"

static void set_defaults(struct settings *settings)
{
    settings->view.mark_truncated = true;
}

static bool check_arguments(const struct command *command, struct settings *settings,
                            struct error *err)
{
    (void)command;
    const struct text_list *inputs = &settings->inputs;
    struct text_list *sides = settings->sides;
    size_t named = sides[BASE].count + sides[HEAD].count;
    if (named ? named != inputs->count || !sides[BASE].count || !sides[HEAD].count
              : !inputs->count || inputs->count > SIDES)
        return fail(err, "diff needs BASE and HEAD, or --base FILE... and --head FILE...; see "
                         "'flamefold diff --help'");
    settings->is_two_columns = !named && inputs->count == 1;
    for (size_t side = BASE; !named && side < SIDES; side++)
        ARRAY_PUSH(sides[side], inputs->items[settings->is_two_columns ? 0 : side]);
    size_t from_stdin = 0;
    for (size_t i = 0; i < inputs->count; i++)
        from_stdin += strcmp(inputs->items[i], "-") == 0;
    return from_stdin < 2 || fail(err, "only one input can be stdin");
}

static bool run(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    return judging_compare(job, settings->sides,
                           (const struct destination[]){{settings->output, settings->format}, {0}},
                           err);
}

const struct command DIFF_COMMAND = {
    .name = "diff",
    .usage = "BASE HEAD\n"
             "--base FILE... --head FILE...",
    .summary = "compare two builds, and tell a regression from noise",
    .description =
        "Says which function got slower or faster, by how much, and how sure that is. The base is\n"
        "before the change, and the head after it. Each file is a run, and a directory stands for "
        "the\n"
        "runs in it. Small changes need three or more runs a side. A directory as output gets "
        "diff.md,\n"
        "diff.svg, index.html and diff.json.",
    .examples = "  flamefold diff before.data after.data\n"
                "  flamefold diff runs/base/ runs/head/ --gate -o out/\n"
                "  flamefold diff --base a1.pb.gz a2.pb.gz --head b1.pb.gz b2.pb.gz -o diff.svg\n",
    .output_help = {"PATH", "a .md, .html, .json or .svg file, or DIR/ (Markdown on stdout)"},
    .main_options = {{"What to compare", "base head"},
                     {"When to fail", "gate threshold accept"},
                     {"What to write", "output json"}},
    .option_sets = OPTIONS_OUTPUT | OPTIONS_JSON | OPTIONS_ROWS | OPTIONS_DOCUMENT | OPTIONS_SIDES |
                   OPTIONS_COMPARE | OPTIONS_GRAPH | OPTIONS_VIEW | OPTIONS_INPUT,
    .needs = NEEDS_SOURCE_FILES | NEEDS_LINES,
    .default_output = "-",
    .formats = {OUTPUT_MARKDOWN, OUTPUT_HTML, OUTPUT_JSON, OUTPUT_SVG, OUTPUT_DIRECTORY},
    .set_defaults = set_defaults,
    .check_arguments = check_arguments,
    .run = run,
};
