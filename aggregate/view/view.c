#include "aggregate/view/view.h"

#include <inttypes.h>
#include <stdlib.h>

#include "aggregate/view/filter.h"
#include "aggregate/view/recursion.h"

static bool comm_is_allowed(struct view *view, const struct root *root)
{
    const struct view_options *options = view->options;
    if (!options->comms.count)
        return true;
    const char *name = groups_name(&view->groups, root, GROUP_COMM);
    const char *pool = groups_name(&view->groups, root, GROUP_POOL);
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

bool view_allows_thread(struct view *view, const struct root *root)
{
    return id_list_allows(&view->options->pids, root->pid) &&
           id_list_allows(&view->options->tids, root->tid) && comm_is_allowed(view, root);
}

static bool *select_roots(struct view *view, bool of_every_event)
{
    const struct registry *roots = &view->profile->roots;
    bool *selected = alloc_zeroed(roots->count, sizeof *selected);
    for (size_t i = 0; i < roots->count; i++) {
        const struct root *root = roots->items[i];
        selected[i] = (of_every_event || view->event.chosen[registry_index(root->event)]) &&
                      view_allows_thread(view, root);
    }
    return selected;
}

static node_id add_group_frames(struct view *view, const struct root *root)
{
    node_id node = TREE_TOP;
    for (size_t i = 0; i < view->options->groups.count; i++) {
        const char *name = groups_name(&view->groups, root, view->options->groups.items[i]);
        if (name)
            node = tree_child(&view->tree, node, labels_of_group(&view->labels, name));
    }
    /* With --root every stack starts where the user said, whatever is missing above. */
    if (root->truncated && view->options->mark_truncated && !view->options->root.count) {
        const char *name = profile_text(view->profile, span_of(TRUNCATED_FRAME));
        node = tree_child(&view->tree, node, labels_of_group(&view->labels, name));
    }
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
    if (node == TREE_TOP) {
        const char *name = profile_text(view->profile, span_of(NO_FRAMES));
        node = tree_child(&view->tree, TREE_TOP, labels_of_group(&view->labels, name));
    }
    tree_count(&view->tree, node, tally);
}

static bool *find_nodes_with_samples(const struct tree *tree)
{
    bool *has_samples = alloc_zeroed(tree->count, sizeof *has_samples);
    for (node_id id = (node_id)tree->count - 1; id > TREE_TOP; id--)
        if (has_samples[id] || !tally_is_empty(tree->self[id]))
            has_samples[id] = has_samples[tree->nodes[id].parent] = true;
    return has_samples;
}

/* Copies the selected roots of `tree` into the view, with labels in place of frames. Each node is
 * read before it adds any, as `tree` may be recycled. */
static void label_tree(struct view *view, const struct tree *tree, const bool *selected)
{
    bool *kept = find_nodes_with_samples(tree);
    struct copy {
        node_id node;
        uint32_t root;
    } *copies = alloc_zeroed(tree->count, sizeof *copies);
    for (node_id id = 1; id < tree->count; id++) {
        struct node node = tree->nodes[id];
        struct tally self = tree->self[id];
        kept[id] = kept[id] && (node.parent == TREE_TOP ? selected[node.key] : kept[node.parent]);
        if (!kept[id])
            continue;
        struct copy copy = copies[node.parent];
        if (node.parent == TREE_TOP)
            copy = (struct copy){add_group_frames(view, view->profile->roots.items[node.key]),
                                 node.key};
        else
            copy.node =
                tree_child(&view->tree, copy.node, labels_of_frame(&view->labels, node.key));
        copies[id] = copy;
        if (tally_is_empty(self))
            continue;
        self = view_weighed(view, self);
        if (node.parent != TREE_TOP)
            tally_add(&view->by_leaf[node.key], self);
        tally_add(&view->by_root[copy.root], self);
        tally_add(&view->total, self);
        count_stack(view, copy.node, self);
    }
    free(copies);
    free(kept);
}

static void fill_tree(struct view *view)
{
    const struct view_options *options = view->options;
    bool *selected = select_roots(view, false);
    view->stacks = broken_stacks_find(view->profile, selected);
    view->stacks.broken = view_weighed(view, view->stacks.broken);
    view->stacks.total = view_weighed(view, view->stacks.total);
    struct tree filtered = {0}, *source = &view->profile->tree;
    if (filter_is_needed(options) || options->fold_recursion) {
        view_select_stacks(view, false, &filtered);
        source = &filtered;
    }
    /* A root may become several frames, and one more may stand for no frames. */
    size_t headroom = view->profile->roots.count * options->groups.count + 1;
    struct tree readable = *source;
    if (source == &filtered || options->consumes_tree)
        readable = tree_recycle(source, headroom, &view->tree);
    else
        tree_init(&view->tree);
    label_tree(view, &readable, selected);
    tree_free(&filtered);
    free(selected);
}

void view_select_stacks(struct view *view, bool of_every_event, struct tree *out)
{
    bool *selected = select_roots(view, of_every_event);
    filter_tree(&view->labels, selected, out);
    free(selected);
    if (!view->options->fold_recursion)
        return;
    struct tree filtered = *out;
    struct identity *identities =
        recursion_identify_frames(view->profile, view->options->addresses);
    recursion_fold(&filtered, identities, view->profile->frames.count, true, out, NULL);
    free(identities);
    tree_free(&filtered);
}

/* Else such an option would seem to have found no samples. */
static bool require_ids(const struct profile *profile, const struct view_options *options,
                        struct error *err)
{
    bool has_pids = !profile->roots.count, has_tids = has_pids;
    for (size_t i = 0; i < profile->roots.count; i++) {
        const struct root *root = profile->roots.items[i];
        has_pids |= root->pid != NO_ID;
        has_tids |= root->tid != NO_ID;
    }
    const char *lacking = options->pids.count && !has_pids   ? "pid"
                          : options->tids.count && !has_tids ? "tid"
                                                             : NULL;
    return !lacking || fail(err, "--%s cannot be used: the samples carry no %s", lacking, lacking);
}

bool view_build(struct view *view, struct profile *profile, const struct view_options *options,
                struct error *err)
{
    *view = (struct view){.profile = profile, .options = options};
    if (!require_ids(profile, options, err) ||
        !event_choose(profile, options->event, &view->event, err))
        return false;
    if (!options->event && !options->keeps_other_events)
        event_note_others(profile, &view->event);
    view->unit = options->weigh_samples ? UNIT_SAMPLES : view->event.unit;
    view->by_root = alloc_zeroed(profile->roots.count, sizeof *view->by_root);
    view->by_leaf = alloc_zeroed(profile->frames.count, sizeof *view->by_leaf);
    labels_init(&view->labels, profile, options);
    groups_init(&view->groups, profile);
    fill_tree(view);
    if (tally_is_empty(view->total))
        profile_add_note(profile, (struct note){.text = view_why_empty(view), .is_warning = true});
    return true;
}

void view_free(struct view *view)
{
    event_choice_free(&view->event);
    labels_free(&view->labels);
    groups_free(&view->groups);
    tree_free(&view->tree);
    free(view->by_root);
    free(view->by_leaf);
}

void view_reverse(struct view *view)
{
    struct tree reversed;
    tree_reverse(&view->tree, &reversed);
    tree_free(&view->tree);
    view->tree = reversed;
}

void view_note_missing_symbols(const struct view *view)
{
    struct profile *profile = view->profile;
    uint64_t *weights = alloc_zeroed(profile->modules.count, sizeof *weights);
    for (frame_id id = 0; id < profile->frames.count; id++) {
        const struct module *module = profile_frame_at(profile, id)->module;
        if (module && module->attempts && !module->symbols)
            weights[registry_index(module)] +=
                profile_frame_at(profile, id)->name ? 0 : view->by_leaf[id].weight;
    }
    for (size_t i = 0; i < profile->modules.count; i++)
        if (weights[i] > view->total.weight / 10)
            profile_add_note(
                profile,
                (struct note){.subject = ((const struct module *)profile->modules.items[i])->path,
                              .text = "no symbols were found; 'flamefold info' shows where they "
                                      "were looked for"});
    free(weights);
}

void view_note_frame_pointers(const struct view *view)
{
    if (broken_stacks_are_many(&view->stacks))
        profile_add_note(
            view->profile,
            (struct note){
                .text = "frame pointers seem to be missing, as many stacks stop at once; build "
                        "with -fno-omit-frame-pointer, or record with --call-graph dwarf",
                .is_warning = true});
}

const char *view_why_empty(const struct view *view)
{
    struct profile *profile = view->profile;
    if (view->total.samples)
        return "every sample has a weight of 0; try --weight samples";
    if (view->options->weigh_samples && view->event.total.weight && !view->event.total.samples)
        return "the input has weights but no counts of samples";
    if (view->event.total.weight && !view->event.total.samples)
        return "the filters leave out every stack";
    if (view->event.total.samples)
        return profile_format(profile, "the filters leave out all %" PRIu64 " samples",
                              view->event.total.samples);
    if (profile->roots.count)
        return "the chosen event has no samples, though others do";
    if (profile_sum_of_inputs(profile).unselected)
        return "--time or --cpu leaves out every sample";
    if (profile_is_incomplete(profile))
        return "the recording was cut short before its first sample";
    return "the recording has no samples";
}
