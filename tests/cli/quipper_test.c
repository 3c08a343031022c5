#include "tests/support/shell.h"

SHELL_SUITE(quipper);

/* Out of time order, with its metadata last, and in every syntax that the text format allows. */
static const char RECORDING[] =
    "# a comment {\n"
    "file_attrs { attr { type: 0 sample_period: 40 } ids: [5, 6] }\n"
    "file_attrs: < attr < type: 1; config: 0x0, freq: t sample_period: 99 > ids: 07 >\n"
    "events { header { misc: 2 } timestamp: 9\n"
    "  sample_event { ip: 0x1010 pid: 1 tid: 1 id: 6 callchain: [18446744073709551104, 0x1014, "
    "0x2010] } }\n"
    "events { sample_event { ip: 0x3010 pid: 1 tid: 2 id: 5 period: 3 sample_time_ns: 9 } }\n"
    "events { sample_event { ip: 0x3010 pid: 1 tid: 1 id: 7 sample_time_ns: 9 } }\n"
    "events { mmap_event { pid: 1 start: 0x1000 len: 0x1000 filename: '/x/' "
    "\"l\\151b\\x41\\u00e9\" } timestamp: 1 }\n"
    "events { mmap_event { pid: 1 start: 0x2000 len: 0x1000 filename_md5_prefix: 0xabc } "
    "timestamp: 1 }\n"
    "events { mmap_event { pid: 1 start: 0x3000 len: 0x1000 filename_md5_prefix: 0xdef } "
    "timestamp: 1 }\n"
    "events { comm_event { pid: 1 tid: 1 comm: \"a\\0b;c\" comm_md5_prefix: 1 } timestamp: 2 }\n"
    "events { comm_event { pid: 1 tid: 2 comm_md5_prefix: 255 } timestamp: 2 }\n"
    "event_types { name: \"cycles\" }\n"
    "event_types { name: \"cpu-clock\" }\n"
    "build_ids { filename_md5_prefix: 0xabc build_id_hash: \"\\001\\2ab\\0\\0\\0\\0\" }\n"
    "string_metadata { kernel_version { value: \"3.8\" } }\n";

static void expect_recording(const char *path)
{
    expect_output(text("flamefold fold %s", path),
                  "a\uFFFDb:c;[abc];[libA\u00e9] 40\nff;[def] 3\n");
    expect_output(text("flamefold fold %s --event cpu-clock --group none", path), "[def] 1\n");
    expect_output(text("flamefold info %s --json | jq -r '.inputs[0].kernel, .binaries[].build_id "
                       "// empty, .incomplete'",
                       path),
                  "3.8\n01026162\nfalse\n");
}

/* protoc is the reference for what the text means. */
static void encode(void)
{
    write_file("text", RECORDING);
    must_run(
        "protoc -I $ROOT/src/input/quipper quipper.proto --encode quipper.Recording <text >binary");
}

Test(quipper, reads_text_and_binary_alike)
{
    encode();
    expect_recording("text");
    expect_recording("binary");
}

Test(quipper, skips_unknown_fields_by_their_shape)
{
    write_file(
        "in",
        text("%sstats { a: -1.5e3 b: ENUM c: 'x}' d: [{ e: [] }, < >] events { } } mask: [1, 2]\n",
             RECORDING));
    expect_recording("in");
    encode();
    must_run("printf '\\370\\007\\001\\362\\007\\002ab\\365\\007abcd' >>binary");
    expect_recording("binary");
}

Test(quipper, a_cut_keeps_whole_events)
{
    encode();
    must_run("head -c -3 binary >cut; sed '/comm_md5_prefix: 255/,$d' text >cut.txt; printf "
             "'events { comm_event { comm: \"ha' >>cut.txt");
    expect_output("flamefold fold cut --tid 2", "[incomplete recording] 0\nff;[def] 3\n");
    const char *warning = expect_output("flamefold fold cut.txt --tid 2",
                                        "[incomplete recording] 0\ntid 2;[def] 3\n");
    assert_contains(warning, "the field that starts on line 12");
}

Test(quipper, bad_text_is_refused_with_its_line)
{
    const char *cases[][2] = {
        {"sample_event { pid: 4294967296 }", "'4294967296' is not a valid value for pid"},
        {"sample_event { ip: -1 }", "'-1' is not a valid value for ip"},
        {"sample_event { ip 1 }", "expected ':' or '{', found '1'"},
        {"sample_event: 3", "expected '{', found '3'"},
        {"comm_event { comm: \"a\\q\" }", "the string \"a\\q\" has a bad escape"},
        {"sample_event { ip: 1 >", "expected a field name, found '>'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_file("in", text("events { }\n\nevents { %s }\nevents { }\n", cases[i][0]));
        expect_refusal("flamefold fold in", text("in: line 3: %s", cases[i][1]));
    }
    must_run("(echo 'events {'; yes 'a {' | head -n 500; echo '}') >in");
    expect_refusal("flamefold fold in", "nested more than 64 deep");
}

Test(quipper, a_damaged_event_is_refused_and_damaged_metadata_is_not)
{
    encode();
    must_run("(cat binary; printf '\\022\\002\\032\\011') >event; (cat binary; printf "
             "'\\072\\002\\032\\011') >metadata");
    expect_refusal("flamefold fold event",
                   text("event: event at byte %zu", read_bytes("binary").size));
    expect_recording("metadata");
}

Test(quipper, a_remapped_kernel_is_named_from_its_reference_symbol)
{
    write_file("in", "events { header { misc: 1 } mmap_event { pid: 4294967295 start: 0x198 len: "
                     "0x9000 filename_md5_prefix: 0xa519167c73d21118 } }\n"
                     "events { header { misc: 1 } sample_event { pid: 1 ip: 0x2a0 } }\n");
    write_file("kallsyms",
               "ffffffff81000198 T _stext\nffffffff81000298 T second\nffffffff81001000 T _etext\n");
    expect_output("flamefold fold in --kallsyms kallsyms", "tid 1;second 1\n");
}
