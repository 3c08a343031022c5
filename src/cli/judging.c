#include "src/cli/judging.h"

#include <math.h>
#include <stdlib.h>

#include "render/diff/diff.h"
#include "src/cli/advice.h"
#include "src/cli/bundle.h"

static const struct bundle_file FILES[] = {
    {OUTPUT_SVG, "diff.svg"},
    {OUTPUT_MARKDOWN, "diff.md"},
    {OUTPUT_HTML, "index.html"},
    {OUTPUT_JSON, "diff.json"},
    {0},
};

struct intake {
    const struct settings *settings;
    struct run_set *runs, *waits;
    enum side side;
};

/* Where a run has several events, the one that the runs before it have. NULL for its default. */
static const char *event_for(const struct profile *profile, const struct run_set *run_set)
{
    struct event_choice choice;
    struct error ignored;
    const char *known = run_set->view.event.name;
    if (!known || !event_choose(profile, NULL, &choice, &ignored))
        return NULL;
    bool default_agrees = !choice.name || event_names_agree(choice.name, known);
    event_choice_free(&choice);
    for (size_t i = 0; !default_agrees && i < profile->events.count; i++) {
        const struct event *event = profile->events.items[i];
        if (event_names_agree(event->name, known))
            return event->name;
    }
    return NULL;
}

/* Folded stacks name no event and count no samples, so --event and --weight do not apply. */
static bool has_only_bare_weights(const struct profile *profile)
{
    if (profile->events.count != 1)
        return false;
    const struct event *event = profile->events.items[0];
    return event->unit == UNIT_UNKNOWN;
}

static bool add_view(struct run_set *run_set, enum side side, const struct profile *profile,
                     const struct view_options *options, struct error *err)
{
    struct notes notes = {0};
    notes_add_all(&notes, &profile->notes);
    struct view view;
    bool ok = view_build_with_advice(&view, profile, options, true, &notes, err);
    if (ok) {
        ok = run_set_add(run_set, side, &view, &notes, err);
        view_free(&view);
    }
    notes_free(&notes);
    return ok;
}

bool judging_add_run(const struct settings *settings, struct run_set *run_set, enum side side,
                     const struct profile *profile, struct error *err)
{
    struct view_options options = settings->view;
    options.charges_lines = true;
    if (has_only_bare_weights(profile)) {
        options.event = NULL;
        options.weigh_samples = false;
    } else if (!options.event) {
        options.event = event_for(profile, run_set);
    }
    return add_view(run_set, side, profile, &options, err);
}

/* Waiting for a CPU is the machine's doing. A run that never waited may lack the event, and is
 * passed over. */
static void add_waits(struct intake *intake, const struct profile *profile)
{
    const struct view_options *users = &intake->settings->view;
    struct view_options options = {.event = OFF_CPU,
                                   .groups = users->groups,
                                   .names = users->names,
                                   .own = users->own,
                                   .charges_lines = true};
    struct error ignored;
    if (patterns_add(&options.ignore, "^\\[preempted]$", &ignored))
        add_view(intake->waits, intake->side, profile, &options, &ignored);
    patterns_free(&options.ignore);
}

static bool add_run(void *context, const struct profile *profile, struct error *err)
{
    struct intake *intake = context;
    const char *event = intake->settings->view.event;
    if (profile_sum_of_inputs(profile).pairing.is_of_waits && !event_is_derived(event)) {
        add_waits(intake, profile);
        return true;
    }
    enum side side = intake->side;
    if (intake->settings->is_two_columns)
        intake->side = HEAD;
    return judging_add_run(intake->settings, intake->runs, side, profile, err);
}

static const char *label_of(const struct settings *settings, const struct text_list *paths,
                            enum side side, struct registry *texts)
{
    if (settings->labels[side])
        return settings->labels[side];
    if (settings->is_two_columns)
        return side == BASE ? "column 1" : "column 2";
    struct span path = span_of(paths->items[0]);
    span_take_suffix(&path, "/");
    return registry_text(texts, settings->redact ? span_basename(path) : path);
}

static bool read_sides(struct job *job, const struct text_list *sides, struct intake *intake,
                       struct error *err)
{
    const struct settings *settings = job->settings;
    struct input_visitor visitor = {add_run, intake};
    for (enum side side = BASE; side < SIDES; side++)
        intake->runs->labels[side] = label_of(settings, &sides[side], side, &job->texts);
    if (settings->is_two_columns)
        return input_read_columns(sides[BASE].items[0], &settings->input, &visitor, err);
    for (intake->side = BASE; intake->side < SIDES; intake->side++) {
        if (!input_read_each(&job->notes, &sides[intake->side], &settings->input, &visitor, err))
            return false;
        if (!intake->runs->run_counts[intake->side])
            return fail(err, "%s: it holds only waits; compare those with --event off-cpu",
                        sides[intake->side].items[0]);
    }
    return true;
}

static void apply_gate(struct job *job, const struct comparison *comparison)
{
    const struct settings *settings = job->settings;
    enum outcome outcome = comparison->verdict.outcome;
    bool fails = settings->gate && outcome == OUTCOME_REGRESSION;
    if (settings->compare.gate_each)
        fails = outcome == OUTCOME_REGRESSION || comparison->findings[FINDING_REGRESSION].count;
    if (fails) {
        struct buffer what = {0};
        diff_write_regression(comparison, NULL, &what);
        job_say_about(job, "regression: %s", buffer_text(&what));
        buffer_free(&what);
    } else if (settings->input.collect.strict && outcome == OUTCOME_INCONCLUSIVE) {
        job_say_about(job, "inconclusive: %s", comparison->verdict.reason);
    } else {
        return;
    }
    job->status = EXIT_GATE_FAILED;
}

static void advise_on_memory_gate(const struct comparison *comparison, struct notes *notes)
{
    const struct compare_options *options = comparison->changes.options;
    const char *text = options->shares
                           ? "--gate-memory does nothing with --shares, which ignores the measures"
                           : "--gate-memory does nothing, since a side has no measured peak memory";
    if (!isnan(options->gate_memory) &&
        (options->shares || !comparison->resources[RESOURCE_MEMORY].runs))
        notes_add(notes, (struct note){.text = text, .is_warning = true});
}

bool judgement_make(struct judgement *judgement, struct job *job,
                    const struct text_list sides[SIDES], struct error *err)
{
    const struct settings *settings = job->settings;
    struct comparison *comparison = &judgement->comparison;
    struct intake intake = {settings, &judgement->runs, &judgement->waits, BASE};
    *judgement = (struct judgement){.job = job};
    run_set_init(intake.runs);
    run_set_init(intake.waits);
    if (!read_sides(job, sides, &intake, err)) {
        run_set_free(intake.waits);
        run_set_free(intake.runs);
        return false;
    }
    comparison_build(comparison, intake.runs, intake.waits, &settings->compare);
    judgement->checks = comparison_check(comparison, &settings->checks);
    notes_add_all(&judgement->notes, &intake.runs->profile.notes);
    notes_add_all(&judgement->notes, &comparison->table.notes);
    advise_on_budgets(&judgement->checks, &judgement->notes);
    advise_on_memory_gate(comparison, &judgement->notes);
    return true;
}

void judgement_free(struct judgement *judgement)
{
    notes_free(&judgement->notes);
    free(judgement->checks.items);
    comparison_free(&judgement->comparison);
    run_set_free(&judgement->waits);
    run_set_free(&judgement->runs);
}

void judgement_apply_gates(const struct judgement *judgement)
{
    job_apply_checks(judgement->job, &judgement->checks);
    apply_gate(judgement->job, &judgement->comparison);
}

bool judging_draw(const struct settings *settings, const struct comparison *comparison,
                  struct svg *svg, struct error *err)
{
    return !comparison->table.view.total.weight ||
           svg_write_comparison(comparison, &settings->graph, &settings->templates, svg, err);
}

static bool draw(const struct bundle *bundle, struct svg *svg, struct error *err)
{
    return judging_draw(bundle->job->settings, bundle->document.comparison, svg, err);
}

static void render(const struct bundle *bundle, enum output_format format, struct buffer *out)
{
    (void)format; /* Only JSON is left. */
    size_t limit = bundle->job->settings->limit;
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    diff_write_json(bundle->document.comparison, bundle->document.checks, bundle->notes,
                    limit ? limit : SIZE_MAX, &json);
    json_close(&json, '}');
}

bool judging_compare(struct job *job, const struct text_list sides[SIDES],
                     const struct destination *destinations, struct error *err)
{
    struct judgement judgement;
    progress_start(&job->progress);
    if (!judgement_make(&judgement, job, sides, err))
        return false;
    progress_end_reading(&job->progress, destinations[destinations[1].path ? 1 : 0].path);
    struct report_options options = bundle_options(job);
    struct document document = diff_document(&judgement.comparison, &judgement.checks,
                                             &judgement.notes, &options, &job->settings->templates);
    struct bundle bundle = {job, FILES, document, &judgement.notes, draw, render};
    bool ok = true;
    for (; ok && destinations->path; destinations++)
        ok = bundle_write(&bundle, destinations->path, destinations->format, err);
    progress_stop(&job->progress);
    if (ok) {
        job_print_notes(&judgement.notes);
        judgement_apply_gates(&judgement);
    }
    judgement_free(&judgement);
    return ok;
}
