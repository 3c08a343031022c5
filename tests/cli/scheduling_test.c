#include <math.h>
#include <stdlib.h>

#include "tests/support/recorder.h"

SHELL_SUITE(scheduling);

static struct buffer trace;

/* Tasks are "name/tid". */
static void add_switch(int time, int cpu, const char *previous, const char *state, const char *next)
{
    buffer_printf(&trace,
                  "<event name='sched_switch' timestamp='%d'><field name='cpu' value='%d'/><field "
                  "name='prev_state' value='%s'/>",
                  time, cpu, state);
    for (int i = 0; i < 2; i++) {
        struct span tid = span_of(i ? next : previous), name = span_split(&tid, '/');
        buffer_printf(&trace,
                      "<field name='%s_comm' value='%.*s'/><field name='%s_tid' value='%s'/>",
                      i ? "next" : "prev", SPAN_QUOTED(name), i ? "next" : "prev", tid.at);
    }
    buffer_add_text(&trace, "</event>\n");
}

static void add_page(int time, const char *what, const char *thread, const char *order, long pfn)
{
    buffer_printf(&trace,
                  "<event name='kmem_mm_page_%s' timestamp='%d'><field name='tid' "
                  "value='%s'/><field name='order' value='%s'/>"
                  "<field name='pfn' value='%ld'/></event>\n",
                  what, time, thread, order, pfn);
}

static void save_trace(void)
{
    write_file("trace.xml", text("<trace>\n%s</trace>\n", buffer_text(&trace)));
    buffer_free(&trace);
}

/*  time   100   110   130   140   160   170   200
 *  CPU 0  a | b           | idle      | b     |
 *  CPU 1  c       | idle        | a           | c  */
static void write_two_cpus(void)
{
    add_switch(100, 0, "a/1", "1", "b/2");
    add_switch(110, 1, "c/three", "R+", "swapper/0");
    add_switch(130, 0, "b/2", "2", "swapper/0");
    add_switch(140, 1, "swapper/0", "0", "a/1");
    add_switch(160, 0, "swapper/0", "0", "b/2");
    add_switch(200, 1, "a/1", "1", "c/three");
    save_trace();
}

Test(scheduling, switches_give_running_and_waiting_time)
{
    write_two_cpus();
    assert_lacks(expect_output("flamefold fold trace.xml", "a 60\nb 70\nc 10\n"), "warning");
    assert_contains(expect_output("flamefold fold trace.xml --event off-cpu",
                                  "a;[sleeping] 40\nb;[uninterruptible] 30\nc;[preempted] 90\n"),
                    "leaves out 1 wait that had not ended");
    expect_output("flamefold fold trace.xml --event sched_switch", "a 2\nb 1\nc 1\nswapper 2\n");
    expect_output("flamefold fold trace.xml --time 20ns..70ns", "a 30\nb 20\n");
    expect_output("flamefold fold trace.xml --time 20ns..70ns --event off-cpu --group none",
                  "[preempted] 50\n[sleeping] 20\n[uninterruptible] 30\n");
    expect_output("flamefold fold trace.xml --cpu 1", "a 60\nc 10\n");
    expect_output("flamefold save trace.xml -o saved.pb.gz && flamefold fold saved.pb.gz --comm b",
                  "b 70\n");
    expect_output("flamefold diff trace.xml saved.pb.gz --event off-cpu --json | jq -c '[.event, "
                  ".total.before, .total.after]'",
                  "[\"off-cpu\",160,160]\n");
    expect_output("flamefold info trace.xml --json | jq .samples", "6\n");
}

Test(scheduling, the_report_has_threads_cpus_and_a_plot)
{
    write_two_cpus();
    const char *report = must_run("flamefold report trace.xml -o out/ && xmllint --noout "
                                  "out/cpus.svg && ! test -e out/memory.svg && cat out/report.md");
    assert_contains(report, "![Who ran on each CPU](cpus.svg)");
    assert_contains(report, "| `a` | 1 | 60 ns | 40 ns | 2 | 40 ns |");
    assert_contains(report, "| 0 | 70.0% | 70 ns | 30 ns |\n| 1 | 70.0% | 70 ns | 30 ns |");
    assert_lacks(report, "Kernel memory");
    assert_contains(read_bytes("out/index.html").at, "Who ran on each CPU</text>");
    /* The plot spans 1,070 pixels from 90, so `a` runs from 40% of that to the end. */
    assert_contains(
        read_bytes("out/cpus.svg").at,
        "<rect x=\"518.0\" y=\"92.0\" width=\"642.05\" height=\"34.0\" fill=\"#56b4e9\"><title>a<");
    expect_output("jq -c '.scheduling | .threads[0], .cpus[1]' out/report.json",
                  "{\"name\":\"b\",\"pid\":null,\"tid\":2,\"running_ns\":70,\"waiting_ns\":30,"
                  "\"switches\":1,\"longest_wait_ns\":30,\"longest_wait_from_ns\":30}\n"
                  "{\"cpu\":1,\"busy_ns\":70,\"idle_ns\":30,\"utilization_percent\":70}\n");
}

Test(scheduling, time_after_lost_switches_goes_to_no_one)
{
    add_switch(0, 0, "a/1", "1", "b/2");
    add_switch(10, 0, "b/2", "1", "a/1");
    add_switch(50, 0, "c/3", "1", "b/2");
    add_switch(55, 0, "b/2", "1", "a/1");
    add_switch(57, 0, "a/1", "1", "b/2");
    save_trace();
    assert_contains(expect_output("flamefold fold trace.xml", "a 2\nb 15\n"),
                    "1 of 5 switches contradict");
    assert_contains(must_run("flamefold report trace.xml | sed -n '/## Health/,$p'"),
                    "1 of 5 switches contradict");
}

Test(scheduling, a_wait_outlives_the_loss_of_the_switch_that_ends_it)
{
    add_switch(0, 0, "a/1", "1", "b/2");
    add_switch(100, 0, "b/2", "1", "c/3");
    add_switch(104, 0, "a/1", "1", "b/2");
    save_trace();
    expect_output("flamefold fold trace.xml", "b 100\n");
    expect_output("flamefold fold trace.xml --event off-cpu", "a;[sleeping] 100\nb;[sleeping] 4\n");
}

static const char *switch_line(const char *heading, const char *previous, int from,
                               const char *next, int to)
{
    return text("%s: sched:sched_switch: prev_comm=%s prev_pid=%d prev_prio=120 prev_state=S ==> "
                "next_comm=%s next_pid=%d next_prio=120\n",
                heading, previous, from, next, to);
}

Test(scheduling, text_of_one_process_charges_no_other)
{
    write_file("in", text("%s%s", switch_line("a 7 [000] 1.000000", "a", 7, "other", 9),
                          "a 7 [000] 1.000000: PERF_RECORD_SWITCH OUT\n"
                          "a 7 [000] 1.000100: PERF_RECORD_SWITCH IN\n"
                          "a 7 [000] 1.000130: PERF_RECORD_SWITCH OUT\n"));
    expect_output("flamefold fold in --event on-cpu", "a 30000\n");
}

/* Thread 2 of the container is the kernel's 700, and the kernel's 9 is outside it. */
Test(scheduling, text_from_a_container_has_two_sets_of_ids)
{
    write_file("in",
               text("%s%s%s%s",
                    "swapper 0 [000] 1.000000: PERF_RECORD_SWITCH_CPU_WIDE OUT next pid/tid: 2/2\n",
                    switch_line("a 2 [000] 1.000010", "a", 700, "other", 9),
                    switch_line("other 0 [000] 1.000050", "other", 9, "a", 700),
                    switch_line("a 2 [000] 1.000055", "a", 700, "other", 9)));
    assert_lacks(
        expect_output("flamefold fold in --event on-cpu --group tid", "tid 2 15000\ntid 9 40000\n"),
        "warning");
}

/* Only the record after it shows that the first switch is of a single process, which goes by 2. */
Test(scheduling, the_first_switch_of_a_process_in_a_container_keeps_its_state)
{
    write_file("in", text("%s%s", switch_line("a 2 [000] 1.000000", "a", 700, "other", 9),
                          "a 2 [000] 1.000001: PERF_RECORD_SWITCH OUT\n"
                          "a 2 [000] 1.000100: PERF_RECORD_SWITCH IN\n"));
    expect_output("flamefold fold in --event off-cpu --group tid", "tid 2;[sleeping] 100000\n");
}

/* The records on CPU 1 go by the container's ids, so they cannot say since when `a` ran there. */
Test(scheduling, a_thread_in_a_container_does_not_run_on_two_cpus_at_once)
{
    write_file("in",
               text("%s%s%s",
                    "swapper 0 [001] 1.000000: PERF_RECORD_SWITCH_CPU_WIDE OUT next pid/tid: 0/0\n",
                    switch_line("a 2 [000] 1.000050", "a", 700, "swapper", 0),
                    switch_line("a 2 [001] 1.000060", "a", 700, "swapper", 0)));
    expect_output("flamefold fold in --event on-cpu", "a 50000\n");
}

static void put_switch_format(struct buffer *out)
{
    static const char start[] =
        "\x17\x08\x44tracing0.6\0\0\10\0\x10\0\0header_page\0\0\0\0\0\0\0\0\0"
        "header_event\0\0\0\0\0\0\0\0\0\0\0\0\0\1\0\0\0sched\0\1\0\0\0";
    const char *format = "name: sched_switch\nID: 77\nformat:\n"
                         "\tfield:pid_t prev_pid;\toffset:0;\tsize:4;\tsigned:1;\n"
                         "\tfield:pid_t next_pid;\toffset:4;\tsize:4;\tsigned:1;\n"
                         "\tfield:int prev_state;\toffset:8;\tsize:4;\tsigned:1;\n";
    buffer_add(out, start, sizeof start - 1);
    put(&(struct recorder){0}, out, strlen(format), 8);
    buffer_add_text(out, format);
}

/* The record says that the container's thread 3 comes, which to the kernel is another thread. */
Test(scheduling, perf_data_from_a_container_has_two_sets_of_ids)
{
    for (int pipe = 0; pipe < 2; pipe++) {
        struct recorder r = {.pipe = pipe, .events = {{"sched:sched_switch", 2, 77, SAMPLE_RAW}}};
        add_record(&r, PERF_SWITCH_CPU_WIDE, MISC_SWITCH_OUT, 20, WORDS(3UL << 32 | 3));
        add_sample(&r, .time = 30, .pid = 2, .rest = WORDS(700UL << 32 | 12, 1UL << 32 | 800));
        add_sample(&r, .time = 70, .pid = 3, .rest = WORDS(800UL << 32 | 12, 1UL << 32 | 700));
        put_switch_format(add_feature(&r, FEATURE_TRACING_DATA));
        save_recording(&r, "in");
        assert_lacks(expect_output("flamefold fold in --group tid", "tid 2 10\ntid 3 40\n"),
                     "contradict");
    }
}

Test(scheduling, xml_from_a_container_has_two_sets_of_ids)
{
    const int switches[][4] = {{10, 2, 700, 9}, {50, 0, 9, 700}, {55, 2, 700, 9}};
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        buffer_printf(
            &trace,
            "<event name='sched:sched_switch' timestamp='%d'><field name='cpu' value='0'/><field "
            "name='perf_tid' value='%d'/>"
            "<field name='prev_pid' value='%d'/><field name='next_pid' value='%d'/></event>\n",
            switches[i][0], switches[i][1], switches[i][2], switches[i][3]);
    save_trace();
    assert_lacks(expect_output("flamefold fold trace.xml --group tid", "tid 2 5\ntid 9 40\n"),
                 "warning");
}

Test(scheduling, pages_are_followed_to_their_free)
{
    add_page(1, "alloc", "a", "2", 64);
    add_page(2, "alloc", "b", "0", 7);
    add_page(3, "free", "b", "0", 65);
    add_page(4, "free", "b", "1", 900);
    add_page(5, "alloc", "a", "64", 1);
    add_page(5, "alloc", "a", "-1", 1);
    add_page(6, "alloc", "a", "3", -1);
    add_page(7, "free", "c", "0", 7);
    save_trace();
    const char *notes = expect_output("flamefold fold trace.xml", "a 16384\nb 4096\n");
    assert_contains(notes, "skipped 2 page events with an impossible order");
    assert_contains(notes, "from before the recording: 1");
    expect_output("flamefold fold trace.xml --event page-free", "b 12288\nc 4096\n");
    expect_output("flamefold fold trace.xml --event page-live", "a 12288\n");
    expect_output("flamefold fold trace.xml --event page-live --time ..2ns", "a 16384\nb 4096\n");
    const char *report = must_run("flamefold report trace.xml -o out/ && xmllint --noout "
                                  "out/memory.svg && cat out/report.md");
    assert_contains(report, "The peak was **20.0 KiB**");
    assert_contains(report, "| `b` | 4.00 KiB | 12.0 KiB | -8.00 KiB |");
}

/* Tracing data for big-endian 64 KiB pages, with fields where no real kernel has them. */
static void put_tracing_data(struct buffer *out)
{
    static const char start[] =
        "\x17\x08\x44tracing0.6\0\1\10\0\1\0\0header_page\0\0\0\0\0\0\0\0\0header_"
        "event\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1kmem\0\0\0\0\1";
    const char *format = "name: mm_page_alloc\nID: 77\nformat:\n\tfield:unsigned int "
                         "order;\toffset:0;\tsize:4;\tsigned:0;\n"
                         "\tfield:unsigned long pfn;\toffset:4;\tsize:8;\tsigned:0;\n";
    buffer_add(out, start, sizeof start - 1);
    put(&(struct recorder){.big_endian = true}, out, strlen(format), 8);
    buffer_add_text(out, format);
}

Test(scheduling, fields_are_found_by_the_recorded_formats)
{
    struct recorder recorder = {.big_endian = true,
                                .events = {{"kmem:mm_page_alloc", 2, 77, SAMPLE_RAW}}};
    add_sample(&recorder, .time = 1, .chain = USER_CHAIN(0x10),
               .rest = WORDS(12UL << 32 | 3, 4096));
    put_tracing_data(add_feature(&recorder, FEATURE_TRACING_DATA));
    save_recording(&recorder, "pages.data");
    expect_output("flamefold fold pages.data --group none", "0x10 524288\n");

    struct buffer data = {0}, quoted = {0};
    put_tracing_data(&data);
    for (size_t i = 0; i < data.size; i++)
        buffer_printf(&quoted, "\\%03o", (unsigned char)data.bytes[i]);
    write_file(
        "quipper.txt",
        text(
            "file_attrs { attr { type: 2 config: 77 } }\n"
            "events { sample_event { ip: 16 pid: 5 sample_time_ns: 1 raw: "
            "\"\\0\\0\\0\\1\\0\\0\\0\\0\\0\\0\\0\\7\" } }\n"
            "events { context_switch_event { is_out: true sample_info { pid: 5 tid: 5 "
            "sample_time_ns: 10 } } }\n"
            "events { context_switch_event { sample_info { pid: 5 tid: 5 sample_time_ns: 35 } } }\n"
            "tracing_data { tracing_data: \"%s\" }\n",
            buffer_text(&quoted)));
    expect_output("flamefold fold quipper.txt --event page-alloc", "tid 5;0x10 131072\n");
    expect_output("flamefold fold quipper.txt --event off-cpu", "tid 5;[blocked] 25\n");
    buffer_free(&data);
    buffer_free(&quoted);
}

Test(scheduling, simpleperf_waits_end_at_a_switch_or_a_sample)
{
    const char *sample = "sample:\nevent_type: %s\ntime: %d\nevent_count: 1\nthread_id: "
                         "4\nthread_name: ui\nvaddr_in_file: 1\nfile: /a\nsymbol: %s\n";
    write_file("samples.txt",
               text("meta_info:\ntrace_offcpu: true\nevent_type: cpu-clock\nevent_type: "
                    "sched:sched_switch\n%s%s%s%slost_situation:\n",
                    text(sample, "sched:sched_switch", 500, "poll"),
                    text(sample, "sched:sched_switch", 100, "read"),
                    "context_switch:\nswitch_on: true\ntime: 130\nthread_id: 4\n",
                    text(sample, "cpu-clock", 507, "work")));
    expect_output("flamefold fold samples.txt --event off-cpu", "ui;poll 7\nui;read 30\n");
}

/* `launcher` goes before perf. A wait includes the time on the run queue, so the program is put
 * ahead of the tests that run beside it. */
static void record_waiter_with(const char *launcher, const char *options)
{
    need_success(
        text("%s perf record -q -N --no-bpf-event %s -o probe.data true", launcher, options),
        "perf may not record tracepoints here");
    must_run(text("gcc -O0 \"$ROOT/tests/programs/waiter.c\" -o waiter && nice -n -20 %s perf "
                  "record -q -N -m 8M %s -o perf.data ./waiter",
                  launcher, options));
}

static void record_waiter(const char *options)
{
    record_waiter_with("", options);
}

static double weight_of(const char *options)
{
    return atof(must_run(text("flamefold fold perf.data --tid $(cat waiter.pid) %s | awk '{ sum += "
                              "$NF } END { printf \"%%.0f\", sum }'",
                              options)));
}

/* Some kernels drop a switch now and then. `perf sched timehist` gives the time since the one
 * before to the thread that leaves next, and we to no one. This is that time for the waiter. */
static double ms_after_lost_switches(void)
{
    return atof(must_run(
        "perf script -i perf.data -G --ns -F tid,cpu,time,trace | awk -v tid=$(cat waiter.pid) '"
        "function field(name) { match($0, name \"=[0-9]+\"); return substr($0, RSTART + 9, RLENGTH "
        "- 9) }"
        "$1 == tid && ($2 in running) && running[$2] != field(\"prev_pid\") { sum += $3 - "
        "since[$2] }"
        "{ running[$2] = field(\"next_pid\"); since[$2] = $3 + 0 }"
        "END { printf \"%.6f\", sum * 1000 }'"));
}

/* `unknown_ms` of the recording may have been sleep, or not. */
static void expect_300_ms_of_sleep(double unknown_ms)
{
    double ms = weight_of("--event off-cpu --focus '^sleeper$' --ignore preempted") / 1e6;
    cr_assert(ms > 0 && ms + unknown_ms >= 270 && ms <= 330,
              "the sleeper has %.3f ms, and %.3f are unknown", ms, unknown_ms);
}

static void expect_the_run_time_of_timehist(void)
{
    double timehist =
        atof(must_run("perf sched timehist -s -i perf.data 2>/dev/null | awk -v "
                      "task=\"waiter[$(cat waiter.pid)]\" '$1 == task { print $4 }'"));
    double lost = ms_after_lost_switches(), ours = weight_of("") / 1e6;
    cr_assert(ours > 0 && fabs(timehist - lost - ours) <= ours * 0.02,
              "%.3f ms, against timehist's %.3f of which %.3f follow lost switches", ours, timehist,
              lost);
}

Test(scheduling, a_live_sleep_is_charged_to_its_function)
{
    record_waiter("-e sched:sched_switch -a -g");
    expect_300_ms_of_sleep(ms_after_lost_switches());
    expect_the_run_time_of_timehist();
}

Test(scheduling, threads_in_a_container_keep_their_ids_and_stacks)
{
    const char *ways[] = {"--switch-events", "-a --switch-events", "-a"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        record_waiter_with("unshare --pid --fork --mount-proc",
                           text("-e sched:sched_switch -g %s", ways[i]));
        expect_300_ms_of_sleep(strstr(ways[i], "-a") ? ms_after_lost_switches() : 0);
    }
}

Test(scheduling, one_process_needs_switch_records)
{
    record_waiter("-e sched:sched_switch --switch-events -g");
    expect_300_ms_of_sleep(0);
    record_waiter("-e sched:sched_switch -g");
    assert_contains(expect_output("flamefold fold perf.data --event off-cpu", ""),
                    "record with -a or --switch-events");
}

Test(scheduling, live_pages_are_charged_to_the_function_that_touches_them)
{
    record_waiter("-e kmem:mm_page_alloc,kmem:mm_page_free -g");
    cr_assert_geq(weight_of("--focus '^toucher$'"), 64 << 20);
    cr_assert_lt(weight_of("--focus '^toucher$' --event page-live"), 8 << 20);
}
