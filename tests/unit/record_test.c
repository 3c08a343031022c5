/* The parts of src/record that need no process to record. */
#include <sys/sysmacros.h>
#include <unistd.h>

#include "src/record/perf_program.h"
#include "src/record/proc.h"
#include "src/record/recorder.h"
#include "tests/support/shell.h"

Test(proc, a_threads_name_may_look_like_the_fields_after_it)
{
    struct proc_stat stat;
    cr_assert(proc_parse_stat(
        span_of("42 (a) S 9 (b) R 7 42 42 0 -1 4194304 10 0 0 0 200 100 30 20 20 0 1 0 5 6 7 "
                "18446744073709551615 1 2 3 0 0 0 0 0 0 0 0 0 17 3 0 0\n"),
        &stat));
    uint64_t tick_ns = 1000000000 / (uint64_t)sysconf(_SC_CLK_TCK);
    cr_assert_str_eq(stat.name, "a) S 9 (b");
    cr_assert(stat.state == 'R' && stat.parent == 7 && stat.cpu == 3);
    cr_assert(stat.cpu_ns == 300 * tick_ns && stat.reaped_cpu_ns == 50 * tick_ns);
    cr_assert_not(proc_parse_stat(span_of(""), &stat));
}

Test(proc, mappings_have_paths_with_spaces_or_none)
{
    struct mmap_record mmap;
    cr_assert(proc_parse_mapping(
        span_of("7f00a000-7f00c000 r-xp 00026000 fe:01 1234     /my app/lib.so (deleted)"), &mmap));
    cr_assert(mmap.start == 0x7f00a000 && mmap.size == 0x2000 && mmap.offset == 0x26000 &&
              mmap.executable);
    cr_assert(mmap.identity.device == makedev(254, 1) && mmap.identity.inode == 1234);
    cr_assert(span_is(mmap.path, "/my app/lib.so (deleted)"));
    cr_assert(proc_parse_mapping(span_of("1000-2000 rw-p 00000000 00:00 0 "), &mmap));
    cr_assert(span_is(mmap.path, "//anon") && !mmap.executable);
    cr_assert_not(proc_parse_mapping(span_of("1000 rw-p"), &mmap));
}

Test(sampling, call_graphs_are_read_as_perf_reads_them)
{
    static const struct {
        const char *call_graph;
        long bytes;
    } cases[] = {{NULL, 777},
                 {"fp", 0},
                 {"dwarf", 8192},
                 {"dwarf,1001", 1008},
                 {"dwarf,65528", 65528},
                 {"dwarf,65529", -1},
                 {"dwarf,0", -1},
                 {"dwarf,", -1},
                 {"lbr", -1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t bytes;
        struct error err;
        bool ok = sampling_stack_bytes(&(struct sampling){.call_graph = cases[i].call_graph}, 777,
                                       &bytes, &err);
        cr_assert_eq(ok ? (long)bytes : -1, cases[i].bytes, "case %zu", i);
    }
}

SHELL_SUITE(perf_program);

Test(perf_program, ubuntus_newest_working_perf_stands_in_for_its_wrapper)
{
    write_file("fails", "#!/bin/sh\necho 'WARNING: perf not found for kernel 6.11' >&2\necho "
                        "'Install it.' >&2\nexit 2\n");
    write_file("works", "#!/bin/sh\n");
    must_run("chmod +x fails works && cp fails .bin/perf && mkdir -p "
             "usr/lib/linux-tools/6.8.0-{9,31,40}-generic");
    const char *others = text(".%s", UBUNTU_PERFS);
    struct buffer path = {0};
    struct error err;
    cr_assert_not(perf_program_find(others, &path, &err));
    assert_contains(err.text, "WARNING: perf not found for kernel 6.11 Install it.");
    must_run("cd usr/lib/linux-tools && cp ~/works 6.8.0-9-generic/perf && cp ~/works "
             "6.8.0-31-generic/perf && cp ~/fails 6.8.0-40-generic/perf");
    cr_assert(perf_program_find(others, &path, &err));
    cr_assert_str_eq(buffer_text(&path), "./usr/lib/linux-tools/6.8.0-31-generic/perf");
    buffer_free(&path);
}
