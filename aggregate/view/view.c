#include "aggregate/view/view.h"

#include <stdlib.h>

#include "aggregate/base/task.h"
#include "aggregate/view/filter.h"
#include "aggregate/view/groups.h"
#include "aggregate/view/recursion.h"

static bool comm_is_allowed(const struct view_options *options, struct groups *groups,
                            const struct root *root)
{
    if (!options->comms.count)
        return true;
    const char *name = groups_name(groups, root, (struct group){.by = GROUP_COMM});
    const char *pool = groups_name(groups, root, (struct group){.by = GROUP_POOL});
    for (size_t i = 0; name && i < options->comms.count; i++) {
        struct span list = span_of(options->comms.items[i]);
        if (span_is(list, name)) /* A name may itself hold a comma. */
            return true;
        while (list.size) {
            struct span wanted = span_split(&list, ',');
            if (span_is(wanted, name) || span_is(wanted, pool))
                return true;
        }
    }
    return false;
}

static bool labels_are_allowed(const struct label_filters *filters, const struct label_set *set)
{
    for (size_t i = 0; i < filters->count; i++) {
        size_t count, at = 0;
        const struct label *labels = label_set_find(set, span_of(filters->items[i].key), &count);
        while (at < count && !patterns_match(&filters->items[i].values, labels[at].value))
            at++;
        if (at == count)
            return false;
    }
    return true;
}

static void describe_roots(struct view *view, struct groups *groups)
{
    const struct view_options *options = view->options;
    view->roots = alloc_zeroed(view->profile->roots.count, sizeof *view->roots);
    for (uint32_t i = 0; i < view->profile->roots.count; i++) {
        const struct root *root = profile_root_at(view->profile, i);
        const char *thread = groups_name(groups, root, (struct group){.by = GROUP_COMM});
        view->roots[i].thread = thread ? registry_text(&view->frames.names, span_of(thread)) : NULL;
        view->roots[i].allowed = id_list_allows(&options->pids, root->pid) &&
                                 id_list_allows(&options->tids, root->tid) &&
                                 comm_is_allowed(options, groups, root) &&
                                 labels_are_allowed(&options->labels, root->labels);
    }
}

bool *view_select_roots(const struct view *view, bool of_every_event)
{
    const struct registry *roots = &view->profile->roots;
    bool *selected = alloc_zeroed(roots->count, sizeof *selected);
    for (size_t i = 0; i < roots->count; i++) {
        const struct root *root = roots->items[i];
        selected[i] = (of_every_event || view->event.chosen[registry_index(root->event)]) &&
                      view->roots[i].allowed;
    }
    return selected;
}

static node_id add_group_frames(struct view *view, struct groups *groups, const struct root *root)
{
    node_id node = TREE_TOP;
    for (size_t i = 0; i < view->options->groups.count; i++) {
        const char *name = groups_name(groups, root, view->options->groups.items[i]);
        if (name)
            node = tree_child(&view->tree, node, frames_add_group(&view->frames, name));
    }
    /* With --root every stack starts where the user said, whatever is missing above. */
    if (root->truncated && view->options->mark_truncated && !view->options->root.count)
        node = tree_child(&view->tree, node, frames_add_group(&view->frames, TRUNCATED_FRAME));
    return node;
}

struct tally view_weighed(const struct view *view, struct tally tally)
{
    if (view->options->weigh_samples)
        tally.weight = tally.samples;
    return tally;
}

static node_id count_stack(struct view *view, node_id node, struct tally tally)
{
    if (node == TREE_TOP)
        node = tree_child(&view->tree, TREE_TOP, frames_add_group(&view->frames, NO_FRAMES));
    tree_count(&view->tree, node, tally);
    return node;
}

/* The last stack that went into the view, by index in the filter's stack. */
struct copied_frame {
    node_id node;
    uint32_t owner; /* The index of the nearest own frame, or 0. */
};

struct copier {
    struct view *view;
    struct groups *groups;
    ARRAY(struct copied_frame) frames;
};

/* Adds the filter's stack to the totals by root, by leaf and by owner. */
static void add_up_stack(struct copier *copier, const struct filter *filter, struct tally self)
{
    struct view *view = copier->view;
    const uint32_t *keys = filter->stack.items;
    size_t last = filter->stack.count - 1;
    tally_add(&view->roots[keys[0]].total, self);
    tally_add(&view->total, self);
    if (last)
        tally_add(&view->by_leaf[keys[last]], self);
    if (!view->by_owner)
        return;
    struct copied_frame *frames = ARRAY_RESERVE(copier->frames, last + 1);
    frames[0].owner = 0;
    for (size_t i = filter->shared ? filter->shared : 1; i <= last; i++)
        frames[i].owner =
            frames_function_at(&view->frames, keys[i])->own ? (uint32_t)i : frames[i - 1].owner;
    if (last)
        tally_add(&view->by_owner[keys[frames[last].owner ? frames[last].owner : last]], self);
}

/* Copies the filter's stack into the view, with frames in place of locations. */
static node_id copy_stack(struct copier *copier, const struct filter *filter, struct tally self)
{
    struct view *view = copier->view;
    const uint32_t *keys = filter->stack.items;
    struct copied_frame *frames = ARRAY_RESERVE(copier->frames, filter->stack.count);
    if (!filter->shared)
        frames[0].node =
            add_group_frames(view, copier->groups, profile_root_at(view->profile, keys[0]));
    for (size_t i = filter->shared ? filter->shared : 1; i < filter->stack.count; i++)
        frames[i].node =
            tree_child(&view->tree, frames[i - 1].node, view->frames.of_location[keys[i]]);
    return count_stack(view, frames[filter->stack.count - 1].node, self);
}

static void copy_stacks(struct copier *copier, const bool *selected)
{
    struct view *view = copier->view;
    const struct tree *tree = &view->profile->tree;
    tree_reserve(&view->tree, tree->count + tree->count / 8); /* A root may be several frames. */
    struct filter filter = filter_begin(tree, selected, &view->frames, view->options);
    while (filter_next(&filter)) {
        struct tally self = view_weighed(view, tree_self(tree, filter.walk.node));
        add_up_stack(copier, &filter, self);
        if (view->options->fold_recursion)
            continue;
        node_id end = copy_stack(copier, &filter, self);
        if (view->places)
            view->places[filter.walk.node] = end;
    }
    filter_end(&filter);
}

/* The stacks have been added up already, since folding would move a leaf to the line of an earlier
 * call. */
static void copy_folded_stacks(struct copier *copier, const bool *selected)
{
    struct view *view = copier->view;
    struct tree filtered, folded;
    filter_tree(&view->profile->tree, selected, &view->frames, view->options, &filtered,
                view->places);
    recursion_fold(&filtered, view, (struct recursion_merger){0}, &folded, view->places);
    tree_free(&filtered);
    node_id *ends = alloc_zeroed(folded.count, sizeof *ends);
    struct filter filter = filter_begin(&folded, selected, &view->frames, NULL);
    while (filter_next(&filter))
        ends[filter.walk.node] =
            copy_stack(copier, &filter, view_weighed(view, tree_self(&folded, filter.walk.node)));
    filter_end(&filter);
    for (size_t id = 0; view->places && id < view->profile->tree.count; id++)
        view->places[id] = ends[view->places[id]];
    free(ends);
    tree_free(&folded);
}

static void *find_broken_stacks(void *context)
{
    struct view *view = context;
    bool *selected = view_select_roots(view, false);
    view->stacks = broken_stacks_find(view->profile, selected);
    view->stacks.broken = view_weighed(view, view->stacks.broken);
    view->stacks.total = view_weighed(view, view->stacks.total);
    free(selected);
    return NULL;
}

static void fill_tree(struct view *view, struct groups *groups)
{
    const struct profile *profile = view->profile;
    struct task_thread beside;
    task_start(&beside, view_is_worth_threads(view), find_broken_stacks, view);
    bool *selected = view_select_roots(view, false);
    if (view->options->keeps_places)
        view->places = alloc_zeroed(profile->tree.count, sizeof *view->places);
    if (view->options->charges_lines)
        view->by_owner = alloc_zeroed(profile->locations.count, sizeof *view->by_owner);

    struct copier copier = {.view = view, .groups = groups};
    tree_init(&view->tree);
    copy_stacks(&copier, selected);
    if (view->options->fold_recursion)
        copy_folded_stacks(&copier, selected);
    view->totals = tree_totals(&view->tree);
    task_wait(&beside);
    free(copier.frames.items);
    free(selected);
}

bool view_build(struct view *view, const struct profile *profile,
                const struct view_options *options, struct error *err)
{
    *view = (struct view){.profile = profile, .options = options};
    if (!event_choose(profile, options->event, &view->event, err))
        return false;
    view->unit = options->weigh_samples ? UNIT_SAMPLES : view->event.unit;
    view->by_leaf = alloc_zeroed(profile->locations.count, sizeof *view->by_leaf);
    frames_build(&view->frames, profile, options);
    struct groups groups;
    groups_init(&groups, profile);
    describe_roots(view, &groups);
    fill_tree(view, &groups);
    groups_free(&groups);
    return true;
}

void view_free(struct view *view)
{
    event_choice_free(&view->event);
    frames_free(&view->frames);
    tree_free(&view->tree);
    free(view->totals);
    free(view->places);
    free(view->roots);
    free(view->by_leaf);
    free(view->by_owner);
}

void view_reverse(struct view *view)
{
    free(view->totals);
    view->totals = NULL;
    struct tree reversed;
    tree_reverse(&view->tree, &reversed);
    tree_free(&view->tree);
    view->tree = reversed;
}

bool view_is_worth_threads(const struct view *view)
{
    const size_t fewest_nodes = 2000;
    return view->options->jobs > 1 && view->profile->tree.count >= fewest_nodes;
}

bool view_is_filtered(const struct view *view)
{
    const struct view_options *options = view->options;
    bool is_filtered = options->focus.count || options->ignore.count || options->root.count ||
                       options->labels.count;
    return is_filtered || profile_sum_of_inputs(view->profile).filtered;
}
