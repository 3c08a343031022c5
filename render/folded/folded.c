#include "render/folded/folded.h"

#include <inttypes.h>
#include <stdlib.h>

#include "aggregate/model/walk.h"
#include "render/common/escape.h"

/* The output is itself a tree, of pieces of text: "name;" for a frame that more follow, and "name"
 * for one that ends a line. That merges functions that are spelled alike, and sorting each piece
 * among its siblings sorts the lines. */
struct lines_tree {
    struct tree tree;
    struct registry pieces;
};

/* The keys of a function's two pieces. */
struct piece_keys {
    uint32_t as_leaf, as_caller;
};

/* By function. The caller frees the array. */
static struct piece_keys *intern_pieces(const struct view *view, struct registry *pieces)
{
    const struct registry *functions = &view->frames.functions;
    struct piece_keys *keys = alloc_zeroed(functions->count, sizeof *keys);
    struct buffer text = {0};
    for (size_t i = 0; i < functions->count; i++) {
        text.size = 0;
        escape_folded(&text, span_of(((const struct shown_function *)functions->items[i])->name));
        keys[i].as_leaf = registry_index(registry_text(pieces, buffer_span(&text)));
        buffer_add_char(&text, ';');
        keys[i].as_caller = registry_index(registry_text(pieces, buffer_span(&text)));
    }
    buffer_free(&text);
    return keys;
}

static void build_lines(struct lines_tree *lines, const struct view *view)
{
    const struct tree *tree = &view->tree;
    struct piece_keys *keys = intern_pieces(view, &lines->pieces);
    node_id *prefixes = alloc_zeroed(tree->count, sizeof *prefixes);
    tree_init(&lines->tree);
    for (node_id id = 1; id < tree->count; id++) {
        struct piece_keys key = keys[registry_index(view_function(view, id))];
        node_id prefix = prefixes[tree->nodes[id].parent];
        if (tree->nodes[id].first_child)
            prefixes[id] = tree_child(&lines->tree, prefix, key.as_caller);
        if (!tally_is_empty(tree->self[id]))
            tree_count(&lines->tree, tree_child(&lines->tree, prefix, key.as_leaf), tree->self[id]);
    }
    free(prefixes);
    free(keys);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static uint32_t *rank_pieces(const struct registry *pieces)
{
    void **sorted = alloc_copy(pieces->items, pieces->count * sizeof *sorted);
    sort_items(sorted, pieces->count, sizeof *sorted, compare_texts);
    uint32_t *ranks = alloc_zeroed(pieces->count, sizeof *ranks);
    for (uint32_t i = 0; i < pieces->count; i++)
        ranks[registry_index(sorted[i])] = i;
    free(sorted);
    return ranks;
}

void folded_write(const struct view *view, FILE *stream)
{
    struct lines_tree lines = {0};
    build_lines(&lines, view);
    uint32_t *ranks = rank_pieces(&lines.pieces);
    if (profile_is_incomplete(view->profile))
        fputs(INCOMPLETE_STACK " 0\n", stream);

    struct buffer line = {0};
    struct walk walk = walk_begin(&lines.tree, ranks);
    while (walk_next(&walk)) {
        const char *piece = lines.pieces.items[lines.tree.nodes[walk.node].key];
        struct tally tally = lines.tree.self[walk.node];
        if (!walk.entering) {
            line.size -= strlen(piece);
            continue;
        }
        buffer_add_text(&line, piece);
        if (!tally_is_empty(tally)) {
            fwrite(buffer_text(&line), 1, line.size, stream);
            fprintf(stream, " %" PRIu64 "\n", tally.weight);
        }
    }
    walk_end(&walk);
    buffer_free(&line);
    free(ranks);
    tree_free(&lines.tree);
    registry_free(&lines.pieces);
}
