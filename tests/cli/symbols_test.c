/* Where names come from, and where they must not. The samples are made up, so no perf is needed. */
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "src/symbolize/elf/image.h"
#include "tests/support/recorder.h"

SHELL_SUITE(symbols);

#define TINY "$ROOT/tests/programs/tiny.c"

static const uint64_t BIAS = 0x7f0000000000;
static const char NAMED[] = "exported 1\nhidden;inlined 2\n", UNNAMED[] = "[tiny] 3\n";

/* One sample in a global function, and one in code inlined into a static one. */
static struct recorder sample_tiny(const char *path)
{
    struct recorder r = {0};
    add_binary(&r, "tiny", path, BIAS);
    add_sample(&r, 1, .ip = BIAS + symbol_address("tiny", "exported"), .period = 1);
    add_sample(&r, 2, .ip = BIAS + symbol_address("tiny", "in_inlined"), .period = 2);
    return r;
}

static const char *here(void)
{
    return text("%s/tiny", getenv("HOME"));
}

static void build_and_record(const char *compiler, const char *path)
{
    must_run(text("%s -O1 -Wl,--build-id " TINY " -o tiny", compiler));
    struct recorder r = sample_tiny(path);
    add_build_id(&r, path, build_id_of("tiny"));
    save_recording(&r, "in");
}

static const char *expect_names(const char *options, const char *expected)
{
    return expect_output(text("flamefold fold in --group none %s", options), expected);
}

Test(symbols, any_layout_and_any_version_of_dwarf)
{
    const char *builds[] = {"-gdwarf-5 -pie",
                            "-gdwarf-4 -no-pie",
                            "-g -gz=zlib -Wl,-z,noseparate-code",
                            "-g -gz=zlib-gnu",
                            "-g -static",
                            "-g -gsplit-dwarf",
                            "-g -Wl,-z,max-page-size=0x10000"};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        build_and_record(text("gcc %s", builds[i]), here());
        expect_names("", NAMED);
    }
    expect_names("--no-inline", "exported 1\nhidden 2\n");
}

static size_t count_opens(const char *file, const char *command)
{
    /* Closes are watched too, since equal events in a row would be merged. */
    int watcher = inotify_init1(IN_NONBLOCK);
    if (watcher < 0 || inotify_add_watch(watcher, file, IN_OPEN | IN_CLOSE) < 0)
        need_success("false", "inotify is not available");
    must_run(command);
    size_t opens = 0;
    for (struct inotify_event event; read(watcher, &event, sizeof event) > 0;)
        opens += (event.mask & IN_OPEN) != 0;
    close(watcher);
    return opens;
}

Test(symbols, a_comparison_opens_each_file_once)
{
    must_run("gcc -g -O1 -Wl,--build-id " TINY " -o tiny && echo 'ffffffff81000000 T f' >kallsyms");
    struct recorder r = sample_tiny(here());
    add_build_id(&r, here(), build_id_of("tiny"));
    add_mmap(&r, 0, -1, 0xffffffff81000000, 0x1000, 0, "[kernel.kallsyms]", 0);
    add_sample(&r, 3, .kernel = true, .ip = 0xffffffff81000010);
    save_recording(&r, "in");
    const char *diff = "flamefold diff --base in in in --head in in in --kallsyms kallsyms --json "
                       "| jq -e '[.functions[].function] | index(\"inlined\") and index(\"f\")'";
    cr_expect_eq(count_opens("tiny", diff), 1);
    cr_expect_eq(count_opens("kallsyms", diff), 1);
}

/* The command that record runs may build or replace a program between two runs. */
Test(symbols, a_file_that_has_changed_is_opened_again)
{
    struct images images = {0};
    cr_assert(images_open(&images, "tiny")->absent);
    must_run("gcc -Wl,--build-id=0x11223344 " TINY
             " -o tiny && gcc -g -Wl,--build-id=0x55667788 " TINY " -o other");
    struct image *first = images_open(&images, "tiny");
    cr_expect_eq(first->file.build_id.bytes[0], 0x11);
    cr_expect_eq(images_open(&images, "tiny"), first);
    must_run("cat other >tiny");
    cr_expect_eq(images_open(&images, "tiny")->file.build_id.bytes[0], 0x55);
    images_free(&images);
}

Test(symbols, a_debug_file_that_lies_beside_one_run_names_only_that_run)
{
    build_and_record("gcc -g", here());
    must_run("mkdir -p with/binary_cache$HOME && cp in with && cp tiny with/binary_cache$HOME && "
             "strip tiny");
    expect_output("flamefold diff --base in --head with/in in --json | jq -c '[.functions[] | "
                  "select(.function == \"inlined\").self | .before, .after]'",
                  "[0,1]\n");
}

Test(symbols, lld_packs_segments_into_shared_pages)
{
    need_program("clang");
    need_program("ld.lld");
    build_and_record("clang -g -fuse-ld=lld -Wl,--rosegment,-z,noseparate-code", here());
    expect_names("", NAMED);
}

Test(symbols, debug_sections_compressed_with_zstd)
{
    build_and_record("gcc -g", here());
    must_run("objcopy --compress-debug-sections=zstd tiny && readelf -t tiny | grep ZSTD");
    expect_names("", NAMED);
}

Test(symbols, a_stripped_function_does_not_take_its_neighbours_name)
{
    build_and_record("gcc -rdynamic -fno-toplevel-reorder", here());
    must_run("strip tiny");
    expect_names("", "[tiny] 2\nexported 1\n");
}

Test(symbols, a_dynamic_symbol_with_no_size_names_one_byte)
{
    write_file(
        "lib.s",
        ".text; .globl open_ended; .type open_ended, %function; open_ended: nop; nop; nop; nop");
    must_run("gcc -shared -nostdlib lib.s -o tiny && strip tiny");
    struct recorder r = {0};
    add_binary(&r, "tiny", "/tiny", 0);
    add_sample(&r, 1, .ip = symbol_address("tiny", "open_ended"));
    add_sample(&r, 1, .ip = symbol_address("tiny", "open_ended") + 2, .period = 2);
    save_recording(&r, "in");
    expect_names("--symfs .", "[tiny] 2\nopen_ended 1\n");
}

Test(symbols, debug_files_by_link_and_by_build_id)
{
    build_and_record("gcc -g", "/app/tiny");
    const char *id = build_id_of("tiny"), *by_id = text(".build-id/%.2s/%s.debug", id, id + 2);
    must_run("mkdir -p root/app; objcopy --only-keep-debug tiny t.dbg; objcopy -S "
             "--add-gnu-debuglink t.dbg tiny root/app/tiny");
    assert_contains(expect_names("", UNNAMED), "/app/tiny: no symbols were found");
    expect_names("--symfs root", UNNAMED);
    const char *places[] = {"root/app/t.dbg", "root/app/.debug/t.dbg",
                            "root/usr/lib/debug/app/t.dbg", text("root/usr/lib/debug/%s", by_id)};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        must_run(text("install -D t.dbg %s", places[i]));
        expect_names("--symfs root", NAMED);
        must_run(text("rm %s", places[i]));
    }
    /* With the binary itself gone, the mapping's size says which segment it was. */
    must_run(text("install -D t.dbg symbols/%s", by_id));
    expect_names("--symbol-dir symbols", NAMED);
    must_run("gcc -g -DEDITION=3 " TINY " -o root/app/t.dbg");
    expect_names("--symfs root", UNNAMED);
}

Test(symbols, with_no_build_id_a_debug_link_is_checked_by_its_checksum)
{
    must_run("gcc -g -O1 -Wl,--build-id=none " TINY " -o tiny");
    struct recorder r = sample_tiny("/tiny");
    save_recording(&r, "in");
    must_run("objcopy --only-keep-debug tiny t.dbg; objcopy -S --add-gnu-debuglink t.dbg tiny");
    expect_names("--symfs .", NAMED);
    must_run("echo >>t.dbg");
    expect_names("--symfs .", UNNAMED);
    assert_contains(must_run("flamefold info in --symfs ."), "t.dbg: its checksum is not");
}

Test(symbols, two_copies_of_a_binary_share_one_debug_file)
{
    must_run("gcc -g -gz=zlib -O1 -Wl,--build-id=none " TINY " -o tiny");
    const char *paths[] = {"/tiny", "/copy"};
    for (int i = 0; i < 2; i++) {
        struct recorder r = sample_tiny(paths[i]);
        save_recording(&r, text("in%d", i));
    }
    must_run("objcopy --only-keep-debug tiny t.dbg; objcopy -S --add-gnu-debuglink t.dbg tiny; cp "
             "tiny copy");
    expect_output("flamefold fold in0 in1 --group none --symfs .",
                  "exported 2\nhidden;inlined 4\n");
}

Test(symbols, a_function_nested_in_c_has_its_inlined_calls)
{
    build_and_record("gcc -g -DNESTED", here());
    expect_names("--names short", "exported 1\nnested.0;inlined 2\n");
}

Test(symbols, source_files_are_known_without_their_lines)
{
    const char *builds[] = {"-gdwarf-3", "-gdwarf-5", "-g -gz=zlib", "-g -gdwarf64"};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        build_and_record(text("gcc %s", builds[i]), here());
        expect_output(
            "flamefold top in --json --own 'programs/tiny[.]c$' | jq -c '[.functions[].own]'",
            "[true,true,true]\n");
    }
}

Test(symbols, mini_debug_info)
{
    build_and_record("gcc", here());
    must_run("objcopy --only-keep-debug tiny mini; xz mini; objcopy -S --add-section "
             ".gnu_debugdata=mini.xz tiny");
    expect_names("", "exported 1\nhidden 2\n");
}

Test(symbols, another_build_gives_no_names_and_a_warning_with_both_ids)
{
    build_and_record("gcc -g", here());
    const char *old = build_id_of("tiny");
    must_run("mv tiny old; gcc -g -O1 -DEDITION=3 " TINY " -o tiny");
    const char *warning =
        text("warning: %s: not used for names: its build id is %s, but the recorded one is %s",
             here(), build_id_of("tiny"), old);
    assert_contains(expect_names("", UNNAMED), warning);
    expect_names("--symbol-dir .", UNNAMED);
    expect_output("flamefold info in --json | jq -r '.binaries[0] | .build_id, .samples, .symbols, "
                  ".tried[0].place'",
                  text("%s\n2\nnull\n%s\n", old, here()));

    must_run(text("install -D old .debug/kept/elf; mkdir -p .debug/.build-id/%.2s; ln -s "
                  "../../kept .debug/.build-id/%.2s/%s",
                  old, old, old + 2));
    assert_lacks(expect_names("", NAMED), "warning");
}

Test(symbols, with_no_build_id_only_evidence_or_the_user_vouches_for_a_file)
{
    struct utsname machine;
    uname(&machine);
    must_run("gcc -g -O1 " TINY " -o tiny; touch -d '1 hour ago' tiny");
    const char *hosts[] = {"elsewhere", machine.nodename};
    for (int local = 0; local < 2; local++) {
        struct recorder r = sample_tiny(here());
        add_text_feature(&r, FEATURE_HOSTNAME, hosts[local]);
        add_text_feature(&r, FEATURE_OSRELEASE, machine.release);
        save_recording(&r, "in");
        expect_names("", local ? NAMED : UNNAMED);
        expect_names("--symfs /", NAMED);
        expect_names("--symbol-dir .", NAMED);
    }
    /* The right file wins over one that only has its name, and an old mtime hides no change. */
    expect_output("mkdir other; cp $ROOT/fixtures/root/opt/demo/probe other/tiny; flamefold fold "
                  "in --group none --symbol-dir other",
                  NAMED);
    must_run("sleep 0.05; touch -d '2 hours ago' tiny");
    assert_contains(expect_names("", UNNAMED), "the file has changed since the recording");
}

/* The earlier file's sample is applied before the later file's mapping is read. */
static void record_two_files_at_one_path(uint64_t other_inode, uint64_t other_generation)
{
    struct mapped_file later;
    cr_assert(mapped_file_open(&later, "tiny", &(struct error){0}));
    struct recorder r = {
        .mapped = {later.status.st_ino + other_inode, later.generation + other_generation}};
    add_binary(&r, "tiny", here(), BIAS);
    add_sample(&r, 1, .ip = BIAS + symbol_address("tiny", "exported"), .period = 1);
    for (int round = 0; round < 2; round++)
        add_record(&r, PERF_FINISHED_ROUND, 0, 0, (struct chain){0});
    add_record(&r, PERF_ID_INDEX, 0, 0, WORDS(0));
    r.mapped.inode = later.status.st_ino;
    r.mapped.generation = later.generation;
    add_binary(&r, "tiny", here(), BIAS);
    add_sample(&r, 2, .ip = BIAS + symbol_address("tiny", "in_inlined"), .period = 2);
    add_build_id(&r, here(), build_id_of("tiny"));
    save_recording(&r, "in");
    mapped_file_close(&later);
}

Test(symbols, the_build_id_of_a_path_is_that_of_its_last_file)
{
    must_run("gcc -g -O1 -Wl,--build-id " TINY " -o tiny");
    record_two_files_at_one_path(0, 0);
    expect_names("", NAMED);
    record_two_files_at_one_path(1, 0);
    assert_contains(expect_names("", "[tiny] 1\nhidden;inlined 2\n"),
                    "replaced during the recording");
}

Test(symbols, a_new_file_that_gets_the_old_ones_inode_is_told_by_its_generation)
{
    must_run("gcc -g -O1 -Wl,--build-id " TINY " -o tiny");
    need_success("[ $(lsattr -v tiny | cut -d' ' -f1) -gt 0 ]", "files have no generation here");
    record_two_files_at_one_path(0, 1);
    assert_contains(expect_names("", "[tiny] 1\nhidden;inlined 2\n"),
                    "replaced during the recording");
}

Test(symbols, a_damaged_binary_costs_only_its_own_names)
{
    build_and_record("gcc -g", "/tiny");
    struct recorder r = sample_tiny("/tiny");
    const char *others[] = {"/cut", "/text", "/fifo", "/../../outside"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        add_binary(&r, "tiny", others[i], (i + 1) << 24);
        add_sample(&r, 3, .ip = ((i + 1) << 24) + symbol_address("tiny", "exported"));
    }
    save_recording(&r, "in");
    must_run("mkdir -p a/root; cp tiny a/root; cp tiny outside; cd a/root; head -c 5000 tiny >cut; "
             "echo hello >text; mkfifo fifo");
    expect_names("--symfs a/root", text("[cut] 1\n[fifo] 1\n[outside] 1\n[text] 1\n%s", NAMED));
    const char *info = must_run("flamefold info in --symfs a/root");
    assert_contains(info, "symbols from a/root/tiny");
    assert_contains(info, "tried a/root/cut: the file is cut short");
    assert_contains(info, "tried a/root/fifo: not a regular file");
}

/* objdump names the stubs too. */
static void expect_stub_names(const char *compiler, const char *objdump)
{
    must_run(text("%s -O1 -fno-builtin " TINY " -o tiny", compiler));
    struct recorder r = {0};
    add_binary(&r, "tiny", "/tiny", 0);
    const char *functions[] = {"puts", "strlen"};
    for (int i = 0; i < 2; i++) {
        const char *address =
            must_run(text("%s -d tiny | grep '<%s@plt>:'", objdump, functions[i]));
        add_sample(&r, 1, .ip = strtoull(address, NULL, 16) + 4, .period = i + 1);
    }
    save_recording(&r, "in");
    expect_names("--symfs .", "puts@plt 1\nstrlen@plt 2\n");
}

Test(symbols, plt_stubs)
{
    expect_stub_names("gcc", "objdump");
    expect_stub_names("gcc -no-pie -Wl,-z,now", "objdump");
#ifdef __x86_64__
    expect_stub_names("gcc -fcf-protection -Wl,-z,ibtplt", "objdump");
#endif
}

Test(symbols, arm64_plt_stubs)
{
    need_program("aarch64-linux-gnu-gcc");
    expect_stub_names("aarch64-linux-gnu-gcc", "aarch64-linux-gnu-objdump");
    expect_stub_names("aarch64-linux-gnu-gcc -no-pie -Wl,-z,force-bti,-z,pac-plt",
                      "aarch64-linux-gnu-objdump");
}

Test(symbols, androids_binary_cache)
{
    build_and_record("gcc -g", "/data/app/tiny");
    must_run(text(
        "install -D tiny binary_cache/some/where; echo 0x%s=some/where >binary_cache/build_id_list",
        build_id_of("tiny")));
    expect_names("", NAMED);
    must_run("mv binary_cache kept");
    expect_names("", UNNAMED);
    expect_names("--symbol-dir kept", NAMED);
}

Test(symbols, a_library_inside_an_apk)
{
    build_and_record("gcc -g", "/data/base.apk!/lib/tiny");
    must_run("install -D tiny lib/tiny; echo '<manifest/>' >m.xml; zip -q -0 -X base.apk m.xml "
             "lib/tiny; rm -r lib");
    expect_names("--symbol-dir .", NAMED);

    struct span archive = read_bytes("base.apk");
    uint64_t start = (const char *)memmem(archive.at, archive.size, "\177ELF", 4) - archive.at;
    struct recorder r = {0};
    add_mmap(&r, 0, 10, BIAS, 0x4000, start, "/data/base.apk", 0);
    add_sample(&r, 1, .ip = BIAS + symbol_address("tiny", "exported"));
    save_recording(&r, "in");
    expect_names("--symbol-dir .", "exported 1\n");
}

Test(symbols, split_debug_information_is_read_or_missed_aloud)
{
    need_program("dwp");
    build_and_record("gcc -g -gdwarf-4 -gsplit-dwarf", here());
    must_run("dwp -e tiny -o package && rm *.dwo");
    assert_contains(expect_names("", "exported 1\nhidden 2\n"),
                    ".dwo or .dwp files were not found");
    must_run("mv package tiny.dwp");
    if (linked_files_read_packages()) {
        assert_lacks(expect_names("", NAMED), "warning");
    } else {
        assert_contains(expect_names("", "exported 1\nhidden 2\n"), "needs libdw 0.191");
        assert_contains(must_run("flamefold info in"), "tiny.dwp");
    }
}

Test(symbols, a_module_with_no_names_says_so_however_small)
{
    must_run("gcc -O1 -Wl,--build-id " TINY " -o tiny");
    struct recorder r = sample_tiny("/tiny");
    add_mmap(&r, 3, 10, 0x1000, 0x1000, 0, "/libcaller.so", 0);
    add_sample(&r, 4, .period = 1,
               .chain = USER_CHAIN(BIAS + symbol_address("tiny", "exported"), 0x1100));
    save_recording(&r, "in");
    assert_contains(run("flamefold top in --symfs .").err, "libcaller.so: no symbols were found");
    assert_contains(must_run("flamefold report in --symfs ."),
                    "`libcaller.so`: no symbols were found");
    assert_contains(must_run("flamefold info in --symfs ."), "symbols from ./tiny");
    assert_contains(run("strip tiny; flamefold top in --symfs .").err,
                    "/tiny: no symbols were found");
    const char *info = must_run("flamefold info in --symfs .");
    assert_lacks(info, "symbols from");
    assert_contains(info, "it is stripped");
}

Test(symbols, a_pprof_file_with_only_addresses_is_symbolized)
{
    must_run("gcc -O1 -g -pie -Wl,--build-id " TINY " -o tiny");
    const char *profile = text(
        "sample_types { type: 1 } samples { locations: 1 values: 1 } samples { locations: 2 "
        "values: 2 } "
        "mappings { id: 1 start: %lu limit: %lu path: 2 build_id: 3 } "
        "locations { id: 1 mapping: 1 address: %lu } locations { id: 2 mapping: 1 address: %lu }",
        BIAS, BIAS + 0x10000, BIAS + symbol_address("tiny", "exported"),
        BIAS + symbol_address("tiny", "in_inlined"));
    write_pprof("in", text("space|%s|%s", here(), build_id_of("tiny")), profile);
    expect_names("", NAMED);
    write_pprof("in", text("space|%s|0123456789abcdef", here()), profile);
    assert_contains(expect_names("", UNNAMED), "its build id is");
    write_pprof("in", "space|/elsewhere/tiny||unused", profile);
    assert_contains(expect_names("", UNNAMED), "no symbols were found");
    expect_names("--symbol-dir .", NAMED);
}

Test(symbols, a_pprof_file_may_give_neither_a_full_path_nor_a_place)
{
    must_run("gcc -O1 -no-pie -Wl,--build-id " TINY " -o tiny");
    const char *profile = text("sample_types { type: 1 } samples { locations: 1 values: 1 } "
                               "mappings { id: 1 path: 2 build_id: 3 } "
                               "locations { id: 1 mapping: 1 address: %lu }",
                               symbol_address("tiny", "exported"));
    write_pprof("in", text("space|tiny|%s", build_id_of("tiny")), profile);
    expect_names("", "exported 1\n");
    write_pprof("in", "space|tiny||unused", profile);
    assert_contains(expect_names("", "[tiny] 1\n"), "no symbols were found");
}
