/* `flamefold run`: its outputs and measures, and what becomes of the processes that it follows. */
#include "tests/support/live.h"

SHELL_SUITE(running);

static void expect_functions(const char *input, const char *const *names)
{
    const char *stacks = must_run(text("flamefold fold %s", input));
    for (; *names; names++)
        assert_contains(stacks, text(";%s ", *names));
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static struct outcome expect_status(const char *command, int status)
{
    struct outcome outcome = run(command);
    cr_assert_eq(outcome.status, status, "%s\nexited with %d:\n%s%s", command, outcome.status,
                 outcome.out, outcome.err);
    return outcome;
}

Test(running, prints_the_headline_and_writes_what_is_named)
{
    working_recorders();
    build_program("antics", "");
    struct outcome outcome = expect_status("flamefold run -- ./antics spin", 0);
    assert_contains(outcome.out, "%** in `alone`");
    assert_contains(outcome.out, "The run: wall time ");
    assert_lacks(outcome.err, "truncated");
    expect_functions("flame.svg", NAMES("alone"));
    static const char *const outputs[] = {"a.html", "a.pb.gz", "out/"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        must_run(text("flamefold run -o %s -- ./antics spin", outputs[i]));
        expect_functions(outputs[i], NAMES("alone"));
    }
    assert_contains(must_run("flamefold run -o a.md -- ./antics spin >/dev/null && cat a.md"),
                    "## Hottest functions");
    expect_output("ls; find . -name '.flamefold*'",
                  "a.html\na.md\na.pb.gz\nantics\nflame.svg\nout\n");
}

Test(running, the_command_keeps_its_streams_unless_stdout_is_the_result)
{
    assert_contains(
        expect_output(
            "echo in | flamefold run -- sh -c 'cat; echo 3 >&3; echo err >&2' 3>&1 | sed -n 1,2p",
            "in\n3\n"),
        "err\n");
    assert_contains(
        expect_output("flamefold run --json -- echo 'a b' \"it's\" | jq -r '.inputs[0].command'",
                      "echo 'a b' 'it'\\''s'\n"),
        "a b it's\n");
    expect_output(
        "ulimit -Sn 200; flamefold run -- sh -c 'ulimit -Sn; ls /proc/$$/fd' | sed '/^[^0-9]/,$d'",
        must_run("echo 200; sh -c 'ls /proc/$$/fd; true'"));
}

Test(running, follows_forks_and_execs)
{
    build_program("antics", "");
    for (const char *const *recorder = working_recorders(); *recorder; recorder++) {
        must_run(
            text("flamefold run --recorder %s -- sh -c './antics fork; ./antics exec'", *recorder));
        expect_functions("flame.svg", NAMES("in_parent", "in_child", "in_thread", "alone"));
    }
}

Test(running, a_daemon_is_recorded_and_then_ended)
{
    build_program("antics", "");
    for (const char *const *recorder = working_recorders(); *recorder; recorder++) {
        assert_contains(
            expect_status(text(LIVE_FUNCTIONS "rm -f daemon.pid; flamefold run --recorder %s -- "
                                              "./antics daemon && gone $(cat daemon.pid)",
                               *recorder),
                          0)
                .err,
            "it left 1 process running");
        expect_functions("flame.svg", NAMES("in_child"));
    }
}

Test(running, a_command_that_fails_still_gets_its_graph)
{
    build_program("antics", "");
    for (const char *const *recorder = working_recorders(); *recorder; recorder++) {
        assert_contains(
            expect_status(
                text("rm -f flame.svg; flamefold run --recorder %s -- ./antics crash", *recorder),
                3)
                .err,
            "./antics: it was ended by signal 12");
        expect_functions("flame.svg", NAMES("in_parent"));
    }
    assert_contains(expect_status("flamefold run --frequency 1 -- sh -c 'exit 7'", 3).err,
                    "sh: it exited with status 7");
    assert_lacks(must_run("xmllint --noout flame.svg && cat flame.svg"), "in_parent");
    assert_contains(expect_status("flamefold run -o none.svg -- ./missing", 3).err,
                    "could not be started: No such file");
    must_run("test ! -e none.svg");
}

Test(running, signals_and_job_control_are_as_if_untraced)
{
    build_program("antics", "");
    const char *untraced = expect_status("./antics signals", 5).out;
    assert_contains(untraced, "500 signals\nstopped by 19, and stays so\ncontinued\nended by 15\n");
    for (const char *const *recorder = working_recorders(); *recorder; recorder++) {
        struct outcome outcome = expect_status(
            text("flamefold run --recorder %s --frequency 4999 -- ./antics signals", *recorder), 3);
        assert_contains(outcome.out, untraced);
        assert_contains(outcome.err, "it exited with status 5");
    }
}

Test(running, ctrl_c_reaches_the_command_once_and_gives_the_graph)
{
    build_program("antics", "");
    build_program("terminal", "");
    for (const char *const *recorder = working_recorders(); *recorder; recorder++) {
        const char *screen = must_run(
            text("rm -f flame.svg; ./terminal $'\\3' flamefold run --recorder %s -- ./antics serve",
                 *recorder));
        assert_contains(screen, "ready on a terminal");
        assert_contains(screen, "1 SIGINT");
        expect_functions("flame.svg", NAMES("in_parent"));
    }
    must_run("./terminal $'\\3' flamefold run -- sh -c 'echo ready; read -r line'");
    /* timeout leaves the terminal's process group. */
    assert_contains(must_run("./terminal $'\\3' flamefold run -- timeout 200 ./antics serve"),
                    " SIGINT");
}

Test(running, ctrl_z_stops_the_command_and_fg_continues_it)
{
    build_program("antics", "");
    build_program("terminal", "");
    write_file("job.sh", LIVE_FUNCTIONS
               "set -m; flamefold run --recorder $1 -- ./antics serve; echo status $?\n"
               "await \"grep -q '^State:.[tT]' /proc/$(cat antics.pid)/status\"; kill -INT $(cat "
               "antics.pid); fg\n");
    for (const char *const *recorder = working_recorders(); *recorder; recorder++) {
        const char *screen = must_run(text("./terminal $'\\32' bash job.sh %s", *recorder));
        assert_contains(screen, "status 148");
        assert_contains(screen, "1 SIGINT");
        assert_contains(screen, "wrote flame.svg");
    }
}

/* Prints flamefold's exit status, once all that it had started has gone. Only after SIGKILL may
 * that be later than flamefold itself. */
static const char *signal_script(const char *flamefold, const char *name)
{
    return text(
        LIVE_FUNCTIONS
        "family() { for child in $(grep -ls \"^PPid:.$1$\" /proc/[0-9]*/status | cut -d/ -f3); do "
        "echo $child; family $child; done; };"
        "rm -f antics.pid; %s -- sh -c './antics serve; true' >&2 & await 'test -e antics.pid';"
        "started=$(family $!); test $(wc -w <<<$started) -ge 3 || exit 98; kill -%s $!; wait $!; "
        "echo $?;"
        "for pid in $started; do %s \"gone $pid\" || exit 97; done",
        flamefold, name, strcmp(name, "KILL") ? "eval" : "await");
}

Test(running, nothing_outlives_a_signal_to_flamefold_alone)
{
    static const char *const statuses[][3] = {{"INT", "0\n", "130\n"},
                                              {"TERM", "143\n", "143\n"},
                                              {"HUP", "129\n", "129\n"},
                                              {"KILL", "137\n", "137\n"}};
    build_program("antics", "");
    for (const char *const *recorder = working_recorders(); *recorder; recorder++) {
        for (size_t i = 0; i < COUNT_OF(statuses); i++) {
            /* As a test's runner may have been started under nohup. */
            const char *flamefold = "env --default-signal flamefold";
            expect_output(
                signal_script(text("rm -f flame.svg; %s run --recorder %s", flamefold, *recorder),
                              statuses[i][0]),
                statuses[i][1]);
            if (strcmp(statuses[i][0], "KILL") != 0)
                expect_functions("flame.svg", NAMES("in_parent"));
            expect_output(
                signal_script(text("%s record -o runs --recorder %s", flamefold, *recorder),
                              statuses[i][0]),
                statuses[i][2]);
        }
    }
    expect_output("ls -A runs", "");
}

Test(running, a_timeout_ends_a_command_that_hangs)
{
    const char *hanging =
        "--timeout 200ms -- sh -c 'trap \"\" TERM; sleep 200 & echo $! >pid; wait'";
    assert_contains(expect_status(text("flamefold run %s", hanging), 3).err,
                    "it was ended after the 0.2 s of --timeout");
    must_run(LIVE_FUNCTIONS "test -s flame.svg && { test ! -s pid || gone $(cat pid); }");
    assert_contains(expect_status("flamefold record -o runs --timeout 0.2 -- sleep 200", 3).err,
                    "--timeout");
    must_run("flamefold run --timeout 3min -- true");
}

/* A child touches 200 MiB and spins for 0.2 s, and then the parent sleeps for 0.3 s. bash's `time`
 * is around both, and flamefold's own time and memory must not be in the measures. */
Test(running, measures_are_of_the_command_and_its_children_alone)
{
    build_program("antics", "");
    must_run("flamefold run -o run.pb.gz -- bash -c 'TIMEFORMAT=\"[%R, %U, %S]\"; { time ./antics "
             "memory; } 2>times'");
    expect_output("flamefold info run.pb.gz --json | jq -c --slurpfile t times '$t[0] as [$wall, "
                  "$user, $system] | .inputs[0].measures | "
                  "[.wall_ns / 1e9 >= $wall - 0.002, (.cpu_ns / 1e9 - $user - $system | . > -0.003 "
                  "and . < 0.1), .wall_ns - .cpu_ns > 2.5e8,"
                  "(.peak_rss_bytes / 1048576 | . >= 199 and . < 230), .work]'",
                  "[true,true,true,true,null]\n");
    /* By its second run flamefold has read the debug information of the C library. */
    expect_output(
        "flamefold record --runs 2 -o runs -- ./antics spin && flamefold info runs --json | "
        "jq -c '[.inputs[].measures.peak_rss_bytes < 25e6]'",
        "[true,true]\n");
}

Test(running, work_is_taken_from_the_output)
{
    static const char *const cases[][3] = {
        {"rounds: ([0-9]+)", "echo rounds: 5; echo 'p99 rounds: 120 in all'", "120\n"},
        {"([0-9.e]+) ops$", "printf '1.5e3 ops\\r\\n' >&2", "1500\n"},
        {"^[0-9]+$", "head -c 300000 /dev/zero | tr \"\\0\" x; printf '\\n7'", "7\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("bench.sh", cases[i][1]);
        expect_output(
            text("flamefold run --work '%s' --json -- sh bench.sh | jq .inputs[0].measures.work",
                 cases[i][0]),
            cases[i][2]);
    }
    const char *printed = must_run("flamefold run --work '([0-9]+)' -- echo did 42");
    assert_contains(printed, "did 42\n");
    assert_contains(printed, ", work 42.");
    assert_contains(expect_status("flamefold run --work 'n=([0-9]+)' -- echo done", 2).err,
                    "--work: no line of the command's output matches");
    assert_contains(expect_status("flamefold record -o runs --work 'n=[0-9]+' -- echo n=1", 2).err,
                    "in parentheses");
    assert_contains(expect_status("flamefold run --work 'n=([0-9,]+)' -- echo n=1,500", 2).err,
                    "'1,500', is not a number");
    assert_contains(expect_status("flamefold run --work '([0-9]+)' -- echo 0", 2).err, "above 0");
    assert_contains(expect_status("flamefold run --work '([0-9]+)' -- false", 3).err, "status 1");
}

/* The server and a client that keeps it busy end with the script. */
static const char *with_server(const char *script)
{
    return text(
        LIVE_FUNCTIONS
        "rm -f port; cp server doomed; ./doomed & server=$!; await 'test -e port'; rm doomed;"
        "ask() { cat </dev/tcp/127.0.0.1/$(cat port); };"
        "while ask; do :; done >/dev/null 2>&1 & trap \"kill $server $!\" EXIT; %s",
        script);
}

Test(running, attaches_to_a_server_and_leaves_it_serving)
{
    build_program("server", "");
    for (const char *const *recorder = working_recorders(); *recorder; recorder++) {
        /* The binary has been deleted, as by a deployment, which only perf cannot get round. */
        expect_output(with_server(text("flamefold run --recorder %s --attach $server --duration 1s "
                                       "-o run.pb.gz >&2 && ask",
                                       *recorder)),
                      "served\n");
        assert_contains(must_run("flamefold fold run.pb.gz"),
                        strcmp(*recorder, "perf") ? ";serve;render_page " : "handler;");
        expect_output("flamefold info run.pb.gz --json | jq -c '.inputs[0] | [.command, (.measures "
                      "| .wall_ns >= 1e9, .cpu_ns > 0, .peak_rss_bytes > 0)]'",
                      "[\"./doomed\",true,true,true]\n");
    }
    expect_output(
        with_server(
            "flamefold record --attach $server --duration 0.3 --runs 2 -o runs && ls runs && ask"),
        "run-1.pb.gz\nrun-2.pb.gz\nserved\n");
}

Test(running, an_attached_process_is_never_left_stopped)
{
    need_recorder("ptrace");
    build_program("server", "");
    expect_output(
        with_server(
            "for signal in KILL KILL KILL TERM INT; do "
            "flamefold run --recorder ptrace --frequency 20000 --attach $server >&2 & "
            "await \"grep -q 'TracerPid:.[1-9]' /proc/$server/status\"; ask; kill -$signal $!; "
            "wait $!; echo $?;"
            "grep -hE '^(State:.[tT]|TracerPid:.[1-9])' /proc/$server/task/*/status; done; ask"),
        "served\n137\nserved\n137\nserved\n137\nserved\n143\nserved\n0\nserved\n");
}

Test(running, ctrl_z_does_not_hold_up_an_attached_process)
{
    need_recorder("ptrace");
    build_program("server", "");
    /* With job control flamefold has a process group of its own, and so may be stopped. */
    expect_output(
        with_server(
            "set -m; flamefold run --recorder ptrace --attach $server >&2 & "
            "await \"grep -q 'TracerPid:.[1-9]' /proc/$server/status\"; kill -TSTP $!; sleep 0.3;"
            "ask; grep -c '^State:.T' /proc/$!/status; kill -KILL $!; ask"),
        "served\n0\nserved\n");
}

Test(running, attaching_ends_with_the_process_and_follows_its_children)
{
    need_recorder("builtin");
    build_program("antics", "");
    must_run(LIVE_FUNCTIONS "sh -c './antics serve; true' & shell=$!; await 'test -e antics.pid';"
                            "flamefold run --attach $shell & await \"ls -l /proc/$!/fd 2>&1 | grep "
                            "'/antics$' >/dev/null\"; kill -INT $(cat antics.pid); wait $!");
    expect_functions("flame.svg", NAMES("in_parent"));
}

Test(running, wrong_usage_is_refused_before_the_command_runs)
{
    static const char *const cases[][2] = {
        {"-o missing/a.svg", "missing/a.svg: No such file"},
        {"-o a.png", "run cannot write png"},
        {"--attach 1", "takes the place of a command"},
        {"--duration 1s", "there is --timeout"},
        {"--timeout soon", "not a length of time"},
        {"--work '('", "not a regular expression"},
        {"--work a --work b", "--work can be given only once"},
        {"--runs 3", "run has no option --runs"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(text("flamefold run %s -- touch ran", cases[i][0]), cases[i][1]);
    must_run("test ! -e ran");
    expect_refusal("flamefold run", "needs a command");
    expect_refusal("flamefold run --attach 2147483647 --duration 1s", "there is no such process");
}
