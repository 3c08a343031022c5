#include "src/cli/advice.h"

#include <stdlib.h>

#include "aggregate/base/suggestion.h"
#include "aggregate/totals/health.h"
#include "render/common/empty_view.h"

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

bool view_build_with_advice(struct view *view, const struct profile *profile,
                            const struct view_options *options, bool shows_one_event,
                            struct notes *notes, struct error *err)
{
    if (!require_ids(profile, options, err) || !require_labels(profile, options, err) ||
        !view_build(view, profile, options, err))
        return false;
    if (shows_one_event && !options->event)
        list_other_events(view, notes);
    if (tally_is_empty(view->total))
        notes_add(notes, (struct note){.text = empty_view_reason(view).text, .is_warning = true});
    return true;
}

void advise_on_missing_symbols(const struct view *view, struct notes *notes)
{
    static const char advice[] =
        "no symbols were found; 'flamefold info' shows where they were looked for";
    uint64_t *weights = health_weights_without_symbols(view);
    for (size_t i = 0; i < view->profile->modules.count; i++) {
        const struct module *module = view->profile->modules.items[i];
        if (weights[i] > view->total.weight / 10)
            notes_add(notes, (struct note){.subject = module->path, .text = advice});
    }
    free(weights);
}

void advise_on_frame_pointers(const struct view *view, struct notes *notes)
{
    static const char advice[] =
        "frame pointers seem to be missing, as many stacks stop at once; build with "
        "-fno-omit-frame-pointer, or record with --call-graph dwarf";
    if (broken_stacks_are_many(&view->stacks))
        notes_add(notes, (struct note){.text = advice, .is_warning = true});
}

void advise_on_budgets(const struct checks *checks, struct notes *notes)
{
    for (size_t i = 0; i < checks->count; i++)
        if (checks->items[i].matches_nothing)
            notes_add(notes, (struct note){.text = "no function matches the budget",
                                           .quote = checks->items[i].pattern,
                                           .is_warning = true});
}

void advise_on_graph(const struct svg *svg, struct notes *notes)
{
    static const char advice[] =
        "the graph cannot zoom or search, as --max-size leaves no room for its script";
    if (svg->lacks_script)
        notes_add(notes, (struct note){.text = advice});
}
