/* The heaviest call paths as an indented tree, for places that cannot show an SVG. */
#include <stdlib.h>

#include "render/common/escape.h"
#include "render/report/sections.h"

enum { DEEPEST_INDENT = 32, LONGEST_CHAIN = 4, MOST_UNFOLDED_LINES = 200 };

struct branch {
    struct hot_call call;
    uint32_t indent;
    uint32_t chain;   /* The frames above it that have no other hot callee. */
    uint32_t omitted; /* Those of them that are right above it, and have no line. */
};

/* Each line starts with a figure, so no name can close the code fence around them. */
static void write_line(const struct section_context *section, const struct branch *branch,
                       const char *name, struct buffer *out)
{
    buffer_printf(out, "%6s  ", section_share(section, branch->call.total).text);
    buffer_repeat(out, "  ", branch->indent < DEEPEST_INDENT ? branch->indent : DEEPEST_INDENT);
    escape_terminal(out, span_of(section_fit_name(section, name)));
    buffer_add_char(out, '\n');
}

/* Writes the calls of this share or more in place of `out`, and returns the number of lines. The
 * middle of a long chain of library calls that carry the same weight is one line. With `folds_own`,
 * so is that of any other chain. */
static size_t write_calls(const struct section_context *section, unsigned percent, bool folds_own,
                          struct buffer *out)
{
    const struct report *report = section->report;
    uint64_t least_weight = hot_paths_least_weight(report->view, percent);
    ARRAY(struct branch) work = {0};
    size_t lines = out->size = 0;
    for (struct branch at = {.call.node = TREE_TOP};; at = work.items[--work.count]) {
        struct hot_call call = at.call;
        struct hot_paths callees = hot_paths_callees(&report->hot_paths, call.node, least_weight);
        bool passes_on =
            call.node && callees.count == 1 &&
            callees.items[0].total.weight >= call.total.weight - call.total.weight / 50;
        bool shown = call.node &&
                     (!passes_on || at.chain < LONGEST_CHAIN || (call.function->own && !folds_own));
        if (shown && at.omitted) {
            write_line(section, &at,
                       registry_format(section->texts, "… %s", figure_of(at.omitted, "frame").text),
                       out);
            at.indent++;
        }
        if (shown)
            write_line(section, &at, call.function->name, out);
        lines += shown;
        while (callees.count)
            ARRAY_PUSH(work, (struct branch){.call = callees.items[--callees.count],
                                             .indent = at.indent + shown,
                                             .chain = passes_on ? at.chain + 1 : 0,
                                             .omitted = shown || !call.node ? 0 : at.omitted + 1});
        if (!work.count)
            break;
    }
    free(work.items);
    return lines;
}

/* No higher share can shorten a very deep stack that holds all the weight. */
static bool must_fold_own(const struct section_context *section, struct buffer *scratch)
{
    if (section->rows < section->document->options->rows || section->is_cramped)
        return true;
    size_t lines = write_calls(section, 100, false, scratch);
    return lines > MOST_UNFOLDED_LINES && lines / 2 > section->rows;
}

void section_hot_paths(void *context, struct buffer *out)
{
    static const unsigned percents[] = {1, 2, 3, 5, 10, 20, 50, 100};
    const struct section_context *section = context;
    struct buffer text = {0};
    bool folds_own = must_fold_own(section, &text);
    size_t step = 0;
    while (write_calls(section, percents[step], folds_own, &text) / 2 > section->rows &&
           step + 1 < COUNT_OF(percents))
        step++;
    if (text.size)
        buffer_printf(out,
                      "Calls of %u%% or more, with library internals collapsed and recursion "
                      "folded.\n\n```text\n%s```\n",
                      percents[step], buffer_text(&text));
    else
        buffer_add_text(out, "None.");
    buffer_free(&text);
}
