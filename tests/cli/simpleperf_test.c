#include "tests/support/recorder.h"

SHELL_SUITE(simpleperf);

static const char *encode(const char *message, const char *contents, const char *path)
{
    write_file("message", contents);
    must_run(text(
        "protoc -I $ROOT/src/input/simpleperf simpleperf.proto --encode simpleperf.%s <message >%s",
        message, path));
    return path;
}

static void add_sized(struct buffer *out, const char *path)
{
    struct span bytes = read_bytes(path);
    put(&(struct recorder){0}, out, bytes.size, 4);
    buffer_add_span(out, bytes);
}

static void embed(struct recorder *r, const char *contents)
{
    add_sized(add_feature(r, FEATURE_FILE2), encode("SymbolFile", contents, "entry"));
}

enum {
    NATIVE = 0x1010,
    INTERPRET = 0x2010,
    TRAMPOLINE = 0x2020,
    SLEEP = 0x2030,
    RUN = 0x3110,
    DRAW = 0x3120,
    COMPILED = 0x4010
};

static void record_app(struct recorder *r)
{
    static const char meta[] =
        "event_type_info\0cpu-clock,1,0\ncpu-cycles,0,0\0app_package_name\0com.example";
    buffer_add(add_feature(r, FEATURE_META_INFO), meta, sizeof meta);
    add_mmap(r, 0, 10, 0x1000, 0x1000, 0x3000, "/system/lib64/libc.so", 0);
    add_mmap(r, 0, 10, 0x2000, 0x1000, 0, "/apex/lib64/libart.so", 0);
    add_mmap(r, 0, 10, 0x3000, 0x1000, 0, "/data/base.apk!/classes.dex", 1);
    add_mmap(r, 1, 10, 0x4000, 0x100, 0, "/data/perf.data_jit_app_cache:0-99", PROT_ANDROID_JIT);
    embed(r, "path: '/system/lib64/libc.so' type: 2 first_address: 0x8000 elf { first_offset: "
             "0x3000 } symbols { address: 0x8010 size: 1 name: 'start' }");
    embed(r, "path: '/apex/lib64/libart.so' type: 2 elf { } symbols { address: 0x10 size: 8 name: "
             "'Interpret' }"
             "symbols { address: 0x20 size: 8 name: 'art_jni_trampoline' } symbols { address: 0x30 "
             "size: 8 name: 'Sleep' }");
    embed(r, "path: '/data/base.apk!/classes.dex' type: 3 symbols { address: 0x110 size: 8 name: "
             "'a.b.run' } symbols { address: 0x120 size: 8 name: 'a.b.c' }");
    embed(r, "path: '/data/perf.data_jit_app_cache:0-99' type: 2 symbols { address: 0x4010 size: 8 "
             "name: 'void a.b.c(int)' }");
    add_sample(r, 1001, .period = 1,
               .chain = USER_CHAIN(COMPILED, INTERPRET, DRAW, INTERPRET, RUN, CHAIN_USER, INTERPRET,
                                   NATIVE));
    add_sample(r, 1002, .period = 2,
               .chain = USER_CHAIN(SLEEP, TRAMPOLINE, INTERPRET, RUN, NATIVE));
    add_sample(r, 1003, .period = 4, .ip = SLEEP, .chain = USER_CHAIN(INTERPRET, NATIVE + 1));
}

static const char APP_STACKS[] =
    "[libc.so];Interpret;Sleep 4\nstart;a.b.run;Sleep 2\nstart;a.b.run;a.b.c 1\n";

Test(simpleperf, hides_the_interpreter_and_merges_compiled_methods)
{
    struct recorder r = {0};
    record_app(&r);
    compress_records(&r, PERF_COMPRESSED, 50);
    save_recording(&r, "in");
    expect_output("flamefold fold in --group none --time 0..3ns", APP_STACKS);
    expect_output("flamefold fold in --group none --art-frames --focus 'b\\.c'",
                  "start;Interpret;a.b.run;Interpret;a.b.c;Interpret;a.b.c 1\n");
    expect_output(
        "flamefold info in --json | jq -r '.inputs[0].format, .inputs[0].app, .events[0].name'",
        "simpleperf\ncom.example\ncpu-cycles\n");
}

Test(simpleperf, proguard_restores_java_names_only)
{
    struct recorder r = {0};
    record_app(&r);
    save_recording(&r, "in");
    write_file(
        "mapping.txt",
        "# compiler: R8\r\ncom.example.View -> a.b:\r\n    int width -> run\r\n"
        "    1:2:void com.example.Util.clamp():7:8 -> c\r\n    1:2:void draw(int):40 -> c\r\n"
        "    void bridge() -> c\r\n      # {\"id\":\"com.android.tools.r8.synthesized\"}\r\n");
    expect_output(
        "flamefold fold in --group none --proguard mapping.txt --focus View",
        "start;com.example.View.run;Sleep 2\nstart;com.example.View.run;com.example.View.draw 1\n");
    write_file("mapping.txt", "a -> b:\nnonsense\n");
    expect_refusal("flamefold fold in --proguard mapping.txt", "mapping.txt: line 2: expected");
}

Test(simpleperf, joins_split_records_and_reads_old_symbol_sections)
{
    static const char kallsyms[] = "9000 T _stext\n9010 t schedule\n9100 T _etext\n";
    struct recorder r = {0}, whole = {0};
    begin_record(&whole, SIMPLEPERF_KERNEL_SYMBOL, 0);
    put(&whole, &whole.data, sizeof kallsyms - 1, 4);
    buffer_add_text(&whole.data, kallsyms);
    end_record(&whole, 0, 0, 0);
    for (size_t at = 0; at < whole.data.size; at += 19) {
        begin_record(&r, SIMPLEPERF_SPLIT, 0);
        buffer_add(&r.data, whole.data.bytes + at,
                   whole.data.size - at < 19 ? whole.data.size - at : 19);
        end_record(&r, 0, 0, 0);
    }
    buffer_free(&whole.data);
    add_record(&r, SIMPLEPERF_SPLIT_END, 0, 0, (struct chain){0});
    add_mmap(&r, 0, -1, 0, UINT64_MAX, 0, "[kernel.kallsyms]", 0);
    add_mmap(&r, 0, 10, 0x1000, 0x1000, 0x7000, "/a", 0);
    add_sample(&r, 1, .kernel = true, .chain = WORDS(CHAIN_KERNEL, 0x9020, CHAIN_USER, 0x1004));
    /* An entry with no offset: its size, "/a", ELF, first address 0x500, and "f" at 0x504. */
    static const char entry[] =
        "\41\0\0\0/a\0\2\0\0\0\0\5\0\0\0\0\0\0\1\0\0\0\4\5\0\0\0\0\0\0\1\0\0\0f";
    buffer_add(add_feature(&r, FEATURE_FILE), entry, sizeof entry);
    save_recording(&r, "in");
    expect_output("flamefold fold in --group none", "f;schedule 1\n");
}

static const char DUMP_RECORDS[] =
    "record sample: type 9, misc 0x2, size 80\n  sample_type: 0x167\n  ip 0x1010\n  pid 7, tid 7\n "
    " time 9\n  id 2\n"
    "  period 40\n  callchain nr=3\n    0xfffffffffffffe00\n    0x1010\n    0x1020\n  callchain:\n"
    "    printed(int) (/data/my app (1)/a, b.so[+510])\n    a, b.so[+520] (/data/my app (1)/a, "
    "b.so[+520])\n"
    "record callchain: type 32775, misc 0x0, size 9\n  pid 7\n  callchain:\n    other (/x[+1])\n"
    "record comm: type 3, misc 8192, size 9\n  pid 7, tid 7, comm my, app\n  sample_id: pid 0, tid "
    "0\n  sample_id: time 1\n"
    "record mmap2: type 10, misc 2, size 9\n  pid 7, tid 7, addr 0x1000, len 0x100\n  pgoff 0x0, "
    "maj 0, min 0\n"
    "  prot 5, flags 0, filename /data/my app (1)/a, b.so\n  sample_id: time 2\n";

Test(simpleperf, a_dump_is_read_whole_or_in_part)
{
    const char *header =
        "magic: PERFILE2\nfeature: file\nattr 1:\n  event_attr: for event type cpu-cycles\n  ids: "
        "1\n"
        "attr 2:\n  event_attr: for event type cpu-clock\n    type 1, size 9, config 0\n"
        "    exclude_user 0, exclude_kernel 1, comm 1, freq 1\n  ids: 2 3\n";
    const char *symbols = "feature section for file: offset 1, size 1\n  file:\n    file_path "
                          "/data/my app (1)/a, b.so\n    file_type dso_elf_file\n"
                          "    min_vaddr 0x500\n    file_offset_of_min_vaddr 0x0\n    symbols:\n   "
                          "   listed(char [2]) [0x520-0x521]\n";
    write_file("in", text("%s%s%s", header, DUMP_RECORDS, symbols));
    expect_output("flamefold fold in --event cpu-clock:u", "my, app;listed;printed 40\n");
    write_file("in", DUMP_RECORDS);
    expect_output("flamefold fold in", "my, app;[a, b.so];printed 40\n");
    write_file("in", text("%s%s%.140s", header, DUMP_RECORDS, DUMP_RECORDS));
    expect_output("flamefold fold in", "[incomplete recording] 0\nmy, app;[a, b.so];printed 40\n");
    write_file("in", text("record comm: type 3, misc 0, size 9\n  pid x7, tid 7, comm a\n%s",
                          DUMP_RECORDS));
    expect_refusal("flamefold fold in", "in: line 2: pid is 'x7', which is not a number");
}

Test(simpleperf, report_sample_protobuf_gives_its_names_last)
{
    const char *items[] = {
        "facts { events: 'cpu-clock' events: 'faults' }",
        ("sample { time: 50 tid: 8 weight: 5 frames { file: 1 symbol: 0 } "
         "frames { file: 0 symbol: -1 address: 26 } frames { file: 2 symbol: -1 } }"),
        "sample { time: 10 tid: 8 weight: 6 event: 1 frames { file: 1 symbol: 0 } }",
        "losses { lost: 3 }",
        "file { id: 0 path: '/lib/a.so' }",
        "file { id: 2 path: 'unknown' }",
        "file { id: 1 path: '[JIT app cache]' demangled: 'f(int)' mangled: '_Z1fi' }",
        "thread { tid: 8 pid: 7 name: 'ui' }",
    };
    struct buffer file = {0};
    buffer_add(&file, "SIMPLEPERF\1", 12);
    for (size_t i = 0; i < COUNT_OF(items); i++)
        add_sized(&file, encode("Item", items[i], "item"));
    write_bytes("cut", buffer_span(&file));
    buffer_add(&file, "\0\0\0", 4);
    write_bytes("in", buffer_span(&file));
    buffer_free(&file);
    const char *warning = expect_output("flamefold fold in --names raw --group pid,comm",
                                        "pid 7;ui;[unknown];[a.so];_Z1fi 5\n");
    assert_contains(warning, "lost 3 records");
    expect_output("flamefold fold in --time 40ns.. --addresses --root a.so", "ui;a.so+0x1a;f 5\n");
    expect_output("flamefold fold cut --event faults", "[incomplete recording] 0\nui;f 6\n");
}

Test(simpleperf, report_sample_text_drops_only_a_sample_that_was_cut)
{
    write_stacks("in", "t;a;b@[JIT app cache] 1\nt;c;d 2\n");
    expect_output("flamefold top in --json | jq -r '.functions[1].module'", "[JIT app cache]\n");
    expect_output("head -c -3 in | flamefold fold -", "t;a;b 1\nt;c;d 2\n");
    expect_output("head -n -3 in | flamefold fold -", "[incomplete recording] 0\nt;a;b 1\n");
    const char *warning =
        expect_output("sed '5i what is this' in | flamefold fold -", "t;a;b 1\nt;c;d 2\n");
    assert_contains(
        warning, "skipped 1 line that could not be understood, starting with line 5: what is this");
}
