/* Real programs in six languages, and the flags that make their runtimes name their functions. */
#include "tests/support/live.h"
#include "tests/support/speed.h"

SHELL_SUITE(languages);

#define SCORES "\"$ROOT\"/tests/programs/scores/"

/* Each program spends most of its time in library calls of `function`, and its argument multiplies
 * those. Returns what `run` wrote to stderr. */
static const char *expect_found(const char *command, const char *function, const char *callee)
{
    need_full_speed();
    need_recorder("builtin");
    struct outcome outcome = run(text("flamefold run -o run.pb.gz -- %s 6", command));
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
    const char *first = must_run("flamefold report run.pb.gz | sed -n 5p");
    assert_contains(first, text("%%** in `%s`, with ", function));
    assert_contains(first, text(" in its calls to `%s", callee));
    expect_output(
        text("flamefold record --runtime-flags --runs auto --threshold 20 -o out "
             "--base-cmd '%s 1' --head-cmd '%s 6' --json | jq -r '.regressions[0].function'",
             command, command),
        text("%s\n", function));
    return outcome.err;
}

Test(languages, cpp)
{
    must_run("g++ -O2 -g " SCORES "scores.cc -o scores");
    expect_found("./scores", "score", "std::");
}

Test(languages, rust)
{
    need_success("rustc --version", "there is no rustc");
    must_run("rustc -O " SCORES "scores.rs -o scores");
    expect_found("./scores", "<alloc::vec::Vec<T> as scores::Score>::score", "alloc::fmt::format");
    assert_contains(must_run("flamefold report run.pb.gz"), "Cargo profile");
}

Test(languages, go)
{
    need_program("go");
    must_run("cp " SCORES "scores.go . && go build -o scores scores.go");
    expect_found("./scores", "main.score", "encoding/json.MarshalIndent");
    assert_lacks(must_run("flamefold report run.pb.gz"), "No debug info");
    /* With no unwind information, only its name tells that a frame is a goroutine's first. */
    expect_output(
        "go build -ldflags='-s -w' -o stripped scores.go && flamefold run --call-graph dwarf,65528 "
        "-o stripped.svg -- ./stripped 2 >/dev/null && flamefold fold stripped.svg |"
        "awk '/runtime.goexit;runtime.main/ { seen = 1; cut += /truncated/ } END { print seen, cut "
        "}'",
        "1 0\n");
}

Test(languages, java)
{
    need_success(
        "java -XX:+UnlockDiagnosticVMOptions -XX:-DumpPerfMapAtExit -version && javac -version",
        "there is no JDK of version 17 or later");
    must_run("javac -d . " SCORES "Scores.java");
    assert_contains(expect_found("java Scores", "Scores.score", "java.util.zip.Deflater."),
                    "JAVA_TOOL_OPTIONS was set so that the JVM names its functions");
}

Test(languages, python)
{
    need_success("for python in $(type -ap python3 python3.12 python3.13 python3.14); do"
                 "  $python -c 'import os, sys, sysconfig;"
                 "assert sysconfig.get_config_var(\"PY_HAVE_PERF_TRAMPOLINE\");"
                 "os.symlink(sys.executable, \"python\")' && break; done; test -e python",
                 "there is no Python 3.12 or later");
    must_run("cp " SCORES "scores.py .");
    assert_contains(expect_found("./python scores.py", "score", "dumps"),
                    "PYTHONPERFSUPPORT was set");
    assert_contains(
        must_run("flamefold run --no-runtime-flags -o plain.pb.gz -- ./python scores.py 1 &&"
                 "flamefold report plain.pb.gz"),
        "Only the interpreter's functions are seen");
}

Test(languages, node)
{
    need_program("node");
    must_run("cp " SCORES "scores.js .");
    assert_contains(expect_found("node scores.js", "score", "JSON.stringify"),
                    "NODE_OPTIONS was set");
    expect_output("find . -name '*v8.log'", "");
    expect_output(
        "flamefold run -- node --prof scores.js 1 >/dev/null; find . -name '*v8.log' | wc -l",
        "1\n");
}

Test(languages, runtime_flags_are_set_by_run_and_by_record_only_on_request)
{
    static const char *const cases[][2] = {{"run", "1\n"},
                                           {"run --no-runtime-flags", "\n"},
                                           {"record --runs 1 -o a", "\n"},
                                           {"record --runs 1 -o b --runtime-flags", "1\n"}};
    write_file("show", "printenv PYTHON\"\"PERFSUPPORT >seen || echo >seen\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *said = expect_output(
            text("flamefold %s -- sh show >/dev/null; cat seen", cases[i][0]), cases[i][1]);
        assert_lacks(said, "was set"); /* No runtime ran. */
    }
}

Test(languages, the_users_own_runtime_flags_are_kept_and_win)
{
    write_file("show", "echo \"$NODE_OPTIONS\" >seen\n");
    expect_output("NODE_OPTIONS=--no-warnings flamefold run -- sh show >/dev/null; cat seen",
                  "--perf-basic-prof --interpreted-frames-native-stack --no-warnings\n");
    expect_output("NODE_OPTIONS=--perf-prof flamefold run -- sh show >/dev/null; cat seen",
                  "--perf-prof\n");
}
