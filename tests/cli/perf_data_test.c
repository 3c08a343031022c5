#include "tests/support/recorder.h"

SHELL_SUITE(perf_data);

static const char TWO_STACKS[] = "app;[a];[b] 500\napp;[kernel.kallsyms] 7\n";

static void record_two_stacks(struct recorder *r)
{
    add_mmap(r, 0, -1, 0x9000, 0x1000, 0x9000, "[kernel.kallsyms]_text", 0);
    add_comm(r, 1, 10, 11, "app", false);
    add_mmap(r, 2, 10, 0x1000, 0x1000, 0, "/x/a", 0);
    add_mmap(r, 2, 10, 0x2000, 0x1000, 0, "/x/b", 0);
    for (uint64_t time = 3; time < 103; time++)
        add_sample(r, time, .tid = 11, .period = 5, .chain = USER_CHAIN(0x2000 + time, 0x1010));
    add_sample(r, 200, .tid = 11, .period = 7, .kernel = true, .ip = 0x9001);
    add_text_feature(r, FEATURE_HOSTNAME, "elsewhere");
}

Test(perf_data, every_container_gives_the_same_stacks)
{
    const uint32_t compressions[] = {0, PERF_COMPRESSED, PERF_COMPRESSED2};
    for (unsigned form = 0; form < 12; form++) {
        struct recorder r = {
            .big_endian = form & 1, .pipe = form & 2, .events = {{"first"}, {"second"}}};
        record_two_stacks(&r);
        if (form / 4)
            compress_records(&r, compressions[form / 4], 37);
        save_recording(&r, "in");
        expect_output("flamefold fold in", TWO_STACKS);
        expect_output("cat in | flamefold info - --json | jq -r '.inputs[0].host, .events[].name, "
                      ".incomplete'",
                      "elsewhere\nfirst\nsecond\nfalse\n");
    }
    expect_output("gzip <in >in.gz && flamefold fold in.gz", TWO_STACKS);
    expect_output("zstd -q <in | flamefold fold -", TWO_STACKS);
}

Test(perf_data, the_parts_of_a_directory_are_ordered_together)
{
    struct recorder header = {0}, part = {0};
    put(&header, add_feature(&header, FEATURE_DIR_FORMAT), 1, 8);
    add_comm(&header, 0, 10, 10, "app", false);
    add_record(&header, PERF_ID_INDEX, 0, 0, WORDS(1, 1, 2, 0, 0));
    must_run("mkdir in && touch in/data.1");
    save_recording(&header, "in/data");
    add_sample(&part, 5, .ip = 0x1001);
    write_bytes("in/data.0", buffer_span(&part.data));
    part.data.size = 0;
    add_mmap(&part, 4, 10, 0x1000, 0x1000, 0, "/x/a", 0);
    compress_records(&part, PERF_COMPRESSED, 20);
    write_bytes("in/data.2", buffer_span(&part.data));
    buffer_free(&part.data);
    expect_output("flamefold fold in", "app;[a] 1\n");
    expect_refusal("flamefold fold in/data", "name its directory");
    const char *warning =
        expect_output("rm in/data.1; flamefold fold in", "[incomplete recording] 0\napp;[a] 1\n");
    assert_contains(warning, "data.1 is missing");
    expect_output("touch in/data.1; rm in/data.2; flamefold info in --json | jq .incomplete",
                  "true\n");
}

Test(perf_data, a_record_may_come_a_round_after_a_later_sample)
{
    struct recorder r = {0};
    add_sample(&r, 20, .ip = 0x1001);
    add_record(&r, PERF_FINISHED_ROUND, 0, 0, (struct chain){0});
    add_mmap(&r, 10, 10, 0x1000, 0x1000, 0, "/x/early", 0);
    add_mmap(&r, 30, 10, 0x1000, 0x1000, 0, "/x/late", 0);
    add_sample(&r, 30, .ip = 0x1001, .period = 2);
    add_record(&r, PERF_FINISHED_ROUND, 0, 0, (struct chain){0});
    add_comm(&r, 5, 10, 10, "too late", false);
    save_recording(&r, "in");
    const char *warning = expect_output("flamefold fold in --group none", "[early] 1\n[late] 2\n");
    assert_contains(warning, "1 records came too late");
}

Test(perf_data, a_leader_sample_counts_for_each_member_by_its_rise)
{
    struct made_event leader = {"cycles", .extra_fields = SAMPLE_READ,
                                .read_format = READ_GROUP | READ_ID | READ_TIME_ENABLED};
    struct recorder r = {.events = {leader, {"misses"}}};
    add_sample(&r, 1, .ip = 1, .period = 999, .counters = WORDS(2, 0, 100, 1, 7, 2));
    add_sample(&r, 2, .ip = 2, .period = 999, .counters = WORDS(2, 0, 250, 1, 7, 2));
    add_sample(&r, 3, .ip = 3, .period = 999, .counters = WORDS(2, 0, 260, 1, 9, 2));
    save_recording(&r, "in");
    expect_output("flamefold fold in --group none", "0x1 100\n0x2 150\n0x3 10\n");
    expect_output("flamefold fold in --group none --event misses", "0x1 7\n0x3 2\n");
}

Test(perf_data, deferred_user_frames_join_their_samples)
{
    struct recorder r = {0};
    add_comm(&r, 1, 10, 10, "then", false);
    add_sample(&r, 2, .kernel = true, .chain = WORDS(CHAIN_KERNEL, 0xa, 0xb, CHAIN_DEFERRED, 77));
    add_sample(&r, 3, .kernel = true, .chain = WORDS(CHAIN_KERNEL, 0xc, CHAIN_DEFERRED, 77),
               .period = 2);
    add_sample(&r, 3, .tid = 11, .kernel = true,
               .chain = WORDS(CHAIN_KERNEL, 0xd, CHAIN_DEFERRED, 77), .period = 4);
    add_comm(&r, 4, 10, 10, "now", false);
    add_record(&r, PERF_CALLCHAIN_DEFERRED, 0, 5, WORDS(77, 2, 1, 2));
    add_sample(&r, 6, .ip = 3, .chain = WORDS(CHAIN_DEFERRED, 78), .period = 8);
    add_record(&r, PERF_CALLCHAIN_DEFERRED, 0, 7, WORDS(78, 2, 3, 4));
    save_recording(&r, "in");
    const char *warning =
        expect_output("flamefold fold in",
                      "now;0x4;0x3 8\nthen;0x2;0x1;0xb;0xa 1\nthen;0x2;0x1;0xc 2\ntid 11;0xd 4\n");
    assert_contains(warning, "frames of 1 samples never came");
    expect_output("flamefold info in --json | jq .truncated_samples", "1\n");
}

Test(perf_data, only_a_call_stack_of_branches_replaces_the_user_chain)
{
    const uint64_t types[] = {BRANCH_HW_INDEX | BRANCH_CALL_STACK, BRANCH_HW_INDEX};
    const char *expected[] = {"[c];[b];[a] 1\n", "[unknown];[a] 1\n"};
    for (int i = 0; i < 2; i++) {
        struct recorder r = {
            .events = {{"cycles", .extra_fields = SAMPLE_BRANCH_STACK, .branch_type = types[i]}}};
        for (int file = 0; file < 3; file++)
            add_mmap(&r, 0, 10, 0x1000ULL << file, 0x1000, 0, text("/x/%c", 'a' + file), 0);
        add_sample(&r, 1, .chain = USER_CHAIN(0x1008, 0xbad),
                   .rest = WORDS(2, 9, 0x2000, 0x1000, 0, 0x4000, 0x2000, 0));
        save_recording(&r, "in");
        expect_output("flamefold fold in --group none", expected[i]);
    }
}

Test(perf_data, a_precise_address_replaces_the_first_of_the_chain)
{
    struct recorder r = {.events = {{"cycles", .extra_fields = SAMPLE_REGS_USER | SAMPLE_STACK_USER,
                                     .registers = 0xff0fff}}};
    add_sample(&r, 1, .ip = 0x10, .chain = USER_CHAIN(0x14, 0x20), .rest = WORDS(0, 0));
    save_recording(&r, "in");
    expect_output("flamefold fold in --group none", "0x20;0x10 1\n");
}

Test(perf_data, a_chain_at_the_depth_limit_is_truncated)
{
    uint64_t chain[128] = {CHAIN_USER};
    struct recorder r = {0};
    add_sample(&r, 1, .chain = {chain, 128});
    add_sample(&r, 2, .chain = {chain, 127});
    save_recording(&r, "in");
    expect_output("flamefold info in --json | jq .truncated_samples", "1\n");
    assert_contains(must_run("flamefold graph in -o -"), "[truncated]");
    assert_lacks(must_run("flamefold fold in"), "truncated");
}

Test(perf_data, counts_what_was_lost_or_skipped_once)
{
    struct recorder r = {.events = {{"a"}, {"b"}}};
    add_record(&r, PERF_LOST, 0, 1, WORDS(1, 30));
    add_record(&r, PERF_LOST_SAMPLES, 0, 2, WORDS(4));
    add_record(&r, 200, 0, 0, WORDS(1, 2, 3));
    add_record(&r, 79, 0, 0, WORDS(1, 2, 3));
    add_sample(&r, 3, .ip = 1, .event = 7);
    add_sample(&r, 4, .ip = 1);
    add_record(&r, PERF_LOST_SAMPLES, 0, 0, WORDS(28));
    save_recording(&r, "in");
    const char *notes = expect_output(
        "flamefold info in --json | jq -c '[.samples, .inputs[0].lost, .inputs[0].skipped]'",
        "[1,34,2]\n");
    assert_contains(notes, "lost 34 records");
    assert_contains(notes, "skipped 1 records of unknown types");
    assert_contains(notes, "skipped 1 samples whose id");
}

static void save_patched(const char *path, struct span file, size_t offset, uint64_t value,
                         size_t size)
{
    struct buffer patched = {0};
    buffer_add(&patched, file.at, offset);
    put(&(struct recorder){0}, &patched, value, size);
    buffer_add_span(&patched, span_from(file, offset + size));
    write_bytes(path, buffer_span(&patched));
    buffer_free(&patched);
}

/* With one event the records start here, and the last sample takes 64 bytes. */
enum { DATA_OFFSET = 240, DATA_SIZE_FIELD = 48, LAST_SAMPLE = 64 };

static size_t save_two_stacks(void)
{
    struct recorder r = {0};
    add_build_id(&r, "/x/a", "0123456789abcdef");
    record_two_stacks(&r);
    size_t end = DATA_OFFSET + r.data.size;
    save_recording(&r, "in");
    return end;
}

Test(perf_data, a_cut_file_keeps_its_whole_records_and_is_marked_everywhere)
{
    size_t end = save_two_stacks();
    const size_t cuts[] = {end - 1, end - LAST_SAMPLE};
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        write_bytes("cut", span_head(read_bytes("in"), cuts[i]));
        const char *warning =
            expect_output("flamefold fold cut", "[incomplete recording] 0\napp;[a];[b] 500\n");
        assert_contains(warning, "warning: cut: incomplete recording");
    }
    assert_contains(must_run("flamefold graph cut -o -"), "Incomplete");
    assert_contains(must_run("flamefold report cut"), "Incomplete");
    assert_contains(must_run("flamefold top cut"), "INCOMPLETE");
    assert_contains(must_run("flamefold info cut"), "INCOMPLETE");
    expect_output("for c in report top info; do flamefold $c cut --json | jq .incomplete; done",
                  "true\ntrue\ntrue\n");

    write_bytes("cut", span_head(read_bytes("in"), end + 40));
    expect_output("flamefold fold cut", text("[incomplete recording] 0\n%s", TWO_STACKS));
    expect_output("gzip <in | head -c -4 | flamefold info - --json | jq .incomplete", "true\n");
    write_bytes("cut", span_head(read_bytes("in"), 60));
    expect_refusal("flamefold fold cut", "cut: the file ends at byte 60, inside its header");
}

Test(perf_data, a_tail_of_zeros_is_a_cut_and_makes_no_sample)
{
    size_t end = save_two_stacks();
    must_run(text("(head -c %zu in; head -c 999 /dev/zero) >after; (head -c %zu in; head -c 999 "
                  "/dev/zero) >inside",
                  end, end - LAST_SAMPLE - 60));
    expect_output("flamefold fold after", text("[incomplete recording] 0\n%s", TWO_STACKS));
    expect_output("flamefold fold inside", "[incomplete recording] 0\napp;[a];[b] 495\n");
}

Test(perf_data, a_killed_recorder_leaves_no_size_and_no_features)
{
    size_t end = save_two_stacks();
    save_patched("killed", span_head(read_bytes("in"), end - 8), DATA_SIZE_FIELD, 0, 8);
    const char *warning =
        expect_output("flamefold fold killed", "[incomplete recording] 0\napp;[a];[b] 500\n");
    assert_contains(warning, "the recorder was stopped");
}

Test(perf_data, a_damaged_optional_section_costs_no_samples)
{
    size_t table = save_two_stacks(), first_build_id_size = table + 32 + 6;
    save_patched("far", read_bytes("in"), table, 1ULL << 50, 8);
    save_patched("short", read_bytes("in"), first_build_id_size, 3, 2);
    assert_contains(expect_output("flamefold fold far", TWO_STACKS),
                    "the build id section is damaged");
    assert_contains(expect_output("flamefold fold short", TWO_STACKS),
                    "the build id section is damaged");
}

Test(perf_data, damaged_records_are_refused_with_their_place)
{
    size_t end = save_two_stacks(), last = end - LAST_SAMPLE;
    save_patched("size", read_bytes("in"), last + 6, 4, 2);
    expect_refusal("flamefold fold size", text("size: record at byte %zu: its size is 4", last));
    save_patched("chain", read_bytes("in"), end - 8, 1ULL << 61, 8);
    expect_refusal("flamefold fold chain",
                   text("chain: record at byte %zu: the sample's call chain runs past", last));

    struct recorder r = {0};
    add_record(&r, PERF_COMPRESSED, 0, 0, WORDS(1, 2, 3));
    save_recording(&r, "zstd");
    expect_refusal("flamefold fold zstd", "zstd: compressed record at byte 240");
}

Test(perf_data, a_recording_with_no_samples_is_described_but_not_drawn)
{
    struct recorder r = {.events = {{"cpu-clock"}}};
    save_recording(&r, "in");
    expect_output("flamefold info in --json | jq -c '[.events[0].name, .samples, .incomplete]'",
                  "[\"cpu-clock\",0,false]\n");
    assert_contains(must_run("flamefold report in"), "the recording has no samples");
    expect_refusal("flamefold graph in", "in: nothing to draw: the recording has no samples");
    expect_output("ls", "in\n");
}
