#include "tests/support/live.h"

SHELL_SUITE(record);

/* Returns what record said. */
static const char *record_bench(const char *flags, const char *options)
{
    need_recorder("builtin");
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
    need_success("perf record -q -N --no-bpf-event -e sched:sched_switch -o probe.data true",
                 "perf may not record tracepoints here");
    struct outcome outcome = run("flamefold record --runs 2 --event off-cpu --base-cmd 'exec sleep "
                                 "0.1' --head-cmd 'exec sleep 0.4' --gate -o out");
    cr_assert_eq(outcome.status, 1, "%s%s", outcome.out, outcome.err);
    /* The shell waits for as long as its child does. */
    must_run("flamefold record --runs 1 --event off-cpu --base-cmd 'sleep 0.1; true' --head-cmd "
             "'sleep 0.1; true' -o out");
    expect_output("flamefold fold out/base --event off-cpu | cut -d';' -f1 | uniq", "sleep\n");
}

Test(record, two_commands_take_turns)
{
    need_recorder("builtin");
    /* Left to choose these two, record may start the runs again. */
    expect_output("flamefold record --call-graph fp --frequency 999 --runs 2 --base-cmd 'printf b "
                  ">>log' --head-cmd 'printf h "
                  ">>log; echo noise' -o out --json | jq -r .verdict; cat log",
                  "inconclusive\nbhbhbh");
}

Test(record, a_failing_command_exits_3_and_spares_earlier_runs)
{
    need_recorder("builtin");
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
}

Test(record, perf_still_records_and_gets_whole_stacks)
{
    need_recorder("perf");
    assert_contains(record_bench("-O0 -fno-omit-frame-pointer", "--recorder perf"),
                    "--call-graph fp, by perf");
    expect_whole_stacks();
    expect_output("flamefold info runs --json | jq -c '.inputs[0] | [.recorder[:5], .command]'",
                  "[\"perf \",\"./bench\"]\n");
    expect_refusal("flamefold record -o runs --event no-such-event -- true",
                   "perf cannot record no-such-event");
    expect_refusal("flamefold record -o runs --event offcpu -- true", "(did you mean off-cpu?)");
    expect_refusal("flamefold record -o runs --call-graph bogus -- true", "bogus");
}

Test(record, our_shell_is_in_no_profile_unless_it_runs_a_script)
{
    build_program("antics", "");
    /* It counts until the shell itself has had 15 ticks of CPU time. */
    const char *script = "while read -r _ _ _ _ _ _ _ _ _ _ _ _ _ user system _ </proc/$$/stat; [ "
                         "$((user + system)) -lt 15 ]; do :; done";
    for (const char *const *recorder = working_recorders(); *recorder; recorder++) {
        /* With a subshell, which is the same program under another pid. */
        must_run(text("flamefold record --recorder %s --runs 1 --frequency 7993 --base-cmd "
                      "'(./antics spin; true); true' --head-cmd '%s' -o out",
                      *recorder, script));
        expect_output("for side in base head; do flamefold fold out/$side | cut -d';' -f1 | cut "
                      "-d' ' -f1 | uniq; done",
                      "antics\nsh\n");
        expect_output("jq -r .inputs[0].command out/diff.json", "(./antics spin; true); true\n");
    }
}

/* Made up, since which work escapes sampling depends on the machine. */
static void write_measured_run(const char *path, long cpu_ms)
{
    write_pprof(path, "cpu-clock_samples|count|cpu-clock|nanoseconds|work",
                text("sample_types { type: 1 unit: 2 } sample_types { type: 3 unit: 4 }"
                     "functions { id: 1 name: 5 } locations { id: 1 lines { function: 1 } }"
                     "samples { locations: 1 values: 5000 values: 1000000000 }"
                     "saved { version: 1 measures { runs: 1 cpu_ns: %ld000000 } }",
                     cpu_ms));
}

Test(record, growth_that_is_in_no_sample_is_not_called_unchanged)
{
    write_measured_run("base", 1050);
    write_measured_run("same", 1060);
    write_measured_run("more", 1575);
    expect_output("for head in same more; do flamefold diff base $head --json | jq -c '[.verdict, "
                  ".measures.cpu.failed, .total.after]'; done",
                  "[\"unchanged\",false,1060000000]\n[\"regression\",true,1575000000]\n");
}

Test(record, a_fixed_time_is_compared_for_each_unit_of_work)
{
    build_program("antics", "");
    struct outcome outcome =
        run("flamefold record --recorder timing --runs 2 --work 'did ([0-9]+)' --gate -o out "
            "--base-cmd './antics spin; echo did 300' --head-cmd './antics spin; echo did 100'");
    cr_assert_eq(outcome.status, 1, "%s%s", outcome.out, outcome.err);
    assert_contains(outcome.out, "for the same amount of work");
    /* The head's CPU time counts three times over. */
    expect_output("jq -c '[.per_work, [.inputs[].measures.work], (.total.after / "
                  "([.inputs[2:][].measures.cpu_ns] | add / 2) * 1000 | round)]' out/diff.json",
                  "[true,[300,300,100,100],3000]\n");
    assert_contains(
        expect_output("flamefold run --recorder timing -o plain.pb.gz -- ./antics spin >/dev/null "
                      "&& flamefold diff out/base plain.pb.gz --json | jq .per_work",
                      "false\n"),
        "only some runs say how much work they did");
}

Test(record, merged_runs_add_up_their_measures)
{
    must_run("flamefold record --recorder timing --runs 3 --work '([0-9]+)' -o runs -- echo 7 && "
             "flamefold save runs/run-[12].pb.gz -o two.pb.gz &&"
             "flamefold save two.pb.gz runs/run-3.pb.gz -o all.pb.gz");
    expect_output(
        "flamefold info all.pb.gz --json | jq -c '.inputs[0].measures | [.runs, .wall_ns, .cpu_ns, "
        ".peak_rss_bytes, .work]'",
        must_run("flamefold info runs --json | jq -c '[.inputs[].measures] | [3, (map(.wall_ns) | "
                 "add), (map(.cpu_ns) | add), (map(.peak_rss_bytes) | max), 21]'"));
    assert_contains(must_run("flamefold report all.pb.gz"), ", work 7.");
    write_stacks("other", "main;f 1\n");
    expect_output("flamefold save all.pb.gz other -o mixed.pb.gz && flamefold info mixed.pb.gz "
                  "--json | jq .inputs[0].measures",
                  "null\n");
}

/* A baseline such as the release stored: by perf, with no measures. */
Test(record, new_runs_compare_with_those_that_perf_made)
{
    need_perf();
    build_program("antics", "");
    must_run(
        text("perf record -q -N --no-bpf-event -e cpu-clock --call-graph dwarf %s -o perf.data "
             "./antics spin && flamefold save perf.data -o baseline.pb.gz",
             perf_stack_option()));
    need_success("flamefold top perf.data --json | jq -e '.event == \"cpu-clock\"'",
                 "perf may not see the kernel here");
    need_recorder("ptrace");
    /* The new runs do what the baseline does, and twice as much besides. */
    static const char *const recorders[][2] = {
        {"builtin", "alone"}, {"ptrace", "alone"}, {"timing", "[whole run]"}};
    for (size_t i = 0; i < COUNT_OF(recorders); i++) {
        must_run(text("flamefold record --recorder %s --runs 2 -o runs -- sh -c './antics spin; "
                      "./antics fork'",
                      recorders[i][0]));
        const char *notes = expect_output(
            text(
                "flamefold diff baseline.pb.gz runs --json | jq -c '[.total.percent_of_total > 50, "
                "(.functions[] | select(.function == \"%s\").total | .before > 1e8 and .after > "
                "1e8)]'",
                recorders[i][1]),
            "[true,true]\n");
        assert_lacks(notes, "different");
        cr_assert_eq(strstr(notes, "unlike recorders") != NULL, i > 0, "%s", notes);
    }
    expect_output("flamefold diff baseline.pb.gz runs --json | jq -r .verdict", "regression\n");
    expect_output("flamefold diff baseline.pb.gz runs --gate-total 100000 --json | jq -r .verdict",
                  "inconclusive\n");
}

/* A limit on the size of files stands in for the disk, as anyone may set one. */
Test(record, a_full_disk_is_not_the_commands_failure)
{
    build_program("antics", "");
    expect_refusal("flamefold run -o /dev/full -- false", "/dev/full: No space left on device");
    need_recorder("perf");
    struct outcome outcome = run(
        "ulimit -f 300; timeout 200 flamefold record --recorder perf -o runs -- ./antics serve");
    cr_assert_eq(outcome.status, 2, "%s", outcome.err);
    assert_contains(outcome.err, "perf could not write its recording in runs: ");
    assert_contains(outcome.err, "File size limit exceeded");
}

/* The command lists flamefold's open files, among which is perf's scratch file. */
Test(record, an_empty_tmpdir_counts_as_unset)
{
    need_recorder("perf");
    assert_contains(
        must_run("TMPDIR= sh -c 'exec flamefold run --recorder perf -- ls -l /proc/$$/fd'"),
        "/tmp/.flamefold-");
}

Test(record, explains_a_missing_perf_or_permission)
{
    write_file(".bin/perf",
               "#!/bin/sh\ntest $1 = --version && exit\nprintf 'Error:\\nConsider adjusting\\n"
               "perf_event_paranoid.\\nThe last line.\\n' >&2\nexit 255\n");
    const char *command = "chmod +x .bin/perf; flamefold record --recorder perf -o runs -- true";
    expect_refusal(command, "sysctl kernel.perf_event_paranoid=1");
    expect_refusal(command, ": Consider adjusting perf_event_paranoid. The last line.");
    need_success("! ls /usr/lib/linux-tools*", "Ubuntu's perf would be found");
    expect_refusal("rm .bin/perf; PATH=$PWD/.bin flamefold record --event off-cpu -o runs -- true",
                   "apt install linux-perf");
}

Test(record, wrong_usage_is_refused)
{
    expect_refusal("flamefold record -o runs --base-cmd a --base-cmd b --head-cmd c",
                   "--base-cmd can be given only once");
    expect_refusal("flamefold record -o runs --attach 1 --runs 2", "need a --duration");
    expect_refusal("flamefold record -o runs", "needs a command");
    expect_refusal("flamefold record -o runs --base-cmd a", "needs a command");
    expect_refusal("flamefold record -- true", "needs -o");
}
