#include "tests/support/recorder.h"

SHELL_SUITE(kernel);

static const uint64_t LOADED = 0xffffffff9a000000, MODULE = 0xffffffffc0001000;
static const char OTHER_BUILD[] = "00112233445566778899aabbccddeeff00112233";

/* From a boot in which the kernel lay elsewhere. */
static const char KALLSYMS[] =
    "ffffffff81000000 T _text\nffffffff81000000 T startup\nffffffff81000100 t schedule\n"
    "ffffffff81000200 D some_data\nffffffff81001000 T _etext\nffffffff81005000 T start_kernel\n"
    "ffffffff81005100 T _einittext\nffffffffc0001000 t net_open\t[usb_net]\nffffffffc0002040 t "
    "moved\t[other]\n";

static void add_kernel_sample(struct recorder *r, uint64_t address, uint64_t period)
{
    add_sample(r, 5, .kernel = true, .ip = address, .period = period);
}

static void record_kernel(const char *build_id)
{
    struct recorder r = {0};
    add_mmap(&r, 0, -1, LOADED, 0x1000, LOADED, "[kernel.kallsyms]_text", 0);
    add_mmap(&r, 0, -1, MODULE, 0x1000, 0, "/lib/modules/1/usb-net.ko", 0);
    add_mmap(&r, 0, -1, MODULE + 0x1000, 0x1000, 0, "[other]", 0);
    add_kernel_sample(&r, LOADED + 0x10, 1);
    add_kernel_sample(&r, LOADED + 0x110, 2);
    add_kernel_sample(&r, LOADED + 0x210, 4);
    add_kernel_sample(&r, LOADED + 0x5010, 8);
    add_kernel_sample(&r, MODULE + 0x48, 16);
    add_kernel_sample(&r, MODULE + 0x1048, 32);
    if (build_id)
        add_build_id(&r, "[kernel.kallsyms]", build_id);
    save_recording(&r, "in");
}

static const char NO_NAMES[] = "[kernel.kallsyms] 7\n[other] 32\n[unknown] 8\n[usb-net.ko] 16\n";
static const char FROM_KALLSYMS[] =
    "[kernel.kallsyms] 4\n[other] 32\nnet_open 16\nschedule 2\nstart_kernel 8\nstartup 1\n";

Test(kernel, the_running_kernel_names_no_other)
{
    record_kernel(OTHER_BUILD);
    expect_output("flamefold fold in --group none", NO_NAMES);
    assert_contains(must_run("flamefold info in"),
                    "tried /proc/kallsyms: the running kernel's build id is not");
    assert_contains(
        expect_output("flamefold fold in --group none --kallsyms /proc/kallsyms", NO_NAMES),
        "not used for names");
    record_kernel(NULL);
    expect_output("flamefold fold in --group none", NO_NAMES);
}

Test(kernel, given_or_cached_kallsyms_are_moved_by_the_kaslr_shift)
{
    record_kernel(OTHER_BUILD);
    write_file("kallsyms", KALLSYMS);
    assert_lacks(expect_output("flamefold fold in --group none --kallsyms kallsyms", FROM_KALLSYMS),
                 "warning");
    assert_contains(
        run("sed s/81001000/81002000/ kallsyms >longer; flamefold fold in --kallsyms longer").err,
        "may be from another build");
    must_run(text("install -D kallsyms .debug/.build-id/00/%s/kallsyms", OTHER_BUILD + 2));
    expect_output("flamefold fold in --group none", FROM_KALLSYMS);
}

Test(kernel, hidden_addresses_give_a_hint_and_no_names)
{
    record_kernel(OTHER_BUILD);
    write_file("kallsyms", "0000000000000000 T _text\n0000000000000000 t schedule\n");
    assert_contains(expect_output("flamefold fold in --group none --kallsyms kallsyms", NO_NAMES),
                    "kptr_restrict=0");
}

Test(kernel, vmlinux_and_module_files)
{
    write_file("k.s", ".text; .globl _text; _text: .type startup, %function; startup: .skip 0x100; "
                      ".size startup, 0x100\n"
                      ".type schedule, %function; schedule: .skip 0x200; .size schedule, 0x100\n");
    write_file(
        "m.s",
        ".text; .type first, %function; first: .skip 0x30; .size first, 0x30\n"
        ".section .init.text, \"ax\"; .type init, %function; init: .skip 0x100; .size init, 0x100\n"
        ".section .text.cold, \"ax\"; .balign 64; .type cold, %function; cold: .skip 16; .size "
        "cold, 16\n");
    must_run("as k.s -o k.o; ld -e _text --build-id -Ttext 0xffffffff81000000 k.o -o vmlinux; "
             "mkdir symbols; as m.s -o symbols/usb-net.ko");
    record_kernel(build_id_of("vmlinux"));
    expect_output("flamefold fold in --group none --vmlinux vmlinux --symbol-dir symbols",
                  "[kernel.kallsyms] 4\n[other] 32\n[unknown] 8\ncold 16\nschedule 2\nstartup 1\n");
    assert_contains(must_run("flamefold fold in --symbol-dir ."), "schedule 2");
    record_kernel(OTHER_BUILD);
    assert_contains(expect_output("flamefold fold in --group none --vmlinux vmlinux", NO_NAMES),
                    "vmlinux: not used for names");
}

static void add_ksymbol(struct recorder *r, uint64_t time, unsigned flags)
{
    begin_record(r, PERF_KSYMBOL, 0);
    put(r, &r->data, MODULE, 8);
    put(r, &r->data, 0x20, 4);
    put(r, &r->data, 1, 2);
    put(r, &r->data, flags, 2);
    buffer_add(&r->data, "bpf_prog_filter", 16);
    end_record(r, 0, 0, time);
}

Test(kernel, bpf_programs_are_named_while_they_are_loaded)
{
    struct recorder r = {0};
    add_mmap(&r, 0, -1, LOADED, 0x1000, LOADED, "[kernel.kallsyms]_text", 0);
    add_ksymbol(&r, 1, 0);
    add_sample(&r, 2, .kernel = true, .ip = MODULE + 4);
    add_ksymbol(&r, 3, KSYMBOL_REMOVED);
    add_sample(&r, 4, .kernel = true, .ip = MODULE + 4, .period = 2);
    save_recording(&r, "in");
    expect_output("flamefold fold in --group none", "[kernel code] 2\nbpf_prog_filter 1\n");
}

static void record_module(const char *machine, const char *path, uint64_t offset)
{
    struct recorder r = {0};
    add_mmap(&r, 0, -1, LOADED, 0x1000, LOADED, "[kernel.kallsyms]_text", 0);
    add_mmap(&r, 0, -1, MODULE, 0x9000, 0, path, 0);
    add_kernel_sample(&r, MODULE + offset, 1);
    add_text_feature(&r, FEATURE_ARCH, machine);
    save_recording(&r, "in");
}

Test(kernel, a_modules_first_symbol_need_not_be_at_its_start)
{
    static const struct {
        const char *machine;
        uint64_t kernel, first;
        const char *expected;
    } cases[] = {{"aarch64", 0xffffffff81000000, 8, "bake 1\n"},
                 {"aarch64", 0xffffffff9a000000, 0x1248, "bake 1\n"},
                 {"aarch64", 0xffffffff81000000, 0x1248, "[oven.ko] 1\n"},
                 {"x86_64", 0xffffffff9a000000, 0x1000, "[oven.ko] 1\n"},
                 {"aarch64", 0xffffffff9a000000, (uint64_t)-0x1000, "[oven.ko] 1\n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        record_module(cases[i].machine, "/oven.ko", 0x1300);
        write_file("kallsyms", text("%lx T _text\n%lx t bake\t[oven]\n%lx t end\t[oven]\n",
                                    cases[i].kernel, MODULE + cases[i].first, MODULE + 0x2000));
        expect_output("flamefold fold in --group none --kallsyms kallsyms", cases[i].expected);
    }
}

Test(kernel, a_module_may_be_compressed)
{
    write_file("m.s", ".text; .type bake, %function; bake: .skip 0x30; .size bake, 0x30\n");
    must_run("as m.s -o m.o");
    static const char *const packers[][2] = {{"xz", "xz"}, {"zstd", "zst"}, {"gzip", "gz"}};
    for (size_t i = 0; i < COUNT_OF(packers); i++) {
        must_run(text("rm -f oven.ko*; %s <m.o >oven.ko.%s", packers[i][0], packers[i][1]));
        for (const char *const *path =
                 (const char *const[]){"/lib/oven.ko.xz", "/lib/oven.ko", "[oven]", NULL};
             *path; path++) {
            record_module("x86_64", *path, 0x10);
            expect_output("flamefold fold in --group none --symbol-dir .", "bake 1\n");
        }
    }
}

/* Branches to six outside functions need six stubs, and the loader adds one: 84 bytes. With
 * ftrace's 12, and aligned, the code starts at 96. */
Test(kernel, an_arm64_module_may_start_with_its_stubs)
{
    need_program("aarch64-linux-gnu-as");
    write_file(
        "m.s",
        ".section .plt, \"ax\"; .byte 0; .section .text.ftrace_trampoline, \"ax\"; .byte 0\n"
        ".section .text.oven, \"ax\"; .balign 16\n"
        ".type first, %function; first: bl a; bl b; bl c; bl a; bl d; bl e; bl f; bl second\n"
        ".size first, 32; .type second, %function; second: ret; .size second, 4\n"
        ".section .init.text, \"ax\"; bl g\n");
    must_run("aarch64-linux-gnu-as m.s -o oven.ko");
    static const char *const names[] = {"[oven.ko]", "first", "second"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        record_module("aarch64", "/oven.ko", 64 + 32 * i);
        const char *notes =
            expect_output("flamefold fold in --group none --symfs .", text("%s 1\n", names[i]));
        assert_contains(notes, i ? "size was worked out" : "no symbols");
    }
}
