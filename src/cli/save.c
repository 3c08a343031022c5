#include "render/speedscope/speedscope.h"
#include "render/store/pprof.h"
#include "src/cli/output.h"

static void prepare(struct settings *settings)
{
    settings->input.collect.keep_offsets = settings->input.collect.keep_lines = true;
    settings->view.mark_truncated = true;
}

static bool sets_only_presentation(const struct view_options *options)
{
    enum grouping first = options->groups.items[0];
    return options->weigh_samples || options->addresses || options->groups.count != 1 ||
           (first != GROUP_POOL && first != GROUP_CPU);
}

static bool run(struct job *job, struct error *err)
{
    const struct settings *settings = job->settings;
    struct profile *profile = &job->profile;
    struct view_options options = settings->view;
    options.keeps_other_events = settings->format == OUTPUT_PPROF;
    if (settings->format == OUTPUT_PPROF && sets_only_presentation(&options))
        profile_add_note(profile, (struct note){.text = "--weight, --group and --addresses are not "
                                                        "saved; give them when the file is read"});
    struct view view;
    if (!view_build(&view, profile, &options, err))
        return false;
    struct buffer file = {0};
    if (settings->format == OUTPUT_PPROF)
        pprof_write(&view, &file);
    else
        speedscope_write(&view, &file);
    view_free(&view);
    return output_write(settings->output, &file, err);
}

const struct command SAVE_COMMAND = {
    .name = "save",
    .summary = "save a merged, symbolized profile",
    .description =
        "Merges the inputs and saves them with their names, so that no binary is needed later.\n"
        "NAME.pb.gz is gzipped pprof, with every event; NAME.speedscope.json is an export of one.",
    .examples = "  flamefold save perf.data -o baseline.pb.gz\n"
                "  flamefold save runs/ --redact -o all.speedscope.json\n",
    .option_sets = OPTIONS_OUTPUT | OPTIONS_VIEW | OPTIONS_INPUT,
    .formats = {OUTPUT_PPROF, OUTPUT_SPEEDSCOPE},
    .prepare = prepare,
    .run = run,
};
