/* Advice must fit the cause of a problem, and the language. */
#include "tests/support/live.h"
#include "tests/support/recorder.h"

SHELL_SUITE(advice);

static const char *health(const char *arguments)
{
    return strstr(must_run(text("flamefold report %s", arguments)), "## Health");
}

/* A process with `runtime` mapped, whose one sample is in generated code that this called. */
static void record_generated_code(struct recorder *r, uint32_t pid, const char *runtime,
                                  uint64_t period)
{
    add_mmap(r, 0, (int)pid, 0x1000, 0x1000, 0, runtime, 0);
    add_mmap(r, 0, (int)pid, 0x2000, 0x1000, 0, "//anon", 0);
    add_sample(r, 1, .pid = pid, .period = period, .chain = USER_CHAIN(0x2008, 0x1008, 0x1010));
}

Test(advice, unnamed_generated_code_gets_the_flags_of_the_runtime_that_made_most_of_it)
{
    static const char *const runtimes[][2] = {{"/jdk/libjvm.so", "-XX:+DumpPerfMapAtExit"},
                                              {"/opt/node", "--perf-basic-prof"},
                                              {"/opt/libcoreclr.so", "DOTNET_PerfMapEnabled"}};
    for (size_t i = 0; i < COUNT_OF(runtimes); i++) {
        const char *const *other = runtimes[(i + 1) % COUNT_OF(runtimes)];
        struct recorder r = {0};
        record_generated_code(&r, 10, other[0], 1);
        record_generated_code(&r, 11, runtimes[i][0], 2);
        save_recording(&r, "in");
        assert_contains(health("in --symfs ."), runtimes[i][1]);
        assert_lacks(health("in --symfs ."), other[1]);
        assert_contains(expect_output("flamefold graph in --symfs .", ""), runtimes[i][1]);
    }
}

Test(advice, frame_pointers_are_asked_for_in_the_toolchains_terms)
{
    static const char *const cases[][2] = {
        {"work", "-fno-omit-frame-pointer"},
        {"_ZN3app4work17h0123456789abcdefE", "-Cforce-frame-pointers"},
        {"run@/jdk/libjvm.so", "-XX:+PreserveFramePointer"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_stacks("in", text("t;%s 9\nt;a;b;c 1\n", cases[i][0]));
        for (size_t flag = 0; flag < COUNT_OF(cases); flag++) {
            cr_expect_eq(strstr(health("in"), cases[flag][1]) != NULL, flag == i);
            cr_expect_eq(strstr(run("flamefold graph in").err, cases[flag][1]) != NULL, flag == i);
        }
    }
}

Test(advice, only_a_binary_that_was_read_is_said_to_lack_debug_info)
{
    write_file("app.c", "int work(void) { return 1; }\nint main(void) { return work(); }\n");
    must_run("gcc -rdynamic app.c -o app");
    struct recorder r = {0};
    add_binary(&r, "app", "/app", 0);
    add_sample(&r, 1,
               .chain =
                   USER_CHAIN(symbol_address("app", "work"), symbol_address("app", "main") + 5));
    save_recording(&r, "in");
    assert_contains(health("in --symfs ."), "Build it with `-g`");
    must_run("rm app");
    assert_contains(health("in --symfs ."), "The file that was recorded is not here");
    assert_lacks(health("in --symfs ."), "No debug info");
    write_stacks("in", "t;main;work 1\n");
    assert_lacks(health("in"), "No debug info");
}

Test(advice, truncated_stacks_get_the_remedy_for_their_cause)
{
    need_perf();
    write_file("deep.c", "static int deep(int n) {\n"
                         "    volatile char room[1000] = {1};\n"
                         "    for (volatile int i = 0; !n && i < 50000000; i++) continue;\n"
                         "    return n ? deep(n - 1) + room[0] : 0;\n"
                         "}\n"
                         "int main(void) { return !deep(1100); }\n");
    must_run("gcc -g deep.c -o deep");
    static const char *const cases[][2] = {{"dwarf,8192", "dwarf,65528"},
                                           {"dwarf,65528", "only frame pointers reach further"},
                                           {"fp", "kernel.perf_event_max_stack"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        must_run(text("perf record -q -N --no-bpf-event -e cpu-clock:u -F 199 --call-graph %s %s "
                      "-o in ./deep",
                      cases[i][0], perf_stack_option()));
        for (size_t remedy = 0; remedy < COUNT_OF(cases); remedy++)
            cr_expect_eq(strstr(health("in"), cases[remedy][1]) != NULL, remedy == i, "%s",
                         health("in"));
    }
}
