/* The paths that a recording or a binary names are a stranger's. */
#include "tests/support/recorder.h"

SHELL_SUITE(untrusted);

static void record_one_sample(const char *binary, const char *recorded_path, uint64_t address)
{
    struct recorder r = {0};
    add_binary(&r, binary, recorded_path, 0);
    add_build_id(&r, recorded_path, build_id_of(binary));
    add_sample(&r, 5, .chain = USER_CHAIN(address));
    save_recording(&r, "in");
}

#define FOLD "timeout 60 flamefold fold in --group none"

Test(untrusted, a_fifo_or_a_device_is_not_opened)
{
    const char *paths[] = {text("%s/fifo", getenv("HOME")), "/dev/zero", "/dev/stdin",
                           text("%s/fifo!/lib/a.so", getenv("HOME")),
                           text("%s/jit-10.dump", getenv("HOME"))};
    must_run("mkfifo fifo jit-10.dump perf-10.map");
    struct recorder r = {0};
    for (size_t i = 0; i <= COUNT_OF(paths); i++) {
        add_mmap(&r, 1, 10, 0x1000 * (i + 1), 0x1000, 0, i < COUNT_OF(paths) ? paths[i] : "//anon",
                 0);
        add_sample(&r, 5, .chain = USER_CHAIN(0x1000 * (i + 1)));
    }
    save_recording(&r, "in");
    expect_output(FOLD " | awk '{ sum += $NF } END { print sum }'", "6\n");
}

Test(untrusted, dots_do_not_leave_symfs)
{
    must_run("mkdir -p root/a && cp $ROOT/fixtures/root/opt/demo/probe program");
    record_one_sample("program", "/a/../../program", symbol_address("program", "leaf"));
    must_run("mkdir elsewhere && mv in elsewhere");
    expect_output("cd elsewhere && " FOLD " --symfs ../root", "[program] 1\n");
    expect_output("mv program root && cd elsewhere && " FOLD " --symfs ../root", "leaf 1\n");
}

Test(untrusted, a_local_text_file_is_not_taken_for_symbols)
{
    write_file("private", "1000 1000 secret\n0000000000001000 T secret\n");
    const char *endings[] = {"private", "perf-10.map/../private", "jit-10.dump/../private"};
    must_run("mkdir perf-10.map jit-10.dump");
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct recorder r = {0};
        add_mmap(&r, 1, i % 2 ? -1 : 10, 0x1000, 0x1000, 0,
                 text("%s/%s", getenv("HOME"), endings[i]), 0);
        add_sample(&r, 5, .kernel = i % 2, .ip = 0x1010);
        save_recording(&r, "in");
        assert_lacks(must_run("flamefold info in --maps 2>&1 && flamefold report in 2>&1"),
                     "secret");
    }
}

/* The first instruction of `outer` belongs to the call inlined into it. */
static void record_inlined_call(const char *binary)
{
    record_one_sample(binary, text("%s/%s", getenv("HOME"), binary),
                      symbol_address(binary, "outer"));
}

static void build(const char *binary, const char *inner, const char *flags)
{
    write_file("p.c", text("#include <stdio.h>\nFILE shared_type;\n"
                           "volatile int sink; static inline void %s(void) { sink = 1; }\n"
                           "__attribute__((noinline)) void outer(void) { %s(); }\n"
                           "int main(void) { outer(); return %zu; }\n",
                           inner, inner, strlen(binary)));
    must_run(
        text("gcc -O2 -g -no-pie -fcf-protection=none -Wl,--build-id %s p.c -o %s", flags, binary));
}

Test(untrusted, split_debug_information_comes_only_from_a_regular_file)
{
    build("p", "inlined", "-gsplit-dwarf");
    record_inlined_call("p");
    expect_output(FOLD, "outer;inlined 1\n");
    expect_output("for f in *.dwo; do rm $f; mkfifo $f; done; " FOLD, "outer 1\n");
}

Test(untrusted, shared_debug_information_must_have_the_right_build_id)
{
    need_program("dwz");
    build("p", "inlined", "");
    build("pp", "inlined", "");
    build("q", "secrets", "");
    build("qq", "secrets", "");
    must_run("dwz -m $HOME/shared p pp && dwz -m $HOME/other q qq");
    record_inlined_call("p");
    expect_output(FOLD, "outer;inlined 1\n");
    expect_output("mv other shared; " FOLD, "outer 1\n");
    expect_output("rm shared; mkfifo shared; " FOLD, "outer 1\n");
}
