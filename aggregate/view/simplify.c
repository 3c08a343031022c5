#include "aggregate/view/simplify.h"

#include <stdlib.h>

#include "aggregate/model/walk.h"

/* Longer cycles of functions are not looked for, which would take quadratic time. */
enum { LONGEST_CYCLE = 256 };

void simple_tree_init(struct simple_tree *simple, const struct view *view)
{
    *simple = (struct simple_tree){.view = view, .tree = view->tree, .totals = view->totals};
}

void simple_tree_free(struct simple_tree *simple)
{
    if (!simple->copies)
        return;
    tree_free(&simple->tree);
    free(simple->totals);
    free(simple->copies);
    free(simple->hides);
}

/* One simplification, which makes `simple->tree` anew. */
struct step {
    struct simple_tree *simple;
    struct tree from;
    node_id *copies; /* By node of `from`. */
    bool *hides;     /* By node of the new tree. */
    bool has_changed, is_in_place;
};

/* A step that goes through the nodes in order needs no second tree, unless the first is the view's.
 */
static struct step step_begin(struct simple_tree *simple, bool goes_in_order)
{
    struct step step = {.simple = simple,
                        .from = simple->tree,
                        .copies = alloc_zeroed(simple->tree.count, sizeof *step.copies),
                        .hides = alloc_zeroed(simple->tree.count, sizeof *step.hides),
                        .is_in_place = goes_in_order && simple->copies};
    if (simple->copies)
        free(simple->totals);
    if (step.is_in_place) {
        step.from = tree_restart(&simple->tree);
    } else {
        tree_init(&simple->tree);
        tree_reserve(&simple->tree, step.from.count);
    }
    return step;
}

static node_id copy_of_parent(const struct step *step, node_id id)
{
    return step->copies[step->from.nodes[id].parent];
}

/* Merges the node into `host`, or with TREE_TOP gives it a frame of its own. */
static inline void place(struct step *step, node_id id, node_id host)
{
    struct simple_tree *simple = step->simple;
    struct tally self = tree_self(&step->from, id);
    node_id copy = step->copies[id] =
        host ? host : tree_child(&simple->tree, copy_of_parent(step, id), step->from.nodes[id].key);
    tree_count(&simple->tree, copy, self);
    step->hides[copy] |= host || (simple->hides && simple->hides[id]);
    step->has_changed |= host != TREE_TOP;
}

static bool step_end(struct step *step)
{
    struct simple_tree *simple = step->simple;
    if (step->is_in_place)
        free(step->from.tallies.items);
    else if (simple->copies)
        tree_free(&step->from);
    for (node_id id = 1; simple->copies && id < simple->view->tree.count; id++)
        simple->copies[id] = step->copies[simple->copies[id]];
    if (simple->copies)
        free(step->copies);
    else
        simple->copies = step->copies;
    free(simple->hides);
    simple->hides = step->hides;
    simple->totals = tree_totals(&simple->tree);
    return step->has_changed;
}

static const struct shown_function *function_at(const struct simple_tree *simple, node_id id)
{
    return frames_function(&simple->view->frames, simple->tree.nodes[id].key);
}

/* By node: the rows that it and the frames below it take, of those that matter. */
static uint32_t *heights_of(const struct tree *tree, const struct tally *totals)
{
    const uint64_t least = totals[TREE_TOP].weight / 400;
    uint32_t *heights = alloc_zeroed(tree->count, sizeof *heights);
    for (node_id id = (node_id)tree->count - 1; id > TREE_TOP; id--) {
        if (totals[id].weight > least && ++heights[id] > heights[tree->nodes[id].parent])
            heights[tree->nodes[id].parent] = heights[id];
    }
    heights[TREE_TOP]++;
    return heights;
}

bool simplify_is_needed(const struct tree *tree, const struct tally *totals, uint32_t rows)
{
    uint32_t *heights = heights_of(tree, totals), height = heights[TREE_TOP];
    free(heights);
    return height > rows;
}

/* The frame that a function which is on the stack already returns to, or TREE_TOP. A frame such as
 * [libc.so.6] stands for many functions, so only its neighbour is the same. */
static node_id find_last_frame(const struct step *step, node_id id, const bool *is_repeat)
{
    const struct node *nodes = step->simple->tree.nodes;
    frame_id frame = step->from.nodes[id].key;
    uint32_t passed = 0;
    for (node_id at = copy_of_parent(step, id); at && passed++ < LONGEST_CYCLE;
         at = nodes[at].parent) {
        if (frame_function_index(nodes[at].key) == frame_function_index(frame))
            return at;
        if (!is_repeat[at] || !frames_function(&step->simple->view->frames, frame)->named)
            break;
    }
    return TREE_TOP;
}

bool simplify_recursion(struct simple_tree *simple)
{
    struct step step = step_begin(simple, false);
    uint32_t *open_frames = alloc_zeroed(simple->view->frames.functions.count, sizeof *open_frames);
    bool *is_repeat = alloc_zeroed(step.from.count, sizeof *is_repeat); /* By node of the copy. */
    struct walk walk = walk_begin(&step.from, NULL);
    while (walk_next(&walk)) {
        uint32_t *open = &open_frames[frame_function_index(step.from.nodes[walk.node].key)];
        if (!walk.entering) {
            --*open;
            continue;
        }
        bool repeats = (*open)++ > 0;
        node_id host = repeats ? find_last_frame(&step, walk.node, is_repeat) : TREE_TOP;
        place(&step, walk.node, host);
        if (!host)
            is_repeat[step.copies[walk.node]] = repeats;
    }
    walk_end(&walk);
    free(is_repeat);
    free(open_frames);
    return step_end(&step);
}

/* Merges the marked nodes into their callers, and frees the marks. */
static bool hide_frames(struct simple_tree *simple, bool *is_hidden)
{
    bool hides_any = memchr(is_hidden, true, simple->tree.count) != NULL;
    if (hides_any) {
        struct step step = step_begin(simple, true);
        for (node_id id = 1; id < step.from.count; id++)
            place(&step, id, is_hidden[id] ? copy_of_parent(&step, id) : TREE_TOP);
        step_end(&step);
    }
    free(is_hidden);
    return hides_any;
}

static bool is_library(const struct simple_tree *simple, node_id id)
{
    return id && !function_at(simple, id)->own && function_at(simple, id)->kind != FRAME_GROUP;
}

static bool is_library_internal(const struct simple_tree *simple, node_id id)
{
    return is_library(simple, id) && is_library(simple, simple->tree.nodes[id].parent);
}

/* By node: whether there is own code below it. */
static bool *find_own_below(const struct simple_tree *simple)
{
    bool *own_below = alloc_zeroed(simple->tree.count, sizeof *own_below);
    for (node_id id = (node_id)simple->tree.count - 1; id > TREE_TOP; id--)
        own_below[simple->tree.nodes[id].parent] |= own_below[id] || function_at(simple, id)->own;
    return own_below;
}

/* By node: whether one callee gets all but 2% of its weight. */
static bool *find_relays(const struct simple_tree *simple)
{
    bool *is_relay = alloc_zeroed(simple->tree.count, sizeof *is_relay);
    for (node_id id = 1; id < simple->tree.count; id++) {
        node_id parent = simple->tree.nodes[id].parent;
        uint64_t above = simple->totals[parent].weight;
        is_relay[parent] |= simple->totals[id].weight >= above - above / 50;
    }
    return is_relay;
}

/* `marks` tell by node which frames may be hidden, and are freed. */
static bool hide_to_fit(struct simple_tree *simple, uint32_t rows, bool *marks)
{
    const struct tree *tree = &simple->tree;
    uint32_t *heights = heights_of(tree, simple->totals);
    uint32_t *depths = alloc_zeroed(tree->count, sizeof *depths); /* After the hiding. */
    marks[TREE_TOP] = false;
    for (node_id id = 1; id < tree->count; id++) {
        marks[id] &= heights[id] > 0;
        if (!heights[id])
            continue;
        uint32_t above = depths[tree->nodes[id].parent];
        marks[id] &= above + heights[id] >= rows && is_library_internal(simple, id);
        depths[id] = above + !marks[id];
    }
    free(depths);
    free(heights);
    return hide_frames(simple, marks);
}

bool simplify_to_fit(struct simple_tree *simple, uint32_t rows)
{
    bool hid_relays = hide_to_fit(simple, rows, find_relays(simple));
    return hide_to_fit(simple, rows, find_own_below(simple)) || hid_relays;
}

void simplify_libraries(struct simple_tree *simple)
{
    const struct tree *tree = &simple->tree;
    bool *own_below = find_own_below(simple);
    bool *own_above = alloc_zeroed(tree->count, sizeof *own_above);
    bool *is_hidden = alloc_zeroed(tree->count, sizeof *is_hidden);
    uint64_t slight = own_below[TREE_TOP] ? simple->totals[TREE_TOP].weight / 100 : 0;
    for (node_id id = 1; id < tree->count; id++) {
        own_above[id] = own_above[tree->nodes[id].parent] || function_at(simple, id)->own;
        is_hidden[id] = is_library_internal(simple, id) &&
                        (own_above[id] || own_below[id] || simple->totals[id].weight < slight);
    }
    free(own_above);
    free(own_below);
    hide_frames(simple, is_hidden);
}
