/* The report's first lines, which say where the weight goes. */
#include "render/common/empty_view.h"
#include "render/common/recording.h"
#include "render/report/sections.h"

static const char *const CHORE_NAMES[CHORES] = {NULL, "garbage collection",
                                                "the runtime's compiler"};

static void write_name(const struct section_context *section, const char *before,
                       const struct shown_function *function, struct buffer *out)
{
    buffer_add_text(out, before);
    section_write_name(section, function->name, false, out);
}

static void write_part(const struct section_context *section, const struct hot_part *part,
                       struct buffer *out)
{
    if (part->chore || part->callee)
        buffer_printf(out, ", with %s in ", section_share(section, part->tally).text);
    if (part->chore)
        buffer_add_text(out, CHORE_NAMES[part->chore]);
    else if (part->callee)
        write_name(section, part->callee->named ? "its calls to " : "its calls to unnamed code in ",
                   part->callee, out);
}

static void write_wait(const struct section_context *section, const struct hot_spot *spot,
                       struct buffer *out)
{
    if (spot->thread)
        write_name(section, "is ", spot->thread, out);
    if (spot->thread && spot->other_threads)
        buffer_printf(out, " and %s", figure_of(spot->other_threads, "other thread").text);
    buffer_add_text(out, spot->thread ? " waiting" : "is waiting");
    if (spot->function && strcmp(spot->function->name, PREEMPTED_FRAME) == 0)
        buffer_add_text(out, " for a CPU");
    else if (spot->function)
        write_name(section, " in ", spot->function, out);
    if (spot->caller)
        write_name(section, spot->function ? ", called by " : " in ", spot->caller, out);
}

static bool has_namesake(const struct hot_spots *spots, const struct shown_function *function)
{
    for (size_t i = 0; function && i < spots->count; i++) {
        const struct shown_function *other = spots->items[i].function;
        if (other && other != function && strcmp(other->name, function->name) == 0)
            return true;
    }
    return false;
}

static void write_spot(const struct section_context *section, const struct hot_spot *spot,
                       struct buffer *out)
{
    buffer_printf(out, "- **%s** ", section_share(section, spot->tally).text);
    if (spot->kind == HOT_WAITING)
        write_wait(section, spot, out);
    else if (spot->kind == HOT_CHORE)
        buffer_printf(out, "in %s", CHORE_NAMES[spot->chore]);
    else if (spot->kind == HOT_UNDER)
        write_name(section, spot->is_rest ? "elsewhere under " : "under ", spot->function, out);
    else
        write_name(section, "in ", spot->function, out);
    if (spot->kind != HOT_WAITING && has_namesake(&section->report->hot_spots, spot->function) &&
        spot->function->module) {
        buffer_add_text(out, " of ");
        section_write_name(section, spot->function->module, false, out);
    }
    write_part(section, &spot->part, out);
    buffer_add_char(out, '\n');
}

/* A chore that is spread over many functions is in no one spot. */
static void write_spread_chores(const struct section_context *section, struct buffer *out)
{
    const struct hot_spots *spots = &section->report->hot_spots;
    for (enum chore chore = CHORE_NONE + 1; chore < CHORES; chore++) {
        uint64_t told = 0;
        for (const struct hot_spot *spot = spots->items; spot && spot < spots->items + spots->count;
             spot++)
            told += (spot->chore == chore ? spot->tally.weight : 0) +
                    (spot->part.chore == chore ? spot->part.tally.weight : 0);
        struct tally all = spots->chores[chore];
        if (is_notable(all, section->report->view->total) && told < all.weight - all.weight / 5)
            buffer_printf(out, "- In all, %s takes %s\n", CHORE_NAMES[chore],
                          section_share(section, all).text);
    }
}

/* Where little is own code, modules and threads help to say whose the work is. */
static void write_broad_findings(const struct section_context *section, struct buffer *out)
{
    const size_t most = 3;
    const struct summary *summary = &section->report->summary;
    bool are_waits = section->report->hot_spots.are_waits;
    bool has_modules = summary->modules.count > 1 && !are_waits;
    for (size_t i = 0; has_modules && i < most && i < summary->modules.count; i++) {
        buffer_add_text(out, i ? ", " : "- By module: ");
        section_write_name(section, summary->modules.items[i].name, false, out);
        buffer_printf(out, " %s", section_share(section, summary->modules.items[i].self).text);
    }
    buffer_repeat(out, "\n", has_modules);
    if (!section->report->hot_spots.count) {
        for (size_t i = 0; i < most && i < summary->threads.count; i++) {
            buffer_printf(out, "- **%s** in the thread ",
                          section_share(section, summary->threads.items[i].total).text);
            section_write_name(section, summary->threads.items[i].name, false, out);
            buffer_add_char(out, '\n');
        }
    } else if (summary->threads.count > 1) {
        buffer_add_text(out, are_waits ? "- The thread that waits most is "
                                       : "- The busiest thread is ");
        section_write_name(section, summary->threads.items[0].name, false, out);
        buffer_printf(out, ", with %s\n",
                      section_share(section, summary->threads.items[0].total).text);
    }
}

static void write_findings(const struct section_context *section, struct buffer *out)
{
    const struct hot_spots *spots = &section->report->hot_spots;
    struct tally outside_own = section->report->attribution.outside_own;
    for (size_t i = 0; i < spots->count; i++)
        write_spot(section, &spots->items[i], out);
    write_spread_chores(section, out);
    if (!spots->is_mostly_own)
        write_broad_findings(section, out);
    else if (is_notable(outside_own, section->report->view->total))
        buffer_printf(out, "- In all, %s is in stacks with none of your code\n",
                      section_share(section, outside_own).text);
}

static void write_answer(const struct section_context *section, struct buffer *out)
{
    const struct view *view = section->report->view;
    if (tally_is_empty(view->total)) {
        buffer_printf(out, "Nothing to summarize: %s.\n", empty_view_reason(view).text);
        return;
    }
    if (view_lacks_stacks(view) && section->report->summary.unnamed.weight == view->total.weight) {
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
