/* Java Flight Recorder's files: one from the JDK, and made-up ones. */
#include "tests/support/flight_recording.h"

SHELL_SUITE(jfr);

#define BAKERY "$ROOT/fixtures/runtimes/bakery.jfr.gz"
#define KNEAD "main;shop.Oven.bake;shop.Oven.knead"
#define INCOMPLETE "[incomplete recording] 0\n"
#define READ "main;shop.Oven.bake;read;vfs_read"

/* Sums an awk expression by another, over the events of one type that `jfr print` found. */
static const char *printed(const char *type, const char *key, const char *weight)
{
    return must_run(text("awk -F '\\t' '$1 == \"jdk.%s\" { sum[%s] += %s } END { for (key in sum)"
                         " printf \"%%s %%.0f\\n\", key, sum[key] }'"
                         " $ROOT/fixtures/runtimes/bakery.jfr.tsv | LC_ALL=C sort",
                         type, key, weight));
}

static void write_chunk(const char *path, struct buffer *events, unsigned second,
                        const char *method)
{
    struct buffer file = {0};
    flight_end_chunk(&file, events, second, method);
    write_bytes(path, buffer_span(&file));
    buffer_free(&file);
}

/* async-profiler gives its options as settings of the recording. */
static void add_option(struct buffer *events, const char *name, const char *value)
{
    flight_add(events, FLIGHT_SETTING, text("0 %d '%s '%s", FLIGHT_RECORDING, name, value));
}

/* One sample of 20 ms, a millisecond into the chunk. */
static void write_one_sample(const char *path, unsigned second, const char *method)
{
    struct buffer events = {0};
    flight_add(&events, FLIGHT_EXECUTION, "1000 1 1 1");
    flight_add(&events, FLIGHT_SETTING, text("0 %d 'period '20~ms", FLIGHT_EXECUTION));
    write_chunk(path, &events, second, method);
}

Test(jfr, a_recording_has_the_stacks_that_the_jdk_prints)
{
    const char *fold = "flamefold fold " BAKERY " --names raw --runtime-frames";
    expect_output(text("%s | LC_ALL=C sort", fold), printed("ExecutionSample", "$4", "2e7"));
    expect_output(text("%s --event alloc | LC_ALL=C sort", fold),
                  printed("ObjectAllocationSample", "$4", "$2"));
    expect_output(text("%s --event lock | LC_ALL=C sort", fold),
                  printed("JavaMonitorEnter", "$4", "$2"));
}

Test(jfr, a_recording_has_the_lines_that_the_jdk_prints)
{
    expect_output("flamefold report " BAKERY " --output-format json |"
                  " jq -r '.lines[] | \"\\(.line) \\(.self.samples)\"' | LC_ALL=C sort",
                  printed("ExecutionSample", "$3", "1"));
}

Test(jfr, keys_belong_to_their_chunk_and_chunks_may_be_in_any_order)
{
    write_one_sample("early", 50, "knead");
    write_one_sample("late", 52, "slice");
    must_run("cat late early >in");
    expect_output("flamefold fold in --tid 71",
                  KNEAD " 20000000\nmain;shop.Oven.bake;shop.Oven.slice 20000000\n");
    expect_output("flamefold fold in --time 0s..1s", KNEAD " 20000000\n");
}

Test(jfr, time_that_is_mostly_in_native_methods_is_pointed_out)
{
    for (int native = 1; native <= 2; native++) {
        struct buffer events = {0};
        flight_add(&events, FLIGHT_EXECUTION, "1 1 1 2");
        for (int i = 0; i < native; i++)
            flight_add(&events, FLIGHT_NATIVE, "2 1 2");
        write_chunk("in", &events, 50, "knead");
        cr_assert_eq(strstr(run("flamefold top in").err, "in native methods (2)") != NULL,
                     native == 2);
    }
}

Test(jfr, async_profiler_has_native_frames_and_two_clocks)
{
    struct buffer events = {0};
    add_option(&events, "event", "itimer");
    add_option(&events, "interval", "0");
    add_option(&events, "wall", "7000");
    flight_add(&events, FLIGHT_WALL_CLOCK, "1 1 1 3");
    flight_add(&events, FLIGHT_EXECUTION, "2 1 1 2");
    flight_add(&events, FLIGHT_EXECUTION, "3 1 2 1");
    write_chunk("in", &events, 50, "knead");
    expect_output("flamefold fold in", READ " 10000000\n");
    expect_output("flamefold fold in --event wall", KNEAD " 28000\n");
    expect_output(
        "flamefold top in --json | jq -r '.functions[] | select(.name == \"read\").module'",
        "libc.so.6\n");
}

Test(jfr, samples_weigh_what_the_settings_say)
{
    static const char *const cases[][3] = {{"cache-misses", "1000", "cache-misses events 1000\n"},
                                           {"wall", "0", "wall nanoseconds 50000000\n"},
                                           {"", "", "cpu samples 1\n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer events = {0};
        add_option(&events, "event", cases[i][0]);
        add_option(&events, "interval", cases[i][1]);
        flight_add(&events, FLIGHT_EXECUTION, "1 1 1 1");
        write_chunk("in", &events, 50, "knead");
        expect_output(
            "flamefold top in --json | jq -r '\"\\(.event) \\(.unit) \\(.total.weight)\"'",
            cases[i][2]);
    }
}

Test(jfr, allocations_are_not_counted_twice_and_cpu_is_the_default)
{
    struct buffer events = {0};
    flight_add(&events, FLIGHT_NEW_TLAB, "1 1 1 16 4000");
    flight_add(&events, FLIGHT_OUTSIDE_TLAB, "2 1 1 300");
    flight_add(&events, FLIGHT_ALLOCATION, "3 1 1 4200");
    flight_add(&events, FLIGHT_PARK, "4 1 1 9");
    write_chunk("first", &events, 50, "knead");
    write_one_sample("second", 51, "knead");
    must_run("cat first second >in");
    expect_output("flamefold fold in", KNEAD " 20000000\n");
    expect_output("flamefold fold in --event alloc", KNEAD " 4300\n");
    expect_output("flamefold fold in --event alloc-sample", KNEAD " 4200\n");
    expect_output("flamefold fold in --event park", KNEAD " 9000\n");
}

Test(jfr, counted_and_timed_samples_are_not_added_up)
{
    struct buffer events = {0};
    flight_add(&events, FLIGHT_EXECUTION, "1 1 1 1");
    write_chunk("counted", &events, 50, "knead");
    write_one_sample("timed", 51, "knead");
    expect_refusal("cat counted timed >in; flamefold fold in", "nanoseconds");
}

Test(jfr, what_is_left_out_or_lost_is_counted)
{
    struct buffer events = {0};
    flight_add(&events, FLIGHT_EXECUTION, "1 1 3 1");
    flight_add(&events, FLIGHT_EXECUTION, "2 1 44 1");
    flight_add(&events, FLIGHT_FILE_READ, "3 1 1");
    flight_add(&events, FLIGHT_DATA_LOSS, "4 512");
    flight_add(&events, 999, "5");
    write_chunk("in", &events, 50, "knead");
    const char *notes = expect_output(
        "flamefold top in --json | jq -c '[.total.samples, .truncated.samples]'", "[2,1]\n");
    assert_contains(notes, "truncated the stack of 1 sample;");
    assert_contains(notes, "lacks the stack traces of 1 sample,");
    assert_contains(notes, "1 event of other kinds that have stacks, starting with: jdk.FileRead");
    assert_contains(notes, "the JVM lost 512 bytes");
    assert_contains(notes, "skipped 1 event of no declared type");
    cr_assert_eq(run("flamefold top in --strict").status, 2);
}

Test(jfr, the_whole_chunks_of_a_cut_file_are_used)
{
    write_one_sample("whole", 50, "knead");
    must_run("head -c 300 whole >cut; cat whole cut >in");
    assert_contains(expect_output("flamefold fold in", INCOMPLETE KNEAD " 20000000\n"),
                    text("the chunk at byte %zu lacks its end", read_bytes("whole").size));
    expect_refusal("flamefold fold in --strict", "lacks its end");
    expect_refusal("flamefold fold cut", "cut: chunk at byte 0: it is cut short");
}

static void change_byte(size_t at, int value)
{
    must_run(text("cp whole in; printf '\\%03o' | dd of=in bs=1 seek=%zu conv=notrunc", value, at));
}

Test(jfr, a_killed_jvm_leaves_events_behind_its_last_flush)
{
    const size_t state = 64;
    write_one_sample("whole", 50, "knead");
    change_byte(state, 3);
    must_run("echo half an event >>in; cat whole >>in");
    assert_contains(expect_output("flamefold fold in", INCOMPLETE KNEAD " 40000000\n"),
                    "the chunk at byte 0 was never finished");
}

Test(jfr, damage_is_refused_with_its_place)
{
    static const struct {
        size_t at;
        int value;
        const char *message;
    } cases[] = {
        {5, 9, "in: chunk at byte 0: version 9.0 is not read"},
        {24, 1, "its metadata lies outside it"},
        {31, 0xff, "the chunk's metadata is not there"},
        {32, 0xff, "its clock is damaged"},
        {67, 0, "its integers are not compressed"},
        {69, 0x7f, "event at byte 68: its size does not fit the chunk"},
        {70, FLIGHT_NEW_TLAB, "event at byte 68: it does not hold the fields of jdk.ObjectAlloc"},
        {70, 1, "checkpoint at byte 68"},
    };
    write_one_sample("whole", 50, "knead");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        change_byte(cases[i].at, cases[i].value);
        expect_refusal("flamefold fold in", cases[i].message);
    }
}
