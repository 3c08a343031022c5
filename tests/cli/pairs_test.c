/* `record --together` and `--runs auto`, on live programs. */
#include "src/record/schedule.h"
#include "tests/support/live.h"
#include "tests/support/speed.h"

SHELL_SUITE(pairs);

/* It logs the CPUs that it may use. If that is one, it cannot end before the other has started. */
#define MEETS(me, other)                                                                           \
    "'grep Cpus_allowed_list /proc/self/status | cut -f2 >>" me "; test $(nproc) != 1 || "         \
    "until test $(wc -l <" other ") -ge $(wc -l <" me "); do sleep 0.01; done'"

Test(pairs, together_they_share_one_cpu_and_some_run_alone)
{
    need_success("test $(nproc) -gt 1", "there is only one CPU");
    must_run("touch b h; flamefold record --recorder timing --together --runs 4 -o out "
             "--base-cmd " MEETS("b", "h") " --head-cmd " MEETS("h", "b"));
    expect_output(
        "cmp b h && grep -c '^[0-9]*$' b && grep '^[0-9]*$' b | sort -u | wc -l | grep -cv '^1$'",
        "4\n1\n");
    expect_output("jq -c '[.pairing, (.base.runs | length), .measures.wall.runs >= 3]' "
                  "out/diff.json; ls out/head",
                  "[\"together\",4,true]\nrun-1.pb.gz\nrun-2.pb.gz\nrun-3.pb.gz\nrun-4.pb.gz\n");
    expect_output("flamefold diff out/base out/head --json | jq 'del(.base.label, .head.label)'",
                  must_run("jq 'del(.base.label, .head.label)' out/diff.json"));
    assert_contains(must_run("flamefold report out/base"), "on a CPU that it shared");
}

Test(pairs, each_order_meets_each_cpu)
{
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    CPU_SET(3, &allowed);
    CPU_SET(70, &allowed);
    unsigned seen = 0;
    for (size_t pair = 0; pair < 4; pair++) {
        struct placement placement = schedule_place(pair, &allowed, 5);
        cr_assert_eq(CPU_COUNT(&placement.cpu), 1);
        cr_assert(CPU_ISSET(3, &placement.cpu) || CPU_ISSET(70, &placement.cpu));
        seen |= 1U << (2 * !CPU_ISSET(3, &placement.cpu) + placement.is_head_first);
    }
    cr_assert_eq(seen, 15);
}

Test(pairs, only_parallel_threads_are_taken_to_spin)
{
    struct measures parallel = {1, 1000000000, 1900000000}, single = {1, 1000000000, 990000000};
    cr_assert(schedule_sees_spinning(parallel, (struct measures){.cpu_ns = 9000000000}));
    cr_assert_not(schedule_sees_spinning(parallel, (struct measures){.cpu_ns = 3000000000}));
    cr_assert_not(schedule_sees_spinning(single, (struct measures){.cpu_ns = 9000000000}));
}

Test(pairs, commands_that_cannot_run_at_once_take_turns)
{
    need_success("test $(nproc) -gt 1", "there is only one CPU");
    static const char *const troubles[][2] = {{"exit 7", "exited with status 7"},
                                              {"sleep 200", "far too long"}};
    for (size_t i = 0; i < COUNT_OF(troubles); i++) {
        const char *said =
            expect_output(text("flamefold record --recorder timing --together --runs 2 -o out "
                               "--base-cmd true --head-cmd 'test $(nproc) != 1 || %s' --json | "
                               "jq -c '[.pairing, .head.label[:4], (.head.runs | length)]'",
                               troubles[i][0]),
                          "[\"in_turn\",\"test\",2]\n");
        assert_contains(said, "cannot run at once, so they take turns");
        assert_contains(said, troubles[i][1]);
        assert_contains(must_run("cat out/diff.md"), troubles[i][1]);
    }
}

/* Its functions each take a set CPU time, so the verdict does not depend on the machine's speed. */
Test(pairs, every_recorder_finds_a_large_regression_and_stops)
{
    need_full_speed();
    must_run("sed 's/round < 6/round < 2/' \"$ROOT/tests/programs/shares.c\" >old.c && sed "
             "'s/twentieth(5)/twentieth(100)/' old.c >new.c &&"
             "for name in old new; do gcc -O2 -g -I\"$ROOT/tests/programs\" $name.c -o $name || "
             "exit; done");
    for (const char *const *recorder = working_recorders(); *recorder; recorder++) {
        struct outcome outcome = run(text("flamefold record --recorder %s --together --runs auto "
                                          "--gate -o out --base-cmd ./old --head-cmd ./new",
                                          *recorder));
        cr_assert_eq(outcome.status, 1, "%s%s", outcome.out, outcome.err);
        expect_output("jq -c '[.pairing, .settled, (.regressions[0] | .function, .file[-5:], "
                      ".line)]' out/diff.json",
                      "[\"together\",true,\"twentieth\",\"new.c\",11]\n");
    }
}

Test(pairs, time_ends_what_is_never_settled)
{
    expect_output("flamefold record --recorder timing --max-time 1ms -o out --base-cmd true "
                  "--head-cmd true --json | jq '.base.runs | length'",
                  "2\n");
}

/* Two busy threads on one CPU keep each other waiting half of the time, or more on a busy machine.
 */
Test(pairs, the_time_in_the_queue_for_a_cpu_is_seen)
{
    need_success("test $(cut -d' ' -f1 /proc/$$/schedstat) -gt 0", "the kernel does not tell");
    build_program("workers", "-pthread");
    expect_output("cpu=$(grep Cpus_allowed_list /proc/self/status | grep -oE '[0-9]+$'); "
                  "taskset -c $cpu flamefold record --recorder timing --runs 1 -o out --base-cmd "
                  "'./workers plain 200' --head-cmd true --json | jq '.measures | "
                  ".wall_unqueued.before < 0.8 * .wall.before'",
                  "true\n");
}

Test(pairs, a_longer_first_pair_is_not_the_only_one_alone)
{
    expect_output("flamefold record --recorder timing --together --max-time 1ms -o out --base-cmd "
                  "true --head-cmd 'sleep 2' --json | jq .measures.wall.runs",
                  "2\n");
}

Test(pairs, a_sleep_fails_and_its_stack_is_named)
{
    need_full_speed();
    need_recorder("builtin");
    build_program("workers", "-pthread -DSLEEP_US=1500000");
    need_success("flamefold run --json -- ./workers plain 20 | jq -e '.inputs[0].not_seen == []'",
                 "the kernel may not be seen here");
    struct outcome outcome =
        run("flamefold record --together --runs auto --threshold 100000 --gate -o out --base-cmd "
            "'./workers plain 2' --head-cmd './workers sleep 2'");
    cr_assert_eq(outcome.status, 1, "%s%s", outcome.out, outcome.err);
    expect_output("flamefold diff out/base out/head --json | jq -c '[.measures.wall.failed, "
                  ".waiting.path[-2:]]'",
                  "[true,[\"main\",\"flush_log\"]]\n");
    expect_output(
        "flamefold report out/head --json | jq '[.inputs[].path | select(test(\"waits\"))]'",
        "[]\n");
    /* A later recording does not keep them, nor the runs after a gap. */
    expect_output("rm out/*/run-2.pb.gz; flamefold record --recorder timing --runs 1 -o out "
                  "--base-cmd true --head-cmd "
                  "true >/dev/null; ls out/head",
                  "run-1.pb.gz\n");
}

Test(pairs, a_signal_ends_both_commands)
{
    need_success("test $(nproc) -gt 1", "there is only one CPU");
    expect_output(
        LIVE_FUNCTIONS
        "hang() { echo \"test \\$(nproc) != 1 || { echo \\$\\$ >$1; exec sleep 200; }\"; };"
        "flamefold record --recorder timing --together -o out --base-cmd \"$(hang b)\" --head-cmd "
        "\"$(hang h)\" & pid=$!;"
        "await 'test -s b -a -s h'; kill $pid; wait $pid; echo $?; gone $(cat b) && gone $(cat h) "
        "&& ls out",
        "143\n");
}

Test(pairs, wrong_usage_is_refused)
{
    expect_refusal("flamefold record -o out --together -- true", "need --base-cmd and --head-cmd");
    expect_refusal("flamefold record -o out --runs auto -- true", "need --base-cmd and --head-cmd");
    expect_refusal("flamefold record -o out --runs 3 --max-time 9 --base-cmd a --head-cmd b",
                   "--max-time is for --runs auto");
    expect_refusal("flamefold record -o out --runs many -- true",
                   "neither a whole number nor auto");
}
