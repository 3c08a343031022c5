#include "aggregate/view/view.h"

#include <stdlib.h>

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

static void count_stack(struct view *view, node_id node, struct tally tally)
{
    if (node == TREE_TOP)
        node = tree_child(&view->tree, TREE_TOP, frames_add_group(&view->frames, NO_FRAMES));
    tree_count(&view->tree, node, tally);
}

static bool *find_nodes_with_samples(const struct tree *tree)
{
    bool *has_samples = alloc_zeroed(tree->count, sizeof *has_samples);
    for (node_id id = (node_id)tree->count - 1; id > TREE_TOP; id--) {
        has_samples[id] |= !tally_is_empty(tree->self[id]);
        has_samples[tree->nodes[id].parent] |= has_samples[id];
    }
    return has_samples;
}

/* Copies the selected roots of `tree` into the view, with frames in place of locations. */
static void copy_stacks(struct view *view, struct groups *groups, const struct tree *tree,
                        const bool *selected)
{
    bool *kept = find_nodes_with_samples(tree);
    node_id *copies = alloc_zeroed(tree->count, sizeof *copies);
    tree_init(&view->tree);
    /* A root may become several frames, and one more may stand for no frames. */
    tree_reserve(&view->tree,
                 tree->count + view->profile->roots.count * view->options->groups.count + 1);
    for (node_id id = 1; id < tree->count; id++) {
        struct node node = tree->nodes[id];
        kept[id] = kept[id] && (node.parent == TREE_TOP ? selected[node.key] : kept[node.parent]);
        if (!kept[id])
            continue;
        if (node.parent == TREE_TOP)
            copies[id] = add_group_frames(view, groups, profile_root_at(view->profile, node.key));
        else
            copies[id] =
                tree_child(&view->tree, copies[node.parent], view->frames.of_location[node.key]);
        if (!tally_is_empty(tree->self[id]))
            count_stack(view, copies[id], view_weighed(view, tree->self[id]));
    }
    free(copies);
    free(kept);
}

/* Adds up the selected stacks of `tree` by their root, by their leaf and altogether. */
static void add_up_stacks(struct view *view, const struct tree *tree, const bool *selected)
{
    uint32_t *root_of = alloc_zeroed(tree->count, sizeof *root_of);
    for (node_id id = 1; id < tree->count; id++) {
        struct node node = tree->nodes[id];
        root_of[id] = node.parent == TREE_TOP ? node.key : root_of[node.parent];
        if (tally_is_empty(tree->self[id]) || !selected[root_of[id]])
            continue;
        struct tally self = view_weighed(view, tree->self[id]);
        if (node.parent != TREE_TOP)
            tally_add(&view->by_leaf[node.key], self);
        tally_add(&view->roots[root_of[id]].total, self);
        tally_add(&view->total, self);
    }
    free(root_of);
}

static void charge_lines(struct view *view, const struct tree *tree, const bool *selected)
{
    struct charge {
        location_id location;
        bool is_own, is_selected;
    } *charges = alloc_zeroed(tree->count, sizeof *charges);
    view->by_owner = alloc_zeroed(view->profile->locations.count, sizeof *view->by_owner);
    for (node_id id = 1; id < tree->count; id++) {
        struct node node = tree->nodes[id];
        struct charge above = charges[node.parent];
        if (node.parent == TREE_TOP) {
            charges[id].is_selected = selected[node.key];
        } else if (above.is_selected) {
            bool is_own = frames_function_at(&view->frames, node.key)->own;
            charges[id] = above.is_own && !is_own ? above : (struct charge){node.key, is_own, true};
            tally_add(&view->by_owner[charges[id].location], view_weighed(view, tree->self[id]));
        }
    }
    free(charges);
}

static void fill_tree(struct view *view, struct groups *groups)
{
    const struct profile *profile = view->profile;
    const struct view_options *options = view->options;
    bool *selected = view_select_roots(view, false);
    view->stacks = broken_stacks_find(profile, selected);
    view->stacks.broken = view_weighed(view, view->stacks.broken);
    view->stacks.total = view_weighed(view, view->stacks.total);

    struct tree filtered = {0}, folded = {0};
    const struct tree *source = &profile->tree;
    if (filter_is_needed(options)) {
        filter_tree(source, selected, &view->frames, options, &filtered);
        source = &filtered;
    }
    /* Before recursion is folded, which would move a leaf to the line of an earlier call. */
    add_up_stacks(view, source, selected);
    if (options->charges_lines)
        charge_lines(view, source, selected);
    if (options->fold_recursion) {
        recursion_fold_locations(source, view, (struct recursion_rules){0}, &folded);
        tree_free(&filtered);
        source = &folded;
    }
    copy_stacks(view, groups, source, selected);
    tree_free(&filtered);
    tree_free(&folded);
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
    free(view->roots);
    free(view->by_leaf);
    free(view->by_owner);
}

void view_reverse(struct view *view)
{
    struct tree reversed;
    tree_reverse(&view->tree, &reversed);
    tree_free(&view->tree);
    view->tree = reversed;
}
