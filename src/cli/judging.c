#include "src/cli/judging.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "render/diff/diff.h"
#include "src/cli/advice.h"
#include "src/cli/bundle.h"
#include "src/cli/consensus.h"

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
    struct consensus consensus;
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

/* Folded stacks and pictures name no event and count no samples, so --event and --weight do not
 * apply. */
static bool has_only_bare_weights(const struct profile *profile)
{
    if (profile->events.count != 1)
        return false;
    const struct event *event = profile->events.items[0];
    return event->unit == UNIT_UNKNOWN ||
           (strcmp(event->name, UNNAMED_EVENT) == 0 && !event->total.samples);
}

/* A run's view, with the notes on the run. It must not move. */
struct run_view {
    struct view_options options;
    struct view view;
    struct notes notes;
    bool is_built;
};

static void run_view_free(struct run_view *run)
{
    if (run->is_built)
        view_free(&run->view);
    run->is_built = false;
    notes_free(&run->notes);
}

/* Frees what it held, so begin with all zeros. */
static bool run_view_build(struct run_view *run, const struct profile *profile,
                           struct view_options options, struct error *err)
{
    run_view_free(run);
    run->options = options;
    notes_add_all(&run->notes, &profile->notes);
    return run->is_built =
               view_build_with_advice(&run->view, profile, &run->options, true, &run->notes, err);
}

/* `run_set` has the runs before this one. NULL leaves them out of account. */
static struct view_options options_for(const struct settings *settings,
                                       const struct run_set *run_set, const struct profile *profile)
{
    struct view_options options = settings->view;
    options.charges_lines = true;
    if (has_only_bare_weights(profile)) {
        options.event = NULL;
        options.weigh_samples = false;
    } else if (!options.event && run_set) {
        options.event = event_for(profile, run_set);
    }
    return options;
}

bool judging_add_run(const struct settings *settings, struct run_set *run_set, enum side side,
                     const struct profile *profile, struct error *err)
{
    struct run_view run = {0};
    bool ok = run_view_build(&run, profile, options_for(settings, run_set, profile), err) &&
              run_set_add(run_set, side, &run.view, &run.notes, err);
    run_view_free(&run);
    return ok;
}

/* Waiting for a CPU is the machine's doing. A run that never waited may lack the event, and is
 * passed over. */
static void add_waits(struct intake *intake, const struct input_visit *visit)
{
    const struct view_options *users = &intake->settings->view;
    struct view_options options = {.event = OFF_CPU,
                                   .groups = users->groups,
                                   .names = users->names,
                                   .own = users->own,
                                   .hides_runtime = users->hides_runtime,
                                   .charges_lines = true};
    struct run_view run = {0};
    struct error ignored;
    if (patterns_add(&options.ignore, "^\\[preempted]$", &ignored) &&
        run_view_build(&run, visit->profile, options, &ignored) && input_await_turn(visit))
        run_set_add(intake->waits, (enum side)visit->group, &run.view, &run.notes, &ignored);
    run_view_free(&run);
    patterns_free(&options.ignore);
}

/* The view is built before the run's turn, and again if the runs before it choose another event. */
static bool add_run(void *context, const struct input_visit *visit, struct error *err)
{
    struct intake *intake = context;
    const struct settings *settings = intake->settings;
    const struct profile *profile = visit->profile;
    if (profile_sum_of_inputs(profile).pairing.is_of_waits &&
        !event_is_derived(settings->view.event)) {
        add_waits(intake, visit);
        return true;
    }
    struct run_view run = {0};
    run_view_build(&run, profile, options_for(settings, NULL, profile), err);
    bool ok = input_await_turn(visit);
    struct view_options options = ok ? options_for(settings, intake->runs, profile) : run.options;
    if (options.event != run.options.event)
        run_view_build(&run, profile, options, err);
    ok = ok && run.is_built;
    if (ok)
        consensus_add_run(&intake->consensus, &run.view);
    ok = ok && run_set_add(intake->runs, (enum side)visit->group, &run.view, &run.notes, err);
    run_view_free(&run);
    return ok;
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
    if (!input_read_each(&job->notes, sides, SIDES, &settings->input, &visitor, err))
        return false;
    for (enum side side = BASE; side < SIDES; side++)
        if (!intake->runs->run_counts[side])
            return fail(err, "%s: it holds only waits; compare those with --event off-cpu",
                        sides[side].items[0]);
    return true;
}

static bool can_be_read_again(const struct text_list sides[SIDES])
{
    struct stat file;
    for (enum side side = BASE; side < SIDES; side++)
        for (size_t i = 0; i < sides[side].count; i++)
            if (stat(sides[side].items[i], &file) != 0 ||
                !(S_ISREG(file.st_mode) || S_ISDIR(file.st_mode)))
                return false;
    return true;
}

/* The run sets must be freed whatever it returns. */
static bool read_runs(struct judgement *judgement, const struct text_list sides[SIDES],
                      struct error *err)
{
    struct settings settings = *judgement->job->settings;
    struct intake first = {&settings, &judgement->runs, &judgement->waits, {.runs = 0}},
                  second = first;
    run_set_init(first.runs);
    run_set_init(first.waits);
    bool ok = read_sides(judgement->job, sides, &first, err);
    bool differ = ok && consensus_settle(&first.consensus, &settings.view);
    if (differ && can_be_read_again(sides)) {
        run_set_free(first.waits);
        run_set_free(first.runs);
        run_set_init(second.runs);
        run_set_init(second.waits);
        ok = read_sides(judgement->job, sides, &second, err);
    } else if (differ) {
        notes_add(&first.runs->profile.notes,
                  (struct note){.text = "the runs may not be filtered alike, as that takes a "
                                        "second reading; give files, not pipes",
                                .is_warning = true});
    }
    consensus_free(&second.consensus);
    consensus_free(&first.consensus);
    return ok;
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
    *judgement = (struct judgement){.job = job};
    if (!read_runs(judgement, sides, err)) {
        run_set_free(&judgement->waits);
        run_set_free(&judgement->runs);
        return false;
    }
    comparison_build(comparison, &judgement->runs, &judgement->waits, &settings->compare);
    judgement->checks = comparison_check(comparison, &settings->checks);
    notes_add_all(&judgement->notes, &judgement->runs.profile.notes);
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

static bool draw(const struct bundle *bundle, const struct graph_options *options, struct svg *svg,
                 struct error *err)
{
    const struct comparison *comparison = bundle->document.comparison;
    return !comparison->table.view.total.weight ||
           svg_write_comparison(comparison, options, &bundle->job->settings->templates, svg, err);
}

static bool explore(const struct bundle *bundle, struct explorer *explorer)
{
    const struct comparison *comparison = bundle->document.comparison;
    return comparison->table.view.total.weight && explorer_write_comparison(explorer, comparison);
}

static void write_json(const struct bundle *bundle, struct json *json)
{
    diff_write_json(bundle->document.comparison, bundle->document.checks, bundle->notes, json);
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
    struct bundle bundle = {.job = job,
                            .files = FILES,
                            .document = document,
                            .notes = &judgement.notes,
                            .draw = draw,
                            .explore = explore,
                            .write_json = write_json};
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
