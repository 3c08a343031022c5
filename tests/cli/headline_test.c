/* The report's first lines, and the tables that must tell the same story. */
#include "tests/support/shell.h"

SHELL_SUITE(headline);

#define LIB "@/usr/lib/libx.so"
#define KERNEL "@[kernel.kallsyms]"

static void expect_spots(const char *expected)
{
    expect_output("flamefold report in | sed '/^## /,$d' | grep '^- \\*\\*'", expected);
}

/* Ten leaves below `stack`, each with `weight`. */
static const char *scattered(const char *stack, const char *leaf, int weight)
{
    const char *lines = "";
    for (int i = 0; i < 10; i++)
        lines = text("%s%s;%s%d" LIB " %d\n", lines, stack, leaf, i, weight);
    return lines;
}

Test(headline, a_flat_profile_is_told_by_the_deepest_calls_that_hold_its_weight)
{
    write_stacks("in",
                 text("%s%s%s",
                      scattered("t;loop" LIB ";draw" LIB ";build" LIB ";compile" LIB, "pass", 45),
                      scattered("t;loop" LIB ";input" LIB ";decode" LIB, "block", 35),
                      scattered("t;loop" LIB ";layout" LIB, "measure", 20)));
    expect_spots(
        "- **45.0%** under `compile`\n- **35.0%** under `decode`\n- **20.0%** under `layout`\n");
    expect_output(
        "flamefold report in --json | jq -c '.hot_spots[0] | [.kind, .function, .total.weight]'",
        "[\"under\",\"compile\",450]\n");
}

Test(headline, two_functions_of_one_name_are_told_apart_by_their_modules)
{
    write_stacks("in", "t;main;work@/opt/a 70\nt;main;work@/opt/b 30\n");
    expect_spots("- **70.0%** in `work` of `a`\n- **30.0%** in `work` of `b`\n");
}

Test(headline, unnamed_code_is_charged_to_its_nearest_named_caller)
{
    write_stacks("in", "t;main;?;write_reply;? 55\nt;main;?;read_query;?;? 45\n");
    expect_output(
        "flamefold report in --json | jq -c '[.hot_spots[] | [.function, .total.weight]]'",
        "[[\"write_reply\",55],[\"read_query\",45]]\n");
}

Test(headline, a_runtimes_own_work_is_named_as_such)
{
    write_stacks("in", "java;Shop.load;java.util.Formatter.format 40\n"
                       "C2 CompilerThre;PhaseChaitin::Split@/jdk/libjvm.so 20\n"
                       "t;CompileBroker::invoke@/jdk/libjvm.so;LinearScan::run@/jdk/libjvm.so 15\n"
                       "GC Thread#0;trim_queue@/jdk/libjvm.so 25\n");
    expect_spots(
        "- **40.0%** in `Shop.load`, with 40.0% in its calls to `java.util.Formatter.format`\n"
        "- **35.0%** in the runtime's compiler\n- **25.0%** in garbage collection\n");
}

Test(headline, the_jvms_interpreter_is_no_story_for_what_it_calls)
{
    write_file(
        "in",
        "Interpreter;java.A.parse;java.A.lex 40\nInterpreter;java.B.check 35\nInterpreter 25\n");
    expect_spots("- **40.0%** in `java.A.lex`\n- **35.0%** in `java.B.check`\n- **25.0%** in "
                 "`Interpreter`\n");
    assert_contains(must_run("flamefold report in"),
                    "25.0% is in Java methods that were not compiled yet");
}

Test(headline, waits_say_who_waits_and_in_what)
{
    const char *sleep = "do_syscall" KERNEL ";schedule" KERNEL ";__schedule" KERNEL;
    write_stacks("in", text("web;serve;fetch;recv" LIB ";%s 40\n"
                            "closer;idle;cond_wait" LIB ";futex" LIB ";%s 30\n"
                            "syncer;idle;cond_wait" LIB ";futex" LIB ";%s 20\n"
                            "timer;sleep" LIB ";%s 10\n",
                            sleep, sleep, sleep, sleep));
    expect_spots(
        "- **50.0%** is `closer` and 1 other thread waiting in `cond_wait`, called by `idle`\n"
        "- **40.0%** is `web` waiting in `recv`, called by `fetch`\n"
        "- **10.0%** is `timer` waiting in `sleep`\n");
    assert_lacks(must_run("flamefold report in"), "busiest");
}

Test(headline, a_chain_of_start_up_frames_does_not_fill_the_table_by_total)
{
    write_stacks("in", "t;s1" LIB ";s2" LIB ";s3" LIB ";s4" LIB ";loop" LIB ";draw" LIB " 60\n"
                       "t;s1" LIB ";s2" LIB ";s3" LIB ";s4" LIB ";loop" LIB ";input" LIB " 40\n");
    expect_output(
        "flamefold report in --limit 3 | sed -n '/By total/,/details>$/p' | grep -o '`[a-z0-9]*`'",
        "`loop`\n`draw`\n`input`\n");
}

Test(headline, hot_paths_never_leave_out_own_code)
{
    const char *stack = "t";
    for (int i = 0; i < 30; i++)
        stack = text("%s;step%d", stack, i);
    write_stacks("in", text("%s 1\n", stack));
    expect_output("flamefold report in | sed -n '/^```text/,/^```$/p' | grep -c step", "30\n");
}

Test(headline, a_chain_of_own_functions_is_shortened_where_there_is_no_room)
{
    must_run("echo \"$(seq -s ';' -f 'a_function_with_a_long_name_%g' 900) 1\" >in");
    assert_contains(must_run("flamefold report in --max-length 3000"), " frames\n");
}

Test(headline, folded_waits_start_with_the_thread_and_enter_the_kernel_by_a_library)
{
    write_file("in", "app;main;loop;read;entry_SYSCALL_64;pipe_read;schedule;__schedule 7\n"
                     "disk;wait_on_page;schedule;__schedule 3\n");
    expect_spots("- **70.0%** is `app` waiting in `read`, called by `loop`\n- **30.0%** is `disk` "
                 "waiting in `wait_on_page`\n");
}

Test(headline, a_programs_own_worker_threads_are_no_garbage_collector)
{
    write_file("in", "main;WorkerThread::run;Image::blur 9\n");
    expect_spots("- **100.0%** in `Image::blur`\n");
}
