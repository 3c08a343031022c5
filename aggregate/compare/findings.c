/* The step of a comparison that lists the changes to report, each with its call path. */
#include "aggregate/compare/steps.h"

#include <math.h>
#include <stdlib.h>

static int compare_portions(const void *left, const void *right)
{
    const struct portion *a = left, *b = right;
    int order = COMPARE(fabs(b->after - b->before), fabs(a->after - a->before));
    if (order || !a->function || !b->function)
        return order ? order : COMPARE(a->function != NULL, b->function != NULL);
    return shown_function_compare(a->function, b->function);
}

/* Lists the portions, and returns by node how much of the finding's change is there. */
static double *split_finding(const struct comparison *comparison, struct finding *finding)
{
    const struct view *view = &comparison->run_set->view;
    const struct row *row = finding->row;
    double *changes = alloc_zeroed(view->tree.count, sizeof *changes);
    bool *inside = alloc_zeroed(view->tree.count, sizeof *inside);
    struct registry portions = {0};
    for (node_id id = 1; id < view->tree.count; id++) {
        struct node_charge node_charge = comparison->node_charges[id];
        bool is_charged = comparison_row_at(comparison, node_charge.owner) == row;
        inside[id] = is_charged || (row->by_total && inside[view->tree.nodes[id].parent]);
        if (!inside[id])
            continue;
        node_id holder = is_charged ? node_charge.call : node_charge.owner;
        const struct shown_function *key = holder ? view_function(view, holder) : NULL;
        struct portion *portion = registry_intern(&portions, &key, sizeof key, sizeof *portion);
        portion->before += node_charge.before;
        portion->after += node_charge.after;
        changes[id] = node_charge.after - node_charge.before;
    }
    for (size_t i = 0; i < portions.count; i++)
        ARRAY_PUSH(finding->portions, *(struct portion *)portions.items[i]);
    ARRAY_SORT(finding->portions, compare_portions);
    registry_free(&portions);
    free(inside);
    return changes;
}

/* From the top, follows the callee below which most of the change lies. */
static void trace_finding(const struct comparison *comparison, struct finding *finding)
{
    const struct tree *tree = &comparison->run_set->view.tree;
    double *changes = split_finding(comparison, finding),
           direction = growth(finding->change) > 0 ? 1 : -1;
    node_id *best_child = alloc_zeroed(tree->count, sizeof *best_child);
    for (node_id id = (node_id)tree->count - 1; id > TREE_TOP; id--) {
        node_id parent = tree->nodes[id].parent, *best = &best_child[parent];
        changes[parent] += changes[id];
        if (!*best || direction * changes[id] > direction * changes[*best])
            *best = id;
    }
    while (best_child[finding->node] &&
           (!finding->node || comparison_row_at(comparison, finding->node) != finding->row))
        finding->node = best_child[finding->node];
    free(best_child);
    free(changes);
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    int order = COMPARE(fabs(growth(b->change)), fabs(growth(a->change)));
    return order ? order : shown_function_compare(a->row->function, b->row->function);
}

static void sort_and_trace(const struct comparison *comparison, struct findings *findings)
{
    ARRAY_SORT(*findings, compare_findings);
    for (size_t i = 0; i < findings->count && i < MOST_EXAMINED; i++)
        trace_finding(comparison, &findings->items[i]);
}

void findings_list(struct comparison *comparison)
{
    for (size_t i = 0; i < run_set_function_count(comparison->run_set); i++) {
        const struct row *row = &comparison->rows[i];
        struct finding finding = {.row = row, .change = row->by_total ? row->total : row->charged};
        finding.change.before += row->by_total ? 0 : row->moved_in;
        double size = fabs(growth(finding.change));
        if (row->status == STATUS_UNCHANGED || row->status == STATUS_MOVED || row->excused ||
            row->cause || size < comparison->noise_model.threshold || !(size > 0))
            continue;
        struct findings *list =
            growth(finding.change) > 0 ? &comparison->regressions : &comparison->improvements;
        ARRAY_PUSH(*list, finding);
    }
    sort_and_trace(comparison, &comparison->regressions);
    sort_and_trace(comparison, &comparison->improvements);
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        free(findings->items[i].portions.items);
    free(findings->items);
}
