/* The section that says how far to trust the report, and how to record better. */
#include <ctype.h>

#include "render/common/remedies.h"
#include "render/report/sections.h"

/* With fewer samples, a share of 10% is uncertain by about two points or more. */
enum { ENOUGH_SAMPLES = 1000 };

static void write_remedy(const char *remedy, struct buffer *out)
{
    buffer_printf(out, ". %c%s.\n", toupper((unsigned char)remedy[0]), remedy + 1);
}

/* Whether every file of that name that was looked for is missing, or of another build. */
static bool is_missing(const struct profile *profile, const char *name)
{
    bool was_sought = false;
    for (size_t i = 0; name && i < profile->modules.count; i++) {
        const struct module *module = profile->modules.items[i];
        if (strcmp(module->name, name) != 0)
            continue;
        if (module->symbols || module->is_stripped)
            return false;
        was_sought |= module->attempts != NULL;
    }
    return was_sought;
}

static const char *remedy_for_unnamed(const struct report *report,
                                      const struct shown_function *function)
{
    if (function->kind == FRAME_KERNEL)
        return "pass the recorded kernel's `--kallsyms` or `--vmlinux`";
    if (function->kind == FRAME_JIT)
        return remedy_for_runtime_names(report->health.toolchains.of_unnamed_code);
    if (is_missing(report->view->profile, function->module))
        return "the file that was recorded is not here, so pass a copy with `--symbol-dir`; "
               "`flamefold info` shows what was tried";
    return "install its debug symbols, or pass `--symbol-dir`; `flamefold info` shows what was "
           "tried";
}

static void write_name_problems(const struct section_context *section, struct buffer *out)
{
    const struct report *report = section->report;
    const struct health *health = &report->health;
    if (is_notable(report->summary.unnamed, report->view->total)) {
        const struct function_total *worst = report->summary.functions.items;
        while (worst->function->named)
            worst++;
        buffer_printf(out, "- **%s has no function name**, most of all in ",
                      section_share(section, report->summary.unnamed).text);
        section_write_name(section, worst->function->name, false, out);
        write_remedy(remedy_for_unnamed(report, worst->function), out);
    }
    /* Broken stacks lose the script's functions even where the interpreter names them. */
    if (health->shows_only_interpreter && report->view->stacks.has_callers &&
        !broken_stacks_are_many(&report->view->stacks)) {
        buffer_add_text(out,
                        "- **Only the interpreter's functions are seen**, and not the program's");
        write_remedy(remedy_for_runtime_names(health->toolchains.main), out);
    }
    if (is_notable(health->in_jvm_interpreter, report->view->total))
        buffer_printf(out,
                      "- **%s is in Java methods that were not compiled yet**, which all show as "
                      "`Interpreter`. Record for longer, or with JFR.\n",
                      section_share(section, health->in_jvm_interpreter).text);
    if (is_notable(health->without_source, health->total)) {
        const struct function *function = health->function_without_source;
        buffer_add_text(out, "- **No debug info** for ");
        section_write_name(section, function->module->name, false, out);
        buffer_add_text(out, ", so it has no inlined frames or source lines");
        write_remedy(function->module->is_stripped
                         ? "it is stripped, so pass an unstripped copy with `--symbol-dir`, or "
                           "install its debug package"
                         : remedy_for_debug_info(toolchain_of_function(function)),
                     out);
    }
}

static void write_stack_problems(const struct section_context *section, struct buffer *out)
{
    const struct report *report = section->report;
    const struct broken_stacks *stacks = &report->view->stacks;
    /* Only the reader knows the cause, and its note gives the remedy for that. */
    if (is_notable(report->summary.truncated, report->view->total))
        buffer_printf(out,
                      "- **%s is in truncated stacks**, so outer functions' totals are too low.\n",
                      section_share(section, report->summary.truncated).text);
    if (!stacks->has_callers && strcmp(report->view->event.name, ON_CPU) != 0) {
        buffer_add_text(out,
                        "- **No stack has a caller.** Record with `-g` or `--call-graph dwarf`.\n");
    } else if (broken_stacks_are_many(stacks)) {
        buffer_printf(out,
                      "- **Frame pointers seem to be missing**: %s is in stacks that stop at once",
                      figure_percent(stacks->broken.weight, stacks->total.weight).text);
        write_remedy(remedy_for_frame_pointers(report->health.toolchains.main), out);
    }
}

static void write_sample_problems(const struct section_context *section, struct buffer *out)
{
    const struct view *view = section->report->view;
    struct input sum = profile_sum_of_inputs(view->profile);
    bool is_own = input_is_own_recording(&sum);
    /* A runtime's own profiler has no modules, and other options than perf. */
    bool has_rate = is_own || view->profile->modules.count;
    const char *rate = is_own ? "--frequency" : "-F";
    if (view->total.samples && view->total.samples < ENOUGH_SAMPLES &&
        !event_is_derived(view->event.name)) {
        buffer_printf(
            out,
            "- **Only %s**, so small shares are mostly noise. Record for longer, or raise the rate",
            figure_of(view->total.samples, "sample").text);
        if (has_rate)
            buffer_printf(out, " (`%s`)", rate);
        buffer_add_text(out, ".\n");
    }
    if (sum.lost && sum.lost >= section->report->health.total.samples / 100)
        buffer_printf(out,
                      "- **The recorder lost %s**, so busy moments count for too little. Lower the "
                      "rate (`%s`)%s.\n",
                      figure_of(sum.lost, "record").text, rate,
                      is_own ? "" : ", or enlarge the buffer (`-m`)");
}

void section_health(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct summary *summary = &section->report->summary;
    if (tally_is_empty(section->report->view->total)) {
        buffer_add_text(out, "- There are no samples.\n");
    } else if (view_lacks_stacks(section->report->view)) {
        buffer_add_text(out, "- **A run has no stacks.** They need a machine that allows "
                             "`perf_event_open` or `ptrace`.\n");
    } else {
        write_sample_problems(section, out);
        write_stack_problems(section, out);
        write_name_problems(section, out);
        buffer_printf(
            out, "- Unnamed: %s. Truncated: %s. Lost: %s.\n",
            section_share(section, summary->unnamed).text,
            section_share(section, summary->truncated).text,
            figure_of(profile_sum_of_inputs(section->report->view->profile).lost, "record").text);
    }
    section_notes(context, out);
}
