/* The page as a file. tests/browser/page.test.js has what it does in a browser. */
#include "tests/support/shell.h"
#include "tests/support/timed.h"

SHELL_SUITE(page);

#define SELF_WEIGHTS                                                                               \
    "--json | jq -c '[.functions[] | select(.name | startswith(\"leaf\")) | [.name, "              \
    ".self.weight]] | sort'"

Test(page, stays_under_its_size_keeps_self_weights_and_says_what_it_left_out)
{
    write_timed("in", 12000,
                "s = \"main\"; for (i = 0; i < 12; i++) s = s \";f\" int(chance() * 4); "
                "sample(\"t\", 1, s \";leaf\" int(chance() * 5))");
    assert_lacks(expect_output("flamefold report in -o whole.html", ""), "To fit the page");
    size_t whole = read_bytes("whole.html").size;
    const char *expected = must_run("flamefold top in " SELF_WEIGHTS);
    const size_t limits[] = {150000, 110000};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        cr_assert_gt(whole, limits[i]);
        assert_contains(
            expect_output(text("flamefold report in --max-size %zu -o page.html", limits[i]), ""),
            "To fit the page, frames under");
        cr_assert_leq(read_bytes("page.html").size, limits[i]);
        assert_contains(read_bytes("page.html").at, "are left out, and times are rounded to");
        assert_contains(expect_output("flamefold top page.html " SELF_WEIGHTS, expected),
                        "pruned profile");
    }
}

Test(page, with_no_room_to_explore_it_still_fits_or_says_why_not)
{
    write_timed("in", 4000, "sample(\"t\", 1, \"main;f\" t \";g\" t)");
    static const char *const options[] = {"--max-size 40KB", "--max-size 40KB --no-embed"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        assert_lacks(expect_output(text("flamefold report in %s -o page.html", options[i]), ""),
                     "over --max-size");
        cr_assert_leq(read_bytes("page.html").size, 40000);
        must_run(text("flamefold diff in in %s -o diff.html", options[i]));
        cr_assert_leq(read_bytes("diff.html").size, 40000);
    }
    must_run(
        "flamefold compare --merge $ROOT/fixtures/stored/suite-1 --max-size 60KB -o suite.html");
    cr_assert_leq(read_bytes("suite.html").size, 60000);
    assert_contains(must_run("flamefold compare --merge $ROOT/fixtures/stored/suite-1 --max-size "
                             "9KB -o suite.html 2>&1"),
                    "over --max-size");
    assert_contains(expect_output("flamefold report in --max-size 9KB -o page.html", ""),
                    "the page is over --max-size");
}

Test(page, holds_every_event_unless_one_is_asked_for)
{
    const char *kernel = "$ROOT/fixtures/release-0.1.0/inputs/kernel.xml";
    must_run(
        text("flamefold report %s -o all.html && flamefold report %s --event off-cpu -o one.html",
             kernel, kernel));
    for (const char *const *event = (const char *const[]){"on-cpu", "off-cpu", "page-alloc", NULL};
         *event; event++)
        expect_output(
            text("flamefold top all.html --event %s --json | jq -c .total", *event),
            must_run(text("flamefold top %s --event %s --json | jq -c .total", kernel, *event)));
    expect_output("flamefold info one.html --json | jq -c '[.events[].name]'", "[\"off-cpu\"]\n");
}

Test(page, has_the_svg_where_the_explorer_cannot_be)
{
    write_stacks("in", "t;main;f 1\n");
    must_run("mkdir own && cp $ROOT/fixtures/release-0.1.0/templates/page.js own");
    assert_contains(must_run("flamefold report in --output-format html"), "<div id=\"explorer\">");
    for (const char *const *option =
             (const char *const[]){"--templates own", "--no-embed", "--max-size 50KB", NULL};
         *option; option++) {
        const char *page = must_run(text("flamefold report in --output-format html %s", *option));
        cr_expect(strstr(page, "<div id=\"functions\">") && !strstr(page, "<div id=\"explorer\">"),
                  "%s", *option);
    }
}

Test(page, of_a_comparison_is_no_input_and_a_damaged_one_is_refused)
{
    write_stacks("in", "t;main;f 1\n");
    must_run("flamefold diff in in -o diff.html && flamefold report in -o page.html");
    cr_assert_eq(run("flamefold top diff.html").status, 2);
    expect_refusal("sed -E 's/(data-version=\"2\">.{20}).{8}/\\1/' page.html | flamefold top -",
                   "damaged or cut short");
    expect_refusal("sed 's/data-version=\"2\"/data-version=\"3\"/' page.html | flamefold top -",
                   "needs a newer flamefold");
}
