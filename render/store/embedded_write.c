/* Packs a view into the element that an SVG or page carries. */
#include "render/store/embedded.h"

#include <stdlib.h>

#include "aggregate/model/walk.h"
#include "render/store/deflate.h"
#include "render/store/embedded_layout.h"

struct packing {
    const struct view *view;
    uint64_t least_weight;
    uint32_t *ranks;
    /* An entry for each node that is kept, depth first. A column at a time compresses far better
     * than a node at a time. */
    ARRAY(frame_id) frames;
    struct buffer depths, samples, weights;
    uint64_t period;       /* The weight of every sample, if they all weigh the same; else 0. */
    uint32_t *numbers;     /* By a function's rank: 1 + its place in the stored list, or 0. */
    uint32_t *entry_of;    /* NULL, or by node: 1 + the index of its entry. */
    struct tally unplaced; /* What was pruned from the top itself. */
    uint64_t shared_bytes; /* That names have in common with the ones before. */
    bool pruned;
};

/* The place of a frame's function among all of them, by name. */
static uint32_t rank_of(const struct packing *packing, frame_id frame)
{
    return frame_function_index(packing->ranks[frame]);
}

static bool is_kept(const struct packing *packing, node_id node, uint32_t depth)
{
    return packing->view->totals[node].weight >= packing->least_weight && depth <= DEEPEST_EMBEDDED;
}

/* The node's own stacks, and those of its callees that are pruned. */
static struct tally self_after_pruning(struct packing *packing, node_id node, uint32_t depth)
{
    const struct tree *tree = &packing->view->tree;
    struct tally self = tree_self(tree, node);
    for (node_id child = tree->nodes[node].first_child; child;
         child = tree->nodes[child].next_sibling) {
        if (is_kept(packing, child, depth + 1))
            continue;
        tally_add(&self, packing->view->totals[child]);
        packing->pruned = true;
    }
    return self;
}

static void list_entries(struct packing *packing)
{
    const struct view *view = packing->view;
    packing->period = view->total.samples ? view->total.weight / view->total.samples : 0;
    packing->unplaced = self_after_pruning(packing, TREE_TOP, 0);
    uint32_t last_depth = 0;
    struct walk walk = walk_begin(&view->tree, packing->ranks);
    while (walk_next(&walk)) {
        if (!walk.entering)
            continue;
        if (!is_kept(packing, walk.node, walk.depth)) {
            walk_skip_children(&walk);
            continue;
        }
        frame_id frame = view->tree.nodes[walk.node].key;
        struct tally self = self_after_pruning(packing, walk.node, walk.depth);
        ARRAY_PUSH(packing->frames, frame);
        buffer_add_varint(&packing->depths, last_depth + 1 - walk.depth);
        buffer_add_varint(&packing->samples, self.samples);
        buffer_add_varint(&packing->weights, self.weight);
        last_depth = walk.depth;
        if (self.weight != self.samples * packing->period)
            packing->period = 0;
        if (packing->entry_of)
            packing->entry_of[walk.node] = (uint32_t)packing->frames.count;
        packing->numbers[rank_of(packing, frame)] = 1;
    }
    walk_end(&walk);
}

void embedded_put_text(struct buffer *plain, const char *text)
{
    buffer_add_varint(plain, strlen(text));
    buffer_add_text(plain, text);
}

/* Sorted by name, so that each can share its start with the one before. */
static void put_functions(struct packing *packing, struct buffer *out)
{
    const struct registry *functions = &packing->view->frames.functions;
    const struct shown_function **by_rank = alloc_zeroed(functions->count, sizeof *by_rank);
    for (uint32_t i = 0; i < functions->count; i++)
        by_rank[rank_of(packing, frame_of(i, false))] = functions->items[i];
    struct registry modules = {0};
    struct buffer list = {0};
    const char *previous = "";
    uint32_t count = 0;
    for (size_t rank = 0; rank < functions->count; rank++) {
        const struct shown_function *function = by_rank[rank];
        if (!packing->numbers[rank])
            continue;
        packing->numbers[rank] = ++count;
        size_t shared = 0;
        while (previous[shared] && previous[shared] == function->name[shared])
            shared++;
        packing->shared_bytes += shared;
        buffer_add_varint(&list, shared);
        embedded_put_text(&list, function->name + shared);
        buffer_add_varint(
            &list, function->module
                       ? registry_index(registry_text(&modules, span_of(function->module))) + 1
                       : 0);
        buffer_add_varint(&list, function->kind << TRAIT_KIND_SHIFT |
                                     (function->own ? TRAIT_OWN : 0) |
                                     (function->named ? TRAIT_NAMED : 0));
        previous = function->name;
    }
    buffer_add_varint(out, modules.count);
    for (size_t i = 0; i < modules.count; i++)
        embedded_put_text(out, modules.items[i]);
    buffer_add_varint(out, count);
    buffer_add_span(out, buffer_span(&list));
    buffer_free(&list);
    registry_free(&modules);
    free(by_rank);
}

static void put_nodes(struct packing *packing, struct buffer *out)
{
    buffer_add_varint(out, packing->frames.count);
    buffer_add_span(out, buffer_span(&packing->depths));
    for (size_t i = 0; i < packing->frames.count; i++) {
        frame_id frame = packing->frames.items[i];
        buffer_add_varint(
            out, frame_of(packing->numbers[rank_of(packing, frame)] - 1, frame_is_inlined(frame)));
    }
    buffer_add_span(out, buffer_span(&packing->samples));
    if (!packing->period)
        buffer_add_span(out, buffer_span(&packing->weights));
}

static void put_base64(struct span bytes, struct buffer *out)
{
    for (size_t at = 0; at < bytes.size; at += 3) {
        size_t size = bytes.size - at < 3 ? bytes.size - at : 3;
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (i < size ? (uint8_t)bytes.at[at + i] : 0U);
        char *digits = buffer_extend(out, 4);
        for (size_t i = 0; i < 4; i++)
            digits[i] = (char)(i <= size ? BASE64_DIGITS[group >> (18 - 6 * i) & 63] : '=');
    }
}

void embedded_put_packed(struct span plain, struct buffer *out)
{
    struct buffer packed = {0};
    deflate_bytes(plain, WRAP_ZLIB, &packed);
    put_base64(buffer_span(&packed), out);
    buffer_free(&packed);
}

static struct embedded_numbers numbers_of(const struct packing *packing)
{
    const struct view *view = packing->view;
    struct embedded_numbers numbers = {
        packing->entry_of, alloc_zeroed(view->frames.functions.count, sizeof(uint32_t)), NULL};
    for (node_id id = 1; id < view->tree.count; id++)
        if (!numbers.of_node[id])
            numbers.of_node[id] = numbers.of_node[view->tree.nodes[id].parent];
    for (uint32_t i = 0; i < view->frames.functions.count; i++)
        numbers.of_function[i] = packing->numbers[rank_of(packing, frame_of(i, false))];
    return numbers;
}

bool embedded_put_stacks(const struct view *view, uint64_t least_weight, struct buffer *plain,
                         struct embedded_numbers *numbers)
{
    struct packing packing = {
        .view = view, .least_weight = least_weight, .ranks = frames_ranks(&view->frames)};
    packing.numbers = alloc_zeroed(view->frames.functions.count, sizeof *packing.numbers);
    packing.entry_of = numbers ? alloc_zeroed(view->tree.count, sizeof *packing.entry_of) : NULL;
    packing.pruned = numbers && numbers->is_listed;
    for (uint32_t i = 0; packing.pruned && i < view->frames.functions.count; i++)
        packing.numbers[rank_of(&packing, frame_of(i, false))] = numbers->is_listed[i];
    list_entries(&packing);

    embedded_put_text(plain, view->event.name ? view->event.name : UNNAMED_EVENT);
    buffer_add_varint(plain, view->unit);
    buffer_add_varint(
        plain, (profile_is_incomplete(view->profile) ? EMBEDDED_INCOMPLETE : 0) |
                   (packing.pruned || profile_is_pruned(view->profile) ? EMBEDDED_PRUNED : 0) |
                   (packing.period ? EMBEDDED_UNIFORM : 0) |
                   (numbers && view_is_filtered(view) ? EMBEDDED_FILTERED : 0) |
                   view->event.decimals << EMBEDDED_DECIMALS_SHIFT);
    buffer_add_varint(plain, packing.period);
    buffer_add_varint(plain, profile_sum_of_inputs(view->profile).lost);
    buffer_add_varint(plain, packing.unplaced.samples);
    buffer_add_varint(plain, packing.unplaced.weight);
    put_functions(&packing, plain);
    put_nodes(&packing, plain);
    if (numbers)
        *numbers = numbers_of(&packing);
    free(packing.frames.items);
    buffer_free(&packing.depths);
    buffer_free(&packing.samples);
    buffer_free(&packing.weights);
    free(packing.numbers);
    free(packing.ranks);
    return plain->size <= ALWAYS_INFLATED && packing.shared_bytes <= ALWAYS_INFLATED;
}

bool embedded_write(const struct view *view, uint64_t least_weight, struct buffer *out)
{
    struct buffer plain = {0};
    bool is_readable = embedded_put_stacks(view, least_weight, &plain, NULL);
    if (is_readable) {
        buffer_printf(out, EMBEDDED_OPENER "%d\">", EMBEDDED_VERSION);
        embedded_put_packed(buffer_span(&plain), out);
        buffer_add_text(out, "</metadata>\n");
    }
    buffer_free(&plain);
    return is_readable;
}
