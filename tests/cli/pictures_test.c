/* Other tools' flame graphs. */
#include <stdlib.h>

#include "tests/support/shell.h"

SHELL_SUITE(pictures);

/* Rows of "depth left right weight name", drawn as flamegraph.pl does, or as inferno does. */
static void write_graph(const char *rows, bool inferno, bool icicle)
{
    struct buffer svg = {0};
    buffer_add_text(&svg, "<?xml version=\"1.0\" standalone=\"no\"?>\n<!DOCTYPE svg PUBLIC "
                          "\"-//W3C//DTD SVG 1.1//EN\" \"svg11.dtd\">\n"
                          "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:fg=\"urn:fg\">\n<rect "
                          "x=\"0\" y=\"0\" width=\"9\" height=\"9\"/>\n<g id=\"frames\">\n");
    for (struct span rest = span_of(rows); rest.size;) {
        struct span row = span_split(&rest, '\n');
        int depth = atoi(span_word(&row).at), left = atoi(span_word(&row).at),
            right = atoi(span_word(&row).at);
        struct span weight = span_word(&row), name = span_trim(row);
        buffer_printf(
            &svg, "<g><title>%.*s (%.*s samples, 1.00%%)</title>\n<rect y=\"%d\" height=\"15\" ",
            SPAN_QUOTED(name), SPAN_QUOTED(weight), icicle ? 16 * depth : 99 - 16 * depth);
        if (inferno)
            buffer_printf(&svg, "x=\"0%%\" width=\"1%%\" fg:x=\"%d\" fg:w=\"%d\"/></g>\n", left,
                          right - left);
        else
            buffer_printf(&svg, "x=\"%.1f\" width=\"%.1f\"/></g>\n", 10 + left / 10.0,
                          (right - left) / 10.0);
    }
    buffer_add_text(&svg, "</g>\n</svg>\n");
    write_bytes("in", buffer_span(&svg));
    buffer_free(&svg);
}

#define GRAPH                                                                                      \
    "2 1000 1001 1 speck\n1 0 1000 1,000 a\n2 999 1000 1 speck\n0 0 1500 1,500 all\n1 1000 1500 "  \
    "500 f&lt;T&gt; (x &amp; y)\n2 0 600 600 all\n"
#define GRAPH_STACKS "a 399\na;all 600\na;speck 1\nf<T> (x & y) 499\nf<T> (x & y);speck 1\n"

Test(pictures, a_drawn_graph_is_rebuilt)
{
    for (int style = 0; style < 4; style++) {
        write_graph(GRAPH, style & 1, style & 2);
        assert_contains(expect_output("flamefold fold in --names raw", GRAPH_STACKS),
                        "too narrow to be drawn are missing");
    }
    expect_refusal("head -n 12 in | flamefold fold -", "the graph is cut short");
    write_graph("0 0 10 10 all\n1 0 5 5 a\n2 6 9 3 b\n", false, false);
    expect_refusal("flamefold fold in", "this frame rests on no other");
}

#define PLACE(x, y, width) "<rect x='" #x "' y='" #y "' width='" #width "'"
#define TITLED(title, ...) "<g><title>" title "</title>" PLACE(__VA_ARGS__) "/></g>\n"
#define HOVERED(title, ...)                                                                        \
    PLACE(__VA_ARGS__) " onmouseover=\"s('" title "')\"/><text onmouseover=\"s('" title "')\"/>\n"
#define LINKED(title, label, ...)                                                                  \
    "<a><title>" title "</title>" PLACE(__VA_ARGS__) "/><text>" label "</text></a>\n"

static const char *expect_picture(const char *frames, const char *stacks)
{
    write_file("in", text("<svg>\n%s</svg>\n", frames));
    return expect_output("flamefold fold in --names raw", stacks);
}

Test(pictures, early_graphs_have_their_titles_in_scripts)
{
    expect_picture(
        HOVERED("all samples (10 samples, 100%)", 10, 48, 100)
            HOVERED("a`f&amp;g (7 samples, 70.00%)", 10, 32,
                    70) "<g onmouseover=\"s('b (1 samples, 10.00%)')\">" PLACE(80, 32, 10) "/></g>",
        "[no frames] 2\na`f&g 7\nb 1\n");
    assert_contains(expect_picture(HOVERED("all samples (9 samples, 100%)", 10, 48, 90) HOVERED(
                                       "f (-2 sample weight, 9 samples, 100.00%)", 10, 32, 90),
                                   "f 9\n"),
                    "differential");
}

Test(pictures, several_graphs_side_by_side_are_added)
{
    expect_picture(HOVERED("all (3 ms, 100%)", 10, 48, 30) HOVERED("all (5 ms, 100%)", 40, 48, 50)
                       HOVERED("f (3 ms, 3.00%)", 10, 32, 30)
                           HOVERED("f (5 ms, 5.00%)", 40, 32, 50),
                   "f 8000000\n");
}

Test(pictures, frames_may_lie_above_the_top_edge)
{
    expect_picture(TITLED("all (9 samples, 100%)", 10, 5, 90)
                       TITLED("a (9 samples, 100%)", 10, -11, 90)
                           TITLED("b (4 samples, 44%)", 10, -27.0, 40),
                   "a 5\na;b 4\n");
}

Test(pictures, a_replaced_title_leaves_the_label_and_the_width)
{
    const char *notes = expect_picture(
        TITLED("all (1,000 samples, 100%)", 10, 48, 100) LINKED("my title", "main", 10, 32, 100)
            TITLED("f (200 samples, 20%)", 10, 16, 20) LINKED("other", "ch..", 30, 16, 30)
                LINKED("other", "", 60, 16, 1),
        "main 490\nmain;[unknown] 10\nmain;ch.. 300\nmain;f 200\n");
    assert_contains(notes, "3 titles were replaced");
}

Test(pictures, rounded_weights_keep_the_total)
{
    const char *notes = expect_picture(TITLED("all (5 samples, 100%)", 0, 48, 50)
                                           TITLED("a (3 samples, 50%)", 0, 32, 25)
                                               TITLED("b (3 samples, 50%)", 25, 32, 25),
                                       "a 3\nb 2\n");
    assert_contains(notes, "1 frame was cut to fit");
}

static void write_in_unit(const char *path, const char *amount)
{
    write_file(
        path, text("<svg><g><title>all (%s, 100%%)</title>" PLACE(
                       0, 32, 10) "/></g>"
                                  "<g><title>f (%s, 100%%)</title>" PLACE(0, 16, 10) "/></g></svg>",
                   amount, amount));
}

Test(pictures, the_unit_of_the_titles_is_kept)
{
    static const char *const amounts[][2] = {{"1,500 ms", "[\"nanoseconds\",1500000000]"},
                                             {"2.5 us", "[\"nanoseconds\",2500]"},
                                             {"2 CPU ms", "[\"nanoseconds\",2000000]"},
                                             {"2 bytes per call", "[\"events\",2]"},
                                             {"100 bytes", "[\"bytes\",100]"},
                                             {"3 KB", "[\"bytes\",3072]"},
                                             {"7 samples", "[\"samples\",7]"},
                                             {"7 faults (major, all)", "[\"events\",7]"}};
    for (size_t i = 0; i < COUNT_OF(amounts); i++) {
        write_in_unit("in", amounts[i][0]);
        expect_output("flamefold top in --json | jq -cj '[.unit, .total.weight]'", amounts[i][1]);
    }
    write_in_unit("time", "1000 ms");
    write_in_unit("size", "1000 bytes");
    write_in_unit("samples", "1000 samples");
    write_file("folded", "f 1000\n");
    expect_refusal("flamefold diff time size",
                   "in bytes, but those of the runs before it are in nanoseconds");
    expect_refusal("flamefold fold time size", "in another unit (bytes)");
    expect_output("flamefold fold samples folded samples", "f 3000\n");
    expect_output("flamefold graph samples && flamefold fold folded flame.svg", "f 2000\n");
    write_in_unit("pages", "1000 pages");
    write_in_unit("cycles", "1000 cycles");
    expect_refusal("flamefold diff pages cycles", "cannot be compared");
    expect_output("flamefold diff time folded --json | jq -c '[.total.before, .total.after]'",
                  "[1000000000,1000000000]\n");
}
