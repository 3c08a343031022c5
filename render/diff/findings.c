/* The list of a comparison's findings, for a reader who has ten seconds. */
#include "render/diff/diff.h"

#include "render/diff/figures.h"

enum { MOST_FINDINGS = 5, MOST_UNSETTLED = 3, MOST_PORTIONS = 4, MOST_LINES = 3, MOST_CALLERS = 3 };

/* The nearest callers that are own code, or any where the function is not. */
static void write_path(const struct section_context *section, const struct finding *finding,
                       struct buffer *out)
{
    const struct shown_function *path[MOST_CALLERS + 1];
    size_t count = 0;
    bool cut = false;
    for (size_t i = finding->path.count; i-- > 0;) {
        const struct shown_function *function = finding->path.items[i];
        if ((finding->row->function->own && !function->own) ||
            (count && path[count - 1] == function))
            continue;
        cut = count == COUNT_OF(path);
        if (!cut)
            path[count++] = function;
    }
    if (count < 2)
        return;
    buffer_printf(out, "  - Path: %s", cut ? "… → " : "");
    while (count-- > 0) {
        section_write_name(section, path[count]->name, false, out);
        buffer_add_text(out, count ? " → " : "\n");
    }
}

static void write_portions(const struct section_context *section, const struct finding *finding,
                           struct buffer *out)
{
    const struct comparison *c = section->document->comparison;
    size_t listed = 0;
    for (size_t i = 0; i < finding->portions.count && listed < MOST_PORTIONS; i++) {
        const struct portion *portion = &finding->portions.items[i];
        double part = (portion->after - portion->before) / growth(finding->change);
        if (part < 0.03 || (!portion->function && part > 0.97))
            continue;
        buffer_add_text(out, listed++ ? ", " : "  - Spent in: ");
        if (portion->function)
            section_write_name(section, portion->function->name, false, out);
        buffer_printf(out, "%s %s", portion->function ? "" : "itself",
                      diff_growth(c, portion->after - portion->before).text);
    }
    buffer_repeat(out, "\n", listed > 0);
}

static void write_lines(const struct comparison *c, const struct source_lines *source,
                        struct buffer *out)
{
    for (size_t i = 0; i < source->grown.count && i < MOST_LINES; i++) {
        const struct line_change *line = &source->grown.items[i];
        buffer_printf(out, "%s%u", i ? ", " : "  - Lines: ", line->lines[HEAD]);
        if (line->lines[BASE] && line->lines[BASE] != line->lines[HEAD])
            buffer_printf(out, " (was %u)", line->lines[BASE]);
        buffer_printf(out, " %s", diff_growth(c, growth(line->change)).text);
    }
    buffer_repeat(out, "\n", source->grown.count > 0);
}

/* The name, and where it is. JSON has the whole path. */
static void write_function(const struct section_context *section, const struct finding *finding,
                           struct buffer *out)
{
    section_write_name(section, finding->row->function->name, false, out);
    if (!finding->source.file || !finding->source.line)
        return;
    const struct source_lines *source = &finding->source;
    buffer_add_text(out, " (");
    section_write_source_line(section,
                              (struct source_link){span_basename(span_of(source->file)).at,
                                                   source->is_linkable ? source->file : NULL,
                                                   source->line},
                              false, out);
    buffer_add_char(out, ')');
}

static void write_edit(const struct section_context *section, struct edit edit, struct buffer *out)
{
    buffer_add_text(out, ", at ");
    if (section)
        section_write_source_line(
            section,
            (struct source_link){edit.path, edit.is_linkable ? edit.path : NULL, edit.line}, false,
            out);
    else
        buffer_printf(out, "%s:%u", edit.path, edit.line);
}

void diff_write_touch(const struct section_context *section, struct touch touch, struct buffer *out)
{
    static const char *const starts[] = {
        [TOUCH_NOT_ASKED] = "",
        [TOUCH_UNKNOWN] = "It has no source lines in the repository, so the change may or may not "
                          "touch it",
        [TOUCH_NONE] = "The change touches neither it nor a caller in its stacks, so data or code "
                       "layout may be the cause",
        [TOUCH_ITSELF] = "The change touches it",
        [TOUCH_CALLER] = "The change does not touch it, but it touches its caller ",
        [TOUCH_CALLEE] = "The change does not touch it, but it touches its callee ",
    };
    buffer_add_text(out, starts[touch.kind]);
    if (touch.function)
        diff_write_name(section, touch.function->name, out);
    if (touch.kind == TOUCH_NONE && touch.edit.path)
        buffer_add_text(out, ", or the edit in the same file");
    if (touch.edit.path)
        write_edit(section, touch.edit, out);
}

static void write_touch(const struct section_context *section, struct touch touch,
                        struct buffer *out)
{
    if (touch.kind == TOUCH_NOT_ASKED)
        return;
    buffer_add_text(out, "  - ");
    diff_write_touch(section, touch, out);
    buffer_add_char(out, '\n');
}

static void write_finding(const struct section_context *section, const struct finding *finding,
                          enum finding_kind kind, struct buffer *out)
{
    const struct comparison *c = section->document->comparison;
    bool is_sure = kind != FINDING_DOUBTFUL && kind != FINDING_UNSETTLED &&
                   (kind != FINDING_ACCEPTED || has_grown(finding->change));
    buffer_printf(out, is_sure ? "- **%s** " : "- %s ", diff_interval(c, finding->change).text);
    write_function(section, finding, out);
    buffer_printf(out, " %s %s%s: %s → %s", is_sure ? "is" : "may be", status_name(finding->status),
                  finding->row->by_total ? ", with what it calls" : "",
                  diff_weight(c, finding->change.before).text,
                  diff_weight(c, finding->change.after).text);
    if (finding->change.before > 0)
        buffer_printf(out, " (%s)", diff_relative(finding->change).text);
    if (finding->row->moved_in + finding->row->moved_out > 0 && finding->row->partner) {
        buffer_printf(out, ", counting what moved %s ", finding->row->moved_in > 0 ? "from" : "to");
        section_write_name(section, finding->row->partner->function->name, false, out);
    }
    buffer_add_text(out, kind == FINDING_ACCEPTED ? ". That is accepted.\n" : "\n");
    write_touch(section, finding->touch, out);
    if (kind == FINDING_UNSETTLED)
        return;
    write_lines(c, &finding->source, out);
    write_path(section, finding, out);
    write_portions(section, finding, out);
}

static void write_kind(const struct section_context *section, enum finding_kind kind,
                       struct buffer *out)
{
    const struct findings *findings = &section->document->comparison->findings[kind];
    size_t most = kind == FINDING_UNSETTLED ? MOST_UNSETTLED : MOST_FINDINGS;
    most = section->rows < most ? section->rows : most;
    for (size_t i = 0; i < findings->count && i < most; i++)
        write_finding(section, &findings->items[i], kind, out);
    section_finish_list(findings->count, most, "more function", out);
}

static void write_wait(const struct section_context *section, const struct comparison *c,
                       struct buffer *out)
{
    const struct finding *wait = &c->wait;
    if (!wait->row) {
        buffer_add_text(out, c->verdict.gates.is_waiting && c->verdict.gates.wall == GATE_FAILED
                                 ? "- Wall time grew by more than CPU time did, so the head waits "
                                   "more, or does less in parallel.\n"
                                 : "");
        return;
    }
    buffer_add_text(out, "- ");
    write_function(section, wait, out);
    buffer_add_text(out, " waits longer");
    if (wait->portions.count && wait->portions.items[0].function) {
        buffer_add_text(out, " in ");
        section_write_name(section, wait->portions.items[0].function->name, false, out);
    }
    buffer_printf(out, ": %s → %s, over all threads%s\n",
                  diff_weight(c->waits, wait->change.before).text,
                  diff_weight(c->waits, wait->change.after).text,
                  wait->row->accepted ? ". That is accepted." : "");
    write_touch(section, wait->touch, out);
    write_path(section, wait, out);
}

static void write_moves(const struct section_context *section, const struct comparison *c,
                        struct buffer *out)
{
    size_t listed = 0, most = section->rows < MOST_FINDINGS ? section->rows : MOST_FINDINGS;
    for (const struct row *row = c->blame.rows; row < c->blame.rows + blame_row_count(&c->blame);
         row++) {
        double moved = growth(row->tested->charged);
        if (!row->excused || !row->partner || moved < c->changes.threshold || listed++ >= most)
            continue;
        buffer_printf(out, "- %s moved from ", diff_share(c, moved).text);
        section_write_name(section, row->partner->function->name, false, out);
        buffer_add_text(out, " to ");
        section_write_name(section, row->function->name, false, out);
        buffer_add_text(out, ", which adds nothing\n");
    }
    section_finish_list(listed, most, "more move", out);
}

/* What the verdict is about comes first. What is unsettled is left out where something else has
 * settled it. */
void section_findings(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct comparison *c = section->document->comparison;
    bool is_improvement = c->verdict.outcome == OUTCOME_IMPROVEMENT;
    write_wait(section, c, out);
    write_kind(section, is_improvement ? FINDING_IMPROVEMENT : FINDING_REGRESSION, out);
    write_kind(section, FINDING_DOUBTFUL, out);
    if (!is_improvement && !c->findings[FINDING_REGRESSION].count &&
        c->verdict.gates.wall != GATE_FAILED)
        write_kind(section, FINDING_UNSETTLED, out);
    write_kind(section, FINDING_ACCEPTED, out);
    write_kind(section, is_improvement ? FINDING_REGRESSION : FINDING_IMPROVEMENT, out);
    write_moves(section, c, out);
    if (c->verdict.may_be_fixed_time)
        buffer_add_text(
            out, "- Both sides take the same time. Does the benchmark run for a fixed time? "
                 "Then record it with `--work`, to compare the time for each unit of work.\n");
}
