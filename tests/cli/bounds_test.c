/* Pages and terminals get a bounded part of a large result, and are told how much is left out. JSON
 * gets all of it, unless there is a --limit. */
#include "tests/support/repository.h"
#include "tests/support/timed.h"

REPOSITORY_SUITE(bounds);

#define LONGEST_LIST "jq '[.. | arrays | length] | max'"
#define ALL_BUT_LISTS                                                                              \
    "jq 'del(.. | arrays) | del(.. | objects | .[keys[] | select(endswith(\"_omitted\"))])' "

Test(bounds, a_deep_stack_gives_a_short_page)
{
    must_run("(seq -s ';' -f 'f%g' 5000 | tr '\\n' ' '; echo 1) >in");
    const char *page = must_run("flamefold report in --output-format html --no-embed");
    assert_contains(page, "1,000 lighter functions not shown");
    assert_contains(page, "… 4,995 frames\n"); /* The first four and the last have a line. */
    assert_contains(must_run("flamefold report in --output-format html --no-embed --limit 7"),
                    "4,993 lighter functions not shown");
    assert_contains(must_run("flamefold report in --max-length 0"), "… 4,995 frames\n");
    assert_contains(must_run("flamefold report in --max-length 0 --limit 0"), " f2500\n");
}

/* The name has 10,001 bytes. Its first 500 end inside a character, so 499 are kept. */
Test(bounds, a_long_name_keeps_its_ends_but_in_json)
{
    must_run("name=x$(printf 'é%.0s' $(seq 5000)); echo \"main;$name 1000\" >base;"
             "echo 'main;other 1000' | tee -a base >head; echo \"main;$name 9000\" >>head");
    const char *commands[] = {"flamefold top head", "flamefold show main head",
                              "flamefold show ^x head",
                              "flamefold report head --output-format html --no-embed",
                              "flamefold diff base head --gate 2>&1 >/dev/null || true"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_contains(must_run(commands[i]), "é…[9,002 more bytes]…é");
    expect_output("flamefold top head --json | jq '.functions[0].name | length'", "5001\n");
}

Test(bounds, info_lists_a_thousand_of_each)
{
    must_run(
        "seq 1200 | awk '{ printf \"app 1 1.5: 1 e%d:\\n\\t10 f (/m%d)\\n\\n\", $1, $1 }' >in");
    expect_output("flamefold info in | grep -o 'and .* more [a-z]*'",
                  "and 200 more events\nand 200 more files\n");
    expect_output("flamefold info in --limit 0 | grep -c ' /m'", "1200\n");
    expect_output("flamefold info in --json | jq '.events | length'", "1200\n");
    expect_output("flamefold info in --json --limit 2 | " LONGEST_LIST, "2\n");
    assert_contains(run("flamefold top in").err, " more bytes]…");
    expect_refusal("flamefold top in --event e1200x", " more");
}

/* Three functions grow, each below main and two callers of its own. */
Test(bounds, a_limit_cuts_the_lists_of_a_diff_and_nothing_else)
{
    must_run("mkdir base head; for n in 1 2 3; do for f in 1 2 3; do"
             "  echo \"main;a$f;b$f;f$f 10000\" >>base/$n.folded;"
             "  echo \"main;a$f;b$f;f$f $((10000 + f * 5000))\" >>head/$n.folded; done;"
             "  seq -f 'main;steady%g 10000' 8 | tee -a base/$n.folded >>head/$n.folded; done;"
             "flamefold diff base head -o whole.json");
    cr_assert_eq(run("flamefold diff base head --gate --limit 2 -o cut.json").status, 1);
    expect_output(LONGEST_LIST " cut.json", "2\n");
    expect_output("jq -c '[.regressions[].function], .regressions_omitted, .inputs_omitted,"
                  "(.regressions[0] | .path, .path_omitted)' cut.json",
                  "[\"f3\",\"f2\"]\n1\n4\n[\"b3\",\"f3\"]\n2\n");
    expect_output(ALL_BUT_LISTS "cut.json", must_run(ALL_BUT_LISTS "whole.json"));
    assert_lacks(must_run("cat whole.json"), "_omitted");
}

Test(bounds, a_limit_holds_for_times)
{
    write_timed(
        "in", 2000,
        "sample(\"app\", 1, t % 500 >= 200 && t % 500 < 260 ? \"main;gc\" : \"main;work\")");
    expect_output("flamefold report in --json --limit 1 | " LONGEST_LIST, "1\n");
    expect_output("flamefold report in --json --limit 1 | jq .timeline.bursts_omitted", "3\n");
    expect_output("flamefold show main in --json --limit 2 | jq '.activity.weights | length, add'",
                  "2\n2000000000\n");
}

Test(bounds, a_limit_keeps_warnings_before_remarks)
{
    must_run("printf 'app 1 1.5: 1 %s:\\n\\t10 f (/a)\\n\\n' one two >in");
    expect_output("flamefold report in --budget 'nothing<=5' --json --limit 1 | "
                  "jq -c '[.notes[].level, .notes_omitted]'",
                  "[\"warning\",1]\n");
}

/* The JSON is several times what is written at once. */
Test(bounds, streamed_json_appears_whole_or_not_at_all)
{
    must_run("seq -f 'main;f%g 1' 5000 >in; echo old | tee out.json >out.speedscope.json");
    expect_output("flamefold top in --json | jq '.functions | length'", "5001\n");
    expect_refusal("flamefold top in --json -o /dev/full", "No space left on device");
    expect_refusal("trap '' XFSZ; ulimit -f 70; flamefold report in -o out.json", "File too large");
    expect_refusal("trap '' XFSZ; ulimit -f 70; flamefold save in -o out.speedscope.json",
                   "File too large");
    expect_output("cat out.*", "old\nold\n");
    expect_output("flamefold save in -o out.speedscope.json && "
                  "jq '.shared.frames, .profiles[0].samples | length' out.speedscope.json",
                  "5001\n5000\n");
}

/* Each commit but the first has the same step in the benchmark b1. The last has 101 more. */
static void keep_ninety_results(void)
{
    must_run(
        "as='committer A <a@example.com> 1000000000 +0000';"
        "for n in $(seq 0 90); do"
        "  printf 'commit %s\\n%s\\ndata <<E\\nc%d\\nE\\n' $(git symbolic-ref HEAD) \"$as\" $n;"
        "done | git fast-import --quiet;"
        "(printf 'commit refs/notes/flamefold\\n%s\\ndata 0\\n' \"$as\";"
        " git log --reverse --format='%H %P' | awk -v line=\"$(sed -n 1p "
        "  $ROOT/fixtures/stored/kept-1.jsonl)\" 'NR > 1 { print \"N inline \" $1 \"\\ndata <<E\";"
        "  for (b = 1; b <= (NR == 91 ? 102 : 1); b++) { l = line; sub(/HEAD/, $1, l);"
        "    sub(/BASE/, $2, l); sub(/parse/, \"b\" b, l); print l }"
        "  print \"E\" }') | git fast-import --quiet");
}

Test(bounds, a_history_keeps_its_latest_results)
{
    keep_ninety_results();
    /* A hundred benchmarks have room for 80 each. The first commit is a point too. */
    const char *page = must_run("flamefold history --output-format html");
    assert_contains(page, "2 more benchmarks not shown");
    assert_contains(page, "10 earlier results not shown");
    assert_contains(page, "11 earlier points not drawn");
    assert_contains(must_run("flamefold history --max-length 5000"), "more benchmarks not shown");
    assert_contains(must_run("flamefold history --output-format html --limit 2"),
                    "88 earlier results not shown");
    expect_output("flamefold history --json --limit 2 | " LONGEST_LIST, "2\n");
    expect_output("flamefold history --json --limit 2 | jq -c '[.commits[].subject, "
                  ".commits_omitted, .commits[1].benchmarks_omitted, .changes_omitted]'",
                  "[\"c89\",\"c90\",88,100,189]\n");
}

Test(bounds, a_limit_leaves_every_benchmark_its_verdict)
{
    must_run("flamefold compare --merge $ROOT/fixtures/stored/suite-1 --json --limit 1 >cut.json");
    expect_output("jq -c '[.verdict, .benchmarks[].verdict]' cut.json",
                  "[\"regression\",\"regression\",\"new\"]\n");
    expect_output("jq '[.benchmarks[] | .. | arrays | length] | max' cut.json", "1\n");
}

Test(bounds, a_page_draws_200_runs_of_a_side)
{
    must_run("mkdir runs; for n in $(seq 203); do echo \"main;f $n\" >runs/$n.folded; done");
    const char *page = must_run("flamefold diff runs runs --output-format html | tee page");
    assert_contains(page, "6 more runs not drawn");
    expect_output("grep -o '<circle cx' page | wc -l", "400\n");
}

Test(bounds, a_limit_holds_for_the_commits_that_a_bisection_skips)
{
    must_run("commit c0; touch broken; for n in 1 2 3; do commit c$n; done; rm broken; commit c4;"
             "flamefold bisect HEAD~4 --parts 4 --build 'test ! -e broken' --bench a=true" ONCE
             "--limit 1 -o ../out/");
    expect_output("jq -c '[(.skipped | length), .skipped_omitted]' ../out/bisect.json", "[1,2]\n");
    assert_contains(must_run("cat ../out/bisect.md"), "2 more skipped commits not shown");
}
