/* Which recorder is chosen where, and whether what it records is what perf does. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/live.h"

SHELL_SUITE(recorders);

/* Makes the scratch directory one that an ordinary user can work in, with nothing on the PATH but
 * flamefold. Returns the words that run a command as such a user. */
static const char *enter_bare_machine(void)
{
    build_program("refuse", "");
    must_run("mkdir bare && cp -L .bin/flamefold bare && chmod 777 . bare && chmod 755 bare/*");
    return geteuid() ? "" : "setpriv --reuid=65534 --regid=65534 --clear-groups";
}

static void need_perf_as(const char *user)
{
    need_success(
        text("%s perf record -q -N --no-bpf-event -e cpu-clock:u -o probe.data true", user),
        "an ordinary user may not run perf here");
}

/* LeakSanitizer needs ptrace itself. */
static const char *bare_flamefold(int refused)
{
    return text("%s /usr/bin/env PATH=$PWD/bare %s flamefold",
                refused ? text("./refuse %d", refused) : "",
                refused == 2 ? "ASAN_OPTIONS=detect_leaks=0" : "");
}

struct share {
    double part, samples;
};

static struct share share_from(const char *command)
{
    char *rest;
    double part = strtod(must_run(command), &rest);
    return (struct share){part, strtod(rest, NULL)};
}

/* Of the stacks of the thread `comm`, as perf script gives them. */
static struct share perfs_share(const char *frame)
{
    return share_from(
        text("awk -v RS= '{ all++ } /%s/ { some++ } END { print some / all, all }' script", frame));
}

/* The samples of ptrace differ in weight, so they count for fewer. Their weights are summed by
 * stack before we see them, and a third allows for that. */
static struct share our_share(const char *comm, const char *frame, int refused)
{
    struct share share = share_from(text(
        "flamefold fold run.pb.gz --comm %s --names raw | awk '{ all += $NF } /%s/ { some += $NF } "
        "END { print some / all }' && flamefold top run.pb.gz --comm %s --json | jq .total.samples",
        comm, frame, comm));
    share.samples /= refused ? 3 : 1;
    return share;
}

/* Five standard errors. */
static double margin_of(struct share a, struct share b)
{
    double part = fmin(fmax((a.part + b.part) / 2, 0.02), 0.98);
    return 5 * sqrt(part * (1 - part) * (1 / a.samples + 1 / b.samples));
}

/* perf watches the very run that we record, so only sampling can set the two apart. */
static void expect_perfs_shares(const char *comm, const char *command, const char *const *frames)
{
    const char *user = enter_bare_machine();
    need_perf_as(user);
    need_recorder("ptrace");
    for (int refused = 0; refused < 2; refused++) {
        must_run(text(
            "rm -f perf.data run.pb.gz; %s perf record -q -N --no-bpf-event -e cpu-clock:u -F 1499 "
            "--call-graph dwarf --user-callchains -o perf.data %s run --frequency 2999 -o "
            "run.pb.gz -- %s >printed && "
            "%s perf script -i perf.data --comms %s --no-inline --no-demangle -F comm,ip,sym "
            ">script && "
            "sed -n 's|^\\([0-9]*\\) [01]$|/tmp/perf-\\1.map|p' printed | xargs rm -f",
            user, bare_flamefold(refused), command, user, comm));
        expect_output("flamefold info run.pb.gz --json | jq -r '.inputs[0].recorder'",
                      refused ? "ptrace\n" : "builtin\n");
        for (const char *const *frame = frames; *frame; frame++) {
            struct share theirs = perfs_share(*frame), ours = our_share(comm, *frame, refused);
            cr_expect(theirs.part > 0 && fabs(ours.part - theirs.part) <= margin_of(ours, theirs),
                      "%s, refusing %d: %g of %g, against perf's %g of %g", *frame, refused,
                      ours.part, ours.samples, theirs.part, theirs.samples);
        }
        struct share theirs = perfs_share(" _start(\\n|$)"),
                     ours = our_share(comm, ";_start;", refused);
        cr_expect(ours.part > 0.5 && ours.part >= theirs.part - margin_of(ours, theirs),
                  "refusing %d: %g of the stacks are whole, against perf's %g", refused, ours.part,
                  theirs.part);
    }
}

Test(recorders, c_agrees_with_perf)
{
    build_program("shares", "");
    expect_perfs_shares("shares", "./shares",
                        (const char *const[]){"half", "third", "seventh", "twentieth", NULL});
}

Test(recorders, cpp_agrees_with_perf)
{
    must_run("g++ -O2 -g -x c++ $ROOT/tests/programs/shares.c -o shares");
    expect_perfs_shares(
        "shares", "./shares",
        (const char *const[]){"ledgerL4half", "ledgerL5third", "ledgerL7seventh", NULL});
}

Test(recorders, node_agrees_with_perf)
{
    need_program("node");
    /* Its own directory may be closed to other users. */
    must_run("cp -L $(command -v node) $ROOT/tests/programs/shares.js . && chmod 755 node");
    /* node aborts if another user's process has left a perf map for its pid. */
    write_file("with-free-pid", "if [ -e /tmp/perf-$$.map ]; then /bin/sh \"$0\" \"$@\"; exit; fi\n"
                                "exec \"$@\"\n");
    expect_perfs_shares("node",
                        "/bin/sh with-free-pid "
                        "./node --perf-basic-prof --no-turbo-inlining --single-threaded "
                        "--no-logfile-per-isolate --logfile=/dev/null shares.js",
                        (const char *const[]){"large ", "medium ", "small ", NULL});
}

Test(recorders, an_ordinary_user_is_told_what_is_not_seen)
{
    const char *user = enter_bare_machine();
    need_perf_as(user);
    need_success("test $(cat /proc/sys/kernel/perf_event_paranoid) = 2",
                 "the kernel is not hidden here");
    struct outcome outcome =
        run(text("%s %s run -o out/ -- /bin/dd if=/dev/urandom of=/dev/null bs=1M count=200", user,
                 bare_flamefold(0)));
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
    assert_contains(outcome.out,
                    "Recorded by builtin, which could not see work done in the kernel.");
    assert_contains(outcome.err, "% of the CPU time is in no sample; the kernel's share");
    expect_output("jq -c '[.event, .inputs[0].not_seen]' out/report.json",
                  "[\"cpu-clock:u\",[\"kernel_time\"]]\n");
}

Test(recorders, two_runs_share_what_an_ordinary_user_may_lock)
{
    const char *user = enter_bare_machine();
    need_perf_as(user);
    /* The grant for each CPU is shared by all of a user's processes, so the limit has room for the
     * smallest buffers by itself. */
    need_success("test $(nproc --all) = 2 && ulimit -l 1100", "the sizes are for two CPUs");
    expect_output(text("ulimit -l 1100; %s %s record --recorder builtin --together --runs 2 -o out "
                       "--base-cmd true --head-cmd true --json | jq .pairing",
                       user, bare_flamefold(0)),
                  "\"together\"\n");
}

Test(recorders, every_output_names_the_recorder)
{
    need_recorder("ptrace");
    build_program("refuse", "");
    build_program("antics", "");
    assert_contains(
        run("./refuse 1 flamefold run -o out/ -- ./antics spin").err,
        "perf_event_open is refused: Operation not permitted; so the recorder is ptrace");
    static const char *const outputs[] = {
        "cat out/flame.svg",      "cat out/report.md",
        "cat out/index.html",     "flamefold top out",
        "flamefold diff out out", "flamefold diff out out --output-format svg"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        assert_contains(must_run(outputs[i]),
                        "ecorded by ptrace, which could not see kernel frames");
    expect_output("jq -c '.inputs[0] | [.recorder, .not_seen, .command]' out/report.json",
                  "[\"ptrace\",[\"kernel_frames\"],\"./antics spin\"]\n");
}

/* A busy machine can only lower the rate, so the test has no lower bound. */
Test(recorders, ptrace_has_rates_of_its_own)
{
    need_recorder("ptrace");
    build_program("refuse", "");
    build_program("shares", "");
    expect_output("./refuse 1 flamefold run --json -- ./shares | jq '.total.samples / "
                  ".inputs[0].measures.wall_ns * 1e9 | . > 0 and . < 300'",
                  "true\n");
    const char *record = "flamefold record --recorder ptrace --runs 1 -o runs";
    assert_contains(run(text("%s -- true", record)).err, "at 997 Hz");
    assert_contains(run(text("%s --frequency 1500 -- true", record)).err, "at 1500 Hz");
}

/* The tracer then takes the CPU from the thread at every tick, of which 600 ms have about 120. */
Test(recorders, ptrace_samples_a_thread_that_shares_its_cpu)
{
    need_recorder("ptrace");
    build_program("shares", "");
    expect_output("taskset -c $(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status) "
                  "flamefold run --recorder ptrace --json -- ./shares | jq '.total.samples > 30'",
                  "true\n");
}

Test(recorders, with_both_refused_the_totals_are_still_compared)
{
    const char *user = enter_bare_machine(), *flamefold = bare_flamefold(2);
    build_program("antics", "");
    struct outcome outcome =
        run(text("%s %s run -- ./antics spin && xmllint --noout flame.svg", user, flamefold));
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
    assert_contains(outcome.out, "No function can be named");
    assert_contains(outcome.err,
                    "ptrace is refused: Operation not permitted; so the recorder is timing");
    outcome = run(text(
        "%s %s record --runs 2 --gate -o out --base-cmd './antics spin' --head-cmd './antics fork'",
        user, flamefold));
    cr_assert_eq(outcome.status, 1, "%s%s", outcome.out, outcome.err);
    assert_contains(outcome.out, "### Regression: CPU time is up by");
    assert_contains(outcome.out, "without stacks, no function can be named");
    expect_output(
        "flamefold diff out/head out/base --json | jq -c '[.verdict, .totals_only, .improvements]'",
        "[\"improvement\",true,[]]\n");
    expect_refusal(text("%s run --event page-faults -- /bin/true", flamefold),
                   "perf_event_open is refused");
}

Test(recorders, cycles_are_never_swapped_for_a_clock_unsaid)
{
    build_program("antics", "");
    for (const char *const *recorder = working_recorders(); *recorder; recorder++) {
        must_run(text("flamefold run --recorder %s --event cycles -o run.pb.gz -- ./antics spin",
                      *recorder));
        expect_output("flamefold top run.pb.gz --json | jq '(.event | test(\"cycles\")) != "
                      "any(.notes[]; .level == \"warning\" and (.quote | test(\"cycles cannot be "
                      "sampled\")))'",
                      "true\n");
    }
}

Test(recorders, what_a_recorder_cannot_do_is_refused)
{
    expect_refusal("flamefold run --recorder builtin --event sched:sched_switch -- true",
                   "--recorder builtin: it records only clocks");
    expect_refusal("flamefold run --recorder builtin --call-graph lbr -- true",
                   "must be fp, dwarf or dwarf,BYTES");
    expect_refusal("flamefold run --recorder timing --event page-faults -- true",
                   "only cpu-clock or task-clock");
    expect_refusal("flamefold run --recorder strace -- true", "(did you mean ptrace?)");
}

/* Each is gone, or is another file, before its samples are named. */
Test(recorders, binaries_are_taken_while_the_process_lives)
{
    need_recorder("builtin");
    need_recorder("ptrace");
    build_program("antics", "-DALONE=second");
    must_run("mv antics second");
    build_program("antics", "-DALONE=first");
    for (int i = 0; i < 2; i++) {
        const char *flamefold =
            text("flamefold run --recorder %s -o run.pb.gz --", i ? "ptrace" : "builtin");
        /* `serve` keeps each process alive until the recorder has its file open. */
        write_file("held.sh", LIVE_FUNCTIONS
                   "recorder=$(awk '/^PPid/ { print $2 }' /proc/$PPID/status)\n"
                   "hold() { ./a serve & await \"test -e antics.pid && ls -l /proc/$recorder/fd "
                   "2>&1 | grep '/a$' >/dev/null\"; "
                   "kill $!; wait; rm antics.pid; }\n"
                   "cp antics a; hold; ./a spin; $1; cp second a; hold; ./a spin; rm a\n");
        const char *stacks = must_run(
            text("%s bash held.sh 'rm a' >/dev/null && flamefold fold run.pb.gz", flamefold));
        assert_contains(stacks, ";first ");
        assert_contains(stacks, ";second ");
        expect_output("flamefold info run.pb.gz --json | jq -r '.binaries[] | select(.path | "
                      "endswith(\"/a\")).build_id' | sort",
                      must_run("readelf -n antics second | awk '/Build ID/ { print $3 }' | sort"));
        struct outcome outcome =
            run(text("%s bash held.sh : >/dev/null && flamefold fold run.pb.gz", flamefold));
        assert_lacks(outcome.out, ";first ");
        assert_contains(outcome.out, "[a] ");
        assert_contains(outcome.err, "it was overwritten during the recording");
    }
}

Test(recorders, a_library_is_known_as_soon_as_it_is_loaded)
{
    build_program("plugin", "-DPLUGIN -shared -fPIC");
    must_run("mv plugin plugin.so");
    build_program("plugin", "");
    for (const char *const *recorder = working_recorders(); *recorder; recorder++)
        expect_output(
            text("flamefold run --recorder %s -- ./plugin >&2 && flamefold fold flame.svg "
                 "| sed -En 's/^(.*;main;)?(.*called_back) [0-9]+$/\\2/p'",
                 *recorder),
            "in_plugin;called_back\n");
}

Test(recorders, compiled_code_is_named_though_its_list_is_deleted)
{
    need_program("node");
    need_recorder("builtin");
    need_recorder("ptrace");
    const char *flags[] = {"--perf-basic-prof", "--perf-prof"};
    for (int i = 0; i < 4; i++)
        must_run(text("flamefold run --recorder %s -o run.pb.gz -- sh -c 'set -- $(node %s "
                      "--no-turbo-inlining "
                      "$ROOT/tests/programs/shares.js); rm -f /tmp/perf-$1.map jit-$1.dump' && "
                      "flamefold fold run.pb.gz | grep ';node::Start.*;large [0-9]*$'",
                      i / 2 ? "ptrace" : "builtin", flags[i % 2]));
}

/* With a deep stack in each sample, these pass the point at which reading starts during the run. */
Test(recorders, a_long_run_is_read_as_it_goes)
{
    need_recorder("builtin");
    build_program("bench", "-DPADDING=50000 -DROUNDS=400");
    expect_output("flamefold run --call-graph dwarf,65528 --frequency 1999 --json -- ./bench | jq "
                  "-c '.total.samples as $all | "
                  "[$all + .inputs[0].lost > .inputs[0].measures.cpu_ns / 1e6, (.functions[] | "
                  "select(.name == "
                  "\"main\").total.samples > $all * 0.95)]'",
                  "[true,true]\n");
}
