/* The sections that are sentences: the answer, and how far to trust it. */
#include "render/common/empty_view.h"
#include "render/common/escape.h"
#include "render/common/recording.h"
#include "render/report/sections.h"

/* With fewer samples, a share of 10% is uncertain by about two points or more. */
enum { ENOUGH_SAMPLES = 1000 };

static bool is_notable(struct tally part, struct tally whole)
{
    return part.weight && part.weight >= whole.weight / 20;
}

static void write_own_finding(const struct section_context *section, const struct part *own,
                              struct buffer *out)
{
    const struct parts *calls = &section->report->attribution.own_calls;
    const struct part *call = calls->items;
    while (call->function != own->function)
        call++;
    buffer_printf(out, "- **%s** in ", section_share(section, own->tally).text);
    section_write_name(section, own->function->name, false, out);
    if (call->other) {
        buffer_printf(out, ", with %s in its calls to ", section_share(section, call->tally).text);
        section_write_name(section, call->other->name, false, out);
    }
    buffer_add_char(out, '\n');
}

/* Where no function stands out, modules and threads still say something. */
static void write_broad_findings(const struct section_context *section, size_t most,
                                 struct buffer *out)
{
    const struct summary *summary = &section->report->summary;
    for (size_t i = 0; summary->modules.count > 1 && i < most && i < summary->modules.count; i++) {
        buffer_add_text(out, i ? ", " : "- By module: ");
        section_write_name(section, summary->modules.items[i].name, false, out);
        buffer_printf(out, " %s", section_share(section, summary->modules.items[i].self).text);
    }
    buffer_repeat(out, "\n", summary->modules.count > 1);
    if (!summary->functions.count) {
        for (size_t i = 0; i < most && i < summary->threads.count; i++) {
            buffer_printf(out, "- **%s** in the thread ",
                          section_share(section, summary->threads.items[i].total).text);
            section_write_name(section, summary->threads.items[i].name, false, out);
            buffer_add_char(out, '\n');
        }
    } else if (summary->threads.count > 1) {
        buffer_add_text(out, "- The busiest thread is ");
        section_write_name(section, summary->threads.items[0].name, false, out);
        buffer_printf(out, ", with %s\n",
                      section_share(section, summary->threads.items[0].total).text);
    }
}

/* By own code if that accounts for much of the weight, else by self weight. */
static void write_findings(const struct section_context *section, struct buffer *out)
{
    const size_t most = 3;
    const struct attribution *attribution = &section->report->attribution;
    const struct summary *summary = &section->report->summary;
    struct tally total = section->report->view->total;
    if (attribution->own.count && attribution->outside_own.weight <= total.weight / 2) {
        for (size_t i = 0; i < most && i < attribution->own.count &&
                           (!i || attribution->own.items[i].tally.weight >= total.weight / 100);
             i++)
            write_own_finding(section, &attribution->own.items[i], out);
        if (is_notable(attribution->outside_own, total))
            buffer_printf(out, "- **%s** in stacks with none of your code\n",
                          section_share(section, attribution->outside_own).text);
        return;
    }
    for (size_t i = 0;
         i < most && i < summary->functions.count && summary->functions.items[i].self.weight; i++) {
        buffer_printf(out, "- **%s** in ",
                      section_share(section, summary->functions.items[i].self).text);
        section_write_name(section, summary->functions.items[i].function->name, false, out);
        buffer_add_char(out, '\n');
    }
    write_broad_findings(section, most, out);
}

static bool lacks_stacks(const struct view *view)
{
    return profile_sum_of_inputs(view->profile).blind_spots & BLIND_TO_STACKS;
}

static void write_answer(const struct section_context *section, struct buffer *out)
{
    const struct view *view = section->report->view;
    if (tally_is_empty(view->total)) {
        buffer_printf(out, "Nothing to summarize: %s.\n", empty_view_reason(view).text);
        return;
    }
    if (lacks_stacks(view) && section->report->summary.unnamed.weight == view->total.weight) {
        buffer_add_text(out, "No function can be named, as only totals were recorded.\n");
        return;
    }
    buffer_add_text(out, "Where ");
    section_write_name(section, view->event.name, false, out);
    buffer_printf(out, " goes (%s", figure_tally(view->total, view->unit).text);
    if (view->total.samples < view->event.total.samples)
        buffer_printf(out, "; the filters leave out %s",
                      figure_of(view->event.total.samples - view->total.samples, "sample").text);
    buffer_add_text(out, "):\n\n");
    write_findings(section, out);
}

void section_headline(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct profile *profile = section->report->view->profile;
    struct input sum = profile_sum_of_inputs(profile);
    if (sum.incomplete)
        buffer_add_text(out, "> **Incomplete:** the recording was cut short, so these figures "
                             "cover only part of the run.\n\n");
    write_answer(section, out);
    if (sum.measures.runs) {
        buffer_printf(out, "\n%s: ", sum.measures.runs > 1 ? "A mean run" : "The run");
        recording_write_measures(sum.measures, out);
        buffer_add_char(out, '.');
    }
    if (recording_write_recorder(profile, "\nRecorded by ", out))
        buffer_add_text(out, ".\n");
}

static void write_unnamed(const struct section_context *section, struct buffer *out)
{
    const struct summary *summary = &section->report->summary;
    const struct function_total *worst = summary->functions.items;
    while (worst->function->named)
        worst++;
    buffer_printf(out, "- **%s has no function name**, most of all in ",
                  section_share(section, summary->unnamed).text);
    section_write_name(section, worst->function->name, false, out);
    if (worst->function->kind == FRAME_KERNEL)
        buffer_add_text(out, ". Pass the recorded kernel's `--kallsyms` or `--vmlinux`.\n");
    else if (worst->function->kind == FRAME_JIT)
        buffer_add_text(
            out, ". Have the runtime list its compiled code, as `node --perf-basic-prof` does.\n");
    else
        buffer_add_text(out, ". Install its debug symbols, or pass `--symbol-dir`; `flamefold "
                             "info` shows what was tried.\n");
}

static void write_problems(const struct section_context *section, struct buffer *out)
{
    const struct health *health = &section->report->health;
    const struct summary *summary = &section->report->summary;
    struct tally total = section->report->view->total;
    struct input sum = profile_sum_of_inputs(section->report->view->profile);
    bool is_own = input_is_own_recording(&sum);
    const char *event = section->report->view->event.name, *rate = is_own ? "--frequency" : "-F";
    if (total.samples && total.samples < ENOUGH_SAMPLES && !event_is_derived(event))
        buffer_printf(out,
                      "- **Only %s**, so small shares are mostly noise. Record for longer, or "
                      "raise the rate (`%s`).\n",
                      figure_of(total.samples, "sample").text, rate);
    if (is_notable(summary->unnamed, total))
        write_unnamed(section, out);
    if (is_notable(summary->truncated, total))
        buffer_printf(out,
                      "- **%s is in truncated stacks**, so outer functions' totals are too low. "
                      "Record with `--call-graph dwarf,65528`, "
                      "or for frame pointers raise `kernel.perf_event_max_stack`.\n",
                      section_share(section, summary->truncated).text);
    if (sum.lost && sum.lost >= health->total.samples / 100)
        buffer_printf(out,
                      "- **The recorder lost %s**, so busy moments count for too little. Lower the "
                      "rate (`%s`)%s.\n",
                      figure_of(sum.lost, "record").text, rate,
                      is_own ? "" : ", or enlarge the buffer (`-m`)");
    const struct broken_stacks *stacks = &section->report->view->stacks;
    if (!stacks->has_callers && strcmp(event, ON_CPU) != 0)
        buffer_add_text(out,
                        "- **No stack has a caller.** Record with `-g` or `--call-graph dwarf`.\n");
    else if (broken_stacks_are_many(stacks))
        buffer_printf(out,
                      "- **Frame pointers seem to be missing**: %s is in stacks that stop at once. "
                      "Build with `-fno-omit-frame-pointer`, "
                      "or record with `--call-graph dwarf`.\n",
                      figure_percent(stacks->broken.weight, stacks->total.weight).text);
    if (is_notable(health->without_source, health->total)) {
        buffer_add_text(out, "- **No debug info** for ");
        section_write_name(section, health->module_without_source->name, false, out);
        buffer_add_text(out,
                        ", so it has no inlined frames or source lines. Build it with `-g`.\n");
    }
}

void section_health(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct summary *summary = &section->report->summary;
    if (tally_is_empty(section->report->view->total)) {
        buffer_add_text(out, "- There are no samples.\n");
    } else if (lacks_stacks(section->report->view)) {
        buffer_add_text(out, "- **A run has no stacks.** They need a machine that allows "
                             "`perf_event_open` or `ptrace`.\n");
    } else {
        write_problems(section, out);
        buffer_printf(
            out, "- Unnamed: %s. Truncated: %s. Lost: %s.\n",
            section_share(section, summary->unnamed).text,
            section_share(section, summary->truncated).text,
            figure_of(profile_sum_of_inputs(section->report->view->profile).lost, "record").text);
    }
    section_notes(context, out);
}
