/* The verdict on made-up runs that are pairs, or have measures or lines. */
#include <stdlib.h>

#include "aggregate/base/registry.h"
#include "tests/support/shell.h"

SHELL_SUITE(gate);

/* With the 1,000 ms that a test adds to it, 10 s. */
#define STEADY "main;s1 2500\nmain;s2 2000\nmain;s3 1500\nmain;s4 1200\nmain;s5 1000\nmain;s6 800\n"

struct side {
    /* Lines of "frame;frame milliseconds". A frame may be "name:start:line", in app/code.c. */
    const char *stacks;
    double slowness; /* Of all of them; 0 is as 1. */
    double wait_ms,
        jitter;       /* Added to the wall time; and the part by which runs differ by turns. */
    double queued_ms; /* In every other run, and so in its wall time too. */
    double megabytes, work;
    const char *pairing; /* More fields for it; NULL for a run that is in no pair. */
    bool is_together;
    const char *event;
};

static uint32_t string_id(struct registry *strings, struct span string)
{
    return registry_index(registry_text(strings, string)) + 1;
}

/* Returns the milliseconds of all stacks. There is a sample for each 0.1 ms. */
static double add_samples(struct span stacks, double slowness, struct registry *strings,
                          struct buffer *out)
{
    double total = 0;
    for (unsigned id = 0; stacks.size;) {
        struct span weight = span_split(&stacks, '\n'), frames = span_split(&weight, ' ');
        unsigned first = id + 1;
        while (frames.size) {
            struct span rest = span_split(&frames, ';'), name = span_split(&rest, ':'),
                        start = span_split(&rest, ':');
            id++;
            buffer_printf(out,
                          "functions { id: %u name: %u file: %u start_line: %d } locations { id: "
                          "%u lines { function: %u line: %d } }",
                          id, string_id(strings, name),
                          start.size ? string_id(strings, span_of("app/code.c")) : 0,
                          start.size ? atoi(start.at) : 0, id, id, rest.size ? atoi(rest.at) : 0);
        }
        buffer_add_text(out, "samples {");
        for (unsigned leaf = id; leaf >= first; leaf--)
            buffer_printf(out, " locations: %u", leaf);
        double ms = atof(weight.at) * slowness;
        buffer_printf(out, " values: %.0f values: %.0f }", ms * 10, ms * 1e6);
        total += ms;
    }
    return total;
}

static void write_run(const char *path, struct side side, int pair)
{
    struct registry strings = {0};
    struct buffer message = {0}, joined = {0};
    const char *event = side.event ? side.event : "cpu-clock";
    const char *const first[] = {text("%s_samples", event), "count", event, "nanoseconds"};
    for (size_t i = 0; i < COUNT_OF(first); i++)
        string_id(&strings, span_of(first[i]));
    buffer_add_text(&message, "sample_types { type: 1 unit: 2 } sample_types { type: 3 unit: 4 }");
    double slowness =
        (side.slowness ? side.slowness : 1) * (1 + (pair % 2 ? side.jitter : -side.jitter));
    double ms = add_samples(span_of(side.stacks), slowness, &strings, &message);
    const char *rest = text("runs: 1 cpu_ns: %.0f peak_rss_bytes: %.0f work: %g", ms * 1e6,
                            (side.megabytes ? side.megabytes : 100) * 1e6, side.work);
    double queued_ms = pair % 2 * side.queued_ms;
    const char *alone = text("%s wall_ns: %.0f queued_ns: %.0f", rest,
                             (ms + side.wait_ms + queued_ms) * 1e6, queued_ms * 1e6);
    buffer_printf(&message, "saved { version: 1 measures { %s }",
                  side.is_together ? text("%s wall_ns: %.0f is_together: true", rest, 2e6 * ms)
                                   : alone);
    if (side.pairing)
        buffer_printf(&message, "pairing { id: %d %s %s }", pair, side.pairing,
                      side.is_together && pair <= 4 ? text("alone { %s }", alone) : "");
    for (size_t i = 0; i < strings.count; i++)
        buffer_printf(&joined, "%s%s", i ? "|" : "", (const char *)strings.items[i]);
    write_pprof(path, buffer_text(&joined), text("%s }", buffer_text(&message)));
    buffer_free(&message);
    buffer_free(&joined);
    registry_free(&strings);
}

static void write_side(const char *directory, struct side side)
{
    must_run(text("mkdir -p %s", directory));
    for (int pair = 1; pair <= 6; pair++)
        write_run(text("%s/%d", directory, pair), side, pair);
}

#define TOGETHER(...) ((struct side){__VA_ARGS__, .pairing = "", .is_together = true})
#define IN_TURN(...) ((struct side){__VA_ARGS__, .pairing = ""})
#define APART(...) ((struct side){__VA_ARGS__})

static void expect_json(const char *options, const char *filter, const char *expected)
{
    expect_output(text("flamefold diff base head --json %s | jq -c '%s'", options, filter),
                  text("%s\n", expected));
}

static void expect_gate(const char *options, int status, const char *headline)
{
    struct outcome outcome = run(text("flamefold diff base head %s", options));
    cr_assert_eq(outcome.status, status, "%s\n%s%s", options, outcome.out, outcome.err);
    cr_assert(span_starts(span_of(outcome.out), headline), "%s\n%s", options, outcome.out);
}

Test(gate, pairs_cancel_what_both_runs_suffered)
{
    write_side("base", TOGETHER(STEADY "main;parse 1000\n", .jitter = 0.2));
    write_side("head", TOGETHER(STEADY "main;parse 1150\n", .jitter = 0.2));
    expect_gate("--gate", 1, "### Regression: `parse` adds 1.5% to the total\n");
    expect_json("", "[.pairing, .measures.wall.runs, .measures.cpu.runs]", "[\"together\",4,6]");
    /* The ids make the pairs, and not the order of the files. */
    expect_output("flamefold diff --base base/{1..6} --head head/{6..1} --json | jq -r .verdict",
                  "regression\n");
    must_run("rm head/6");
    assert_contains(expect_output("flamefold diff base head --json | jq -c '[.verdict, .pairing]'",
                                  "[\"inconclusive\",null]\n"),
                    "none is judged as a pair");
}

Test(gate, no_change_comes_with_a_bound_that_holds)
{
    write_side("base", TOGETHER(STEADY "main;parse 1000\n"));
    write_side("head", TOGETHER(STEADY "main;parse 1000\n", .jitter = 0.005));
    expect_gate("--gate --strict", 0, "### No change: a slowdown of ");
    double bound = atof(must_run("flamefold diff base head --json | jq .detectable_percent"));
    cr_assert(bound > 0.5 && bound < 4, "%g", bound);
    write_side("head", TOGETHER(STEADY "main;parse 1000\n", 1 + bound / 100, .jitter = 0.005));
    expect_json("--threshold 0.1", "[.verdict, .measures.cpu.failed]", "[\"regression\",true]");
}

Test(gate, what_looks_slower_but_is_not_shown_is_inconclusive)
{
    write_side("base", IN_TURN("main;run 1000\n"));
    write_side("head", IN_TURN("main;run 1040\n", .jitter = 0.05));
    expect_gate("--gate", 0,
                "### Inconclusive: the total looks higher, but noise could explain that; about ");
    expect_gate("--gate --strict", 1, "### Inconclusive");
    expect_json("", "[.unsettled[].function, .settled, .runs_needed > 12 and .runs_needed < 100]",
                "[\"run\",false,true]");
}

Test(gate, the_total_of_pairs_fails_by_the_threshold)
{
    write_side("base", TOGETHER(STEADY "main;parse 1000\n"));
    write_side("head", TOGETHER(STEADY "main;parse 1000\n", 1.03));
    expect_gate("--gate", 1,
                "### Regression: CPU time is up by 3.0%, with no one function to blame");
    expect_gate("--gate --gate-total 5", 0, "### No change of 5% or more");
    expect_gate("--gate --shares", 0, "### No change");
    write_side("head", APART(STEADY "main;parse 1000\n", 1.03));
    expect_gate("--gate", 0, "### Inconclusive");
}

Test(gate, the_share_of_the_top_function_does_not_change_the_answer)
{
    for (int top = 7000; top <= 11000; top += 1000) {
        write_side("base", APART(text(STEADY "main;top %d\n", top)));
        write_side("head", APART(text(STEADY "main;top %d\n", top), 1.15));
        expect_json("", "[.verdict, .regressions, (.alike.percent | round)]",
                    "[\"inconclusive\",[],15]");
    }
}

Test(gate, a_lower_total_is_an_improvement_though_a_function_grew)
{
    for (int paired = 0; paired < 2; paired++) {
        write_side("base", (struct side){STEADY "main;format 3000\nmain;copy 300\n",
                                         .pairing = paired ? "" : NULL});
        write_side("head", (struct side){STEADY "main;format 600\nmain;copy 600\n",
                                         .pairing = paired ? "" : NULL});
        expect_gate("--gate --strict", 0,
                    "### Improvement: CPU time is down by 17.1%; `format` saves 19.5%, and 1 "
                    "function grew\n");
        expect_json("", "[.regressions[].function]", "[\"copy\"]");
        expect_gate("--gate-each", 1, "### Improvement");
    }
    /* A faster machine is no excuse, nor is a function bound by memory that gains more from it. */
    write_side("base", APART(STEADY "main;copy 300\nmain;chase 90000\n"));
    write_side("head", APART(STEADY "main;copy 1900\nmain;chase 74500\n", 0.81));
    expect_gate("--gate", 1, "### Regression: `copy`");
    write_side("base", APART(STEADY "main;copy 300\n"));
    write_side("head", APART(STEADY "main;copy 900\n", 0.7));
    expect_gate("--gate", 1, "### Regression: `copy`");
}

Test(gate, wall_time_and_memory_have_gates_of_their_own)
{
    write_side("base", TOGETHER(STEADY "main;parse 1000\n"));
    write_side("head", TOGETHER(STEADY "main;parse 1000\n", .wait_ms = 6000, .megabytes = 130));
    expect_gate("--gate", 1, "### Regression: wall time is up by 60%\n");
    const char *measures =
        ".measures | [.cpu, .wall, .memory | (.percent_of_itself | round), .failed]";
    expect_json("", measures, "[0,false,60,true,30,false]");
    expect_json("--gate-wall 70 --gate-memory 20", measures, "[0,false,60,false,30,true]");
    expect_gate("--gate --gate-wall 70 --gate-memory 20", 1,
                "### Regression: peak memory is up by 30%\n");
    expect_gate("--gate --gate-wall 70 --gate-memory 40", 0, "### No change");
    /* Against a stored baseline, a slower machine takes longer too. */
    write_side("base", APART(STEADY));
    write_side("head", APART(STEADY, 2));
    expect_gate("--gate --gate-total 150", 0, "### No change");
    write_side("head", APART(STEADY, .wait_ms = 20000));
    expect_gate("--gate", 1, "### Regression: wall time");
}

Test(gate, waiting_for_a_cpu_neither_hides_a_sleep_nor_passes_for_one)
{
    write_side("base", IN_TURN(STEADY "main;parse 1000\n"));
    write_side("head", IN_TURN(STEADY "main;parse 1000\n", .queued_ms = 20000));
    const char *measures = ".measures | [.wall.failed, .wall.low < 0, (.wall, .wall_unqueued | "
                           ".percent_of_itself | round)]";
    expect_json("", measures, "[false,true,100,0]");
    expect_gate("--gate --strict", 0, "### No change");
    write_side("head", IN_TURN(STEADY "main;parse 1000\n", .wait_ms = 4000, .queued_ms = 20000));
    expect_json("", measures, "[true,true,140,40]");
    write_side("base", IN_TURN(STEADY "main;parse 1000\n", .queued_ms = 40000));
    write_side("head", IN_TURN(STEADY "main;parse 1000\n", .wait_ms = 4000));
    expect_gate("--gate", 0, "### Inconclusive");
    /* Other jobs can meet all the runs of a side that was recorded apart. */
    write_side("base", APART(STEADY));
    write_side("head", APART(STEADY, .queued_ms = 20000));
    const char *of_queued =
        "flamefold diff --base base/{1,3,5} --head head/{1,3,5} --json | jq -r .verdict";
    expect_output(of_queued, "inconclusive\n");
    write_side("head", APART(STEADY, .wait_ms = 20000, .queued_ms = 20000));
    expect_output(of_queued, "regression\n");
}

static void write_waits(const char *base, const char *head)
{
    write_run("base/waits", (struct side){base, .pairing = "is_of_waits: true", .event = "off-cpu"},
              0);
    write_run("head/waits", (struct side){head, .pairing = "is_of_waits: true", .event = "off-cpu"},
              0);
}

Test(gate, the_wait_that_is_named_is_not_an_idle_threads)
{
    write_side("base", TOGETHER(STEADY "main;parse 1000\n"));
    write_side("head", TOGETHER(STEADY "main;parse 1000\n", .wait_ms = 6000));
    write_waits("idle;pthread_cond_wait 40000\n",
                "idle;pthread_cond_wait 64000\nmain;flush:7:9;__nanosleep "
                "6000\n[preempted];main;s1 9000\n");
    expect_gate("--gate", 1, "### Regression: wall time is up by 60%, waiting in `flush`\n");
    expect_json("", ".waiting | [.path, .line, .spent_in[0].name]",
                "[[\"main\",\"flush\"],7,\"__nanosleep\"]");
    expect_gate("--gate --accept flush", 0, "### No change but what was accepted");
    expect_refusal("flamefold diff base/waits head", "holds only waits");
}

Test(gate, several_waits_keep_their_size_and_are_accepted_one_by_one)
{
    write_side("base", IN_TURN(STEADY "main;parse 1000\n", .wait_ms = 600));
    write_side("head", IN_TURN(STEADY "main;parse 1000\n", .wait_ms = 20000));
    write_waits("main;retry 200\nmain;lock 200\nmain;flush 200\n",
                "main;retry 10000\nmain;lock 9000\nmain;flush 1000\n");
    expect_json("", ".waiting | [.function, .before / 1e6, .after / 1e6]", "[\"retry\",200,10000]");
    expect_gate("--gate --accept retry", 1,
                "### Regression: wall time is up by 183%, waiting in `lock`");
    expect_gate("--gate --accept 'retry|lock'", 0, "### No change but what was accepted");
    expect_json("--gate-wall 500", ".waiting", "null");
}

Test(gate, a_fixed_time_is_asked_about_and_work_settles_it)
{
    const char *slower = "main;step 8000\nmain;check 2000\n", *question = "run for a fixed time?";
    write_side("base", IN_TURN("main;step 6000\nmain;check 4000\n"));
    write_side("head", IN_TURN(slower));
    assert_contains(must_run("flamefold diff base head"), question);
    write_side("base", IN_TURN("main;step 6000\nmain;check 4000\n", .work = 1000));
    write_side("head", IN_TURN(slower, .work = 500));
    assert_lacks(must_run("flamefold diff base head"), question);
    assert_contains(must_run("flamefold diff base head"),
                    "| CPU time for each unit of work | 10.0 ms | 20.0 ms | +100.0% ");
    expect_json(
        "", "[.regressions[].function, (.measures | .wall, .memory | .percent_of_itself | round)]",
        "[\"step\",100,0]");
}

Test(gate, lines_are_matched_across_an_edit)
{
    const char *stacks = STEADY
        "main;run:%d:%d 900\nmain;run:%d:%d;memcpy %d\nmain;run:%d:%d 2000\nmain;run:%d:%d 500\n";
    write_side("base", TOGETHER(text(stacks, 10, 12, 10, 20, 400, 10, 21, 10, 40)));
    /* Five lines were put in above the function, and one in it. Its call now takes longer. */
    write_side("head", TOGETHER(text(stacks, 15, 17, 15, 26, 900, 15, 27, 15, 46)));
    expect_json("",
                ".regressions | map([.function, .file, .line, (.lines[] | .line, .base_line, "
                "(.change / 1e6 | round))])",
                "[[\"run\",\"app/code.c\",15,26,20,500]]");
    assert_contains(must_run("flamefold diff base head"), "`run` (`code.c:15`) is slower");
    assert_contains(must_run("flamefold diff base head"), "  - Lines: 26 (was 20) +3.9%\n");
}

Test(gate, of_namesakes_the_one_that_grew_is_shown)
{
    const char *stacks = STEADY "main;visit:10:12 600\nmain;visit:%d:%d %d\n";
    write_side("base", TOGETHER(text(stacks, 80, 85, 400)));
    for (int grown = 550; grown <= 850; grown += 300) {
        write_side("head", TOGETHER(text(stacks, 83, 88, grown)));
        expect_json(
            "",
            ".regressions | map([.line, (.lines[] | .line, .base_line, (.change / 1e6 | round))])",
            text("[[83,88,85,%d]]", grown - 400));
    }
}

Test(gate, the_main_cause_of_a_change_is_named_either_way)
{
    const char *stacks = "main;run %d\nmain;a 300\nmain;b 300\nmain;c 200\nmain;d 200\n";
    write_side("base", TOGETHER(text(stacks, 9000)));
    for (int direction = -1; direction <= 1; direction += 2) {
        write_side("head", TOGETHER(text(stacks, 9000 + direction * 125)));
        expect_json("", "[(.regressions + .improvements)[].function, .functions[0].status]",
                    direction < 0 ? "[\"run\",\"faster\"]" : "[\"run\",\"slower\"]");
    }
}

Test(gate, what_passed_to_a_callee_is_not_saved)
{
    write_side("base", TOGETHER(STEADY "main;load 1800\nmain;load;lex 200\n"));
    write_side("head", TOGETHER(STEADY "main;load 360\nmain;load;lex 1160\n"));
    expect_gate("--gate-each", 0, "### Improvement: CPU time is down by 4.4%; `load` saves 4.4%\n");
    assert_contains(must_run("flamefold diff base head"), "- 8.7% moved from `load` to `lex`");
}

Test(gate, accepting_hides_nothing_else)
{
    write_side("base", TOGETHER(STEADY "main;old 1000\n"));
    write_side("head", TOGETHER(STEADY "main;renamed 1600\n", 1.03));
    expect_gate("--gate --accept renamed", 1, "### Regression: CPU time is up by 2.7%");
    /* Nor does it count against a saving. */
    write_side("base", TOGETHER(STEADY "main;known 1000\nmain;copy 300\nmain;format 900\n"));
    write_side("head", TOGETHER(STEADY "main;known 3000\nmain;copy 500\nmain;format 100\n"));
    expect_gate("--gate --accept known", 0, "### Improvement");
}

Test(gate, no_headline_hides_a_measure_that_changed)
{
    write_side("base", TOGETHER(STEADY "main;parse 1000\n"));
    write_side("head", TOGETHER(STEADY "main;parse 500\n", 1.1, .megabytes = 400));
    const char *headline =
        must_run("flamefold diff base head --threshold 4 --gate-total 25 | head -1");
    assert_contains(headline, "### No change of 25% or more");
    assert_contains(headline, "; CPU time is up by 4.5%; peak memory is up by 300.0%");
    assert_contains(run("flamefold diff base head --shares --gate-memory 5").err,
                    "--gate-memory does nothing");
    /* A limit that was given holds as it is. */
    write_side("base", APART(STEADY));
    write_side("head", APART(STEADY, 1.13));
    expect_gate("--gate --gate-total 12", 1, "### Regression: CPU time is up by 13.0%");
}

Test(gate, a_noisy_callee_is_no_sign_that_its_caller_calls_more)
{
    write_side("base", TOGETHER(STEADY "main;array;number 1200\nmain;array;item 700\n"));
    must_run("mkdir head");
    for (int pair = 1; pair <= 6; pair++)
        write_run(text("head/%d", pair),
                  TOGETHER(text(STEADY "main;array;number 1620\nmain;array;item %d\n",
                                pair % 2 ? 1000 : 640)),
                  pair);
    expect_json("", "[.regressions[].function]", "[\"number\"]");
    write_side("head", TOGETHER(STEADY "main;array;number 1620\nmain;array;item 820\n"));
    expect_json("", "[.regressions[].function]", "[\"array\"]");
}

Test(gate, a_library_does_not_answer_for_its_callers)
{
    const char *stacks = "main;a;memcpy %d\nmain;b;memcpy %d\nmemcpy 300\nmain;c 4000\n";
    write_side("base", TOGETHER(text(stacks, 300, 300)));
    write_side("head", TOGETHER(text(stacks, 345, 345)));
    expect_json("", "[.regressions[] | select(.own | not)]", "[]");
}

Test(gate, what_is_accepted_is_shown_and_passed_on_to_nothing)
{
    const char *stacks = STEADY "main;load;parse %d\nmain;load;parse;lex %d\nmain;load 300\n";
    write_side("base", TOGETHER(text(stacks, 500, 200)));
    write_side("head", TOGETHER(text(stacks, 6500, 200)));
    expect_gate("--gate --strict --accept '^parse$'", 0, "### No change but what was accepted");
    expect_json("--accept pars",
                "[.accepted[].function, .regressions, .measures[].failed, (.total.percent_of_total "
                "| round)]",
                "[\"parse\",[],false,false,false,false,false,60]");
    expect_gate("--gate --accept load", 1, "### Regression: `parse`");
    write_side("head", TOGETHER(text(stacks, 6500, 500)));
    expect_gate("--gate --accept parse", 1, "### Regression: `lex` adds 3.0%");
}

Test(gate, the_comment_says_nothing_misleading)
{
    write_side("base", TOGETHER(STEADY "main;find 900\nmain;find;strcmp 1\nmain;scan 0.1\n"));
    write_side("head", TOGETHER(STEADY "main;find 900\nmain;find;strcmp 700\nmain;scan 0.3\n"));
    const char *comment = must_run("flamefold diff base head");
    assert_contains(comment, "Spent in: `strcmp` +7.1%");
    assert_lacks(comment, "| `strcmp`");
    assert_contains(comment, "| `scan` | within noise |");
    assert_lacks(comment, "+200%");
    expect_output("flamefold diff base head | grep -cE '^\\| (`main`|CPU time|Total) '", "1\n");
}
