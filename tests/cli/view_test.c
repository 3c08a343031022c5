#include <stdlib.h>

#include "tests/support/recorder.h"

SHELL_SUITE(view);

static void expect_fold(const char *stacks, const char *options, const char *expected)
{
    write_stacks("in", stacks);
    expect_output(text("flamefold fold in --group none %s", options), expected);
}

Test(view, filters_see_whole_stacks_before_frames_are_removed)
{
    const char *stacks =
        "t;main;parse;lex 1\nt;main;parse;alloc 2\nt;main;draw;alloc 4\nt;main 8\n";
    expect_fold(stacks, "--focus '^pa'", "main;parse;alloc 2\nmain;parse;lex 1\n");
    expect_fold(stacks, "--focus lex --focus draw", "main;draw;alloc 4\nmain;parse;lex 1\n");
    expect_fold(stacks, "--ignore 'lex|draw'", "main 8\nmain;parse;alloc 2\n");
    expect_fold(stacks, "--hide 'parse|draw'", "main 8\nmain;alloc 6\nmain;lex 1\n");
    expect_fold(stacks, "--root alloc --focus draw", "alloc 4\n");
    expect_fold(stacks, "--hide parse --focus parse --ignore lex", "main;alloc 2\n");
    expect_fold(stacks, "--hide .", "[no frames] 15\n");
    expect_fold(stacks, "--reverse",
                "alloc;draw;main 4\nalloc;parse;main 2\nlex;parse;main 1\nmain 8\n");
    expect_fold(stacks, "--weight samples --root parse", "parse;alloc 1\nparse;lex 1\n");
}

Test(view, folds_recursion_and_cycles)
{
    expect_fold("t;m;f;f;f 1\nt;m;a;b;a;b;c 2\nt;m;a;b;a 4\nt;m;a;b;a;d;b 8\n", "--fold-recursion",
                "m;a 4\nm;a;b;c 2\nm;a;d;b 8\nm;f 1\n");
}

Test(view, does_not_take_look_alikes_for_recursion)
{
    expect_fold("t;?@/lib/c.so;?@/lib/c.so;main;?@/lib/c.so 1\nt;call<A>;own;call<B> 2\n",
                "--fold-recursion", "[c.so];main;[c.so] 1\ncall<>;own;call<> 2\n");
}

/* The reference folds each stack on its own, in the plainest way. */
Test(view, folds_random_stacks_as_one_at_a_time_would)
{
    struct buffer stacks = {0};
    unsigned seed = 7;
    for (int line = 0; line < 2000; line++) {
        buffer_add_text(&stacks, "t");
        for (int depth = 1 + rand_r(&seed) % 12; depth > 0; depth--)
            buffer_printf(&stacks, ";%c", 'a' + rand_r(&seed) % 5);
        buffer_printf(&stacks, " %d\n", 1 + rand_r(&seed) % 9);
    }
    write_bytes("stacks", buffer_span(&stacks));
    const char *expected =
        must_run("awk '{ s = \"\"; for (i = 3; i <= length($1); i += 2) { f = substr($1, i, 1); at "
                 "= index(s, f);"
                 "s = at ? substr(s, 1, at) : s \";\" f } sum[substr(s, 2)] += $2 }"
                 "END { for (s in sum) print s, sum[s] }' stacks | sort");
    expect_fold(buffer_text(&stacks), "--fold-recursion", expected);
    buffer_free(&stacks);
}

Test(view, collapses_each_run_of_library_frames)
{
    const char *stacks = "t;start@/lib/c.so;init@/lib/c.so;main;std::sort<T>;std::swap<T>;less;a@/"
                         "lib/c.so;b@[kernel.kallsyms] 1\n";
    expect_fold(stacks, "--collapse-libs", "start;main;std::sort<>;less;a 1\n");
    expect_fold(stacks, "--collapse-libs --own 'c\\.so|swap'",
                "start;init;main;std::swap<>;less;a;b 1\n");
}

Test(view, counts_recursion_once_in_totals)
{
    write_stacks("in", "t;main;f;g@/lib/g.so;f 3\nt;main;f;f 4\nt;main;g@/lib/g.so 1\nt;main 2\n");
    expect_output("flamefold top in --json | jq -r '.functions[], .modules[] | \"\\(.name) "
                  "\\(.self.weight) \\(.total.weight)\"'",
                  "f 7 7\nmain 2 10\ng 1 4\nmain 9 10\ng.so 1 4\n");
    expect_output("flamefold top in --sort total --limit 1 --json | jq -r '.functions[].name'",
                  "main\n");
}

Test(view, lines_are_sorted_and_merged_by_their_text)
{
    expect_fold("t;a;x 1\nt;a.b 2\nt;a 4\nt;a@/other 8\nt;a~ 16\n", "",
                "a 12\na.b 2\na;x 1\na~ 16\n");
}

static void record_threads(void)
{
    struct recorder r = {0};
    add_comm(&r, 1000, 10, 10, "server", false);
    add_comm(&r, 1000, 10, 11, "worker-0", false);
    add_comm(&r, 1000, 10, 12, "worker-1", false);
    add_comm(&r, 1000, 20, 20, "worker-7", false);
    add_sample(&r, 1100, .tid = 11, .ip = 1, .cpu = 0, .period = 1);
    add_sample(&r, 1200, .tid = 12, .ip = 1, .cpu = 1, .period = 2);
    add_sample(&r, 1300, .pid = 20, .ip = 1, .cpu = 2, .period = 4);
    add_sample(&r, 1400, .tid = 13, .ip = 1, .cpu = 1, .period = 8);
    save_recording(&r, "in");
}

Test(view, groups_by_thread_pool_process_and_cpu)
{
    record_threads();
    expect_output("flamefold fold in",
                  "tid 13;0x1 8\nworker-0;0x1 1\nworker-1;0x1 2\nworker-7;0x1 4\n");
    expect_output("flamefold fold in --group pool",
                  "tid 13;0x1 8\nworker-*;0x1 3\nworker-7;0x1 4\n");
    expect_output("flamefold fold in --group process,cpu",
                  "server;cpu 0;0x1 1\nserver;cpu 1;0x1 10\nworker-7;cpu 2;0x1 4\n");
    expect_output("flamefold fold in --group pid,tid --tid 11,20",
                  "pid 10;tid 11;0x1 1\npid 20;tid 20;0x1 4\n");
}

Test(view, selects_by_process_name_cpu_and_time)
{
    record_threads();
    const char *cases[][2] = {
        {"--pid 10", "11"},       {"--comm worker-0,worker-7", "5"}, {"--comm 'worker-*'", "3"},
        {"--cpu 1-2", "14"},      {"--time 200ns..0.4us", "6"},      {"--time ..200ns", "1"},
        {"--time 300ns..", "12"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_output(text("flamefold fold --group none %s in", cases[i][0]),
                      text("0x1 %s\n", cases[i][1]));
    expect_refusal("flamefold graph in --time 1s..2s", "--time or --cpu leaves out every sample");
    expect_refusal("flamefold graph in --pid 99", "the filters leave out all 4 samples");
}

Test(view, refuses_to_select_by_what_was_not_recorded)
{
    write_stacks("in", "t;main 1\n");
    expect_refusal("flamefold fold in --pid 1", "--pid cannot be used");
    expect_refusal("flamefold fold in --cpu 0", "in: --cpu cannot be used");
    expect_refusal("flamefold fold in --group cpu", "in: --group cpu cannot be used");
    expect_refusal("flamefold fold in --time 0..1s", "in: --time cannot be used");
}

static void record_events(const char *first, const char *second, const char *third)
{
    struct recorder r = {.events = {{first}, {second, .config = 1}, {third, .config = 2}}};
    add_sample(&r, 1, .event = 1, .ip = 1, .period = 10);
    add_sample(&r, 2, .event = 2, .ip = 1, .period = 200);
    save_recording(&r, "in");
}

Test(view, never_adds_different_events)
{
    record_events("faults", "cycles:u", "cycles:kpp");
    const char *note = expect_output("flamefold fold in --group none", "0x1 10\n");
    assert_contains(note, "cycles:u: this event is shown; --event picks another: cycles:kpp");
    expect_output("flamefold fold in --group none --event cycles:k", "0x1 200\n");
    expect_refusal("flamefold fold in --event cycles", "several events match 'cycles'");
    expect_refusal("flamefold fold in --event cyc",
                   "no event 'cyc'; the input has faults, cycles:u, cycles:kpp");
    expect_refusal("flamefold graph in --event faults", "the chosen event has no samples");

    record_events("faults", "cycles", "cycles");
    expect_output("flamefold fold in --group none --event cycles", "0x1 10\n");
    expect_output("flamefold fold in --group none --event 'cycles#2'", "0x1 200\n");
}

Test(view, adds_the_core_kinds_of_a_hybrid_cpu)
{
    record_events("cpu_core/instructions/", "cpu_atom/cycles/P", "cpu_core/cycles/P");
    expect_output("flamefold fold in --group none", "0x1 210\n");
    expect_output("flamefold fold in --group none --event cycles", "0x1 210\n");
    expect_output("flamefold fold in --group none --event cpu_core/cycles/P", "0x1 200\n");
}

Test(view, walks_a_very_deep_stack_without_recursion)
{
    struct buffer stack = {0};
    buffer_add_text(&stack, "t");
    for (int depth = 0; depth < 50000; depth++)
        buffer_printf(&stack, ";f%d", depth);
    buffer_add_text(&stack, " 3\n");
    write_stacks("in", buffer_text(&stack));
    expect_output("ulimit -s 512; flamefold fold in --fold-recursion", buffer_text(&stack));
    expect_output("ulimit -s 512; flamefold graph in --reverse && flamefold top in --json | jq "
                  "'.functions | length'",
                  "50000\n");
    buffer_free(&stack);
}
