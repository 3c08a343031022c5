/* The command `flamefold save`, which merges its inputs into one symbolized profile. */
#include "render/speedscope/speedscope.h"
#include "render/store/pprof.h"
#include "src/cli/advice.h"
#include "src/cli/output.h"

static void set_defaults(struct settings *settings)
{
    settings->view.mark_truncated = true;
}

static bool sets_only_presentation(const struct view_options *options)
{
    enum grouping first = options->groups.items[0].by;
    return options->weigh_samples || options->addresses || options->groups.count != 1 ||
           (first != GROUP_POOL && first != GROUP_CPU);
}

static bool write_pprof(const struct job *job, const struct view *view, struct error *err)
{
    struct buffer file = {0};
    bool ok = pprof_write(view, &job->notes, &file, err) &&
              output_write(job->settings->output, &file, err);
    buffer_free(&file);
    return ok;
}

static bool write_speedscope(const struct job *job, const struct view *view, struct error *err)
{
    struct output output;
    if (!output_open(&output, job->settings->output, err))
        return false;
    speedscope_write(view, output.stream);
    return output_close(&output, err);
}

static bool run(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    bool is_pprof = settings->format == OUTPUT_PPROF;
    if (is_pprof && sets_only_presentation(&settings->view))
        notes_add(&job->notes, (struct note){.text = "--weight, --group and --addresses are not "
                                                     "saved; give them when the file is read"});
    struct view view;
    if (!view_build_with_advice(&view, job->profile, &settings->view, !is_pprof, &job->notes, err))
        return false;
    advise_on_missing_symbols(&view, &job->notes);
    bool ok = (is_pprof ? write_pprof : write_speedscope)(job, &view, err);
    view_free(&view);
    return ok;
}

const struct command SAVE_COMMAND = {
    .name = "save",
    .usage = "INPUT... -o FILE",
    .summary = "save a merged, symbolized profile",
    .description =
        "Merges the inputs and saves them with their names, so that no binary is needed later.\n"
        "NAME.pb.gz is gzipped pprof, with every event; NAME.speedscope.json is an export of one.",
    .examples = "  flamefold save perf.data -o baseline.pb.gz\n"
                "  flamefold save runs/ --redact -o all.speedscope.json\n",
    .output_help = {"FILE", "a .pb.gz or .speedscope.json file"},
    .main_options = {{"What to write", "output redact"},
                     {"Looking at a part", "event comm time focus"}},
    .option_sets = OPTIONS_OUTPUT | OPTIONS_VIEW | OPTIONS_INPUT,
    .needs = NEEDS_MERGED_INPUTS | NEEDED_TO_SAVE,
    .formats = {OUTPUT_PPROF, OUTPUT_SPEEDSCOPE},
    .set_defaults = set_defaults,
    .check_arguments = command_require_inputs,
    .run = run,
};
