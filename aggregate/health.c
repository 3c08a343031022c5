#include "aggregate/health.h"

#include <stdlib.h>

struct path {
    bool selected, truncated;
    bool starts_unmapped;
    uint32_t frames, user_frames; /* Neither counts inlined ones; the second only mapped ones. */
    const struct frame *own;
};

static struct path extend(struct view *view, struct path path, frame_id id)
{
    const struct frame *frame = profile_frame_at(view->profile, id);
    if (!path.frames)
        path.starts_unmapped = !frame->module && !frame->name && frame->kind != FRAME_ADDRESS;
    path.frames += !frame->inlined;
    path.user_frames += !frame->inlined && frame->module && frame->kind != FRAME_KERNEL;
    if (labels_function(&view->labels, labels_of_frame(&view->labels, id))->own)
        path.own = frame;
    return path;
}

static void judge(struct health *health, struct path path, struct tally self,
                  uint64_t *sourceless_by_module)
{
    tally_add(&health->total, self);
    health->has_callers |= path.frames > 1;
    if (!path.truncated && path.user_frames && path.user_frames <= 1U + path.starts_unmapped)
        tally_add(&health->broken, self);
    /* A frame that comes with its ownership decided was stored without its source file. */
    const struct frame *own = path.own;
    if (!own || own->file || own->kind != FRAME_NATIVE || !own->module ||
        own->ownership != OWNERSHIP_UNDECIDED)
        return;
    tally_add(&health->without_source, self);
    uint64_t weight = sourceless_by_module[registry_index(own->module)] += self.weight;
    if (!health->module_without_source ||
        weight > sourceless_by_module[registry_index(health->module_without_source)])
        health->module_without_source = own->module;
}

struct health health_of(struct view *view)
{
    const struct profile *profile = view->profile;
    const struct tree *tree = &profile->tree;
    struct health health = {0};
    struct path *paths = alloc_zeroed(tree->count, sizeof *paths);
    uint64_t *sourceless_by_module =
        alloc_zeroed(profile->modules.count, sizeof *sourceless_by_module);
    for (node_id id = 1; id < tree->count; id++) {
        struct node node = tree->nodes[id];
        if (node.parent == TREE_TOP)
            paths[id] = (struct path){
                .selected = !tally_is_empty(view->by_root[node.key]),
                .truncated = ((const struct root *)profile->roots.items[node.key])->truncated};
        else if (paths[node.parent].selected)
            paths[id] = extend(view, paths[node.parent], node.key);
        if (paths[id].selected && !tally_is_empty(tree->self[id]))
            judge(&health, paths[id], view_weighed(view, tree->self[id]), sourceless_by_module);
    }
    free(sourceless_by_module);
    free(paths);
    return health;
}

void health_note_frame_pointers(struct view *view)
{
    struct health health = health_of(view);
    if (health_lacks_frame_pointers(&health))
        profile_add_note(
            view->profile,
            (struct note){
                .text = "frame pointers seem to be missing, as many stacks stop at once; build "
                        "with -fno-omit-frame-pointer, or record with --call-graph dwarf",
                .is_warning = true});
}
