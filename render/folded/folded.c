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
        struct piece_keys key = keys[view_function_index(view, id)];
        node_id prefix = prefixes[tree->nodes[id].parent];
        if (tree->nodes[id].first_child)
            prefixes[id] = tree_child(&lines->tree, prefix, key.as_caller);
        if (tree_self(tree, id).weight)
            tree_count(&lines->tree, tree_child(&lines->tree, prefix, key.as_leaf),
                       tree_self(tree, id));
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

static bool frames_read_back(const struct lines_tree *lines, const struct folded_reading *reading)
{
    for (node_id id = 1; id < lines->tree.count; id++) {
        struct node node = lines->tree.nodes[id];
        struct span name = span_of(lines->pieces.items[node.key]);
        bool is_leaf = !span_take_suffix(&name, ";");
        if (!reading->reads_frame(name, node.parent == TREE_TOP, is_leaf))
            return false;
    }
    return true;
}

struct line_writer {
    const struct lines_tree *lines;
    struct walk walk;
    struct buffer stack, text;
};

/* Adds lines to `text` until it is longer than `size`, or all are written. */
static void add_lines(struct line_writer *writer, size_t size)
{
    const struct lines_tree *lines = writer->lines;
    while (writer->text.size <= size && walk_next(&writer->walk)) {
        node_id node = writer->walk.node;
        const char *piece = lines->pieces.items[lines->tree.nodes[node].key];
        if (!writer->walk.entering) {
            writer->stack.size -= strlen(piece);
            continue;
        }
        buffer_add_text(&writer->stack, piece);
        if (tree_self(&lines->tree, node).weight) {
            buffer_add_span(&writer->text, buffer_span(&writer->stack));
            buffer_printf(&writer->text, " %" PRIu64 "\n", tree_self(&lines->tree, node).weight);
        }
    }
}

void folded_write(const struct view *view, const struct folded_reading *reading, FILE *stream)
{
    struct lines_tree lines = {0};
    build_lines(&lines, view);
    uint32_t *ranks = rank_pieces(&lines.pieces);
    struct line_writer writer = {.lines = &lines, .walk = walk_begin(&lines.tree, ranks)};
    if (profile_is_incomplete(view->profile))
        buffer_add_text(&writer.text, INCOMPLETE_STACK " 0\n");
    add_lines(&writer, reading->head_size);
    if (writer.text.size &&
        !(reading->reads_head(buffer_span(&writer.text)) && frames_read_back(&lines, reading)))
        fputs(EXACT_STACKS " 0\n", stream);
    while (writer.text.size) {
        buffer_flush(&writer.text, stream);
        add_lines(&writer, reading->head_size);
    }
    walk_end(&writer.walk);
    buffer_free(&writer.stack);
    buffer_free(&writer.text);
    free(ranks);
    tree_free(&lines.tree);
    registry_free(&lines.pieces);
}
