#include "tests/support/recorder.h"

SHELL_SUITE(report);

#define ORDERS "$ROOT/fixtures/orders.data --symfs $ROOT/fixtures/root"

Test(report, leads_with_own_code_and_the_calls_that_it_makes)
{
    write_stacks("in", "t;main;parse;std::match;std::step 50\nt;main;parse;std::match;less "
                       "10\nt;main;parse;std::copy;std::step 20\n"
                       "t;main;parse 5\nt;std::gc 15\n");
    const char *report = must_run("flamefold report in");
    assert_contains(report, "):\n\n- **75.0%** in `parse`, with 50.0% in its calls to "
                            "`std::match`\n- **15.0%** in `std::gc`\n- **10.0%** in `less`\n"
                            "- In all, 15.0% is in stacks with none of your code\n");
    assert_contains(report, "| `parse` | `std::match` 50.0%, `std::copy` 20.0%, itself 5.0% |");
    assert_contains(report, "| 70.0% | `std::step` | `std::match` 50.0%, `std::copy` 20.0% |");
    assert_contains(report, "```text\n100.0%  t\n 85.0%    main\n 85.0%      parse\n 60.0%        "
                            "std::match\n 10.0%          less\n"
                            " 20.0%        std::copy\n 15.0%    std::gc\n```");
}

Test(report, source_lines_are_the_ones_that_addr2line_gives)
{
    const char *probe = "$ROOT/fixtures/root/opt/demo/probe";
    uint64_t address = symbol_address(probe, "leaf") + 8;
    struct recorder r = {0};
    add_binary(&r, probe, "/opt/demo/probe", 0);
    add_sample(&r, 1, .ip = address);
    save_recording(&r, "in");
    const char *line = must_run(
        text("addr2line -e %s 0x%lx | sed 's/.*://; s/ .*//' | tr -d '\\n'", probe, address));
    const char *command = "flamefold report in --symfs $ROOT/fixtures/root";
    assert_contains(must_run(command), text("| `/opt/demo/src/probe.c:%s` | `leaf` |", line));
    assert_contains(
        must_run(
            text("%s --source-root /opt/demo --source-url 'https://example.com/a b'", command)),
        text("[`src/probe.c:%s`](https://example.com/a%%20b/src/probe.c#L%s)", line, line));
    assert_contains(must_run(text("%s --source-root /opt/demo/src --source-url "
                                  "'https://example.com/?f={path}&n={line}' --output-format html",
                                  command)),
                    text("<a href=\"https://example.com/?f=probe.c&amp;n=%s\">", line));
}

Test(report, health_names_each_problem_with_its_remedy)
{
    struct recorder r = {0};
    add_mmap(&r, 0, 10, 0x1000, 0x1000, 0, "/app/stripped", 0);
    add_sample(&r, 1, .chain = USER_CHAIN(0x1001, 0xbad));
    add_record(&r, PERF_LOST, 0, 2, WORDS(1, 9));
    save_recording(&r, "in");
    const char *report = must_run("flamefold report in");
    const char *expected[] = {"Only 1 sample", "100.0% has no function name", "--symbol-dir",
                              "lost 9 records", "-fno-omit-frame-pointer"};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_contains(report, expected[i]);
    assert_contains(
        must_run("flamefold report $ROOT/fixtures/probe.data --symfs $ROOT/fixtures/root"),
        "is in truncated stacks");
    assert_lacks(strstr(must_run("flamefold report " ORDERS), "## Health"), "**");
}

Test(report, stays_within_its_length_and_says_what_was_cut)
{
    struct buffer stacks = {0};
    for (int i = 0; i < 3000; i++)
        buffer_printf(&stacks, "t;main;f%d_%0400d %d\n", i, i, i + 1);
    write_stacks("in", buffer_text(&stacks));
    buffer_free(&stacks);
    const char *commands[] = {"flamefold report in --limit 0",
                              "flamefold report in --max-length 3000"};
    const size_t limits[] = {65536, 3000};
    for (int i = 0; i < 2; i++) {
        assert_contains(must_run(commands[i]), "each table was cut to");
        must_run(text("test $(%s | LC_ALL=C.UTF-8 wc -m) -le %zu", commands[i], limits[i]));
    }
    expect_refusal("flamefold report in --max-length 100", "cannot be cut to 100");
}

Test(report, a_directory_gets_the_whole_set)
{
    expect_output("flamefold report " ORDERS " -o a/b/ && ls a/b",
                  "flame.svg\nindex.html\nprofile.pb.gz\nreport.json\nreport.md\n");
    assert_contains(read_bytes("a/b/report.md").at, "![Flame graph](flame.svg)");
    expect_output("flamefold fold a/b/profile.pb.gz", must_run("flamefold fold " ORDERS));
    expect_refusal("flamefold report a/b/profile.pb.gz -o a/b", "this is an input");
}

Test(report, templates_can_be_replaced_and_an_unknown_slot_is_an_error)
{
    write_stacks("in", "t;{{health}} 1\n");
    must_run("mkdir t");
    write_file("t/report.md", "## {{ title }}\r\n{{functions}}\n");
    write_file("t/graph.css", "/* mine */");
    const char *report = must_run("flamefold report in --templates t --title 'Fix #1'");
    assert_contains(report, "## `Fix #1`\n| Self |");
    assert_contains(report, "`{{health}}`");
    assert_contains(must_run("flamefold report in --templates t --output-format html"),
                    "<h2>Profile report</h2>\n<table>");
    assert_contains(must_run("flamefold graph in --templates t -o -"), "/* mine */");
    write_file("t/report.md", "\n\n{{nothing}}\n");
    expect_refusal("flamefold report in --templates t",
                   "t/report.md: line 3: there is no slot named 'nothing'");
}

Test(report, redaction_takes_paths_out_of_names_and_nothing_else)
{
    write_stacks("in", "t;Lazy:*/home/al ice/q.js;g [../alice/y.rb];h "
                       "(C:\\Users\\alice\\a.py:3);{at /home/alice/a.cc}::operator/;"
                       "A::operator /;net/http/pprof.Index 1\n");
    expect_output("flamefold fold in --redact --names raw",
                  "t;Lazy:*q.js;g [y.rb];h (a.py:3);{at a.cc}::operator/;A::operator "
                  "/;net/http/pprof.Index 1\n");
    assert_lacks(must_run("flamefold report " ORDERS " --redact --source-url https://example.com"),
                 "example.com");
}

Test(report, redaction_reaches_every_output)
{
    struct recorder r = {0};
    add_text_feature(&r, FEATURE_HOSTNAME, "secret-host");
    add_text_feature(&r, FEATURE_VERSION, "6.1.secret");
    add_binary(&r, "$ROOT/fixtures/root/opt/demo/probe", "/home/secret/probe", 0);
    add_mmap(&r, 0, 10, 0x1000, 0x1000, 0, "//anon", 0);
    add_mmap(&r, 0, 10, 0x2000, 0x1000, 0, "/home/secret/other", 0);
    add_build_id(&r, "/home/secret/other", "0123456789abcdef");
    add_sample(&r, 1,
               .chain = USER_CHAIN(symbol_address("$ROOT/fixtures/root/opt/demo/probe", "leaf"),
                                   0x1008, 0x2008));
    must_run(
        "mkdir secret; cp $ROOT/fixtures/root/opt/demo/probe secret; cp secret/probe secret/other;"
        "echo '1000 10 JS:*run /home/secret/app.js:1' >secret/perf-10.map");
    save_recording(&r, "secret/in");
    const char *all =
        "for c in 'report -o out/' 'info --maps --json' info top 'fold --names raw' 'save -o "
        "out/x.speedscope.json'; do"
        "  flamefold $c secret/in --symbol-dir secret $REDACT; done 2>&1;"
        "gzip -dcf out/* | tr -d '\\0'; flamefold fold out/flame.svg";
    assert_contains(must_run(all), "secret");
    const char *redacted = must_run(text("REDACT=--redact; %s", all));
    assert_lacks(redacted, "secret");
    assert_lacks(redacted, "/opt/demo");
    assert_contains(redacted, "[other];JS:*run app.js:1;leaf 1");
    assert_lacks(must_run("flamefold report " ORDERS " --redact"), "perf record");
    expect_output("flamefold save " ORDERS " --redact --own /opt/demo/src -o s.pb.gz && flamefold "
                  "top s.pb.gz --json | jq '.functions[0].own'",
                  "true\n");
}
