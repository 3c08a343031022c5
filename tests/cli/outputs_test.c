#include "tests/support/shell.h"

SHELL_SUITE(outputs);

static const char *xpath(const char *path)
{
    return must_run(text("sed 's/ xmlns=\"[^\"]*\"//' flame.svg | xmllint --xpath '%s' -", path));
}

Test(outputs, frames_are_as_wide_as_their_weight)
{
    write_stacks("in", "t;main;b 1\nt;main;a 2\nt;main 1\n");
    must_run("flamefold graph in");
    /* The frames share 1,176 pixels, from x = 12. */
    cr_expect_str_eq(xpath("concat(//g[text=\"a\"]/rect/@x, \" \", //g[text=\"b\"]/rect/@x, \" \", "
                           "//g[text=\"b\"]/rect/@width)"),
                     "12.0 600.0 293.3\n");
    assert_contains(xpath("string(//g[text=\"main\"]/title)"), "100.0%, 3 samples, 4 events");
}

static const char *const HOSTILE[] = {"a|b",    "`x`",          "a``b", "<T>",   "__init__",
                                      "$x$",    "@user",        "#1",   "a\\|b", "*a*",
                                      "[x](y)", "]]></script>", "&amp"};

static void write_hostile_names(void)
{
    const char *stacks = "t\033[2J;bell\a\377\342\200\256 1\n";
    for (size_t i = 0; i < sizeof HOSTILE / sizeof *HOSTILE; i++)
        stacks = text("%st;%s@/m 1\n", stacks, HOSTILE[i]);
    write_stacks("in", stacks);
}

Test(outputs, names_stay_text_in_markdown_svg_and_json)
{
    write_hostile_names();
    must_run("flamefold graph in --names raw && flamefold report in --names raw -o r.md");
    const char *cells = must_run("cmark-gfm -e table -e autolink -e strikethrough -t xml r.md "
                                 ">r.xml && sed 's/ xmlns=\"[^\"]*\"//' r.xml |"
                                 "xmllint --xpath '//table_row/table_cell/code/text()' - | sed "
                                 "'s/&lt;/</g; s/&gt;/>/g; s/&amp;/\\&/g'");
    const char *titles = xpath("string(/)"),
               *json = must_run("flamefold top in --names raw --json | jq -r '.functions[].name'");
    for (size_t i = 0; i < sizeof HOSTILE / sizeof *HOSTILE; i++) {
        assert_contains(cells, text("%s\n", HOSTILE[i]));
        assert_contains(titles, text("%s\n", HOSTILE[i]));
        assert_contains(json, text("%s\n", HOSTILE[i]));
    }
    must_run(
        "! grep -E '<(link|emph|html_inline|html_block)' r.xml | grep -Ev '>&lt;/?details&gt;'");
}

Test(outputs, control_bytes_and_bad_utf8_reach_no_output)
{
    write_hostile_names();
    const char *commands[] = {"top", "fold", "report", "graph -o -"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        const char *out = must_run(text("flamefold %s in | iconv -f utf-8 -t utf-8", commands[i]));
        assert_contains(out, "bell\u2407\u00ff\ufffd");
        assert_lacks(out, "\033");
    }
    expect_refusal("flamefold info \"$(printf 'a\\033\\nb')\"", "a\u241b\u240ab: No such file");
}

Test(outputs, labels_are_cut_between_characters_and_before_escaping)
{
    struct buffer stacks = {0};
    for (int width = 1; width <= 30; width++) {
        buffer_printf(&stacks, "t;%d", width);
        buffer_repeat(&stacks, "\u00e9&\u6f22", 10);
        buffer_printf(&stacks, " %d\n", width);
    }
    write_stacks("in", buffer_text(&stacks));
    buffer_free(&stacks);
    must_run("flamefold graph in");
    assert_contains(xpath("//g/text/text()"), "\u2026");
}

Test(outputs, the_report_gives_samples_and_weight_apart)
{
    write_stacks("in", "ui/7;main;draw@/lib/gl.so 3000000\nio/8;main 1000000\n");
    const char *report = must_run("flamefold report in");
    assert_contains(report, "2 samples, 4.00M events");
    assert_contains(report, "| 75.0% | `draw` | `gl.so` |");
    assert_contains(report, "| 100.0% | `main` | `main` |");
    assert_contains(report, "| `io` | 8 | 1 |");
    assert_contains(must_run("flamefold top in | tr -s ' '"),
                    "75.0% 75.0% 3.00M events 1 gl.so draw\n");
}
