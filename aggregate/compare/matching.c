#include "aggregate/compare/matching.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/compare/script_matching.h"
#include "aggregate/names/stable_name.h"

/* A function with a smaller share may be missing from a side by chance. */
static const double LEAST_TELLING_SHARE = 0.001;

/* The functions whose names differ only in such numbers. */
struct family {
    const char *name; /* The key. */
    bool is_renumbered;
    size_t in_head;
    const char *name_in_head;
};

/* By node, then side: the mean share of a run's weight that is in stacks through it. */
static double (*shares_by_node(const struct run_table *table, const struct tree *tree))[SIDES]
{
    double(*shares)[SIDES] = alloc_zeroed(tree->count, sizeof *shares);
    for (const struct run *run = table->runs; run < table->runs + table->count; run++)
        for (size_t i = 0; run->total.weight > 0 && i < run->stacks.count; i++)
            shares[run->stacks.items[i].node][run->side] +=
                run_amount(run, run->stacks.items[i].tally).weight / run->total.weight /
                (double)table->counts[run->side];
    for (node_id id = (node_id)tree->count - 1; id > TREE_TOP; id--)
        for (enum side side = BASE; side < SIDES; side++)
            shares[tree->nodes[id].parent][side] += shares[id][side];
    return shares;
}

/* NULL if its name has no such number. */
static struct family *family_of(struct run_table *table, struct registry *families,
                                const struct shown_function *function)
{
    struct buffer text = {0};
    struct family *family = NULL;
    if (function->kind != FRAME_GROUP && !function->script &&
        family_name(span_of(function->name), &text)) {
        const char *name = profile_text(table->profile, buffer_span(&text));
        family = registry_intern(families, &name, sizeof name, sizeof *family);
    }
    buffer_free(&text);
    return family;
}

static uint32_t add_function(struct run_table *table, struct shown_function function,
                             const char *name)
{
    function.bare_name = name == function.name || function.script ? function.bare_name : name;
    function.name = name;
    struct shown_function *added =
        registry_intern(&table->view.frames.functions, &name, sizeof name, sizeof function);
    if (!added->bare_name || (function.script && !added->script))
        *added = function;
    return registry_index(added);
}

/* If a member is on one side only, the numbers of the others cannot be trusted, so the family
 * becomes one function. Otherwise api::v1 and api::v2 stay two. */
static void add_functions(struct run_table *table, const struct registry *functions,
                          double (*shares)[SIDES])
{
    struct registry families = {0};
    const char **script_names = script_matching_names(functions, shares, table->profile);
    for (size_t i = 0; i < functions->count; i++) {
        const struct shown_function *function = functions->items[i];
        struct family *family = family_of(table, &families, function);
        double most = fmax(shares[i][BASE], shares[i][HEAD]);
        if (family && most >= LEAST_TELLING_SHARE)
            family->is_renumbered |= is_negligible(fmin(shares[i][BASE], shares[i][HEAD]), most);
        if (family && shares[i][HEAD] > 0 && !family->in_head++)
            family->name_in_head = function->name;
    }
    for (size_t i = 0; i < functions->count; i++) {
        const struct shown_function *function = functions->items[i];
        const struct family *family = family_of(table, &families, function);
        const char *name = function->name;
        if (family && family->is_renumbered && family->in_head)
            name = family->in_head == 1 ? family->name_in_head : family->name;
        if (function->script)
            name = script_names[i];
        table->function_of[i] = add_function(table, *function, name);
    }
    registry_free(&families);
    free(script_names);
}

/* Where the builds are programs of different names, so are their main threads, and no path would
 * match. Such a first frame is left out. */
static bool is_unmatched_root(const struct view *from, node_id id, const double *shares,
                              bool is_leaf)
{
    const struct shown_function *function = view_function(from, id);
    return !from->tree.nodes[id].parent && !is_leaf && !function->module &&
           !(fmin(shares[BASE], shares[HEAD]) > 0) && shares[BASE] + shares[HEAD] >= 0.5 &&
           strcmp(function->name, TRUNCATED_FRAME) != 0;
}

static void add_nodes(struct run_table *table, const struct view *from, double (*shares)[SIDES])
{
    bool *is_leaf = alloc_zeroed(from->tree.count, sizeof *is_leaf);
    for (const struct run *run = table->runs; run < table->runs + table->count; run++)
        for (size_t i = 0; i < run->stacks.count; i++)
            is_leaf[run->stacks.items[i].node] = true;
    for (node_id id = 1; id < from->tree.count; id++) {
        uint32_t function = frame_function_index(from->tree.nodes[id].key);
        if (!is_unmatched_root(from, id, shares[function], is_leaf[id]))
            table->node_of[id] =
                tree_child(&table->view.tree, table->node_of[from->tree.nodes[id].parent],
                           frame_of(table->function_of[function], false));
    }
    free(is_leaf);
}

void match_functions(struct run_table *table, const struct view *from)
{
    const struct tree *tree = &from->tree;
    table->node_of = alloc_zeroed(tree->count, sizeof *table->node_of);
    table->function_of = alloc_zeroed(from->frames.functions.count, sizeof *table->function_of);
    tree_init(&table->view.tree);
    /* Against a run with no stacks, every function of the others would seem to be new or gone. */
    if (table->totals_only) {
        add_function(table, (struct shown_function){.kind = FRAME_GROUP}, "[whole run]");
        for (node_id id = 0; id < tree->count; id++)
            table->node_of[id] = tree_child(&table->view.tree, TREE_TOP, frame_of(0, false));
        return;
    }
    double(*of_node)[SIDES] = shares_by_node(table, tree);
    double(*of_function)[SIDES] = alloc_zeroed(from->frames.functions.count, sizeof *of_function);
    for (node_id id = 1; id < tree->count; id++)
        for (enum side side = BASE; side < SIDES; side++)
            of_function[frame_function_index(tree->nodes[id].key)][side] += of_node[id][side];
    add_functions(table, &from->frames.functions, of_function);
    add_nodes(table, from, of_function);
    table->view.frames.has_stable_names = true;
    for (size_t i = 0; i < from->frames.symbols.count; i++) {
        const struct shown_symbol *symbol = from->frames.symbols.items[i];
        frames_add_symbol(&table->view.frames, symbol->raw, table->function_of[symbol->function]);
    }
    free(of_function);
    free(of_node);
}
