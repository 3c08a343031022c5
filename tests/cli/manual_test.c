/* The examples of the README, the docs and --help are run as they are written. */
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
        "flamefold graph perf.data -o bug.svg");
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
    return span_of(
        must_run("(cat $ROOT/README.md $ROOT/docs/*.md; for c in '' run graph report diff top "
                 "fold save info record compare bisect history; do "
                 "flamefold $c --help; done) | sed -En 's/^ +(perf record.*&& )?(flamefold "
                 "[a-z]+ .*)/\\2/p' |"
                 "grep -Ev ' (INPUT|BASE|GOOD|.RANGE|DIR|PID|COMMAND)\\b|[{]{2}' | sed 's/ *# "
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
