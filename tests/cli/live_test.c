/* Real recordings of programs that are built here, held against `perf script`. */
#include "tests/support/shell.h"
#include "tests/support/speed.h"

SHELL_SUITE(live);

#define C_PROGRAM "-pthread $ROOT/tests/programs/work.c -o work"
#define CPP_PROGRAM "$ROOT/tests/programs/shapes.cc -o work"

static const char FRAME_POINTERS[] = "-g", DWARF[] = "--call-graph dwarf";

static void record(const char *options)
{
    must_run(text(
        "rm -rf perf.data; perf record -q -N --no-bpf-event -e cpu-clock -F 5000 %s %s -- ./work",
        options, perf_stack_option()));
}

static void expect_perfs_stacks(const char *options, const char *inlining)
{
    record(options);
    must_run(text("$ROOT/tests/compare-with-perf perf.data %s", inlining));
}

static void expect_both_ways(const char *build)
{
    need_perf();
    must_run(text("%s -O2 -fno-omit-frame-pointer", build));
    expect_perfs_stacks(FRAME_POINTERS, "--no-inline");
    must_run(text("%s -O2", build));
    expect_perfs_stacks(DWARF, "--no-inline");
    /* Agreeing with perf would prove little if neither got anywhere. */
    must_run("flamefold top perf.data --json | jq -e '.truncated.samples * 20 < .total.samples and "
             ".unnamed.samples * 2 < .total.samples'");
}

Test(live, gcc_bfd_pie)
{
    expect_both_ways("gcc -g -fpie -pie " C_PROGRAM);
    expect_perfs_stacks(DWARF, "--inline");
    must_run("flamefold fold perf.data | grep ';main;work;.*;on_signal;spin;churn '");
}

Test(live, gcc_gold_fixed)
{
    need_full_speed();
    need_program("ld.gold");
    expect_both_ways("gcc -gdwarf-4 -gz=zlib -fno-pie -no-pie -fuse-ld=gold " C_PROGRAM);
}

Test(live, clang_lld_pie)
{
    need_program("clang");
    need_program("ld.lld");
    expect_both_ways("clang -gdwarf-5 -fpie -pie -fuse-ld=lld " C_PROGRAM);
}

Test(live, clang_bfd_fixed)
{
    need_full_speed();
    need_program("clang");
    expect_both_ways("clang -gdwarf-4 -fno-pie -no-pie " C_PROGRAM);
}

Test(live, only_debug_frame)
{
    expect_both_ways("gcc -g -fno-asynchronous-unwind-tables " C_PROGRAM);
}

Test(live, separate_debug_file)
{
    need_perf();
    must_run("gcc -g -O2 " C_PROGRAM " && objcopy --only-keep-debug work work.debug && objcopy -S "
             "--add-gnu-debuglink work.debug work");
    expect_perfs_stacks(DWARF, "--no-inline");
    must_run("flamefold fold perf.data | grep ';main;work;recurse;spin;churn '");
}

static void expect_cpp_names(const char *build)
{
    expect_both_ways(build);
    const char *stacks =
        must_run("flamefold fold perf.data --group none --root '^geometry::(in)?direct$'");
    for (int indirect = 0; indirect < 2; indirect++) {
        const char *caller = indirect ? "geometry::indirect" : "geometry::direct";
        assert_contains(stacks, text("%s;geometry::Shape<>::area ", caller));
        assert_contains(stacks, text("%s;geometry::(anonymous namespace)::Hidden::trace ", caller));
    }
    assert_contains(stacks, "geometry::direct;geometry::(anonymous namespace)::only_inlined ");
    expect_output("flamefold top perf.data --focus '^sort_words' --json | jq -r '.functions[] | "
                  "select(.own).name' | sort",
                  "main\nsort_words\n");
}

Test(live, cpp_with_gcc)
{
    expect_cpp_names("g++ -g " CPP_PROGRAM);
}

Test(live, cpp_with_clang)
{
    need_program("clang++");
    need_program("ld.lld");
    expect_cpp_names("clang++ -g -fuse-ld=lld " CPP_PROGRAM);
}

Test(live, every_form_of_recording)
{
    const char *forms[] = {"-z -m 64", "--threads", "--buildid-mmap", "-o - >perf.data"};
    need_perf();
    must_run("gcc -O2 -fno-omit-frame-pointer " C_PROGRAM);
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        expect_perfs_stacks(text("-g %s", forms[i]), "--no-inline");
}

Test(live, a_rebuilt_binary_is_named_only_from_perfs_cache)
{
    need_perf();
    must_run(
        "gcc -O2 " C_PROGRAM
        " && perf record -q --no-bpf-event -e cpu-clock:u ./work && rm work && gcc -O1 " C_PROGRAM);
    assert_contains(must_run("flamefold fold perf.data"), "work;spin ");
    struct outcome uncached = run("rm -r .debug; flamefold fold perf.data");
    assert_lacks(uncached.out, "spin");
    assert_contains(uncached.err, "/work: not used for names: its build id is");
}

Test(live, a_binary_replaced_while_recording_does_not_lend_its_names)
{
    need_perf();
    must_run(
        "gcc -O2 " C_PROGRAM
        " && gcc -O2 -Dspin=later -pthread $ROOT/tests/programs/work.c -o next &&"
        "perf record -q -N --no-bpf-event -e cpu-clock:u -- sh -c './work; mv next work; ./work'");
    struct outcome outcome = run("flamefold fold perf.data");
    assert_contains(outcome.out, "work;[work] ");
    assert_contains(outcome.out, "work;later ");
    assert_contains(outcome.err, "replaced during the recording");
}

Test(live, a_killed_perf_still_has_names_until_the_binary_changes)
{
    need_perf();
    /* perf writes only when a buffer is half full, and when it gets a CPU. */
    must_run(
        "gcc -O2 " C_PROGRAM "; perf record -q -N --no-bpf-event -m 16 -e cpu-clock:u -- sh -c "
        "'until [ $(stat -c %s perf.data) -gt 100000 ]; do ./work; done; kill -9 $PPID'; true");
    assert_contains(must_run("flamefold fold perf.data"), "work;spin ");
    assert_contains(must_run("flamefold report perf.data"), "Incomplete");
    assert_lacks(must_run("gcc -O1 " C_PROGRAM "; flamefold fold perf.data"), "spin");
}

Test(live, javascript_by_perf_map_and_by_jitdump)
{
    need_perf();
    need_program("node");
    write_file("hot.js",
               "function hot() { let x = 0; for (let i = 0; i < 3e8; i++) x ^= i; return x; }\n"
               "console.log(process.pid, hot());");
    const char *flags[] = {"--perf-basic-prof", "--perf-prof"};
    for (int i = 0; i < 4; i++)
        must_run(text("set -- $(perf record -q -N --no-bpf-event -e cpu-clock:u -F 500 -k mono -o "
                      "perf.data %s %s "
                      "node %s hot.js);"
                      "flamefold fold perf.data >stacks; rm -f /tmp/perf-$1.map; grep "
                      "';node::Start.*;hot [0-9]*$' stacks",
                      i / 2 ? "--call-graph dwarf,32768" : FRAME_POINTERS, perf_stack_option(),
                      flags[i % 2]));
}
