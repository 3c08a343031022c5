/* Good text must not be repaired, and text that is no profile must not pass for one. */
#include "tests/support/shell.h"

SHELL_SUITE(as_written);

static void expect_unchanged(const char *stacks)
{
    write_file("in", stacks);
    assert_lacks(expect_output("flamefold fold in --names raw", stacks), "ignored");
}

Test(as_written, stacks_that_look_like_pasted_text_are_stacks)
{
    expect_unchanged("101:worker;a 1\n102:worker;a 2\n103:worker;a 3\n104:worker;a 4\n");
    expect_unchanged("7 a;f 1\n8 b;f 2\n9 c;f 3\n");
    expect_unchanged("$ sh;main 5\napp;main 3\n");
    expect_unchanged("$ sh 2\n$ sh -c x;main 5\nme@box:~$ ls;main 3\n");
    expect_unchanged("# 1;main 5\n> 2;main 3\n");
    expect_unchanged("C2 Compiler Thread 30\njava;main 5\n");
    expect_unchanged("```;main 5\n|;main 3\n~~~;main 1\n");
    expect_unchanged("a\u00a0b;c \u00a0d 5\n");
    expect_output("printf 'my app;a\u00a05\\n' | flamefold fold -", "my app;a 5\n");
    expect_output("printf 'a;b 1\\nme@box:~$ sleep 100\\n' | flamefold fold -", "a;b 1\n");
    expect_unchanged("{closure};events: 5\n");
    write_file("in", "title\n101:worker;a 1\n102:worker;a 2\n103:worker;a 3\n");
    expect_output("flamefold fold in", "101:worker;a 1\n102:worker;a 2\n103:worker;a 3\n");
    write_file("in", "1:a;f 1\n2:a;f 2\n3:a;f 3\n");
    assert_contains(expect_output("flamefold fold in", "1:a;f 1\n2:a;f 2\n3:a;f 3\n"),
                    "each line starts with a rising number");
}

Test(as_written, consecutive_ids_are_no_line_numbers)
{
    static const char *const lines[] = {
        "%5d      5572277d115c spin\\n", "%10d      5572277d115c spin (/app)\\n",
        "%5d \\n\\t    5572277d115c spin\\n\\n",
        "      %3d:worker  77 1.5: cycles:      5572277d115c spin\\n"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        for (int first = 1; first < 1000; first += 100)
            cr_assert_str_empty(
                expect_output(
                    text("printf '%s' $(seq %d %d) | flamefold top - --strict --json | jq -c "
                         "'[.total.samples, .functions[0].name]'",
                         lines[i], first, first + 11),
                    "[12,\"spin\"]\n"),
                "%s", lines[i]);
    expect_output("(echo '$ perf script'; printf '%5d      5572277d115c spin\\n' 7 8 9) | "
                  "flamefold fold - --group tid",
                  "tid 7;spin 1\ntid 8;spin 1\ntid 9;spin 1\n");
    expect_output(
        "printf '    5572277d115c %s (/a)\\n' a b c | sed 's/^/ /' | cat -n | flamefold fold -",
        "a 1\nb 1\nc 1\n");
}

/* The names reach `fold` through a pprof file, in which they are mere strings. */
Test(as_written, whatever_fold_writes_reads_back)
{
    static const char *const names[] = {"Error",
                                        "totals:",
                                        "$ run -n",
                                        "# note",
                                        " lead",
                                        "trail ",
                                        "f_[k]",
                                        "<svg id=\"flamefold\"",
                                        "<trace>",
                                        "events {",
                                        "PERFILE2",
                                        "1  x",
                                        "\u00a0x",
                                        "\ufeffx",
                                        "app 1 1.5: cycles:",
                                        "worker 1",
                                        "1 a 2 b 3 c",
                                        "12",
                                        "```"};
    static const char *const stacks[] = {"locations: 1", "locations: [1, 2]", "locations: [2, 1]"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        for (size_t j = 0; j < COUNT_OF(stacks); j++) {
            const char *name = names[i];
            write_pprof("in", text("n|%s|job 2", name),
                        text("sample_types { type: 1 } samples { %s values: 404 } %s "
                             "functions { id: 1 name: 2 } functions { id: 2 name: 3 } "
                             "locations { id: 1 lines { function: 1 } } "
                             "locations { id: 2 lines { function: 2 } }",
                             stacks[j], j ? "samples { locations: 2 values: 5 }" : ""));
            const char *first = must_run("flamefold fold in --names raw | tee out");
            assert_contains(first, name);
            expect_output("flamefold fold out --names raw --strict", first);
        }
    }
}

Test(as_written, a_name_does_not_depend_on_where_it_stands)
{
    must_run("seq 20000 | sed 's/.*/main;filler 1/' >filler");
    expect_output("(cat filler; printf 'main;\\033[38:5:1mred\\033(B\\033[m \\033[1m5\\033[m\\n') "
                  "| flamefold fold -",
                  "main;filler 20000\nmain;red 5\n");
    expect_output(
        "(seq 9000 | sed 's/.*/a 1 1.5: cycles:\\n\\t10 f\\n/'; "
        "printf 'a 1 1.5: cycles:\\n\u00a0\u00a0 10 x\u00a0y (/a)\\n') | flamefold fold -",
        "a;f 9000\na;x\u00a0y 1\n");
}

Test(as_written, a_name_is_one_in_latin1_and_utf8)
{
    write_file("in", "caf\xe9 1 1.5: cycles:\n\t10 th\xe9 (/\xe9)\n\n"
                     "caf\u00e9 1 1.5: cycles:\n\t10 th\u00e9 (/\u00e9)\n");
    expect_output(
        "flamefold top in --comm caf\u00e9 --json | jq -c '[.functions[] | [.name, .self.weight]]'",
        "[[\"th\u00e9\",2]]\n");
}

Test(as_written, empty_stacks_and_long_lines_are_valid)
{
    write_file("in", " 4\nmain (a.py:1);f (a.py:2) 6\n");
    cr_assert_str_empty(expect_output("flamefold fold in --strict --names raw",
                                      "[no frames] 4\nmain (a.py:1);f (a.py:2) 6\n"));
    expect_output(
        "(echo 'My profile:'; cat in; echo ' 1') | flamefold top - --json | jq .total.weight",
        "11\n");
    expect_output("(seq -s ';' -f '%0500gx' 3000 | sed 's/$/ 7/'; echo 'a;b 2') | "
                  "flamefold fold - | cut -d ' ' -f 2",
                  "7\n2\n");
}

Test(as_written, other_profilers_are_refused_by_name)
{
    static const char *const others[][2] = {
        {"# callgrind format\nversion: 1\npid: 7\nevents: Ir\nfn=(1) a\n0 5\n+1 3\n* 4\n+2 9\n* "
         "1\n+1 1\n"
         "+1 2\n+1 2\n+1 2\n+1 2\n+1 2\n+1 2\ntotals: 9\n",
         "callgrind"},
        {"version: 1\npid: 7\ncmd: sh -c a;b 1\npart: 1\nevents: Ir\nsummary: 9\n", "callgrind"},
        {"desc: (none)\ncmd: ./a 1\ntime_unit: i\nsnapshot=0\n", "massif; ms_print"},
        {"  9 function calls in 0.1 seconds\n\n   ncalls  tottime  percall\n", "cProfile"},
        {"\373\251\3\372\1~", "cProfile"},
        {"heap_v2/524288\n  t*: 1: 2 [0: 0]\n@ 0x1 0x2\n", "jeprof --collapsed"},
        {"heap profile: 1: 2 [3: 4] @ heap/1048576\n", "pprof -proto"},
        {"{\"meta\":{\"interval\":1,\"version\":24},\"threads\":[]}", "Firefox"},
        {"Bad Gateway 502\nError 500\n", "no known kind"},
        {"Error 404\n", "no known kind"},
        {"error code: 1020", "no known kind"},
        {"HTTP/1.1 503\n", "no known kind"},
        {"Process exited with 1\n", "no known kind"},
        {"MemFree: 12\nCached: 5\n", "no known kind"},
        {"0.5 1.5 3\n0.7 1.2 4\n", "no known kind"},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        write_file("in", others[i][0]);
        expect_refusal("flamefold top in", others[i][1]);
    }
    expect_unchanged("my app 404\n");
    expect_unchanged("Error::new 5\n");
    expect_unchanged("exit 5\n");
    expect_unchanged("drawRect: 5\nmain 3\n");
}
