/* Packs a view into the element that an SVG or page carries. */
#include "render/store/embedded.h"

#include <stdlib.h>

#include "aggregate/model/walk.h"
#include "render/store/deflate.h"
#include "render/store/embedded_layout.h"

struct entry {
    uint32_t depth;
    frame_id frame;
    struct tally self;
};

struct packing {
    const struct view *view;
    uint32_t *ranks;
    ARRAY(struct entry) entries; /* Depth first. */
    uint32_t *numbers;           /* By a function's rank: 1 + its place in the stored list, or 0. */
    struct tally unplaced;       /* What was pruned from the top itself. */
    bool pruned;
};

/* The place of a frame's function among all of them, by name. */
static uint32_t rank_of(const struct packing *packing, frame_id frame)
{
    return frame_function_index(packing->ranks[frame]);
}

static void list_entries(struct packing *packing, const struct tally *totals, uint64_t least_weight)
{
    const struct tree *tree = &packing->view->tree;
    ARRAY(size_t) open = {0}; /* The entries of the node's callers. */
    ARRAY_RESERVE(open, 1);
    struct walk walk = walk_begin(tree, packing->ranks);
    while (walk_next(&walk)) {
        if (!walk.entering)
            continue;
        open.count = walk.depth - 1;
        if (totals[walk.node].weight >= least_weight) {
            ARRAY_PUSH(open, packing->entries.count);
            ARRAY_PUSH(packing->entries, (struct entry){walk.depth, tree->nodes[walk.node].key,
                                                        tree->self[walk.node]});
            packing->numbers[rank_of(packing, tree->nodes[walk.node].key)] = 1;
            continue;
        }
        tally_add(open.count ? &packing->entries.items[open.items[open.count - 1]].self
                             : &packing->unplaced,
                  totals[walk.node]);
        packing->pruned = true;
        walk_skip_children(&walk);
    }
    walk_end(&walk);
    free(open.items);
}

static void put_text(struct buffer *out, const char *text)
{
    buffer_add_varint(out, strlen(text));
    buffer_add_text(out, text);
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
        buffer_add_varint(&list, shared);
        put_text(&list, function->name + shared);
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
        put_text(out, modules.items[i]);
    buffer_add_varint(out, count);
    buffer_add_span(out, buffer_span(&list));
    buffer_free(&list);
    registry_free(&modules);
    free(by_rank);
}

/* The weight of every sample, if they all weigh the same, as a clock's do; else 0. */
static uint64_t common_period(const struct packing *packing)
{
    struct tally total = packing->view->total;
    uint64_t period = total.samples ? total.weight / total.samples : 0;
    for (size_t i = 0; period && i < packing->entries.count; i++)
        if (packing->entries.items[i].self.weight !=
            packing->entries.items[i].self.samples * period)
            return 0;
    return period;
}

/* A column at a time, which compresses far better than a node at a time. */
static void put_nodes(const struct packing *packing, bool with_weights, struct buffer *out)
{
    const struct entry *entries = packing->entries.items;
    size_t count = packing->entries.count;
    buffer_add_varint(out, count);
    for (size_t i = 0; i < count; i++)
        buffer_add_varint(out, (i ? entries[i - 1].depth : 0) + 1 - entries[i].depth);
    for (size_t i = 0; i < count; i++)
        buffer_add_varint(out, frame_of(packing->numbers[rank_of(packing, entries[i].frame)] - 1,
                                        frame_is_inlined(entries[i].frame)));
    for (size_t i = 0; i < count; i++)
        buffer_add_varint(out, entries[i].self.samples);
    for (size_t i = 0; with_weights && i < count; i++)
        buffer_add_varint(out, entries[i].self.weight);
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

void embedded_write(const struct view *view, const struct tally *totals, uint64_t least_weight,
                    struct buffer *out)
{
    struct packing packing = {.view = view, .ranks = frames_ranks(&view->frames)};
    packing.numbers = alloc_zeroed(view->frames.functions.count, sizeof *packing.numbers);
    list_entries(&packing, totals, least_weight);
    uint64_t period = common_period(&packing);

    struct buffer plain = {0}, packed = {0};
    put_text(&plain, view->event.name);
    buffer_add_varint(&plain, view->unit);
    buffer_add_varint(
        &plain, (profile_is_incomplete(view->profile) ? EMBEDDED_INCOMPLETE : 0) |
                    (packing.pruned || profile_is_pruned(view->profile) ? EMBEDDED_PRUNED : 0) |
                    (period ? EMBEDDED_UNIFORM : 0) |
                    view->event.decimals << EMBEDDED_DECIMALS_SHIFT);
    buffer_add_varint(&plain, period);
    buffer_add_varint(&plain, profile_sum_of_inputs(view->profile).lost);
    buffer_add_varint(&plain, packing.unplaced.samples);
    buffer_add_varint(&plain, packing.unplaced.weight);
    put_functions(&packing, &plain);
    put_nodes(&packing, !period, &plain);
    deflate_bytes(buffer_span(&plain), WRAP_ZLIB, &packed);

    buffer_printf(out, EMBEDDED_OPENER "%d\">", EMBEDDED_VERSION);
    put_base64(buffer_span(&packed), out);
    buffer_add_text(out, "</metadata>\n");
    buffer_free(&plain);
    buffer_free(&packed);
    free(packing.entries.items);
    free(packing.numbers);
    free(packing.ranks);
}
