#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "tests/support/recorder.h"

SHELL_SUITE(jit);

static void add_code_samples(struct recorder *r, int pid)
{
    add_mmap(r, 1, pid, 0x10000, 0x10000, 0, "//anon", 7);
    add_sample(r, 15, .pid = pid, .ip = 0x10010, .period = 1);
    add_sample(r, 15, .pid = pid, .ip = 0x10110, .period = 2);
    add_sample(r, 35, .pid = pid, .ip = 0x10010, .period = 4);
    add_sample(r, 35, .pid = pid, .ip = 0x10110, .period = 8);
}

Test(jit, in_a_perf_map_later_lines_win)
{
    struct recorder r = {0};
    add_code_samples(&r, 10);
    add_sample(&r, 40, .ip = 0x10210, .period = 16);
    save_recording(&r, "in");
    must_run("mkdir -p root/tmp");
    write_file("root/tmp/perf-10.map",
               "10000 200 old code\r\n0x10100 0x20 JS:*new a.js:1\nnot a line\n1020");
    const char *expected = "[anon] 16\nnew 10\nold code 5\n";
    expect_output("flamefold fold in --group none --symfs root", expected);
    expect_output("mv root/tmp/perf-10.map . && flamefold fold in --group none", expected);
}

Test(jit, this_machines_perf_map_says_nothing_of_another)
{
    const char *map = text("/tmp/perf-%d.map", getpid());
    write_file(map, "10000 200 local\n");
    for (int elsewhere = 0; elsewhere < 2; elsewhere++) {
        struct recorder r = {0};
        add_code_samples(&r, getpid());
        if (elsewhere)
            add_text_feature(&r, FEATURE_HOSTNAME, "another machine");
        save_recording(&r, elsewhere ? "there" : "here");
    }
    struct outcome outcome =
        run("flamefold fold here --group none; flamefold fold there --group none");
    remove(map);
    cr_assert_str_eq(outcome.out, "local 15\n[anon] 15\n");
}

static void add_dump_record(struct recorder *dump, uint32_t kind, uint64_t time, struct chain words,
                            const char *name)
{
    put(dump, &dump->data, kind, 4);
    put(dump, &dump->data, 24 + words.count * 8 + strlen(name) + 1, 4);
    put(dump, &dump->data, time, 8);
    put(dump, &dump->data, 0, 8);
    for (size_t i = 0; i < words.count; i++)
        put(dump, &dump->data, words.entries[i], 8);
    buffer_add(&dump->data, name, strlen(name) + 1);
}

static void record_with_jitdump(bool monotonic, bool big_endian)
{
    struct recorder dump = {.big_endian = big_endian}, r = {.monotonic = monotonic};
    put(&dump, &dump.data, 0x4a695444, 4);
    put(&dump, &dump.data, 1, 4);
    put(&dump, &dump.data, 40, 4);
    put(&dump, &dump.data, 0, 28);
    add_dump_record(&dump, 0, 10, WORDS(0, 0x10000, 0x20, 1), "first");
    add_dump_record(&dump, 2, 11, WORDS(0x10000, 0x10000, 0x20, 1), "line table");
    add_dump_record(&dump, 1, 20, WORDS(0, 0x10000, 0x10100, 0x20, 1), "");
    /* Code that wraps around is skipped, and moving it must not move the next in its place. */
    add_dump_record(&dump, 0, 29, WORDS(0, UINT64_MAX, 0x20, 9), "impossible");
    add_dump_record(&dump, 0, 30, WORDS(0, 0x10000, 0x20, 2), "second");
    add_dump_record(&dump, 1, 31, WORDS(0, UINT64_MAX, 0x10100, 0x20, 9), "");
    write_bytes("jit-10.dump", buffer_span(&dump.data));
    buffer_free(&dump.data);
    add_mmap(&r, 1, 10, 0x1000, 0x1000, 0, "/gone/jit-10.dump", 0);
    add_code_samples(&r, 10);
    save_recording(&r, "in");
}

Test(jit, a_jitdump_names_an_address_by_the_time_of_the_sample)
{
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        record_with_jitdump(true, big_endian);
        expect_output("flamefold fold in --group none", "[anon] 2\nfirst 9\nsecond 4\n");
    }
}

Test(jit, with_no_common_clock_a_reused_address_has_no_name)
{
    record_with_jitdump(false, false);
    assert_contains(expect_output("flamefold fold in --group none", "[anon] 5\nfirst 10\n"),
                    "-k mono");
}

Test(jit, injected_code_shows_through_a_later_anonymous_mapping)
{
    const char *probe = "$ROOT/fixtures/root/opt/demo/probe";
    struct recorder r = {0};
    must_run(text("cp %s jitted-10-1.so", probe));
    add_binary(&r, probe, "/jitted-10-1.so", 0);
    add_mmap(&r, 1, 10, 0x400000, 0x10000, 0, "//anon", 7);
    add_sample(&r, 2, .ip = symbol_address(probe, "leaf"));
    save_recording(&r, "in");
    expect_output("flamefold fold in --group none --symfs .", "leaf 1\n");
}

static void add_exec(struct recorder *r, uint64_t time, uint32_t pid)
{
    add_comm(r, time, pid, pid, "app", true);
}

Test(jit, a_child_has_the_code_that_it_inherits)
{
    struct recorder r = {0};
    add_mmap(&r, 1, 10, 0x10000, 0x10000, 0, "//anon", 7);
    for (uint32_t pid = 11; pid <= 13; pid++)
        add_fork(&r, 2, pid, pid, 10);
    add_fork(&r, 3, 14, 14, 11);
    add_exec(&r, 4, 12);
    add_mmap(&r, 5, 12, 0x10000, 0x10000, 0, "//anon", 7);
    add_mmap(&r, 5, 13, 0x10000, 0x10000, 0, "//anon", 7);
    for (uint32_t pid = 11; pid <= 14; pid++)
        add_sample(&r, 6, .pid = pid, .ip = 0x10010);
    add_sample(&r, 7, .pid = 11, .ip = 0x10110);
    save_recording(&r, "in");
    write_file("perf-10.map", "10000 20 warm\n10100 20 parents\n");
    write_file("perf-11.map", "10100 20 childs\n");
    expect_output(
        "flamefold fold in --group pid --symfs .",
        "pid 11;childs 1\npid 11;warm 1\npid 12;[anon] 1\npid 13;[anon] 1\npid 14;warm 1\n");
}

Test(jit, a_child_lacks_what_its_parent_compiled_later)
{
    record_with_jitdump(true, false);
    struct recorder r = {.monotonic = true};
    add_mmap(&r, 1, 10, 0x1000, 0x1000, 0, "/gone/jit-10.dump", 0);
    add_mmap(&r, 1, 10, 0x10000, 0x10000, 0, "//anon", 7);
    add_fork(&r, 25, 11, 11, 10);
    add_sample(&r, 35, .ip = 0x10010, .period = 1);
    add_sample(&r, 36, .pid = 11, .ip = 0x10010, .period = 2);
    add_sample(&r, 36, .pid = 11, .ip = 0x10110, .period = 4);
    save_recording(&r, "in");
    expect_output("flamefold fold in --group none", "[anon] 2\nfirst 4\nsecond 1\n");
}

/* Two processes with code at one address, and a third with code elsewhere. */
static void record_container(uint64_t time, uint64_t pid_namespace)
{
    struct recorder r = {0};
    for (uint32_t pid = 500; pid <= 502; pid++) {
        add_record(&r, PERF_NAMESPACES, 0, time,
                   WORDS((uint64_t)pid << 32 | pid, 4, 4, 1, 4, 2, 4, 3, 4, pid_namespace));
        add_mmap(&r, 5, (int)pid, pid < 502 ? 0x10000 : 0x50000, 0x1000, 0, "//anon", 7);
        add_sample(&r, 6, .pid = pid, .ip = pid < 502 ? 0x10010 : 0x50010,
                   .period = 1 << (pid - 500));
    }
    save_recording(&r, "in");
}

Test(jit, in_a_container_a_map_goes_by_the_inner_pid)
{
    must_run("mkdir -p root/tmp && cd root/tmp && echo 10000 20 one >perf-1.map && "
             "echo 10000 20 two >perf-2.map && echo 50000 20 far >perf-77.map");
    record_container(1, 0xf0000100);
    expect_output("flamefold fold in --group none --symfs root", "far 4\none 1\ntwo 2\n");
    record_container(0, 0xf0000100);
    expect_output("flamefold fold in --group none --symfs root", "[anon] 3\nfar 4\n");
    assert_contains(must_run("flamefold info in --symfs root"), "several could be");
    record_container(1, 0xeffffffc);
    expect_output("flamefold fold in --group none --symfs root", "[anon] 7\n");
}

Test(jit, injected_code_is_the_recorded_file_whatever_its_generation)
{
    must_run("cp $ROOT/fixtures/root/opt/demo/probe jitted-10-1.so");
    struct stat status;
    struct utsname here;
    cr_assert(stat("jitted-10-1.so", &status) == 0 && uname(&here) == 0);
    const char *path = text("%s/jitted-10-1.so", getenv("HOME"));
    struct recorder r = {0};
    begin_record(&r, PERF_MMAP2, 2);
    const uint64_t words[] = {(uint64_t)10 << 32 | 10, 0x400000, 0x10000, 0, 0,
                              status.st_ino,           1,        5};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        put(&r, &r.data, words[i], 8);
    buffer_add(&r.data, path, strlen(path) + 1);
    while (r.data.size % 8)
        buffer_add_char(&r.data, 0);
    end_record(&r, 10, 10, 1);
    add_sample(&r, 2, .ip = symbol_address(path, "leaf"));
    add_text_feature(&r, FEATURE_HOSTNAME, here.nodename);
    add_text_feature(&r, FEATURE_OSRELEASE, here.release);
    save_recording(&r, "in");
    expect_output("flamefold fold in --group none", "leaf 1\n");
}
