/* What happened when: the report's Timeline, and times in what is stored. */
#include "tests/support/live.h"
#include "tests/support/timed.h"

SHELL_SUITE(timeline);

#define SERVE "(chance() < 0.6 ? \"main;serve;parse\" : \"main;serve;reply\")"
#define STALLS                                                                                     \
    "sample(\"t\", 1, t % 2000 >= 1100 && t % 2000 < 1200 ? \"main;serve;keys;lib_match\" "        \
    ": " SERVE ")"

static void expect_timeline(const char *expected)
{
    expect_output("flamefold report in | sed -n '/^## Timeline/,/^## Y/s/^- //p'", expected);
}

Test(timeline, a_periodic_burst_is_told_once_by_its_own_function)
{
    write_timed("in", 6000, STALLS);
    expect_timeline("Burst: `keys` holds 100% from 1.10 s to 1.20 s, three times, every 2.00 s\n");
    expect_output("flamefold report in --json | jq -c '.timeline.bursts[] | [.function, .from_ns / "
                  "1e6, .to_ns / 1e6]'",
                  "[\"keys\",1100,1200]\n[\"keys\",3100,3200]\n[\"keys\",5100,5200]\n");
}

Test(timeline, bursts_with_one_caller_and_different_causes_are_told_apart)
{
    write_timed("in", 9000,
                "sample(\"t\", 1, t >= 1000 && t < 1700 ? \"main;call;load\" : "
                "t > 3000 && t % 2000 < 100 ? \"main;call;keys\" : " SERVE ")");
    expect_timeline("Burst: `load` holds 100% from 1.00 s to 1.70 s\n"
                    "Burst: `keys` holds 100% from 4.00 s to 4.10 s, three times, every 2.00 s\n");
}

/* The thread and main are above f1, so f499 to f520 have 500 or more above them. */
Test(timeline, functions_that_lie_too_deep_are_counted)
{
    write_timed("in", 3000,
                "if (!deep) for (i = 1; i <= 520; i++) deep = deep \";f\" i; "
                "sample(\"t\", 1, t >= 1000 && t < 1200 ? \"main;keys\" : "
                "t % 10 ? " SERVE " : \"main\" deep)");
    expect_timeline("Burst: `keys` holds 100% from 1.00 s to 1.20 s\n");
    assert_contains(run("flamefold report in").err, "500 or more others, of which there are 22;");
    assert_lacks(run("flamefold report in --root '^f100$'").err, "500 or more others");
}

Test(timeline, a_steady_program_has_none)
{
    static const char *const programs[] = {
        "sample(\"t\", 1, \"main;f\" int(chance() * chance() * 30))",
        "sample(\"t\", 1, t % 100 < 60 ? \"main;a\" : \"main;b\")",
        /* Calls that last from 1 to 40 ms. */
        "if (left-- <= 0) { f = int(chance() * 6); left = int(chance() * 40) } sample(\"t\", 1, "
        "\"main;f\" f)",
        "if (t % 10 == 0) sample(\"t\", 1, " SERVE ")",
        "if (chance() < 0.05) sample(\"t\", 1, " SERVE ")",
        "for (i = 1; i <= 4; i++) sample(\"w\" i, i, " SERVE ")",
        /* One short-lived process after another. */
        "sample(\"cc\", 1 + int(t / 250), t % 250 < 100 ? \"main;read\" : \"main;emit\")",
        "sample(\"t\", 1, t < 80 ? \"lib_start\" : " SERVE ")",
    };
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        write_timed("in", 10000, programs[i]);
        assert_lacks(must_run("flamefold report in"), "Timeline");
    }
    expect_output("flamefold report in --json | jq -c .timeline",
                  "{\"bucket_ns\":1000000,\"bursts\":[],\"stalls\":[]}\n");
}

Test(timeline, phases_are_told_by_the_functions_that_make_them_up)
{
    write_timed("in", 4000,
                "sample(\"t\", 1, t < 1000 ? \"main;load\" : t < 2600 ? \"main;run;solve\" : "
                "\"main;run;draw\")");
    expect_timeline("Phase: `load` holds 100% from 0.00 s to 1.00 s\nPhase: `solve` holds 100% "
                    "from 1.00 s to 2.60 s\n"
                    "Phase: `draw` holds 100% from 2.60 s to 4.00 s\n");
}

Test(timeline, one_threads_burst_is_found_among_busy_others)
{
    write_timed("in", 3000,
                "for (i = 1; i <= 8; i++) sample(\"w\" i, i, i == 3 && t >= 700 && t < 850 ? "
                "\"main;flush\" : " SERVE ")");
    expect_timeline("Burst: `flush` holds 100% of the thread `w3` from 0.70 s to 0.85 s\n");
}

Test(timeline, a_time_in_which_nothing_runs_is_a_stall_unless_a_filter_or_a_loss_made_it)
{
    write_timed("in", 3000,
                "if (t == 600 || !(t >= 500 && t < 700) && !(t >= 2000 && t < 2100)) sample(\"t\", "
                "1, " SERVE ")");
    expect_timeline("Stall: nothing runs from 0.50 s to 0.70 s, twice: again at 2.00 s\n");
    must_run("echo 't 1/1 103.000000: PERF_RECORD_LOST lost 200' >>in");
    assert_lacks(must_run("flamefold report in"), "Stall");
    write_timed("in", 6000, STALLS);
    assert_lacks(must_run("flamefold report in --ignore keys"), "Stall");
    must_run("flamefold save in --ignore keys -o saved.pb.gz && flamefold report saved.pb.gz -o "
             "page.html");
    assert_lacks(must_run("flamefold report saved.pb.gz; flamefold report page.html"), "Stall");
}

Test(timeline, a_stall_is_found_whatever_its_length_the_rate_and_the_other_threads)
{
    write_timed("in", 5000, "if (t < 1000 || t >= 4000) sample(\"t\", 1, " SERVE ")");
    expect_timeline("Stall: nothing runs from 1.00 s to 4.00 s\n");
    write_timed("in", 3000,
                "if (t % 10 == 9 && (t < 1000 || t >= 1150)) sample(\"t\", 1, " SERVE ")");
    expect_timeline("Stall: nothing runs from 0.99 s to 1.15 s\n");
    write_timed("in", 3000,
                "sample(\"timer\", 2, \"tick\"); if (t < 1000 || t >= 1100) sample(\"t\", 1, " SERVE
                ")");
    expect_timeline("Stall: nothing runs in the thread `t` from 1.00 s to 1.10 s\n");
}

/* The buckets are 32 ms wide, so each event lies differently across them. */
Test(timeline, a_long_recording_has_the_right_count_and_period)
{
    write_timed("in", 280000,
                "if (t % 2 && (t % 20000 < 5000 || t % 20000 >= 5100))"
                "sample(\"t\", 1, t % 20000 >= 15000 && t % 20000 < 15100 ? \"main;keys\" : "
                "\"main;serve\")");
    expect_output("flamefold report in | grep -o '14 times, every 20.0 s$\\|known to 32.0 ms'",
                  "14 times, every 20.0 s\n14 times, every 20.0 s\nknown to 32.0 ms\n");
}

Test(timeline, a_function_that_is_always_on_the_stack_can_have_a_burst_itself)
{
    write_timed("in", 3000, "sample(\"t\", 1, t >= 1000 && t < 1200 ? \"main;serve\" : " SERVE ")");
    expect_timeline("Burst: `serve` itself holds 100% from 1.00 s to 1.20 s\n");
}

Test(timeline, a_live_program_has_its_planted_stalls_and_a_steady_one_none)
{
    need_recorder("builtin");
    build_program("stalls", "");
    /* A busy machine may cut a stall in two, or hold up the whole program. */
    const char *count = "jq '[.timeline.bursts[].function | select(. != \"main\")]";
    expect_output(
        text(
            "flamefold run --json -- ./stalls planted | %s | unique == [\"keys\"] and length >= 3'",
            count),
        "true\n");
    expect_output(text("flamefold run --json -- ./stalls | %s | length'", count), "0\n");
}

Test(timeline, what_is_stored_keeps_its_times)
{
    write_timed("in", 6000, STALLS);
    must_run("flamefold save in -o saved.pb.gz && flamefold report in -o page.html && flamefold "
             "save saved.pb.gz -o again.pb.gz");
    const char *part = must_run("flamefold fold in --time 1.05s..1.15s");
    assert_contains(part, "keys;lib_match 50000000\n");
    for (const char *const *file =
             (const char *const[]){"saved.pb.gz", "page.html", "again.pb.gz", NULL};
         *file; file++) {
        assert_contains(expect_output(text("flamefold fold %s --time 1.05s..1.15s", *file), part),
                        "known to 1 ms");
        expect_output(text("flamefold fold %s", *file), must_run("flamefold fold in"));
        expect_output(text("flamefold report %s --json | jq '.timeline.bursts | length'", *file),
                      "3\n");
    }
    /* 1.1004 s is nearer to 1.100 s than to 1.101 s. */
    expect_output("flamefold fold saved.pb.gz --time 1.1004s..1.1036s",
                  "t;main;serve;keys;lib_match 4000000\n");
}

Test(timeline, times_follow_the_filters_and_are_merged_in_any_grouping)
{
    write_timed("a", 6000, STALLS);
    write_timed("b", 900, "sample(\"t\", 1, \"main;main;load\")");
    must_run("flamefold save a b -o whole.pb.gz && flamefold save b -o b.pb.gz && flamefold save a "
             "-o a.pb.gz &&"
             "flamefold save b.pb.gz a.pb.gz -o shards.pb.gz && flamefold save a b --hide serve "
             "--fold-recursion -o filtered.pb.gz");
    const char *window = "--time 0.8s..1.15s";
    expect_output(text("flamefold fold shards.pb.gz %s", window),
                  must_run(text("flamefold fold a b %s", window)));
    expect_output(text("flamefold fold whole.pb.gz %s", window),
                  must_run(text("flamefold fold a b %s", window)));
    expect_output(text("flamefold fold filtered.pb.gz %s", window),
                  must_run(text("flamefold fold a b --hide serve --fold-recursion %s", window)));
}

Test(timeline, where_some_samples_have_no_time_nothing_is_said_of_time)
{
    write_timed("in", 6000, STALLS);
    must_run("flamefold graph in -o untimed.svg");
    expect_output(
        "flamefold report in untimed.svg --json | jq -c '[.timeline.bucket_ns, .timeline.bursts]'",
        "[null,[]]\n");
    assert_contains(run("flamefold top in untimed.svg --time 0s..").err, "carry no time");
    must_run("flamefold save in untimed.svg -o mixed.pb.gz");
    assert_contains(run("flamefold top mixed.pb.gz --time 0s..").err, "leaves out 6000 samples");
    expect_refusal("flamefold top $ROOT/fixtures/stored/version-1.pb.gz --time 0s..1s",
                   "the samples carry no time");
}

/* Thread 99 runs least, and waits from 2 s to 9 s. The others take turns. */
Test(timeline, the_longest_wait_says_when_it_was_and_always_has_a_row)
{
    must_run(
        "awk 'function to(next_tid, ms) { printf \"<event timestamp=\\\"%d000000\\\" "
        "name=\\\"sched_switch\\\">"
        "<field name=\\\"cpu\\\" value=\\\"0\\\"/><field name=\\\"prev_tid\\\" value=\\\"%d\\\"/>"
        "<field name=\\\"prev_comm\\\" value=\\\"t%d\\\"/><field name=\\\"next_tid\\\" "
        "value=\\\"%d\\\"/></event>\\n\","
        "1000 + ms, tid, tid, next_tid; tid = next_tid }"
        "BEGIN { print \"<trace>\"; tid = 1; for (ms = 0; ms < 9500; ms += 10) {"
        "if (ms == 2000 || ms == 9000) to(99, ms - 1); to(2 + ms / 10 % 20, ms) } print "
        "\"</trace>\" }' >in");
    assert_contains(must_run("flamefold report in --limit 4 | grep '^| `t99` | 99'"),
                    "| 7.00 s | 2.00 s |");
    expect_output("flamefold report in --json | jq '.scheduling.threads[] | select(.tid == "
                  "99).longest_wait_from_ns'",
                  "2000000000\n");
}
