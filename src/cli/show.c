/* The command `flamefold show`, which tells all about one function. */
#include "render/show/show.h"

#include <stdlib.h>

#include "aggregate/base/suggestion.h"
#include "aggregate/view/name_patterns.h"
#include "render/common/figures.h"
#include "src/cli/advice.h"
#include "src/cli/output.h"
#include "src/cli/source_files.h"

enum { DEFAULT_ROWS = 20, MOST_CANDIDATES = 8, LONGEST_CANDIDATES = 600 };

static void set_defaults(struct settings *settings)
{
    settings->view.keeps_places = true;
}

static bool check_arguments(const struct command *command, struct settings *settings,
                            struct error *err)
{
    (void)command;
    struct text_list *words = &settings->inputs;
    if (words->count < 2)
        return fail(err,
                    "show needs a function and an input, as in 'flamefold show main perf.data'");
    settings->function = words->items[0];
    memmove(words->items, words->items + 1, --words->count * sizeof *words->items);
    return true;
}

/* From the surest way to mean a function to the loosest. */
enum likeness { BY_NAME_AND_MODULE, BY_NAME, BY_BARE_NAME, BY_PATTERN, LIKENESSES };

static bool is_like(const struct shown_function *function, const char *wanted,
                    enum likeness likeness, const bool *matches)
{
    struct span rest = span_of(wanted);
    if (likeness == BY_NAME_AND_MODULE)
        return span_take(&rest, function->name) && span_take(&rest, "@") &&
               span_is(rest, function->module ? function->module : "");
    if (likeness == BY_PATTERN)
        return matches[registry_index(function)];
    return strcmp(wanted, likeness == BY_NAME ? function->name : function->bare_name) == 0;
}

/* Leaves in the summary the functions that are most like `wanted`, heaviest first. */
static void keep_candidates(struct summary *summary, const struct view *view, const char *wanted)
{
    struct patterns pattern = {0};
    struct error ignored; /* What is no expression may still be a name. */
    name_patterns_add(&pattern, wanted, &ignored);
    bool *matches = name_patterns_match(&pattern, &view->frames);
    struct function_total *rows = summary->functions.items;
    size_t kept = 0;
    summary_sort_by_total(summary);
    for (enum likeness likeness = 0; likeness < LIKENESSES && !kept; likeness++)
        for (size_t i = 0; i < summary->functions.count; i++)
            if (is_like(rows[i].function, wanted, likeness, matches) &&
                !(kept && likeness == BY_NAME_AND_MODULE))
                rows[kept++] = rows[i];
    summary->functions.count = kept;
    free(matches);
    patterns_free(&pattern);
}

/* Each is spelled so that it can be given in place of the name. */
static bool list_candidates(const struct summary *summary, const struct view *view,
                            const char *wanted, struct error *err)
{
    const struct function_total *rows = summary->functions.items;
    struct buffer list = {0};
    size_t listed = 0, count = summary->functions.count;
    for (; listed < count && listed < MOST_CANDIDATES && list.size < LONGEST_CANDIDATES; listed++) {
        const struct shown_function *function = rows[listed].function;
        bool has_namesake = false;
        for (size_t i = 0; i < count; i++)
            has_namesake |= i != listed && rows[i].function->name == function->name;
        buffer_printf(&list, "%s'%s%s%s' (%s)", listed ? ", " : "", function->name,
                      has_namesake ? "@" : "",
                      has_namesake && function->module ? function->module : "",
                      figure_percent(rows[listed].total.weight, view->total.weight).text);
    }
    if (listed < count)
        buffer_printf(&list, " and %zu more", count - listed);
    error_set(err, "'%s' could be any of %zu functions: %s", wanted, count, buffer_text(&list));
    buffer_free(&list);
    return false;
}

static bool find_function(const struct view *view, const char *wanted,
                          const struct shown_function **found, struct error *err)
{
    struct summary summary;
    summary_build(&summary, view);
    struct suggestion suggestion = {.typed = span_of(wanted)};
    for (size_t i = 0; i < summary.functions.count; i++)
        suggestion_consider(&suggestion, summary.functions.items[i].function->name);
    keep_candidates(&summary, view, wanted);
    size_t count = summary.functions.count;
    *found = count ? summary.functions.items[0].function : NULL;
    bool ok = count == 1 || (count ? list_candidates(&summary, view, wanted, err)
                                   : fail(err, "no function that was sampled matches '%s'%s",
                                          wanted, suggestion_phrase(&suggestion, "")));
    summary_free(&summary);
    return ok;
}

static bool write_text(const struct job *job, const struct portrait *portrait,
                       struct source_text source, struct error *err)
{
    const struct settings *settings = job->settings;
    struct buffer text = {0};
    show_write_text(portrait, source, settings->limit ? settings->limit : DEFAULT_ROWS, &text);
    return output_write(settings->output, &text, err);
}

static bool write_json(const struct job *job, const struct portrait *portrait,
                       struct source_text source, struct error *err)
{
    struct json_output output;
    if (!output_open_json(&output, job->settings->output, job->settings->limit, err))
        return false;
    show_write_json(portrait, source, &job->notes, &output.json);
    return output_close_json(&output, err);
}

static bool write_portrait(struct job *job, const struct view *view,
                           const struct shown_function *function, struct error *err)
{
    const struct settings *settings = job->settings;
    struct source_files sources;
    if (!source_files_open(&sources, job, err))
        return false;
    struct portrait portrait;
    portrait_build(&portrait, view, function);
    bool ok = (settings->format == OUTPUT_JSON ? write_json : write_text)(
        job, &portrait, source_files_text(&sources), err);
    portrait_free(&portrait);
    source_files_free(&sources);
    return ok;
}

static bool run(struct job *job, struct error *err)
{
    struct view view;
    if (!view_build_with_advice(&view, job->profile, &job->settings->view, true, &job->notes, err))
        return false;
    advise_on_missing_symbols(&view, &job->notes);
    const struct shown_function *function;
    bool ok = find_function(&view, job->settings->function, &function, err) &&
              write_portrait(job, &view, function, err);
    view_free(&view);
    return ok;
}

const struct command SHOW_COMMAND = {
    .name = "show",
    .usage = "FUNCTION INPUT...",
    .summary = "show one function's callers, callees and lines, and when it ran",
    .description = "Shows who calls a function, what it calls, which lines cost most, and when it "
                   "ran. FUNCTION\n"
                   "is a whole name, NAME@MODULE, or a regular expression that matches one "
                   "function. Shares are of\n"
                   "the whole profile, and a line's total includes all that it calls.",
    .examples = "  flamefold show parse perf.data\n"
                "  flamefold show parse perf.data --with-source\n",
    .output_help = {"FILE", "a file for the result (stdout)"},
    .main_options = {{"What to show", "with-source source-root json"},
                     {"Looking at a part", "event comm time focus"}},
    .option_sets = OPTIONS_OUTPUT | OPTIONS_JSON | OPTIONS_ROWS | OPTIONS_SOURCE_ROOT |
                   OPTIONS_SOURCE_TEXT | OPTIONS_VIEW | OPTIONS_INPUT,
    .needs = NEEDS_MERGED_INPUTS | NEEDS_SOURCE_FILES | NEEDS_LINES | NEEDS_TIMES,
    .default_output = "-",
    .formats = {OUTPUT_TEXT, OUTPUT_JSON},
    .set_defaults = set_defaults,
    .check_arguments = check_arguments,
    .run = run,
};
