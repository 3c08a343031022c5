#include "aggregate/compare/blame.h"

#include <stdlib.h>

#include "aggregate/view/name_patterns.h"

static void accept_rows(struct blame *blame)
{
    const struct changes *changes = blame->changes;
    bool *matches = name_patterns_match(&changes->options->accepted, &changes->table->view.frames);
    for (struct row *row = blame->rows; row < blame->rows + blame_row_count(blame); row++)
        row->accepted =
            growth(row_change(row)) > 0 && !row->excused && matches[registry_index(row->function)];
    free(matches);
}

static struct change total_without_accepted(const struct blame *blame)
{
    const struct changes *changes = blame->changes;
    const struct tree *tree = &changes->table->view.tree;
    uint32_t *keys = alloc_zeroed(tree->count, sizeof *keys);
    bool *is_below_caller = alloc_zeroed(tree->count, sizeof *is_below_caller);
    for (node_id id = 1; id < tree->count; id++) {
        const struct row *owner = blame_row_at(blame, changes->nodes[id].owner);
        is_below_caller[id] =
            is_below_caller[tree->nodes[id].parent] || (owner->accepted && owner->by_total);
        keys[id] = is_below_caller[id] || owner->accepted ? 0 : NO_KEY;
    }
    struct change change = changes_whole_without(changes, keys);
    /* What moved into an accepted function is in the base under another name, so it stays in. */
    for (const struct row *row = blame->rows; row < blame->rows + blame_row_count(blame); row++)
        if (row->accepted && !row->by_total && !(row->partner && row->partner->accepted))
            change.after += row->moved_in;
    free(is_below_caller);
    free(keys);
    return change;
}

struct blame blame_assign(const struct changes *changes)
{
    struct blame blame = {changes, NULL, changes->whole};
    blame.rows = alloc_zeroed(blame_row_count(&blame), sizeof *blame.rows);
    for (size_t i = 0; i < blame_row_count(&blame); i++) {
        struct row *row = &blame.rows[i];
        row->function = changes->table->view.frames.functions.items[i];
        row->tested = &changes->functions[i];
        if (has_grown(row_change(row)) || has_shrunk(row_change(row)))
            row->status = row_status_for(row, row_change(row));
    }
    blame_moves(&blame);
    accept_rows(&blame); /* So that no caller is blamed for them, */
    blame_callers(&blame);
    accept_rows(&blame); /* and again for the callers that were. */
    if (changes->options->accepted.count)
        blame.gated = total_without_accepted(&blame);
    return blame;
}
