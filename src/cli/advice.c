#include "src/cli/advice.h"

#include <stdlib.h>

#include "aggregate/base/suggestion.h"
#include "aggregate/totals/health.h"
#include "aggregate/view/name_patterns.h"
#include "render/common/empty_view.h"
#include "render/common/figures.h"
#include "render/common/remedies.h"

/* Without this error, such an option would seem to have matched no sample. */
static bool require_ids(const struct profile *profile, const struct view_options *options,
                        struct error *err)
{
    bool has_pids = !profile->roots.count, has_tids = has_pids;
    for (uint32_t i = 0; i < profile->roots.count; i++) {
        has_pids |= profile_root_at(profile, i)->pid != NO_ID;
        has_tids |= profile_root_at(profile, i)->tid != NO_ID;
    }
    if (options->pids.count && !has_pids)
        return fail(err, "--pid cannot be used: the samples carry no pid");
    if (options->tids.count && !has_tids)
        return fail(err, "--tid cannot be used: the samples carry no tid");
    return true;
}

/* pprof shows these as labels, but we read them as the sample's thread and ids. */
static const char *options_in_place_of(const char *key)
{
    static const struct {
        const char *key, *options;
    } table[] = {
        {"thread_comm", "--comm and --group comm"}, {"thread name", "--comm and --group comm"},
        {"comm", "--pid and --group process"},      {"pid", "--pid and --group pid"},
        {"tid", "--tid and --group tid"},           {"cpu", "--cpu and --group cpu"}};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (strcmp(key, table[i].key) == 0)
            return table[i].options;
    return NULL;
}

static bool require_label(const struct profile *profile, const char *key, struct error *err)
{
    const struct registry *known = &profile->label_keys;
    if (!profile->roots.count || registry_find(known, key, strlen(key)))
        return true;
    const char *options = options_in_place_of(key);
    if (options)
        return fail(err, "'%s' is not kept as a label; there are %s for it", key, options);
    if (!known->count)
        return fail(err, "the label '%s' cannot be used: the samples carry no labels", key);
    struct suggestion suggestion = {.typed = span_of(key)};
    for (size_t i = 0; i < known->count; i++)
        suggestion_consider(&suggestion, known->items[i]);
    return fail(err, "no sample has the label '%s'%s; 'flamefold info' lists the labels", key,
                suggestion_phrase(&suggestion, ""));
}

static bool require_labels(const struct profile *profile, const struct view_options *options,
                           struct error *err)
{
    struct text_list keys = view_options_label_keys(options);
    bool ok = true;
    for (size_t i = 0; ok && i < keys.count; i++)
        ok = require_label(profile, keys.items[i], err);
    free(keys.items);
    return ok;
}

static void list_other_events(const struct view *view, struct notes *notes)
{
    struct buffer others = {0};
    for (size_t i = 0; i < view->profile->events.count; i++) {
        const struct event *event = view->profile->events.items[i];
        if (!view->event.chosen[i] && !tally_is_empty(event->total))
            buffer_printf(&others, "%s%s", others.size ? ", " : "", event->name);
    }
    if (others.size)
        notes_add(notes, (struct note){.subject = view->event.name,
                                       .text = "this event is shown; --event picks another",
                                       .quote = buffer_text(&others)});
    buffer_free(&others);
}

/* Different events are never added up, so a merged file with none of this one counts for nothing.
 */
static void warn_of_inputs_left_out(const struct view *view, struct notes *notes)
{
    const size_t most_named = 20;
    const struct profile *profile = view->profile;
    const struct event_source *source = profile->sources.items;
    size_t left_out = 0;
    for (size_t at = 0; at < profile->sources.count;) {
        size_t input = source[at].input;
        struct buffer events = {0};
        bool counts = false;
        for (; at < profile->sources.count && source[at].input == input; at++) {
            counts |= view->event.chosen[registry_index(source[at].event)];
            buffer_printf(&events, "%s%s", events.size ? ", " : "", source[at].event->name);
        }
        if (!counts && profile->inputs.count > 1 && ++left_out <= most_named)
            notes_add(
                notes,
                (struct note){profile->inputs.items[input].path,
                              "left out, as it has no samples of the event that is shown, only of",
                              buffer_text(&events), true});
        buffer_free(&events);
    }
    if (left_out > most_named)
        notes_add(notes, (struct note){.text = figure_format("%zu more files are left out likewise",
                                                             left_out - most_named)
                                                   .text,
                                       .is_warning = true});
}

static void warn_of_unknown_names(const struct view *view, struct notes *notes)
{
    const struct view_options *options = view->options;
    const struct patterns *lists[] = {&options->focus, &options->ignore, &options->hide,
                                      &options->root, &options->own};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            if (name_pattern_is_unknown(&lists[list]->items[i], &view->frames))
                notes_add(notes, (struct note){
                                     .text = "neither a function's name nor a regular expression",
                                     .quote = lists[list]->items[i].text,
                                     .is_warning = true});
}

bool view_build_with_advice(struct view *view, const struct profile *profile,
                            const struct view_options *options, bool shows_one_event,
                            struct notes *notes, struct error *err)
{
    if (!require_ids(profile, options, err) || !require_labels(profile, options, err) ||
        !view_build(view, profile, options, err))
        return false;
    warn_of_unknown_names(view, notes);
    if (shows_one_event && !options->event)
        list_other_events(view, notes);
    if (shows_one_event || options->event)
        warn_of_inputs_left_out(view, notes);
    if (tally_is_empty(view->total))
        notes_add(notes, (struct note){.text = empty_view_reason(view).text, .is_warning = true});
    return true;
}

static void add_advice(struct notes *notes, struct note problem, const char *remedy)
{
    struct buffer text = {0};
    buffer_printf(&text, "%s; ", problem.text);
    for (; *remedy; remedy++)
        if (*remedy != '`')
            buffer_add_char(&text, *remedy);
    problem.text = buffer_text(&text);
    notes_add(notes, problem);
    buffer_free(&text);
}

void advise_on_missing_symbols(const struct view *view, struct notes *notes)
{
    static const char advice[] =
        "no symbols were found; 'flamefold info' shows where they were looked for";
    static const char stripped[] =
        "it is stripped, so most of it has no names; give an unstripped copy with --symbol-dir, "
        "install its debug package, or set DEBUGINFOD_URLS";
    const size_t most_listed = 8;
    struct unnamed_use *uses = health_unnamed_by_module(view);
    struct buffer minor = {0};
    size_t minor_count = 0;
    for (size_t i = 0; i < view->profile->modules.count; i++) {
        const struct module *module = view->profile->modules.items[i];
        bool is_major = uses[i].weight > view->total.weight / 10;
        bool has_none = module->attempts && !module->symbols;
        if (is_major && (has_none || module->is_stripped))
            notes_add(notes,
                      (struct note){.subject = module->path, .text = has_none ? advice : stripped});
        else if (has_none && uses[i].is_shown && ++minor_count <= most_listed)
            buffer_printf(&minor, "%s%s", minor.size ? ", " : "", module->name);
    }
    if (minor_count > most_listed)
        buffer_printf(&minor, " and %zu more", minor_count - most_listed);
    if (minor_count)
        notes_add(notes, (struct note){.subject = buffer_text(&minor), .text = advice});
    buffer_free(&minor);
    free(uses);
}

void advise_on_recording(const struct view *view, struct notes *notes)
{
    static const char problem[] = "frame pointers seem to be missing, as many stacks stop at once";
    if (broken_stacks_are_many(&view->stacks))
        add_advice(notes, (struct note){.text = problem, .is_warning = true},
                   remedy_for_frame_pointers(toolchains_of(view).main));
    if (health_unnamed_generated(view) > view->total.weight / 10)
        add_advice(notes, (struct note){.text = "much generated code has no names"},
                   remedy_for_runtime_names(toolchains_of(view).of_unnamed_code));
}

void advise_on_budgets(const struct checks *checks, struct notes *notes)
{
    for (size_t i = 0; i < checks->count; i++)
        if (checks->items[i].matches_nothing)
            notes_add(notes, (struct note){.text = "no function matches the budget",
                                           .quote = checks->items[i].pattern,
                                           .is_warning = true});
}

void advise_on_timeline(const struct timeline *timeline, struct notes *notes)
{
    if (!timeline->too_deep)
        return;
    struct buffer text = {0};
    buffer_printf(&text,
                  "the Timeline does not follow the total weight of functions that lie under %d "
                  "or more others, of which there are %zu; --root shortens the stacks",
                  MOST_FUNCTIONS_ABOVE, timeline->too_deep);
    notes_add(notes, (struct note){.text = buffer_text(&text)});
    buffer_free(&text);
}

void advise_on_graph(const struct svg *svg, struct notes *notes)
{
    static const char advice[] =
        "the graph cannot zoom or search, as --max-size leaves no room for its script";
    if (svg->lacks_script)
        notes_add(notes, (struct note){.text = advice});
}
