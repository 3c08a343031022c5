#include "tests/support/shell.h"

SHELL_SUITE(record);

/* Returns what record said. */
static const char *record_bench(const char *flags, const char *options)
{
    need_perf();
    must_run(text("gcc %s \"$ROOT/tests/programs/bench.c\" -o bench", flags));
    return expect_output(text("flamefold record --runs 2 -o runs %s -- ./bench", options), "");
}

static void expect_whole_stacks(void)
{
    expect_output("flamefold top runs --json | jq '(.functions[] | select(.name == "
                  "\"main\").total.samples) / .total.samples > 0.95'",
                  "true\n");
}

Test(record, gets_whole_stacks_from_an_ordinary_build)
{
    must_run("mkdir runs && touch runs/run-1.pb.gz runs/run-2.pb.gz runs/run-3.pb.gz");
    assert_contains(record_bench("-O2", ""), "--call-graph dwarf,16384");
    expect_output(
        "rm bench; ls -A runs; flamefold top runs --json | jq -r '.event[:9], .functions[0].name'",
        "run-1.pb.gz\nrun-2.pb.gz\ncpu-clock\nread_input\n");
    expect_whole_stacks();
}

Test(record, uses_frame_pointers_where_they_suffice)
{
    assert_contains(record_bench("-O0 -fno-omit-frame-pointer", ""), "--call-graph fp");
    expect_whole_stacks();
}

Test(record, enlarges_a_stack_that_comes_out_cut)
{
    assert_contains(record_bench("-O2 -DPADDING=30000", ""), "--call-graph dwarf,65528");
    expect_whole_stacks();
}

Test(record, options_override_its_choices)
{
    assert_contains(
        record_bench("-O2 -DROUNDS=5", "--call-graph fp --event task-clock --frequency 1234"),
        "task-clock at 1234 Hz, with --call-graph fp");
    expect_output("flamefold top runs --json | jq -r '.event[:10]'", "task-clock\n");
}

Test(record, a_longer_wait_is_a_regression)
{
    need_success("perf record -q -N -e sched:sched_switch -o probe.data true",
                 "perf may not record tracepoints here");
    struct outcome outcome = run("flamefold record --runs 2 --event off-cpu --base-cmd 'exec sleep "
                                 "0.1' --head-cmd 'exec sleep 0.4' --gate -o out");
    cr_assert_eq(outcome.status, 1, "%s%s", outcome.out, outcome.err);
}

Test(record, two_commands_take_turns)
{
    need_perf();
    /* Left to choose these two, record may start the runs again. */
    expect_output("flamefold record --call-graph fp --frequency 999 --runs 2 --base-cmd 'printf b "
                  ">>log' --head-cmd 'printf h "
                  ">>log; echo noise' -o out --json | jq -r .verdict; cat log",
                  "inconclusive\nbhbhbh");
}

Test(record, a_failing_command_exits_3_and_spares_earlier_runs)
{
    need_perf();
    must_run("mkdir runs && echo earlier >runs/run-1.pb.gz");
    static const char *const commands[][2] = {
        {"sh -c 'exit 7'", "exited with status 7"},
        {"./missing", "could not be started"},
        {"sh -c 'kill -SEGV $$'", "signal 11"},
        {"sh -c 'echo >>count; test $(wc -l <count) -lt 3'", "exited with status 1"},
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct outcome outcome = run(text("flamefold record -o runs -- %s", commands[i][0]));
        cr_assert_eq(outcome.status, 3, "%s: %s", commands[i][0], outcome.err);
        assert_contains(outcome.err, commands[i][1]);
    }
    expect_output("ls -A runs; cat runs/*", "run-1.pb.gz\nearlier\n");
    expect_refusal("flamefold record -o runs --event no-such-event -- true",
                   "perf cannot record no-such-event");
    expect_refusal("flamefold record -o runs --event offcpu -- true", "(did you mean off-cpu?)");
    expect_refusal("flamefold record -o runs --call-graph bogus -- true", "bogus");
}

Test(record, explains_a_missing_perf_or_permission)
{
    expect_refusal("PATH=$PWD/.bin flamefold record -o runs -- true", "apt install linux-perf");
    write_file(".bin/perf", "#!/bin/sh\necho 'Consider adjusting "
                            "/proc/sys/kernel/perf_event_paranoid' >&2\nexit 255\n");
    expect_refusal("chmod +x .bin/perf; flamefold record -o runs -- true",
                   "sysctl kernel.perf_event_paranoid=1");
    expect_refusal("flamefold record -o runs", "needs a command");
    expect_refusal("flamefold record -o runs --base-cmd a", "needs a command");
    expect_refusal("flamefold record -- true", "needs -o");
}

Test(record, the_documented_recipe_gates_commits)
{
    need_perf();
    need_program("git");
    must_run("git init -q project && cd project && mkdir ci && git config user.name test && git "
             "config user.email test@example.com &&"
             "awk '/^```/ { on = $0 == \"```sh\" && !seen++; next } on' \"$ROOT/docs/ci.md\" "
             ">ci/compare.sh &&"
             "cp \"$ROOT/tests/programs/bench.c\" . && printf 'bench: bench.c\\n\\tgcc -O2 -g "
             "bench.c -o bench\\n' >Makefile &&"
             "git add . && git commit -qm first");
    static const struct {
        const char *edit, *verdict;
        int status;
    } commits[] = {
        {"s/render, 600000/render, 250000/", "### Improvement: `render`", 0},
        {"s/tokenize/split_words/", "### Unchanged", 0},
        {"s/define CHECKS 1/define CHECKS 3/", "### Regression: `check`", 1},
    };
    for (size_t i = 0; i < COUNT_OF(commits); i++) {
        struct outcome outcome = run(text(
            "cd project && sed -i '%s' bench.c && git commit -qam next && sh ci/compare.sh HEAD~",
            commits[i].edit));
        cr_assert_eq(outcome.status, commits[i].status, "%s%s", outcome.out, outcome.err);
        assert_contains(must_run("head -1 project/profile/diff.md"), commits[i].verdict);
    }
}
