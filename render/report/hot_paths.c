/* The heaviest call paths as an indented tree, for places that cannot show an SVG. */
#include <stdlib.h>

#include "aggregate/view/simplify.h"
#include "render/common/escape.h"
#include "render/report/sections.h"

enum { DEEPEST_INDENT = 32, LONGEST_CHAIN = 4 };

struct branch {
    struct tally total;
    const struct shown_function *function;
    node_id node, parent;
    uint32_t indent, chain; /* `chain` counts the frames above it that have no other hot callee. */
};

struct branches {
    struct branch *items;
    size_t count, capacity;
};

static int compare_weights(const void *left, const void *right)
{
    const struct branch *a = left, *b = right;
    int order = tally_compare(a->total, b->total);
    if (!order)
        order = shown_function_compare(a->function, b->function);
    return order ? order : COMPARE(a->node, b->node);
}

static int compare_parents(const void *left, const void *right)
{
    const struct branch *a = left, *b = right;
    return a->parent != b->parent ? COMPARE(a->parent, b->parent) : compare_weights(a, b);
}

/* Sorted by parent, then heaviest first. */
static struct branches hot_branches(const struct view *view, const struct tree *tree,
                                    const struct tally *totals, uint64_t least_weight)
{
    struct branches hot = {0};
    for (node_id id = 1; id < tree->count; id++)
        if (totals[id].weight >= least_weight)
            ARRAY_PUSH(hot, (struct branch){totals[id],
                                            frames_function(&view->frames, tree->nodes[id].key), id,
                                            tree->nodes[id].parent, 0, 0});
    ARRAY_SORT(hot, compare_parents);
    return hot;
}

static struct branches callees_of(const struct branches *hot, node_id parent)
{
    size_t low = 0, high = hot->count, count = 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (hot->items[middle].parent < parent)
            low = middle + 1;
        else
            high = middle;
    }
    while (low + count < hot->count && hot->items[low + count].parent == parent)
        count++;
    return (struct branches){count ? hot->items + low : NULL, count, 0};
}

/* Each line starts with a figure, so no name can close the code fence around them. */
static void write_line(const struct section_context *section, const struct branch *branch,
                       const char *name, struct buffer *out)
{
    buffer_printf(out, "%6s  ", section_share(section, branch->total).text);
    buffer_repeat(out, "  ", branch->indent < DEEPEST_INDENT ? branch->indent : DEEPEST_INDENT);
    escape_terminal(out, span_of(section_fit_name(section, name)));
    buffer_add_char(out, '\n');
}

/* Returns the number of lines. The middle of a long chain of calls that carry the same weight is
 * one line. */
static size_t write_tree(const struct section_context *section, const struct branches *hot,
                         struct buffer *out)
{
    struct branches work = {0};
    size_t lines = 0;
    for (struct branch at = {.node = TREE_TOP};; at = work.items[--work.count]) {
        struct branches callees = callees_of(hot, at.node);
        bool passes_on = at.node && callees.count == 1 &&
                         callees.items[0].total.weight >= at.total.weight - at.total.weight / 50;
        bool shown = at.node && (!passes_on || at.chain < LONGEST_CHAIN);
        if (shown && at.chain > LONGEST_CHAIN) {
            write_line(section, &at,
                       registry_format(section->texts, "… %s",
                                       figure_of(at.chain - LONGEST_CHAIN, "frame").text),
                       out);
            at.indent++;
        }
        if (shown)
            write_line(section, &at, at.function->name, out);
        lines += shown;
        while (callees.count) {
            struct branch callee = callees.items[--callees.count];
            callee.indent = at.indent + shown;
            callee.chain = passes_on ? at.chain + 1 : 0;
            ARRAY_PUSH(work, callee);
        }
        if (!work.count)
            break;
    }
    free(work.items);
    return lines;
}

void section_hot_paths(void *context, struct buffer *out)
{
    static const unsigned percents[] = {1, 2, 3, 5, 10, 20, 50, 100};
    const struct section_context *section = context;
    const struct view *view = section->report->view;
    struct tree collapsed, folded;
    struct tally *view_totals = tree_totals(&view->tree);
    simplify_libraries(view, &view->tree, view_totals, &collapsed, NULL);
    free(view_totals);
    simplify_recursion(view, &collapsed, &folded, NULL);
    struct tally *totals = tree_totals(&folded);
    struct buffer text = {0};
    size_t step = 0;
    for (;; step++) {
        struct branches hot =
            hot_branches(view, &folded, totals,
                         (uint64_t)((double)view->total.weight * percents[step] / 100 + 0.999));
        text.size = 0;
        size_t lines = view->total.weight ? write_tree(section, &hot, &text) : 0;
        free(hot.items);
        if (lines / 2 <= section->rows || step + 1 == COUNT_OF(percents))
            break;
    }
    if (text.size)
        buffer_printf(out,
                      "Calls of %u%% or more, with library internals collapsed and recursion "
                      "folded.\n\n```text\n%s```\n",
                      percents[step], buffer_text(&text));
    else
        buffer_add_text(out, "None.");
    buffer_free(&text);
    free(totals);
    tree_free(&collapsed);
    tree_free(&folded);
}
