/* What newer versions of perf record, laid out after their source. */
#include <stdlib.h>

#include "tests/support/recorder.h"

SHELL_SUITE(newer_perf);

enum { SOFTWARE = 1, BPF_OUTPUT = 10 };
#define MADE_UP_TIME (UINT64_MAX << 32)

static const char FIGURES[] = "--json | jq -c '[.unit, .inputs[0].duration_ns, .total.weight]'";

Test(newer_perf, off_cpu_samples_are_time)
{
    struct recorder recorder = {.events = {{"offcpu-time", SOFTWARE, BPF_OUTPUT}}};
    add_comm(&recorder, 100, 10, 10, "sleeper", false);
    add_sample(&recorder, .time = MADE_UP_TIME, .period = 700, .chain = USER_CHAIN(0x20, 0x30));
    add_sample(&recorder, .time = MADE_UP_TIME + 1, .period = 50, .chain = USER_CHAIN(0x30));
    save_recording(&recorder, "in");
    expect_output("flamefold fold in", "sleeper;0x30 50\nsleeper;0x30;0x20 700\n");
    expect_output(text("flamefold top in %s", FIGURES), "[\"nanoseconds\",0,750]\n");
    expect_refusal("flamefold top in --time 1s..", "the samples carry no time");

    write_file("text", "a 7 2.000000: 5 offcpu-time:\n\t20 f (/a)\n\n"
                       "a 7 18446744069.414584: 700 offcpu-time:\n\t20 f (/a)\n");
    expect_output(text("flamefold top text %s", FIGURES), "[\"nanoseconds\",0,705]\n");
}

/* Raw data is a size of four bytes, that many bytes, and padding. Here it lies across words. */
static void add_raw_sample(struct recorder *recorder, uint64_t time, struct chain payload)
{
    uint64_t words[16] = {payload.count * 8 + 4};
    for (size_t i = 0; i < payload.count; i++) {
        words[i] |= payload.entries[i] << 32;
        words[i + 1] = payload.entries[i] >> 32;
    }
    add_sample(recorder, .time = time, .pid = 99, .kernel = true, .ip = 0xffffffff81000000,
               .rest = {words, payload.count + 1});
}

Test(newer_perf, off_cpu_samples_may_be_all_in_their_raw_data)
{
    struct recorder recorder = {.events = {{"offcpu-time", SOFTWARE, BPF_OUTPUT, SAMPLE_RAW}}};
    const uint64_t ids = (uint64_t)11 << 32 | 10;
    add_comm(&recorder, 100, 10, 11, "sleeper", false);
    add_comm(&recorder, 100, 99, 99, "other", false);
    add_raw_sample(&recorder, 1100,
                   WORDS(ids << 32 | ids >> 32, 600, 3, CHAIN_USER, 0x20, 0x30, 0));
    add_raw_sample(&recorder, 1100, WORDS(ids, 600, 9, CHAIN_USER));
    add_raw_sample(&recorder, MADE_UP_TIME, WORDS(ids, 300, 3, CHAIN_USER, 0x20, 0x30, 0));
    save_recording(&recorder, "in");
    assert_contains(expect_output("flamefold fold in --group comm,tid --pid 10",
                                  "sleeper;tid 11;0x30;0x20 900\n"),
                    "skipped 1 off-CPU samples");
    expect_output(text("flamefold top in %s", FIGURES), "[\"nanoseconds\",1000,900]\n");
}

static void add_switch(struct recorder *recorder, uint64_t time, bool out)
{
    add_record(recorder, PERF_SWITCH, out ? MISC_SWITCH_OUT : 0, time, (struct chain){0});
}

Test(newer_perf, a_wait_gets_the_user_frames_that_come_after_its_end)
{
    struct recorder recorder = {.events = {{"cs", SOFTWARE, 3}}};
    for (uint64_t cookie = 1; cookie <= 2; cookie++) {
        add_sample(&recorder, .time = cookie * 100, .kernel = true, .ip = 0x10,
                   .chain = WORDS(CHAIN_KERNEL, 0x10, CHAIN_DEFERRED, cookie));
        add_switch(&recorder, cookie * 100, true);
        add_switch(&recorder, cookie * 130, false);
        if (cookie == 1)
            add_record(&recorder, PERF_CALLCHAIN_DEFERRED, 0, 131, WORDS(cookie, 2, 0x20, 0x30));
    }
    save_recording(&recorder, "in");
    assert_contains(expect_output("flamefold fold in --event off-cpu --group none",
                                  "[blocked];0x10 60\n[blocked];0x30;0x20;0x10 30\n"),
                    "frames of 1 samples never came");
}

#define IN_KERNEL(name) "\tffffffff81000010 " name " ([kernel.kallsyms])\n"
#define COOKIE(number) "\t      350000000" #number " (cookie) ([unknown])\n\n"
#define USER_FRAMES(tid, number, name)                                                             \
    "a " #tid " [000] 1.5: DEFERRED CALLCHAIN [cookie: 350000000" #number "]\n\t20 " name          \
    " (/a)\n\t30 main (/a)\n\n"

Test(newer_perf, text_is_joined_by_its_cookies)
{
    write_file(
        "in",
        "a 7 [000] 1.1: 5 cycles:\n" IN_KERNEL("k") COOKIE(1) "a 8 [000] 1.2: 3 cycles:\n" COOKIE(
            2) "a 7 [000] 1.3: 4 cycles:\n" IN_KERNEL("k") COOKIE(1) USER_FRAMES(8, 2, "g")
            USER_FRAMES(7, 1, "f") "a 7 [000] 1.6: 1 cycles:\n" IN_KERNEL("k") COOKIE(3));
    static const char expected[] = "a;k 1\na;main;f;k 9\na;main;g 3\n";
    assert_contains(expect_output("flamefold fold in", expected), "frames of 1 samples never came");
    expect_output("sed 's/ (cookie)//; s/ [a-z]* (/ (/' in | flamefold fold - --tid 8",
                  "a;[a];[a] 3\n");
    expect_output("sed 's/^a . .000./a/; s/ (\\[unknown])//' in | flamefold fold -", expected);
    expect_output("sed 's/^\\(\\t *[0-9a-f]*\\) .*/\\1/' in | flamefold fold - --tid 8",
                  "a;0x30;0x20 3\n");
}

Test(newer_perf, pages_get_the_user_frames_that_come_after_them)
{
    write_file(
        "in",
        "a 7 [000] 1.1: kmem:mm_page_alloc: page=0x10 pfn=0x10 order=2\n" IN_KERNEL("take") COOKIE(
            1) "a 7 [000] 1.2: kmem:mm_page_free: page=0x11 pfn=0x11 order=0\n" IN_KERNEL("give")
            COOKIE(1) "a 8 [000] 1.3: kmem:mm_page_alloc: page=0x11 pfn=0x11 order=0\n" IN_KERNEL(
                "take") COOKIE(2) USER_FRAMES(8, 2, "g") USER_FRAMES(7, 1, "f"));
    expect_output("for event in alloc free live; do flamefold fold in --event page-$event; done",
                  "a;main;f;take 16384\na;main;g;take 4096\na;main;f;give 4096\n"
                  "a;main;f;take 12288\na;main;g;take 4096\n");
}

static void add_mmap_with_id(struct recorder *recorder, uint16_t mode, uint64_t start,
                             uint64_t size, const char *path)
{
    begin_record(recorder, PERF_MMAP2, mode | MISC_MMAP_BUILD_ID);
    const uint64_t words[] = {(uint64_t)10 << 32 | 10, start, size, 0, 0xabcd00000014, 1, 1, 0};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        put(recorder, &recorder->data, words[i], 8);
    buffer_add(&recorder->data, path, strlen(path) + 1);
    while (recorder->data.size % 8)
        buffer_add_char(&recorder->data, 0);
    end_record(recorder, 10, 10, 1);
}

Test(newer_perf, injected_mappings_keep_their_names)
{
    struct recorder recorder = {0};
    add_mmap_with_id(&recorder, 1, 0xffffffff9a000000, 0x2000, "[kernel.kallsyms]");
    add_mmap_with_id(&recorder, 1, 0xffffffffc0000000, 0x1000, "[oven]");
    add_mmap_with_id(&recorder, MISC_KERNEL_AND_USER, 0x400000, 0x1000, "/srv/app");
    add_sample(
        &recorder, .time = 2, .kernel = true, .ip = 0xffffffffc0000010,
        .chain = WORDS(CHAIN_KERNEL, 0xffffffffc0000010, 0xffffffff9a001008, CHAIN_USER, 0x400010));
    save_recording(&recorder, "in");
    write_file("kallsyms",
               "ffffffff81000000 T _text\nffffffff81001000 T sys_bake\nffffffff81002000 T _etext\n"
               "ffffffffc0000000 t heat\t[oven]\n");
    assert_lacks(expect_output("flamefold fold in --kallsyms kallsyms --group none",
                               "[app];sys_bake;heat 1\n"),
                 "warning");
}

/* perf's helper forks at 1.000, and the first event is enabled at 1.040. */
Test(newer_perf, a_trace_starts_when_its_events_are_enabled)
{
    static const char *const switches[][4] = {{"[000] 1.040", "5", "0"},
                                              {"[001] 1.041", "5", "0"},
                                              {"[000] 1.042", "0", "7"},
                                              {"[000] 1.050", "7", "0"}};
    const char *trace = "perf 5 [001] 1.000: PERF_RECORD_FORK(5:6):(5:5)\n"
                        "other 9 [001] 1.010: PERF_RECORD_EXIT(9:9):(1:1)\n";
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        trace = text("%st%s %s %s: sched:sched_switch: t%s:%s [120] S ==> t%s:%s [120]\n", trace,
                     switches[i][1], switches[i][1], switches[i][0], switches[i][1], switches[i][1],
                     switches[i][2], switches[i][2]);
    write_file("in", trace);
    expect_output("flamefold fold in", "t7 8000000\n");
    expect_output("flamefold report in --json | jq -c '[.scheduling.cpus[] | .busy_ns, .idle_ns]'",
                  "[8000000,2000000,0,10000000]\n");
}

Test(newer_perf, a_mapping_from_ctf_has_only_its_start)
{
    write_file("a.c", "void bake(void) {}\nint main(void) { bake(); }\n");
    must_run("gcc -pie -fpie -Wl,-z,separate-code a.c -o app");
    uint64_t segment =
        strtoull(must_run("readelf -lW app | awk '/LOAD.* E /{ print $3 }'"), NULL, 16);
    uint64_t bake = 0x500000 + symbol_address("app", "bake") - segment / 4096 * 4096;
    static const char mapping[] =
        "<event name='perf_mmap2'><field name='pid' value='7'/><field name='start' "
        "value='%d'/><field name='filename' value='%s'/></event>";
    write_file("in",
               text("<trace>%s%s<event name='cycles'><field name='perf_pid' value='7'/>"
                    "<field name='perf_callchain' value='-512,%lu,0x700010'/></event></trace>",
                    text(mapping, 0x700000, "/lib.so"), text(mapping, 0x500000, "/app"), bake));
    expect_output("flamefold fold in --symfs . --group none", "[lib.so];bake 1\n");
}

/* perf holds a sample back until its user frames have come, and by then has printed the switches.
 */
Test(newer_perf, text_may_have_a_sample_after_the_switches_that_follow_it)
{
    const char *trace = "";
    for (int wait = 1; wait <= 2; wait++)
        trace = text("%sa 7 [000] %d.000000: PERF_RECORD_SWITCH OUT\na 7 [000] %d.%d00000: "
                     "PERF_RECORD_SWITCH IN\n"
                     "a 7 [000] %d.000000: 1 cs:\n\t20 wait%d (/a)\n\n",
                     trace, wait, wait, wait, wait, wait);
    write_file("in", trace);
    expect_output("flamefold fold in --event off-cpu",
                  "a;[blocked];wait1 100000000\na;[blocked];wait2 200000000\n");
}
