#include <stdio.h>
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
    const char *expected = "JS:*new a.js:1 10\n[anon] 16\nold code 5\n";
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
