/* fixtures/probe.c reaches its leaf by three paths, which are the expected stacks here. */
#include <stdlib.h>

#include "tests/support/recorder.h"

SHELL_SUITE(unwind);

#define SYMFS "--symfs $ROOT/fixtures/root"

static const char X86_64[] = "$ROOT/fixtures/root/opt/demo/probe",
                  ARM64[] = "$ROOT/fixtures/root/opt/demo/probe-arm64";

Test(unwind, x86_64_through_inlined_calls_and_a_signal)
{
    expect_output("flamefold fold $ROOT/fixtures/probe.data --group none --focus main " SYMFS
                  " | cut -d' ' -f1",
                  "_start;main;plain_path;inlined;leaf\n_start;main;signal_path;system_call;return_"
                  "from_signal;handler;leaf\n");
}

Test(unwind, a_stack_deeper_than_its_capture_is_no_true_root)
{
    const char *deep = must_run("awk '/deep_path/ { print $2 }' $ROOT/fixtures/probe.folded");
    const char *note = expect_output(
        "flamefold info $ROOT/fixtures/probe.data --json " SYMFS " | jq .truncated_samples", deep);
    assert_contains(note, "deeper than the bytes captured");
    assert_contains(must_run("flamefold graph $ROOT/fixtures/probe.data -o - " SYMFS),
                    "[truncated]");
}

enum { ARM64_REGISTERS = 33, LR = 30, PC = 32 };

static struct recorder start_recording(const char *binary, uint64_t registers, bool with_stack)
{
    struct recorder r = {
        .events = {{"cycles",
                    .extra_fields = SAMPLE_REGS_USER | (with_stack ? SAMPLE_STACK_USER : 0),
                    .registers = registers}}};
    add_binary(&r, binary, text("/opt/demo/%s", strrchr(binary, '/') + 1), 0);
    return r;
}

/* Each snapshot is the registers, the number of stack bytes, and those bytes. */
static struct chain read_snapshots(void)
{
    struct span bytes = read_bytes(text("%s/fixtures/probe-arm64.snapshots", getenv("ROOT")));
    return (struct chain){(const uint64_t *)bytes.at, bytes.size / 8};
}

static void add_arm64_samples(struct recorder *r)
{
    struct chain all = read_snapshots();
    for (size_t at = 0, number = 1; at < all.count; number++) {
        size_t words = ARM64_REGISTERS + 1 + all.entries[at + ARM64_REGISTERS] / 8;
        uint64_t rest[1024] = {2};
        memcpy(rest + 1, all.entries + at, words * 8);
        rest[words + 1] = all.entries[at + ARM64_REGISTERS];
        add_sample(r, number, .ip = all.entries[at + PC], .period = number,
                   .rest = {rest, words + 2});
        at += words;
    }
}

/* The program signs its return addresses, and its 2,400-byte frames fit the capture twice. */
Test(unwind, arm64_from_perf_and_from_simpleperf)
{
    for (int simpleperf = 0; simpleperf < 2; simpleperf++) {
        struct recorder r = start_recording(ARM64, 0x1ffffffff, true);
        add_arm64_samples(&r);
        if (simpleperf)
            buffer_add(add_feature(&r, FEATURE_META_INFO), "trace_offcpu\0false", 19);
        save_recording(&r, "in");
        expect_output("flamefold fold in --group none " SYMFS,
                      "_start;main;plain_path;inlined;leaf "
                      "1\n_start;main;signal_path;system_call;return_from_signal;handler;leaf 2\n"
                      "deep_path;deep_path;deep_path;deep_path;leaf 3\n");
        expect_output("flamefold info in --json " SYMFS " | jq .truncated_samples", "1\n");
    }
}

Test(unwind, an_arm64_leaf_with_no_frame_gets_its_caller_from_the_link_register)
{
    const uint64_t *registers = read_snapshots().entries;
    struct recorder r = start_recording(ARM64, 1 << LR, false);
    add_text_feature(&r, FEATURE_ARCH, "aarch64");
    add_sample(&r, 1, .chain = USER_CHAIN(registers[PC], symbol_address(ARM64, "main") + 8),
               .rest = WORDS(2, registers[LR]));
    save_recording(&r, "in");
    expect_output("flamefold fold in --group none --no-inline " SYMFS, "main;plain_path;leaf 1\n");
}

/* bp, sp and ip. */
enum { X86_REGISTERS = 0x1c0, ABI_32 = 1, ABI_64 = 2 };

Test(unwind, a_step_through_a_missing_binary_is_reported_as_a_guess)
{
    struct recorder r = start_recording(X86_64, X86_REGISTERS, true);
    add_text_feature(&r, FEATURE_ARCH, "x86_64");
    add_mmap(&r, 0, 10, 0x10000, 0x1000, 0, "/gone.so", 0);
    add_sample(&r, 1, .ip = 0x10008,
               .rest = WORDS(ABI_64, 0x7000, 0x7000, 0x10008, 16, 0,
                             symbol_address(X86_64, "_start") + 6, 16));
    save_recording(&r, "in");
    assert_contains(expect_output("flamefold fold in --group none " SYMFS, "_start;[gone.so] 1\n"),
                    "may lack some callers");
}

Test(unwind, compiled_code_is_left_by_its_frame_pointer)
{
    uint64_t in_start = symbol_address(X86_64, "_start") + 6;
    struct recorder r = start_recording(X86_64, X86_REGISTERS, true);
    add_text_feature(&r, FEATURE_ARCH, "x86_64");
    add_mmap(&r, 0, 10, 0x10000, 0x1000, 0, "//anon", 7);
    add_sample(&r, 1, .ip = 0x10008,
               .rest =
                   WORDS(ABI_64, 0x7008, 0x7000, 0x10008, 40, 0, 0x7018, 0x10100, 0, in_start, 40));
    add_sample(&r, 2, .ip = 0x10008, .period = 2,
               .rest = WORDS(ABI_64, 0x7000, 0x7000, 0x10008, 16, 0, 0xbad, 16));
    add_sample(&r, 3, .ip = 0x10008, .period = 4,
               .rest = WORDS(ABI_32, 0x7000, 0x7000, 0x10008, 16, 0, 0xbad, 16));
    save_recording(&r, "in");
    const char *notes = expect_output("flamefold fold in --group none " SYMFS,
                                      "[anon] 6\n_start;[anon];[anon] 1\n");
    assert_contains(notes, "1 at code with neither unwind information nor a frame pointer");
    assert_contains(notes, "1 samples lack their user stacks");
}
