#include "render/graph/difference.h"

#include <math.h>
#include <stdlib.h>

#include "render/diff/figures.h"
#include "render/graph/caption.h"

#define NOISE "#dcdfe3"
#define RED "#f4756b"
#define BLUE "#6aaef5"

static const char *const REDS[] = {"#fbd5d0", "#f9aaa1", RED, "#ee5546"};
static const char *const BLUES[] = {"#d3e6fb", "#a3cbf8", BLUE, "#4493e8"};

const struct legend_entry DIFFERENCE_LEGEND[] = {
    {"more in head", RED},
    {"less in head", BLUE},
    {"within noise", NOISE},
    {"Struck out: only in base. Width: both sides together.", NULL},
    {0},
};

struct change *difference_measure(const struct drawing *drawing)
{
    const struct run_table *table = &drawing->comparison->table;
    const struct tree *tree = drawing->tree;
    const struct box *boxes = drawing->layout.boxes.items;
    size_t count = drawing->layout.boxes.count;
    /* By node: its own box, or that of its nearest caller that has one. */
    uint32_t *box_of = alloc_zeroed(tree->count, sizeof *box_of);
    for (uint32_t i = 0; i < count; i++)
        box_of[boxes[i].node] = i;
    for (node_id id = 1; id < tree->count; id++)
        box_of[id] = box_of[id] ? box_of[id] : box_of[tree->nodes[id].parent];
    uint32_t *keys = alloc_zeroed(table->view.tree.count, sizeof *keys);
    for (node_id id = 1; id < table->view.tree.count; id++)
        keys[id] = box_of[drawing->simple ? drawing->simple->copies[id] : id];

    struct amount *series = run_table_series(table, keys, count, false);
    struct change *changes = alloc_zeroed(count, sizeof *changes);
    const struct changes *tested = &drawing->comparison->changes;
    changes[0] = tested->whole; /* So that the total has one margin everywhere. */
    for (size_t i = count; i-- > 1;) {
        size_t parent = box_of[tree->nodes[boxes[i].node].parent];
        changes[i] = changes_test_part(tested, &series[i * table->count], false);
        for (size_t r = 0; r < table->count; r++)
            amount_add(&series[parent * table->count + r], series[i * table->count + r]);
    }
    free(series);
    free(keys);
    free(box_of);
    return changes;
}

const char *difference_colour(const struct comparison *comparison, struct change change)
{
    if (!has_grown(change) && !has_shrunk(change))
        return NOISE;
    double size = fabs(growth(change)), total = comparison->changes.whole.before;
    size_t shade =
        (size_t)(size >= total * 0.005) + (size >= total * 0.015) + (size >= total * 0.05);
    return (has_grown(change) ? REDS : BLUES)[shade];
}

void difference_describe(const struct comparison *comparison, struct change change,
                         struct buffer *out)
{
    const char *relation = change.after > 0 ? " of itself" : ", gone";
    buffer_printf(out, "base %s, head %s: %s of the total, %s%s%s",
                  diff_weight(comparison, change.before).text,
                  diff_weight(comparison, change.after).text,
                  diff_interval(comparison, change).text, diff_relative(change).text,
                  change.before > 0 ? relation : "",
                  has_grown(change) || has_shrunk(change) ? "" : ", within noise");
}

/* An SVG gets passed around, so it has no more of a path than tells the sides apart. */
static struct span short_label(const char *const *labels, enum side side)
{
    struct span label = span_of(labels[side]), name = span_basename(label), directory, rest;
    if (!span_equal(name, span_basename(span_of(labels[side == BASE ? HEAD : BASE]))) ||
        !span_split_last(label, "/", &directory, &rest))
        return name;
    return span_from(label, directory.size - span_basename(directory).size);
}

void difference_write_sides(const struct drawing *drawing, struct buffer *out)
{
    const double longest_label = 36;
    const struct comparison *comparison = drawing->comparison;
    for (enum side side = BASE; side < SIDES; side++) {
        buffer_printf(out, "%s<tspan font-weight=\"bold\">%s</tspan> ", side == BASE ? "" : " → ",
                      side == BASE ? "base (before)" : "head (after)");
        caption_write(short_label(comparison->labels, side), longest_label, out);
        buffer_printf(out, ": %s, %s",
                      diff_weight(comparison, side == BASE ? comparison->changes.whole.before
                                                           : comparison->changes.whole.after)
                          .text,
                      figure_of(comparison->table.counts[side], "run").text);
    }
    buffer_printf(out, " · %s", outcome_name(comparison->verdict.outcome));
}
