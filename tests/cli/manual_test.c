/* The examples of the README, the docs and --help are run as they are written. */
#include <stdlib.h>

#include "tests/support/repository.h"
#include "tests/support/speed.h"

SHELL_SUITE(manual);
REPOSITORY_SUITE(manual_of_commits);

/* What the examples speak of. Their `perf record` lines are not run: stand-ins hold the results. */
static void set_the_scene(void)
{
    must_run("gcc -O2 -g $ROOT/tests/programs/bench.c -o bench && mkdir -p old new runs/base "
             "runs/head &&"
             "cp bench old && cp bench new && cp bench server");
    write_stacks("perf.data", "server;main;parse;next 5000\nserver;main;draw 2000\n");
    must_run(
        "for f in a1 a2 a3 b1 b2 b3 before after runs/1 runs/base/1 runs/head/1; do cp perf.data "
        "$f.data; done;"
        "for f in a1 a2 b1 b2; do flamefold save perf.data -o $f.pb.gz; done;"
        "flamefold graph perf.data -o bug.svg; flamefold report perf.data -o report.html");
    must_run("for f in jfr.gz cpuprofile speedscope.json; do "
             "cp $ROOT/fixtures/runtimes/bakery.$f app.${f%.gz}; done");
    write_file("stacks.txt", "@[\n    main+4\n]: 9\n");
    write_pprof("cpu.pprof", "cpu|nanoseconds|tenant|acme|route|/orders",
                "sample_types { type: 1 unit: 2 }"
                "samples { values: 1 labels { key: 3 text: 4 } labels { key: 5 text: 6 } }");
    write_file(
        "switches.xml",
        "<trace><event timestamp='1' name='sched_switch'><field name='cpu' value='0'/>"
        "<field name='prev_tid' value='1'/><field name='prev_comm' value='server'/>"
        "<field name='next_tid' value='2'/></event>"
        "<event timestamp='5' name='sched_switch'><field name='cpu' value='0'/>"
        "<field name='prev_tid' value='2'/><field name='next_tid' value='1'/></event></trace>");
}

/* A synopsis has words in capitals, and a workflow's step has expressions in braces. */
static struct span find_examples(void)
{
    return span_of(must_run(
        "(cat $ROOT/README.md $ROOT/docs/*.md $ROOT/docs/guides/*.md; for c in '' run graph report "
        "diff top "
        "fold save show info record compare bisect history; do "
        "flamefold $c --help; done) | sed -En 's/^ +(perf record.*&& )?(flamefold "
        "[a-z]+ .*)/\\2/p' |"
        "grep -Ev ' (INPUT|FUNCTION|BASE|GOOD|.RANGE|DIR|PID|COMMAND)\\b|[{]{2}' | sed 's/ *# "
        ".*//' | awk '!seen[$0]++'"));
}

static bool is_about_commits(struct span line)
{
    return span_starts_any(line, (const char *const[]){"flamefold compare", "flamefold bisect",
                                                       "flamefold history", NULL});
}

static void run_examples(bool those_that_record, size_t at_least)
{
    set_the_scene();
    struct span lines = find_examples();
    size_t count = 0;
    while (lines.size) {
        const struct span line = span_split(&lines, '\n');
        if (is_about_commits(line) || (span_starts(line, "flamefold record") ||
                                       span_starts(line, "flamefold run")) != those_that_record)
            continue;
        struct outcome outcome = run(text(
            "mkdir %zu && cp -r *.* bench server old new runs %zu && cd %zu && %s "
            "GITHUB_STEP_SUMMARY=summary && %.*s %s",
            count, count, count, span_has(line, "off-cpu") ? "cp switches.xml perf.data &&" : "",
            (int)line.size, line.at, span_has(line, "--runs auto") ? "--max-time 1s" : ""));
        /* A live comparison may raise a false alarm, which is no fault of the example. */
        cr_expect(outcome.status == 0 || (outcome.status == 1 && span_has(line, "-cmd")),
                  "%.*s\n%s", (int)line.size, line.at, outcome.err);
        count++;
    }
    cr_expect_geq(count, at_least);
}

Test(manual, examples_that_read)
{
    run_examples(false, 20);
}

Test(manual, examples_that_record)
{
    need_full_speed();
    need_perf();
    run_examples(true, 2);
}

/* The file is the one in the docs. The examples run in their order, since some read what others
 * wrote. */
Test(manual_of_commits, examples_with_the_documented_file)
{
    need_full_speed();
    write_file("Makefile", "bench:\n\techo 'echo iterations: 5' >bench && chmod +x bench\n");
    must_run("awk '/^```/ { on = $0 == \"```ini\"; next } on' $ROOT/docs/commits.md >flamefold.ini;"
             "printf 'out\\nshard-*\\n*.html\\n' >.gitignore; commit first; git tag v1.0; commit "
             "second; git tag v1.1");
    size_t count = 0;
    for (struct span lines = find_examples(); lines.size;) {
        struct span line = span_split(&lines, '\n');
        if (!is_about_commits(line))
            continue;
        bool measures = !span_has(line, " history") && !span_has(line, "--merge");
        struct outcome outcome =
            run(text("%.*s %s", (int)line.size, line.at, measures ? ONCE : ""));
        cr_expect(outcome.status == 0 || (outcome.status == 1 && span_has(line, "--gate")),
                  "%.*s\n%s", (int)line.size, line.at, outcome.err);
        count++;
    }
    cr_expect_geq(count, 10);
}

#define PAGES "README.md docs/*.md docs/*/*.md"

/* An anchor is made from a heading as GitHub makes it. */
Test(manual, every_link_leads_to_a_file_and_a_heading)
{
    write_file(
        "check",
        "anchors() { sed -En 's/^#+ //p' \"$1\" | tr 'A-Z ' a-z- | tr -cd 'a-z0-9_\\n-'; }\n"
        "while IFS='#' read -r page file anchor; do\n"
        "    target=$(dirname \"$page\")/${file:-$(basename \"$page\")}\n"
        "    [ -e \"$target\" ] || echo \"$page: no $file\"\n"
        "    [ -z \"$anchor\" ] || anchors \"$target\" | grep -x -e \"$anchor\" >/dev/null ||\n"
        "        echo \"$page: no $file#$anchor\"\n"
        "done\n");
    must_run("cd $ROOT && grep -oE '[]][(][^):` ]+[)]' " PAGES
             " | sed 's/:](/#/; s/)$//' >$HOME/links");
    cr_assert_gt(atoi(must_run("wc -l <links")), 100);
    expect_output("cd $ROOT && bash $HOME/check <$HOME/links", "");
}

Test(manual, the_readme_links_to_every_page)
{
    expect_output("cd $ROOT && for page in docs/*.md docs/*/*.md; do "
                  "grep -qF \"($page)\" README.md || echo $page; done",
                  "");
}

Test(manual, every_example_has_been_drawn)
{
    const char *after_marks = must_run("cd $ROOT && grep -h -A1 '^<!-- example ' " PAGES);
    assert_contains(after_marks, "```console");
    assert_lacks(after_marks, "<!-- end -->");
}

/* Only the one in ci.md is linted. */
Test(manual, the_guide_has_the_workflow_of_the_reference)
{
    const char *first_workflow =
        "awk '/^```/ && on { exit } on; /^```yaml/ { on = 1 }' $ROOT/docs/";
    const char *workflow = must_run(text("%sci.md", first_workflow));
    assert_contains(workflow, "jobs:");
    expect_output(text("%sguides/pull-request.md", first_workflow), workflow);
}

/* `make examples` takes minutes, so only what it starts from is tried here. */
Test(manual, the_example_repository_is_the_one_in_the_guides)
{
    must_run("sh $ROOT/docs/examples/make-repository example");
    expect_output(
        "git -C example rev-parse --short=10 HEAD | grep -cf - $ROOT/docs/guides/bisect.md", "1\n");
    must_run("cd example && git switch -q later &&"
             "gcc -O2 -Wall -Wextra -Werror -pthread logs.c -o ../logs");
    assert_contains(must_run("./logs"), "Most visited: /home & garden/pots & pans/");
}
