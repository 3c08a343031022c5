/* The sections of a history. */
#include "render/commits/history.h"

#include "render/commits/steps.h"
#include "render/diff/figures.h"

/* The benchmarks of a page share its results. */
enum { MOST_BENCHMARKS = 100, RESULTS_IN_PAGE = 8000 };

/* With short names and one row in each table, a benchmark's section is shorter than this. */
enum { SECTION_CHARACTERS = 1500 };

static size_t count_steps(const struct track *track, double direction)
{
    size_t count = 0;
    for (size_t i = 0; i < track->points.count; i++) {
        struct step step = track->points.items[i].step;
        count += step.exists && direction * step.percent >= 0;
    }
    return count;
}

static void section_summary(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct history *history = section->document->history;
    size_t slower = 0, faster = 0, creeps = 0;
    for (size_t i = 0; i < history->tracks.count; i++) {
        slower += count_steps(&history->tracks.items[i], 1);
        faster += count_steps(&history->tracks.items[i], -1);
        creeps += history->tracks.items[i].creeps.count;
    }
    buffer_add_text(out, "### ");
    size_t start = out->size;
    list_count(slower, "slowdown", start, out);
    list_count(faster, "speed-up", start, out);
    list_count(creeps, "creeping slowdown", start, out);
    if (!history->tracks.count)
        buffer_add_text(out, "No results are kept with these commits");
    else
        buffer_printf(out, "%s in %s%s%s", out->size > start ? "" : "No change was found",
                      figure_of(history->count - 1 - history->earliest, "commit").text,
                      history->gaps.count ? ", with " : "",
                      history->gaps.count ? figure_of(history->gaps.count, "gap").text : "");
    section_given_title(context, out);
}

static void write_id(const struct section_context *section, const char *id, struct buffer *out)
{
    section_write_name(section, commit_short(id).text, false, out);
}

static void write_stray(const struct section_context *section, struct stray stray,
                        struct buffer *out)
{
    const char *const *commits = stray.kept->measurement.commits;
    buffer_add_text(out, "- The result of ");
    write_id(section, commits[HEAD], out);
    buffer_add_text(out, " against ");
    write_id(section, commits[BASE], out);
    buffer_add_text(out, " is not used, since ");
    write_id(section, commits[stray.kind == STRAY_BASE ? BASE : HEAD], out);
    if (stray.kind == STRAY_COPIED) {
        buffer_add_text(out, " was rewritten as ");
        write_id(section, stray.kept->commit, out);
    } else {
        buffer_add_text(out, " was rewritten, or is on another branch");
    }
    buffer_add_text(out, ".\n");
}

static void section_rewritten(void *context, struct buffer *out)
{
    const size_t most_strays = 5;
    const struct section_context *section = context;
    const struct history *history = section->document->history;
    size_t most = section->rows < most_strays ? section->rows : most_strays;
    for (size_t i = 0; i < history->strays.count && i < most; i++)
        write_stray(section, history->strays.items[i], out);
    if (history->strays.count > most)
        buffer_printf(out, "- %s not used either; JSON lists them.\n",
                      figure_of(history->strays.count - most, "more result").text);
}

static struct figure figure_of_estimate(struct estimate estimate, const struct point *point)
{
    return percent_interval(estimate.percent, estimate_margin(estimate),
                            point->measurement->threshold);
}

/* Of the latest chain, since nothing ties it to those before. */
static void write_net_change(const struct section_context *section, const struct track *track,
                             struct buffer *out)
{
    const struct commit *commits = section->document->history->commits;
    const struct point *last = &track->points.items[track->points.count - 1];
    buffer_add_text(out, "#### ");
    section_write_name(section, track->benchmark, false, out);
    buffer_printf(out, " · %s from ", figure_of_estimate(last->levels[0], last).text);
    write_id(section, commits[track->points.items[last->origin].commit].id, out);
    buffer_add_text(out, " to ");
    write_id(section, commits[last->commit].id, out);
    buffer_add_text(out, "\n\n");
}

/* The latest first, as in a log. */
static void write_steps(const struct section_context *section, const struct track *track,
                        struct buffer *out)
{
    static const struct column columns[] = {STEP_COLUMNS, {0}};
    struct table table = {.columns = columns};
    size_t rows = 0;
    for (size_t i = track->points.count; i-- > 0 && rows < section->rows;) {
        const struct point *point = &track->points.items[i];
        rows += point->step.exists;
        if (point->step.exists)
            step_add_cells(section, &table, section->document->history->commits,
                           track->points.items[point->previous].commit, point->commit,
                           shown_step_at(point));
    }
    if (!rows)
        return;
    section_finish_table(section, &table, count_steps(track, 0), "earlier step", out);
    buffer_add_text(out, "\n\n");
}

static void write_creep(const struct section_context *section, const struct track *track,
                        const struct creep *creep, struct buffer *out)
{
    const struct point *last = &track->points.items[creep->to];
    buffer_printf(out, "- **Creep:** %s over ", figure_of_estimate(creep->sum, last).text);
    commits_write(section, section->document->history->commits,
                  track->points.items[creep->from].commit, last->commit, false, out);
    buffer_printf(out, ", in %zu changes of which none is a step%s", creep->changes,
                  creep->function ? ", mostly in " : "");
    section_write_name(section, creep->function ? creep->function : "", false, out);
    buffer_add_text(out, ".\n");
}

static void write_creeps(const struct section_context *section, const struct track *track,
                         struct buffer *out)
{
    size_t count = track->creeps.count;
    for (size_t i = count > section->rows ? count - section->rows : 0; i < count; i++)
        write_creep(section, track, &track->creeps.items[i], out);
    section_finish_list(count, section->rows, "earlier creeping slowdown", out);
}

static void write_gaps(const struct section_context *section, const struct track *track,
                       struct buffer *out)
{
    const struct history *history = section->document->history;
    size_t count = 0;
    for (size_t i = history->gaps.count; i-- > 0;) {
        const struct gap *gap = &history->gaps.items[i];
        if (gap->track != track || count++ >= section->rows)
            continue;
        buffer_add_text(out, "- Gap: no result covers ");
        commits_write(section, history->commits, gap->from, gap->to, false, out);
        buffer_printf(out, ", so the effect of %s is not known.\n",
                      figure_of(gap->to - gap->from, "commit").text);
    }
    section_finish_list(count, section->rows, "earlier gap", out);
}

static const char *verdict_of(const struct measurement *measurement)
{
    bool is_accepted = measurement->outcome == OUTCOME_UNCHANGED && measurement->step.percent > 0;
    return is_accepted ? "accepted" : outcome_name(measurement->outcome);
}

static void write_results(const struct section_context *section, const struct track *track,
                          size_t rows, struct buffer *out)
{
    static const struct column columns[] = {{"Commit", COLUMN_NAME},
                                            {"Subject", COLUMN_NAME},
                                            {"Verdict", COLUMN_WORDS},
                                            {"Change of the total", COLUMN_NUMBER},
                                            {"Since the chain began", COLUMN_NUMBER},
                                            {0}};
    struct table table = {.columns = columns};
    size_t count = 0;
    for (size_t i = track->points.count; i-- > 0;) {
        const struct point *point = &track->points.items[i];
        const struct commit *commit = &section->document->history->commits[point->commit];
        if (!point->measurement || count++ >= rows)
            continue;
        table_add(&table, commit_short(commit->id).text);
        table_add(&table, section_fit_name(section, commit->subject));
        table_add(&table, verdict_of(point->measurement));
        table_add(&table, figure_of_estimate(point->change, point).text);
        table_add(&table, figure_of_estimate(point->levels[0], point).text);
    }
    buffer_add_text(out, "\n<details><summary>Each result</summary>\n\n");
    section_finish_table(section, &table, count, "earlier result", out);
    buffer_add_text(out, "\n\n</details>\n\n");
}

static void write_plot(const struct section_context *section, const struct track *track,
                       size_t points, struct buffer *out)
{
    points = points < 2 ? 2 : points;
    size_t first = track->points.count > points ? track->points.count - points : 0;
    buffer_add_text(out, "<div>\n");
    history_write_plot(section->document->history, track, first, out);
    buffer_add_text(out, "</div>\n\n");
    if (first)
        buffer_printf(out, "%s not drawn.\n\n", figure_of(first, "earlier point").text);
}

/* `share` is its part of the results that a page has room for. */
static void write_track(const struct section_context *section, const struct track *track,
                        size_t share, struct buffer *out)
{
    write_net_change(section, track, out);
    if (section->html)
        write_plot(section, track, section->rows > share ? section->rows : share, out);
    write_steps(section, track, out);
    write_creeps(section, track, out);
    write_gaps(section, track, out);
    write_results(section, track, section->html ? section_rows_or(section, share) : section->rows,
                  out);
}

/* A benchmark keeps its section for as long as anything else can be cut. */
static size_t tracks_with_room(const struct section_context *section)
{
    const struct report_options *options = section->document->options;
    size_t count = section->document->history->tracks.count,
           most = options->is_limited ? options->rows : MOST_BENCHMARKS,
           fitting = section->is_cramped ? options->max_length / SECTION_CHARACTERS + 1 : SIZE_MAX;
    most = fitting < most ? fitting : most;
    return count < most ? count : most;
}

static void section_benchmarks(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct history *history = section->document->history;
    size_t shown = tracks_with_room(section);
    for (size_t i = 0; i < shown; i++)
        write_track(section, &history->tracks.items[i], RESULTS_IN_PAGE / shown, out);
    if (history->tracks.count > shown)
        buffer_printf(out, "%s not shown.\n\n",
                      figure_of(history->tracks.count - shown, "more benchmark").text);
    if (history->tracks.count)
        buffer_add_text(
            out, "Each result is the ratio of two commits on one machine, and the ratios "
                 "are chained; a chain starts again at 0% after a gap. Percentages are "
                 "of the benchmark's total. The ± of a step's Change is what noise alone could "
                 "explain, and any other is a 95% interval.");
}

struct document history_document(const struct history *history,
                                 const struct report_options *options,
                                 const struct templates *templates)
{
    static const struct slot slots[] = {
        {"title", section_title},           {"summary", section_summary},
        {"notes", section_notes},           {"rewritten", section_rewritten},
        {"benchmarks", section_benchmarks}, {0},
    };
    return (struct document){.templates = templates,
                             .template_name = "history.md",
                             .default_title = "History of the benchmarks",
                             .slots = slots,
                             .options = options,
                             .notes = &history->notes,
                             .history = history};
}
