/* What runs on several threads. These tests are also run under ThreadSanitizer. */
#include "tests/support/shell.h"

SHELL_SUITE(jobs);

/* Enough stacks, and distinct enough, for many batches and for several pieces to deflate. */
static void write_many_stacks(void)
{
    must_run("awk 'BEGIN { srand(1); for (i = 0; i < 30000; i++) { s = \"main\";"
             "for (d = 0; d < 12; d++) s = s \";f\" int(rand() * (2 + d * d * d)); print s, 1 + i "
             "% 5 } }' >in");
}

Test(jobs, output_is_the_same_for_any_number)
{
    const char *commands[] = {"graph in --max-size 8M",
                              "graph in",
                              "save in",
                              "fold in",
                              "report $ROOT/fixtures/orders.data --symfs $ROOT/fixtures/root",
                              "fold $ROOT/fixtures/probe.data --symfs $ROOT/fixtures/root"};
    write_many_stacks();
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        must_run(text("for n in 1 2 7; do flamefold %s --jobs $n -o - >$n || exit; done;"
                      "test -s 1 && cmp 1 2 && cmp 1 7",
                      commands[i]));
}

Test(jobs, symbols_that_are_loaded_ahead_change_nothing)
{
    need_perf();
    must_run("perf record -q -N -e cpu-clock -F 5000 --call-graph dwarf -- dd if=/dev/zero "
             "of=/dev/null bs=4k count=300000");
    const char *commands[] = {"graph -o -", "info", "save -o -", "fold --time 9s.."};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        must_run(text("for n in 1 2; do flamefold %s perf.data --jobs $n >$n 2>&1 || exit; done; "
                      "test -s 1 && cmp 1 2",
                      commands[i]));
}

Test(jobs, records_that_wait_in_a_temporary_file_all_come_back)
{
    must_run("awk 'BEGIN { print \"<trace>\"; for (i = 60000; i > 0; i--) printf \"<event "
             "name=\\\"e\\\" timestamp=\\\"%d\\\">"
             "<field name=\\\"perf_callchain\\\" value=\\\"%d,3\\\"/></event>\\n\", i, 1 + i % 2; "
             "print \"</trace>\" }' >in");
    expect_output("flamefold fold in --group none --jobs 2", "0x3;0x1 30000\n0x3;0x2 30000\n");
    expect_refusal("TMPDIR=missing flamefold fold in --jobs 2",
                   "cannot write a temporary file in missing");
}

Test(jobs, no_sample_is_lost_between_threads)
{
    write_many_stacks();
    /* The weights 1 to 5, 6,000 times each. */
    expect_output("flamefold fold in in --jobs 4 | awk '{ sum += $NF } END { print sum }'",
                  "180000\n");
}

Test(jobs, an_error_late_in_an_input_stops_them_all)
{
    write_many_stacks();
    expect_refusal(
        "gzip in && printf 'damage' | dd of=in.gz bs=1 seek=300000 conv=notrunc 2>/dev/null;"
        "flamefold fold in.gz --jobs 4",
        "in.gz");
}

#define SLOW_INPUT "(echo 'a;b 1'; sleep 2; echo 'a;c 1') | flamefold graph -"

Test(jobs, slow_work_shows_progress_on_a_terminal_and_wipes_it)
{
    need_success("script -qec true /dev/null", "there is no pseudo-terminal");
    const char *screen = must_run("script -qec \"" SLOW_INPUT "\" /dev/null </dev/null");
    assert_contains(screen, "\r\033[Kflamefold: reading");
    assert_lacks(strrchr(screen, '\033'), "reading");
}

Test(jobs, a_log_gets_no_progress)
{
    const char *log = expect_output(SLOW_INPUT, "");
    assert_lacks(log, "\r");
    assert_lacks(log, "reading");
}
