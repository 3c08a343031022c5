#include <criterion/criterion.h>
#include <stdlib.h>

#include "aggregate/base/buffer.h"
#include "aggregate/model/walk.h"

/* Each letter of `path` is a key, outermost first. */
static node_id add(struct tree *tree, const char *path, uint64_t weight)
{
    node_id node = TREE_TOP;
    for (; *path; path++)
        node = tree_child(tree, node, (uint32_t)*path);
    tree_count(tree, node, (struct tally){1, weight});
    return node;
}

/* Frees the tree. It is told as "a(b2()c3())", with siblings in the order of the alphabet. */
static void expect_tree(struct tree *tree, const char *expected)
{
    uint32_t ranks[128];
    for (uint32_t key = 0; key < COUNT_OF(ranks); key++)
        ranks[key] = key;
    struct buffer text = {0};
    struct walk walk = walk_begin(tree, ranks);
    while (walk_next(&walk)) {
        uint64_t self = tree_self(tree, walk.node).weight;
        if (walk.entering)
            buffer_printf(&text, "%c%.0d(", (char)tree->nodes[walk.node].key, (int)self);
        else
            buffer_add_char(&text, ')');
    }
    walk_end(&walk);
    cr_expect_str_eq(buffer_text(&text), expected);
    buffer_free(&text);
    tree_free(tree);
}

Test(tree, a_child_is_found_again_however_many_siblings_it_has)
{
    struct tree tree;
    tree_init(&tree);
    const char *paths[] = {"ah", "ag", "af", "ae", "ad", "ac", "ab"};
    for (size_t i = 0; i < 2 * COUNT_OF(paths); i++)
        add(&tree, paths[i % COUNT_OF(paths)], 1);
    cr_expect_eq(tree.count, 9);
    expect_tree(&tree, "a(b2()c2()d2()e2()f2()g2()h2())");
}

Test(tree, renamed_children_are_found_by_their_new_keys)
{
    struct tree tree;
    tree_init(&tree);
    const char *paths[] = {"aa", "ab", "ac", "ad", "ae", "af"};
    uint32_t names[128];
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        add(&tree, paths[i], 1);
        names['a' + i] = 'u' + (uint32_t)i;
    }
    tree_rename_keys(&tree, names);
    add(&tree, "az", 4);
    expect_tree(&tree, "a(u1()v1()w1()x1()y1()z5())");
}

Test(tree, totals_hold_all_that_lies_below)
{
    struct tree tree;
    tree_init(&tree);
    node_id a = add(&tree, "a", 1), b = add(&tree, "ab", 2), c = add(&tree, "abc", 4);
    add(&tree, "d", 8);
    struct tally *totals = tree_totals(&tree);
    cr_expect(totals[TREE_TOP].weight == 15 && totals[TREE_TOP].samples == 4);
    cr_expect(totals[a].weight == 7 && totals[b].weight == 6 && totals[c].weight == 4);
    free(totals);
    tree_free(&tree);
}

Test(tree, a_light_reversed_stack_stops_at_its_first_light_frame)
{
    struct tree tree, whole, heavy;
    tree_init(&tree);
    add(&tree, "abx", 5);
    add(&tree, "acx", 1);
    add(&tree, "aby", 2);
    tree_reverse(&tree, &whole);
    tree_reverse_heavy(&tree, 3, &heavy);
    tree_free(&tree);
    expect_tree(&whole, "x(b(a5())c(a1()))y(b(a2()))");
    expect_tree(&heavy, "x(b(a5())c1())y2()");
}

Test(tree, a_walk_can_skip_the_children_of_a_node)
{
    struct tree tree;
    tree_init(&tree);
    node_id skipped = add(&tree, "ab", 1);
    add(&tree, "abc", 1);
    add(&tree, "ade", 1);
    uint32_t letters = 0, depths = 0;
    struct walk walk = walk_begin(&tree, NULL);
    while (walk_next(&walk)) {
        letters |= 1U << (tree.nodes[walk.node].key - 'a');
        depths += walk.depth;
        if (walk.entering && walk.node == skipped)
            walk_skip_children(&walk);
    }
    walk_end(&walk);
    cr_expect_eq(letters, 0x1f & ~4U);
    cr_expect_eq(depths, 2 * (1 + 2 + 2 + 3));
    tree_free(&tree);
}
