/* perf script text and folded stacks. */
#include "tests/support/shell.h"

SHELL_SUITE(texts);

static const char *expect_folded(const char *input, const char *options, const char *expected)
{
    write_file("in", input);
    return expect_output(text("flamefold fold in --names raw %s", options), expected);
}

#define FRAMES "\t          401136 leaf+0x16 (/srv/app)\n\t    7f00000271ca main (/srv/app)\n"

Test(texts, a_heading_may_have_any_fields_and_any_name)
{
    static const char *const headings[][2] = {
        {"app  1234 [001] 10.500000:     250000 cpu-clock: ", "app;tid 1234;main;leaf 250000"},
        {"app 1200/1234 10.500000001: cycles:ppp: ", "app;tid 1234;main;leaf 1"},
        {"Plex DLNA Serve 1234 [001] 10.5: 7 cycles:", "Plex DLNA Serve;tid 1234;main;leaf 7"},
        {"foobar [worker] 21332 cycles:", "foobar [worker];tid 21332;main;leaf 1"},
        {"worker 2  1234         30 cycles: ", "worker 2;tid 1234;main;leaf 30"},
        {"worker 2 1234 cycles:", "worker 2;tid 1234;main;leaf 1"},
        {"worker 1234 30 cycles:", "worker;tid 1234;main;leaf 30"},
        {"tmux: server   77 cpu/cycles,period=5/u: ", "tmux: server;tid 77;main;leaf 1"},
        {"a     5 10.5: ", "a;tid 5;main;leaf 1"},
        {"1234  1234 10.5: 3 ", "1234;tid 1234;main;leaf 3"},
        {":99    99 10.5: cycles:", "tid 99;tid 99;main;leaf 1"},
        {"add  1234 ", "add;tid 1234;main;leaf 1"},
        {"app ", "app;main;leaf 1"},
        {"", "main;leaf 1"},
    };
    for (size_t i = 0; i < COUNT_OF(headings); i++)
        cr_assert_str_empty(expect_folded(text("%s\n" FRAMES, headings[i][0]), "--group comm,tid",
                                          text("%s\n", headings[i][1])));
}

Test(texts, a_frame_may_have_brackets_and_spaces)
{
    expect_folded("app 1 1.5: cycles:\n"
                  "ffffffff81000010 do_work+0x4 ([kernel.kallsyms])\n"
                  "10 java.lang.String.hashCode ([JIT app cache])\n"
                  "20 f(int, void (*)(char)) const (/opt/my app (x86)/lib.so (deleted))\n"
                  "30 [unknown] (/opt/my app/libz.so.1)\n"
                  "40 [unknown] ([unknown])\n"
                  "50 helper+0x8 (inlined)\n"
                  "50 host+0x8 (/srv/app)\n"
                  "60 renamed (inlined)\n"
                  "70 g(int)\n",
                  "",
                  "app;g(int);renamed;host;helper;[unknown];[libz.so.1];f(int, void (*)(char)) "
                  "const;java.lang.String.hashCode;do_work 1\n");
}

Test(texts, source_rows_and_inlined_frames)
{
    const char *sample =
        "app 1 1.5: 9 cycles:\n\t50 helper+0x8\n  util.h:12 (inlined)\n\t50 host+0x8 (/srv/app)\n  "
        "app.c:30\n"
        "\t60 start (/lib/libc.so.6)\n  libc.so.6[60]\n\t70 _start (/srv/app)\n  ??:0\n";
    cr_assert_str_empty(expect_folded(sample, "", "app;_start;start;host;helper 9\n"));
    expect_folded(sample, "--no-inline", "app;_start;start;host 9\n");
    expect_output("flamefold report in --json | jq -c '.lines[0] | [.file, .line, .function]'",
                  "[\"util.h\",12,\"helper\"]\n");
}

Test(texts, samples_need_no_call_chain_or_blank_line)
{
    expect_folded(
        "# ========\n# hostname : box\n# ========\n#\n"
        "             app  12 [001] 1.5:     250000 cpu-clock:      7f707ff0892c strlen+0x2c "
        "(/lib/libc.so.6)\n"
        "             app  12 [001] 1.6:          3 page-faults:      401136 main (/srv/app)\n"
        "             app  12 [000] 1.7:     250000 cpu-clock:            401136 main (/srv/app)",
        "", "app;main 250000\napp;strlen 250000\n");
    expect_output("flamefold fold in --time 150ms.. --cpu 0; flamefold info in --json | jq -r "
                  "'.inputs[0].host'",
                  "app;main 250000\nbox\n");
    expect_folded("app 1 1.5: cycles:\n" FRAMES "app 1 1.6: cycles:\n" FRAMES
                  "app 1 1.7: cycles:\n",
                  "", "app 1\napp;main;leaf 2\n");
    assert_contains(expect_folded("app 1 1.5: cycles:\n" FRAMES "\napp 1 1.6: cycles:\n\t401136 le",
                                  "", "[incomplete recording] 0\napp;main;leaf 1\n"),
                    "it ends in the middle of line 6");
}

Test(texts, tracepoint_fields_feed_the_kernel_profiles)
{
    const char *trace = "my app 7 [000] 1.000000010: sched:sched_switch: prev_comm=my app "
                        "prev_pid=7 prev_prio=120 prev_state=D ==> "
                        "next_comm=swapper/0 next_pid=0 next_prio=120\n" FRAMES "\n"
                        "swapper 0 [000] 1.000000040: sched:sched_switch: swapper/0:0 [120] R ==> "
                        "my app:7 [120]\n\n"
                        "my app 7 [000] 1.000000045: kmem:mm_page_alloc: page=0x10 pfn=0x10 "
                        "order=1 migratetype=0 gfp_flags=GFP_USER\n" FRAMES "\n"
                        "my app 7 [000] 1.000000049: kmem:mm_page_free: page=0x11 pfn=17 order=0\n";
    expect_folded(trace, "", "my app 9\n");
    expect_folded(trace, "--event off-cpu", "my app;[uninterruptible];main;leaf 30\n");
    expect_folded(trace, "--event page-live", "my app;main;leaf 4096\n");
    expect_folded("app 7 1.000000010: PERF_RECORD_SWITCH OUT preempt\napp 7 1.000000030: "
                  "PERF_RECORD_SWITCH IN\n",
                  "--event off-cpu", "app;[preempted] 20\n");
}

Test(texts, perf_script_agrees_with_the_recording)
{
    need_perf();
    must_run(text("gcc -O0 \"$ROOT/tests/programs/bench.c\" -DROUNDS=5 -o bench && "
                  "perf record -q -N --no-bpf-event -e cpu-clock:u -g %s -d --sample-cpu ./bench",
                  perf_stack_option()));
    static const char *const fields[] = {"",
                                         "--header --ns",
                                         "-F +pid,+srcline",
                                         "-F -time",
                                         "-F -cpu,-time",
                                         "-F comm,tid,period,ip,sym",
                                         "-F -dso,-symoff",
                                         "-F +misc",
                                         "-F +addr"};
    const char *ours = "--no-inline --root '^main$'";
    const char *expected = must_run(text("flamefold fold perf.data %s", ours));
    assert_contains(expected, "bench;main;run_round;read_input ");
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        cr_assert_str_empty(
            expect_output(text("perf script %s 2>/dev/null | flamefold fold - %s", fields[i], ours),
                          expected),
            "%s", fields[i]);
    /* Every sample must be there, with its own leaf, however little is printed. */
    static const char *const sparse[] = {"-F tid,ip,sym",
                                         "-F period,ip,sym,dso",
                                         "-F ip,sym",
                                         "-F ip",
                                         "-G -F comm,pid,tid,ip,sym",
                                         "-G -F comm,ip,sym",
                                         "-G -F ip,sym",
                                         "-G -F +addr"};
    const char *top = "--weight samples --no-inline --json | jq -c '[.total.samples, "
                      ".functions[0].self.samples]'";
    expected = must_run(text("flamefold top perf.data %s", top));
    for (size_t i = 0; i < COUNT_OF(sparse); i++) {
        const char *got = must_run(text("perf script %s | flamefold top - %s", sparse[i], top));
        cr_assert(strncmp(got, expected,
                          strcspn(expected, strcmp(sparse[i], "-F ip") ? "\n" : ",") + 1) == 0,
                  "%s: %s, not %s", sparse[i], got, expected);
    }
}

/* perf pads an address to 16 columns, after a tab in a call chain and after a space without one. */
Test(texts, an_address_of_decimal_digits_is_no_line_number)
{
    cr_assert_str_empty(expect_folded("\n\t            9069\n\n\n\t            1167\n"
                                      "\t            9070\n\n",
                                      "", "0x9069 1\n0x9070;0x1167 1\n"));
    cr_assert_str_empty(expect_folded("             1167 a\n             1168 a\n"
                                      "             1170 b\n             1171 b\n",
                                      "", "a 2\nb 2\n"));
    cr_assert_str_empty(expect_folded("             1167\n             116a\n             1168\n",
                                      "--input-format perf-script",
                                      "0x1167 1\n0x1168 1\n0x116a 1\n"));
}

Test(texts, folded_weights_marks_and_names)
{
    assert_contains(expect_folded("a;b 2\na;b 0.25\na;c 1.5e1\n", "", "a;b 225\na;c 1500\n"),
                    "multiplied by 100");
    expect_output("printf 'a 12345678901.1\\nb 0.333333333333\\n' | flamefold fold -",
                  "a 12345678901100000\nb 333333\n");
    expect_output("printf 'a;b 30\\n\\357\\273\\277a;c 40\\n$ profile -f 30\\n' | flamefold fold -",
                  "a;b 30\na;c 40\n");
    expect_output("printf 'a;b 30\\na;c 40\\n' | cat -n | flamefold fold -", "a;b 30\na;c 40\n");
    write_file("whole", "a;b 1\n");
    expect_output("flamefold fold whole in whole", "a;b 425\na;c 1500\n");
    expect_folded("main;worker 1 30\nmain;worker 2 40\nmain;sha256\t5\n", "",
                  "main;sha256 5\nmain;worker 1 30\nmain;worker 2 40\n");
    expect_folded("java;App.run_[j];App.step_[i];read_[k] 3\n", "--no-inline",
                  "java;App.run;read 3\n");
    expect_output("flamefold report in --json | jq -c '[.own_code[].name]'", "[\"App.step\"]\n");
    expect_folded("a;[libc.so.6] 1\na;[unknown] 1\na;b 2\n", "",
                  "a;[libc.so.6] 1\na;[unknown] 1\na;b 2\n");
    expect_output("flamefold top in --json | jq -c '[.unit, .unnamed.weight]'",
                  "[\"unknown\",2]\n");
    write_file("in", "a 9223372036854775807\na;b 0.5\n");
    expect_refusal("flamefold fold in", "more than 2^63");
}

Test(texts, two_columns_are_for_diff)
{
    write_file("in", "main;a 1001 1001\nmain;b 500 2500\nmain;c 700 0\n");
    expect_output("flamefold diff - --json <in | jq -c '[.total.before, .total.after, "
                  ".regressions[].function]'",
                  "[2201,3501,\"b\"]\n");
    expect_refusal("flamefold fold in", "every line ends in two numbers");
    expect_output("flamefold fold in --input-format folded", "main;a 1001 1001\nmain;b 500 2500\n");
}

Test(texts, what_is_not_understood_is_counted_or_refused)
{
    assert_contains(
        expect_folded("a;b 1\na;c 2\nSegmentation fault\na;d -3\na;e 4\n", "",
                      "a;b 1\na;c 2\na;e 4\n"),
        "skipped 2 lines that could not be understood, starting with line 3: Segmentation fault");
    must_run("(seq 30 | sed 's/^/a;b /'; seq 20 | sed 's/.*/not a stack/') >in");
    expect_refusal("flamefold fold in",
                   "line 31: 'not a stack' is not folded, nor are 19 more of its 50 lines");
    expect_output("flamefold fold in --input-format folded", "a;b 465\n");
    static const char *const others[][2] = {
        {" Performance counter stats for 'ls':\n\n  0.5 msec task-clock\n  77 page-faults # 12\n",
         "output of perf stat"},
        {"{\n\"a;b\": 1\n}\n", "JSON"},
        {"<!doctype HTML>\n<p>error;code 404\n", "an HTML page"},
        {"<svg xmlns='http://www.w3.org/2000/svg'/>", "SVG image with no frames"},
        {"Dear all,\nsee you in room 5\n", "no known kind of profile"},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        write_file("in", others[i][0]);
        expect_refusal("flamefold fold in", others[i][1]);
        expect_refusal("flamefold fold in", "perf-script, folded-diff, folded)");
    }
    write_file("in", "app 1 1.5: cpu-clock:\n" FRAMES);
    expect_refusal("sed 's/cpu-clock/5 &/' in | flamefold fold - in", "another unit");
}

Test(texts, every_saved_form_gives_the_same)
{
    static const char *const forms[] = {
        "cat",
        "gzip",
        "zstd",
        "gzip | zstd",
        "sed 's/$/\\r/'",
        "tr '\\n' '\\r'",
        "(printf '\\357\\273\\277'; cat)",
        "sed 's/$/\\r/' | iconv -f UTF-8 -t UTF-16",
        "iconv -f UTF-8 -t LATIN1",
        "sed G",
        "sed 's/$/  /'",
        "sed 's/^[ \\t]*//'",
        "(echo 'Profile of run 3'; echo; cat)",
        "(echo '$ profile ./server -n 20'; cat)",
        "(echo 'See this:'; echo '```text'; cat; echo '```'; echo Thanks)",
        "cat -n",
        "nl -s ' '",
        "sed 's/^/\\t/'",
        "(echo '(venv) me@box:~/x$ head -n 20'; cat)",
        "awk '{ print NR \" | \" $0 }'",
        "head -c -1",
    };
    write_file("script", "app 1 1.5: 3 cycles:\n\t10 café (/a)\n\t20 main (/a)\n\napp 1 1.6: 4 "
                         "cycles:\n\t30 b (/a)\n\t20 main (/a)\n");
    write_file("folded", "app;main;b 1\napp;main;café 3\napp;main;b 3\n");
    write_file(
        "in", "<svg>\n<g><title>all (7 samples, 100%)</title><rect x='0' y='9' width='7'/></g>\n"
              "<g><title>app (7 samples, 100%)</title><rect x='0' y='8' width='7'/></g>\n"
              "<g><title>main (7 samples, 100%)</title><rect x='0' y='7' width='7'/></g>\n"
              "<g><title>b (4 samples, 57%)</title><rect x='0' y='6' width='4'/></g>\n"
              "<g><title>café (3 samples, 43%)</title><rect x='4' y='6' width='3'/></g>\n</svg>\n");
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        for (const char *const *file = (const char *const[]){"script", "folded", "in", NULL}; *file;
             file++)
            expect_output(text("{ %s; } <%s | flamefold fold -", forms[i], *file),
                          "app;main;b 4\napp;main;café 3\n");
    /* Folded stacks are left out, since with such numbers they are still folded stacks. */
    expect_output("grep -n '' script | flamefold fold - && grep -n . in | flamefold fold -",
                  "app;main;b 4\napp;main;café 3\napp;main;b 4\napp;main;café 3\n");
}

Test(texts, utf16_keeps_its_rare_characters_and_marks_its_broken_ones)
{
    /* A pair of surrogates, each half alone, a mark from joining two files, and an odd byte. */
    must_run("u() { printf \"$1\" | iconv -t UTF-16LE; }; { printf '\\377\\376'; u 'a;b';"
             "printf '\\75\\330\\0\\336'; u ' 1\\ra;c'; printf '\\75\\330'; u ' 2\\r\\n';"
             "printf '\\377\\376'; u 'a;d'; printf '\\0\\336'; u ' 3\\n'; printf x; } >in");
    cr_expect_str_empty(
        expect_output("flamefold fold in", "a;b\U0001f600 1\na;c\ufffd 2\na;d\ufffd 3\n"));
    /* Many blocks, whose ends fall within characters and line ends. */
    expect_output("seq 100000 | sed 's/.*/a;\u6f22 1\\r/' | iconv -f UTF-8 -t UTF-16 |"
                  "flamefold fold -",
                  "a;\u6f22 100000\n");
}

static uint32_t next_random(uint32_t *seed)
{
    *seed = *seed * 1664525 + 1013904223;
    return *seed >> 8;
}

/* The expected lines are added up and sorted by awk and sort. */
Test(texts, random_profiles_survive_every_stored_form)
{
    static const char *const names[] = {
        "main",        "f",
        "a b",         "thread 12",
        "x:y",         "<script>alert(1)</script>",
        "]]>",         "&amp",
        "\"quoted'",   "back\\slash",
        "`tick`|pipe", "日本語",
        "😀",           "std::map<int, int>::at(int const&) const",
        "# 1",         "12",
        "-",           "all",
        "{{title}}",   "%s%n",
        "semi;colon",
    };
    for (uint32_t seed = 1; seed <= 25; seed++) {
        struct buffer samples = {0}, stacks = {0};
        uint32_t state = seed;
        for (uint32_t count = 1 + next_random(&state) % 60; count > 0; count--) {
            uint32_t weight = 1 + next_random(&state) % (count % 2 ? 9 : 1000000);
            const char *stack = "";
            buffer_printf(&samples, "t 1 1.5: %u cycles:\n", weight);
            for (uint32_t depth = 1 + next_random(&state) % 6; depth > 0; depth--) {
                const char *name = names[next_random(&state) % COUNT_OF(names)];
                buffer_printf(&samples, "\t10 %s (/a)\n", name);
                stack = text(";%s%s", strchr(name, ';') ? "semi:colon" : name, stack);
            }
            buffer_printf(&stacks, "t%s\t%u\n", stack, weight);
        }
        write_bytes("in", buffer_span(&samples));
        write_bytes("stacks", buffer_span(&stacks));
        const char *expected = must_run("awk -F '\\t' '{ sum[$1] += $2 } END { for (s in sum) "
                                        "print s FS sum[s] }' stacks | sort | tr '\\t' ' '");
        must_run("flamefold save in -o a.pb.gz && flamefold graph in --names raw --max-size 0 -o "
                 "a.svg && flamefold fold in --names raw -o a.folded");
        for (const char *const *file =
                 (const char *const[]){"in", "a.pb.gz", "a.svg", "a.folded", NULL};
             *file; file++)
            expect_output(text("flamefold fold %s --names raw", *file), expected);
        const char *functions =
            "--names raw --json | jq -c '[.functions[] | [.name, .self, .total]]'";
        for (const char *const *file = (const char *const[]){"a.pb.gz", "a.svg", NULL}; *file;
             file++)
            expect_output(text("flamefold top %s %s", *file, functions),
                          must_run(text("flamefold top in %s", functions)));
        buffer_free(&samples);
        buffer_free(&stacks);
    }
}
