#include "aggregate/totals/summary.h"

#include <stdlib.h>

#include "aggregate/model/walk.h"

/* The figures of a function or a module, during a walk of the tree. */
struct running_total {
    struct tally self, total;
    uint32_t open_frames; /* How often it is on the stack being walked. */
};

struct module_sum {
    const char *name; /* The key. */
    struct running_total sum;
};

/* A recursive function adds to its total only at its outermost frame. */
static void add_step(struct running_total *sum, const struct walk *walk, const struct tally *totals)
{
    if (!walk->entering) {
        sum->open_frames--;
        return;
    }
    tally_add(&sum->self, tree_self(walk->tree, walk->node));
    if (sum->open_frames++ == 0)
        tally_add(&sum->total, totals[walk->node]);
}

static int compare_by_self(const void *left, const void *right)
{
    const struct function_total *a = left, *b = right;
    int order = tally_compare(a->self, b->self);
    if (!order)
        order = tally_compare(a->total, b->total);
    return order ? order : shown_function_compare(a->function, b->function);
}

static int compare_by_total(const void *left, const void *right)
{
    const struct function_total *a = left, *b = right;
    int order = tally_compare(a->total, b->total);
    return order ? order : compare_by_self(left, right);
}

static int compare_modules(const void *left, const void *right)
{
    const struct module_total *a = left, *b = right;
    int order = tally_compare(a->self, b->self);
    if (!order)
        order = tally_compare(a->total, b->total);
    return order ? order : strcmp(a->name, b->name);
}

static int compare_threads(const void *left, const void *right)
{
    const struct thread_total *a = left, *b = right;
    int order = tally_compare(a->total, b->total);
    if (!order)
        order = strcmp(a->name, b->name);
    if (!order)
        order = COMPARE(a->tid, b->tid);
    return order ? order : COMPARE(a->pid, b->pid);
}

/* By function: the sum of its module, or NULL for a thread's or other group's frame. */
static struct running_total **find_module_sums(const struct view *view, struct registry *modules)
{
    const struct registry *functions = &view->frames.functions;
    static const char UNKNOWN[] = "[unknown]";
    struct running_total **sums = alloc_zeroed(functions->count, sizeof(struct running_total *));
    for (size_t i = 0; i < functions->count; i++) {
        const struct shown_function *function = functions->items[i];
        bool is_known = function->module && strcmp(function->module, UNKNOWN) != 0;
        const char *name = is_known ? function->module : UNKNOWN;
        if (function->kind == FRAME_GROUP)
            continue;
        struct module_sum *module = registry_intern(modules, &name, sizeof name, sizeof *module);
        sums[i] = &module->sum;
    }
    return sums;
}

static void list_functions(struct summary *summary, const struct view *view,
                           const struct running_total *sums)
{
    for (size_t i = 0; i < view->frames.functions.count; i++) {
        struct function_total row = {view->frames.functions.items[i], sums[i].self, sums[i].total};
        if (tally_is_empty(row.total))
            continue;
        ARRAY_PUSH(summary->functions, row);
        if (!row.function->named)
            tally_add(&summary->unnamed, row.self);
    }
    ARRAY_SORT(summary->functions, compare_by_self);
}

static void list_modules(struct summary *summary, const struct registry *modules)
{
    for (size_t i = 0; i < modules->count; i++) {
        const struct module_sum *module = modules->items[i];
        struct module_total row = {module->name, module->sum.self, module->sum.total};
        if (!tally_is_empty(row.total))
            ARRAY_PUSH(summary->modules, row);
    }
    ARRAY_SORT(summary->modules, compare_modules);
}

static void total_code(struct summary *summary, const struct view *view)
{
    struct registry modules = {0};
    struct running_total **module_of = find_module_sums(view, &modules);
    struct running_total *functions = alloc_zeroed(view->frames.functions.count, sizeof *functions);
    struct walk walk = walk_begin(&view->tree, NULL);
    while (walk_next(&walk)) {
        uint32_t index = view_function_index(view, walk.node);
        if (module_of[index]) {
            add_step(&functions[index], &walk, view->totals);
            add_step(module_of[index], &walk, view->totals);
        }
    }
    walk_end(&walk);
    list_functions(summary, view, functions);
    list_modules(summary, &modules);
    free(functions);
    free(module_of);
    registry_free(&modules);
}

static void total_threads(struct summary *summary, const struct view *view)
{
    struct registry threads = {0};
    for (size_t i = 0; i < view->profile->roots.count; i++) {
        const struct root *root = view->profile->roots.items[i];
        if (root->truncated)
            tally_add(&summary->truncated, view->roots[i].total);
        struct thread_total key = {.pid = root->pid, .tid = root->tid};
        key.name = view->roots[i].thread;
        if (!key.name || tally_is_empty(view->roots[i].total))
            continue;
        struct thread_total *thread =
            registry_intern(&threads, &key, sizeof key.name + 2 * sizeof key.pid, sizeof key);
        tally_add(&thread->total, view->roots[i].total);
    }
    for (size_t i = 0; i < threads.count; i++)
        ARRAY_PUSH(summary->threads, *(struct thread_total *)threads.items[i]);
    ARRAY_SORT(summary->threads, compare_threads);
    registry_free(&threads);
}

void summary_build(struct summary *summary, const struct view *view)
{
    *summary = (struct summary){0};
    total_code(summary, view);
    total_threads(summary, view);
}

void summary_free(struct summary *summary)
{
    free(summary->functions.items);
    free(summary->modules.items);
    free(summary->threads.items);
}

void summary_sort_by_total(struct summary *summary)
{
    ARRAY_SORT(summary->functions, compare_by_total);
}
