/* The stacks that bpftrace and DTrace print. */
#include "tests/support/shell.h"

SHELL_SUITE(tracers);

/* How DTrace indents a frame and pads a value of two digits. */
#define FRAME(name) "              " name "\n"
#define VALUE(number) "               " #number "\n"
#define HEADING                                                                                    \
    "CPU     ID                    FUNCTION:NAME\n  1  71203                        :tick-10s "    \
    "\n\n"

static const char BPFTRACE[] = "Attaching 1 probe...\n^C\n\n"
                               "@[\n    knead+38\n    bake+3\n    main+243\n]: 60\n"
                               "@[\n    proof+12\n    main+243\n]: 30\n"
                               "@[\n    knead+40\n    bake+3\n    main+243\n]: 10\n";

static const char DTRACE[] = HEADING "\n" FRAME("app`proof+0xc") FRAME("app`main+0xf3")
    VALUE(30) "\n" FRAME("app`knead") FRAME("app`bake+0x3") FRAME("app`main+0xf3") VALUE(70);

static const char FOLDED[] = "main;bake;knead 70\nmain;proof 30\n";

/* Returns the notes. */
static const char *expect_folded(const char *input, const char *options, const char *expected)
{
    write_file("in", input);
    return expect_output(text("flamefold fold in %s", options), expected);
}

Test(tracers, offsets_are_dropped_and_headings_need_no_note)
{
    cr_assert_str_empty(expect_folded(BPFTRACE, "", FOLDED));
    cr_assert_str_empty(expect_folded(DTRACE, "", FOLDED));
}

Test(tracers, pasted_text_gives_the_same)
{
    static const char *const filters[] = {"sed 's/^ *//'",
                                          "grep .",
                                          "cat -n",
                                          "grep -n ''",
                                          "sed 's/$/\\r/'",
                                          "iconv -t UTF-16",
                                          "sed -e '1i $ sudo trace\\n```' -e '$a ```'"};
    write_file("bpftrace", BPFTRACE);
    write_file("dtrace", DTRACE);
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        expect_output(text("%s bpftrace | flamefold fold -", filters[i]), FOLDED);
        expect_output(text("%s dtrace | flamefold fold -", filters[i]), FOLDED);
    }
}

Test(tracers, bpftrace_puts_the_kernel_innermost_and_other_keys_at_the_root)
{
    const char *kernel = "\n    vfs_read+9\n    entry_SYSCALL_64_after_hwframe+68\n";
    const char *user = "\n    read+18\n    main+243\n";
    const char *stack = "main;read;entry_SYSCALL_64_after_hwframe;vfs_read";
    expect_folded(text("@[%s, %s, web]: 5\n@[, %s, web]: 2\n@[, , idle]: 1\n", kernel, user, user),
                  "", text("idle 1\nweb;main;read 2\nweb;%s 5\n", stack));
    expect_folded(text("@[web, 41, %s, %s]: 5\n", user, kernel), "", text("web, 41;%s 5\n", stack));
}

Test(tracers, bpftrace_has_other_modes_for_stacks)
{
    expect_folded("@[\n\t55d0c4 add+3 (/opt/app)\n\t7f12a0 0x7f12a0 (/lib/libc.so.6)\n]: 4\n", "",
                  "[libc.so.6];add 4\n");
    expect_folded("@[\n55d0c4\n7f12a0\n]: 4\n", "", "0x7f12a0;0x55d0c4 4\n");
    const char *with_lines = "@[\n    [inlined] knead@oven.c:7\n    bake+3@oven.c:12\n]: 4\n";
    expect_folded(with_lines, "", "bake;knead 4\n");
    expect_folded(with_lines, "--no-inline", "bake 4\n");
}

Test(tracers, a_stack_that_bpftrace_could_not_unwind_is_truncated)
{
    write_file("in", "@[\n    knead+3\n    <unwind failure>\n]: 4\n@[\n    main+3\n]: 1\n");
    expect_output("flamefold top in --json | jq -c '[.truncated.weight, .functions[].name]'",
                  "[4,\"knead\",\"main\"]\n");
}

Test(tracers, each_map_of_bpftrace_is_an_event)
{
    const char *maps = "@bytes[\n    grow+1\n]: 4096\n@calls[\n    grow+1\n]: 2\n"
                       "@start[812]: 99182\n@took[\n    grow+1\n]:\n[2K, 4K)   3 |@@@ |\n";
    const char *notes = expect_folded(maps, "", "grow 4096\n");
    assert_contains(notes, "left out 1 entry of maps that have no stacks");
    assert_contains(notes, "left out 1 entry of maps that hold histograms");
    expect_folded(maps, "--event calls", "grow 2\n");
    write_file("in", "@[\n    grow+1\n]: count 2, average 4, total 8\n");
    expect_refusal("flamefold fold in", "in: line 1: the value is a histogram or a summary");
}

Test(tracers, a_stack_with_no_value_is_left_out)
{
    const char *marked = text("[incomplete recording] 0\n%s", FOLDED);
    assert_contains(expect_folded(text("%s@[\n    slice+1\n    ma", BPFTRACE), "", marked),
                    "the entry at line 18 has no value");
    expect_refusal("flamefold fold in --strict", "line 18");
    assert_contains(expect_folded(text("%s\n" FRAME("app`slice"), DTRACE), "", marked),
                    "the stack at line 14 has no value");
    expect_refusal("flamefold fold in --strict", "line 14");
}

Test(tracers, remarks_are_counted_and_are_no_frames)
{
    assert_contains(expect_folded(text("%sLost 7 events\n", BPFTRACE), "", FOLDED),
                    "starting with line 18: Lost 7 events");
    assert_contains(expect_folded(text("%s@[\n    slice+1\n]: -4\n", BPFTRACE), "", FOLDED),
                    "value is negative: 1, starting with line 18");
    assert_contains(expect_folded(text("%sdtrace: 9 drops on CPU 1\n", DTRACE), "", FOLDED),
                    "starting with line 13: dtrace: 9 drops");
}

Test(tracers, dtrace_has_modules_and_unnamed_code)
{
    expect_folded("\n" FRAME("genunix`read+0x4") FRAME("LM1`libc.so.1`_read+0x7")
                      FRAME("libz.so.1`0x7f20") FRAME("0x8051") VALUE(12),
                  "", "0x8051;[libz.so.1];_read;read 12\n");
    expect_output("flamefold top in --json | jq -r '.functions[0].module'", "genunix\n");
}

Test(tracers, dtrace_keeps_the_frames_of_a_runtimes_helper)
{
    expect_folded("\n" FRAME("java/lang/Object.wait") FRAME("libjvm.so`call+0x7")
                      VALUE(12) "\n" FRAME("Interpreter") FRAME("libjvm.so`call+0x7") VALUE(20),
                  "--runtime-frames", "call;Interpreter 20\ncall;java/lang/Object.wait 12\n");
}

Test(tracers, the_other_keys_of_dtrace_are_at_the_root)
{
    expect_folded("\n  web server    \n" FRAME("app`main") VALUE(12) "  sshd  \n" VALUE(20), "",
                  "sshd 20\nweb server;main 12\n");
    expect_folded("\n" FRAME("app`main") "  web         " VALUE(12), "", "web;main 12\n");
    expect_folded(HEADING "  web             812\n" FRAME("app`main") VALUE(12), "",
                  "web, 812;main 12\n");
}

Test(tracers, a_histogram_of_dtrace_is_no_weight)
{
    write_file("in", "\n" FRAME("app`main") "\n           value  ---- Distribution ---- count\n"
                                            "               2 |@@@@@@@@@@@@@@@@@@@@@@ 4    \n"
                                            "               4 |                       0    \n");
    expect_refusal("flamefold fold in", "in: line 4: the value is a histogram");
}

Test(tracers, a_pid_is_neither_a_value_nor_a_line_number)
{
    cr_assert_str_empty(expect_folded("\n       11\n" FRAME("app`bake")
                                          VALUE(12) "      813\n" FRAME("app`main")
                                              VALUE(20) "      814\n" VALUE(30),
                                      "", "11;bake 12\n813;main 20\n814 30\n"));
    expect_folded("7\napp`bake\n12\n813\napp`main\n20\n", "", "813;main 20\nbake 12\n");
    expect_folded("\n\n" VALUE(11) "\n" FRAME("app`bake") VALUE(12), "",
                  "[no frames] 11\nbake 12\n");
}

Test(tracers, folded_stacks_with_their_frames_stay_folded)
{
    expect_folded("app`main 4\napp`main;app`bake 3\n", "", "app`main 4\napp`main;app`bake 3\n");
}

Test(tracers, a_negative_sum_is_refused_as_such)
{
    write_file("in", "@bytes[\n    bake+3\n    main+9\n]: -30\n");
    expect_refusal("flamefold fold in", "line 1: the value is negative");
}
