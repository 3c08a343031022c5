#include <stdlib.h>

#include "tests/support/shell.h"

SHELL_SUITE(graph);

static void write_random_stacks(int count)
{
    struct buffer stacks = {0};
    unsigned seed = 3;
    for (int line = 0; line < count; line++) {
        buffer_printf(&stacks, "t%c/%d", 'a' + line % 3, line % 3 + 1);
        for (int depth = 1 + rand_r(&seed) % 9; depth > 0; depth--)
            buffer_printf(&stacks, ";%sf%d@/lib%d/m", rand_r(&seed) % 2 ? "std::" : "",
                          rand_r(&seed) % (depth * 6), depth % 2);
        buffer_printf(&stacks, "%s %d\n", line % 10 ? "" : ";?", 1 + rand_r(&seed) % 900);
    }
    write_stacks("in", buffer_text(&stacks));
    buffer_free(&stacks);
}

Test(graph, is_an_input_that_gives_back_what_was_drawn)
{
    write_random_stacks(2000);
    const char *filters = "--ignore 'f1$' --hide f2";
    must_run(text("flamefold graph in %s && flamefold report in %s -o r.html", filters, filters));
    expect_output("flamefold fold flame.svg", must_run(text("flamefold fold in %s", filters)));
    expect_output("flamefold fold r.html --weight samples",
                  must_run(text("flamefold fold in --weight samples %s", filters)));
    expect_output("flamefold top flame.svg --json | jq -c .functions",
                  must_run(text("flamefold top in --json %s | jq -c .functions", filters)));
    expect_refusal("flamefold graph in --no-embed && flamefold top flame.svg",
                   "flame.svg: this graph holds no profile");
}

Test(graph, a_damaged_or_newer_profile_is_refused)
{
    write_random_stacks(200);
    must_run("flamefold graph in");
    expect_refusal("sed 's/data-version=\"1\"/data-version=\"3\"/' flame.svg | flamefold top -",
                   "needs a newer flamefold");
    expect_refusal("sed 's/....<.metadata>/<\\/metadata>/; s/\\(data-version=.\\{60\\}\\).../\\1/' "
                   "flame.svg | flamefold top -",
                   "damaged or cut short");
}

Test(graph, the_size_limit_always_holds_and_loses_no_weight)
{
    write_random_stacks(20000);
    const char *total = must_run("flamefold top in --json | jq -c .total");
    const size_t limits[] = {150000, 90000, 30000, 5000};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        must_run(text("flamefold graph in --max-size %zu && xmllint --noout flame.svg", limits[i]));
        cr_assert_leq(read_bytes("flame.svg").size, limits[i]);
        assert_contains(read_bytes("flame.svg").at, "pruned: the smallest frames are merged");
        assert_contains(expect_output("flamefold top flame.svg --json | jq -c .total", total),
                        "pruned profile");
    }
    expect_refusal("flamefold graph in --max-size 1KB", "1000 bytes leave no room");
}

static const char *labels(const char *options)
{
    return must_run(
        text("flamefold graph in --group none %s && sed 's/ xmlns=\"[^\"]*\"//' flame.svg |"
             "xmllint --xpath '//g[@id=\"frames\"]//text/text()' - | tr '\\n' ' '",
             options));
}

Test(graph, a_tall_graph_folds_recursion_first_and_then_hides_no_more_than_it_must)
{
    write_stacks("in", "t;main;f;f;f;std::a;std::b;std::c 1\n");
    /* The header and footer take 120 pixels, and a row 17. */
    cr_assert_str_eq(labels("--max-height 256"), "all main f f f std::a std::b std::c ");
    assert_lacks(read_bytes("flame.svg").at, ">To fit");
    cr_assert_str_eq(labels("--max-height 255"), "all main f std::a std::b std::c ");
    assert_contains(read_bytes("flame.svg").at, ">To fit, recursion is folded. Dark edges");
    cr_assert_str_eq(labels("--max-height 205"), "all main f std::a std::c ");
    expect_output("grep -B1 ', hides frames$' flame.svg | grep -o '<title>.*'",
                  "<title>f\n<title>std::a\n");
    cr_assert_str_eq(labels("--max-height 171"), "all main f ");
    assert_contains(read_bytes("flame.svg").at, "hide frames. Stacks go on past the dotted lines.");
}

Test(graph, a_program_that_is_all_library_is_not_collapsed_to_nothing)
{
    write_stacks("in", "t;std::a;std::b;std::c;std::d 1\n");
    cr_assert_str_eq(labels("--max-height 171"), "all std::a std::d ");
}

/* Folding a;b;a;c into a;c would take from b's total. */
Test(graph, folding_recursion_to_fit_keeps_every_total)
{
    write_stacks("in", "t;a;b;a;b;a;b;a;b;c 3\nt;a;b;a;d 1\n");
    cr_assert_str_eq(labels("--max-height 205"), "all a b a d c ");
    assert_contains(read_bytes("flame.svg").at, "<title>b\n100.0%");
}

Test(graph, without_own_code_the_heaviest_modules_have_colours_and_are_in_the_legend)
{
    const char *fills = "flamefold graph in --group none && grep -o 'height=\"16\" fill=\"[^\"]*' "
                        "flame.svg | sort -u | wc -l";
    write_stacks("in", "t;f@/usr/lib/liba.so;g@/usr/lib/liba.so 2\nt;h@/usr/lib/libb.so 1\n");
    expect_output(fills, "3\n"); /* The root, and one for each module. */
    assert_contains(read_bytes("flame.svg").at, ">liba.so</text>");
    assert_lacks(read_bytes("flame.svg").at, ">own code</text>");
    write_stacks("in", "t;main;f@/usr/lib/liba.so 1\n");
    must_run("flamefold graph in");
    assert_contains(read_bytes("flame.svg").at, ">own code</text>");
}

Test(graph, labels_keep_the_end_of_a_qualified_name)
{
    write_stacks("in", "t;project::storage::Index::find;com.example.store.Index.find;a::an_"
                       "overlong_function_name;an_overlong_c_name_here 1\n");
    /* That leaves 170 pixels for a label, or 25 characters. */
    cr_assert_str_eq(labels("--width 200"),
                     "all \u2026ct::storage::Index::find \u2026example.store.Index.find "
                     "an_overlong_function_nam\u2026 an_overlong_c_name_here ");
}

Test(graph, is_complete_with_no_script_and_no_styles)
{
    must_run("flamefold graph $ROOT/fixtures/orders.data --symfs $ROOT/fixtures/root --title 'a<b' "
             "--subtitle 'c&d' --palette warm");
    must_run("sed '/^<style>/,/^]]><.script>/d' flame.svg >bare.svg && ! grep -E "
             "'style|class=|href|url\\(' bare.svg");
    must_run("rsvg-convert flame.svg >a.png && rsvg-convert bare.svg >b.png && cmp a.png b.png");
    assert_contains(read_bytes("bare.svg").at, ">a&lt;b<");
    assert_contains(read_bytes("bare.svg").at, "c&amp;d");
    assert_lacks(read_bytes("bare.svg").at, "perf record");
}

Test(graph, a_function_has_one_colour_in_every_graph)
{
    write_stacks("in", "t;a;mine;std::theirs 1\n");
    const char *own = must_run("flamefold graph in -o - | grep '>mine</text>' | grep -o '#......'");
    write_stacks("in", "u;b;c;mine 5\nu;std::mine 1\n");
    expect_output("flamefold graph in -o - | grep '>mine</text>' | grep -o '#......'", own);
    cr_assert_str_neq(
        must_run("flamefold graph in -o - | grep '>std::mine</text>' | grep -o '#......'"), own);
}
