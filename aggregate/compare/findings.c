#include "aggregate/compare/findings.h"

#include <math.h>
#include <stdlib.h>

/* Locating one takes a pass over the whole tree, and over all lines. */
enum { MOST_LOCATED = 300 };

static int compare_portions(const void *left, const void *right)
{
    const struct portion *a = left, *b = right;
    int order = COMPARE(fabs(b->after - b->before), fabs(a->after - a->before));
    return order ? order : shown_function_compare(a->function, b->function);
}

/* Lists the portions, and returns by node how much of the finding's change is there. */
static double *split_finding(const struct blame *blame, struct finding *finding)
{
    const struct view *view = &blame->changes->table->view;
    double *changes = alloc_zeroed(view->tree.count, sizeof *changes);
    bool *inside = alloc_zeroed(view->tree.count, sizeof *inside);
    struct registry portions = {0};
    for (node_id id = 1; id < view->tree.count; id++) {
        struct node_charge charge = blame->changes->nodes[id];
        bool is_charged = blame_row_at(blame, charge.owner) == finding->row;
        inside[id] = is_charged || (finding->row->by_total && inside[view->tree.nodes[id].parent]);
        if (!inside[id])
            continue;
        node_id holder = is_charged ? charge.call : charge.owner;
        const struct shown_function *key = holder ? view_function(view, holder) : NULL;
        struct portion *portion = registry_intern(&portions, &key, sizeof key, sizeof *portion);
        portion->before += charge.before;
        portion->after += charge.after;
        changes[id] = charge.after - charge.before;
    }
    for (size_t i = 0; i < portions.count; i++)
        ARRAY_PUSH(finding->portions, *(struct portion *)portions.items[i]);
    ARRAY_SORT(finding->portions, compare_portions);
    registry_free(&portions);
    free(inside);
    return changes;
}

/* From the top, the path follows the callee below which most of the change lies. */
void finding_locate(struct finding *finding, const struct blame *blame)
{
    const struct view *view = &blame->changes->table->view;
    double *changes = split_finding(blame, finding),
           direction = growth(finding->change) > 0 ? 1 : -1;
    node_id *best_child = alloc_zeroed(view->tree.count, sizeof *best_child);
    for (node_id id = (node_id)view->tree.count - 1; id > TREE_TOP; id--) {
        node_id parent = view->tree.nodes[id].parent, *best = &best_child[parent];
        changes[parent] += changes[id];
        if (!*best || direction * changes[id] > direction * changes[*best])
            *best = id;
    }
    for (node_id node = best_child[TREE_TOP]; node;
         node = blame_row_at(blame, node) == finding->row ? TREE_TOP : best_child[node])
        ARRAY_PUSH(finding->path, view_function(view, node));
    free(best_child);
    free(changes);
    finding->source =
        lines_compare(blame->changes, (uint32_t)(finding->row - blame->rows), finding->change);
}

double findings_growth(const struct findings *findings)
{
    double sum = 0;
    for (size_t i = 0; i < findings->count; i++)
        sum += growth(findings->items[i].change);
    return sum;
}

void finding_free(struct finding *finding)
{
    free(finding->path.items);
    free(finding->portions.items);
    free(finding->source.grown.items);
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    int order = COMPARE(fabs(growth(b->change)), fabs(growth(a->change)));
    return order ? order : shown_function_compare(a->row->function, b->row->function);
}

void findings_finish(struct findings *findings, const struct blame *blame)
{
    ARRAY_SORT(*findings, compare_findings);
    for (size_t i = 0; i < findings->count && i < MOST_LOCATED; i++)
        finding_locate(&findings->items[i], blame);
}
