/* `flamefold show`, and the text of source lines. */
#include "tests/support/live.h"
#include "tests/support/timed.h"

SHELL_SUITE(show);

static void expect_json(const char *arguments, const char *filter, const char *expected)
{
    expect_output(text("flamefold show %s --json | jq -c '%s'", arguments, filter),
                  text("%s\n", expected));
}

Test(show, callers_and_callees_count_each_stack_once)
{
    write_stacks("in", "t;main;f;g 10\nt;main;f;f;g;f;g 20\nt;other;f 5\nt;main;g 100\nt;f;h 1\n");
    expect_json("f in", "[.self.weight, .total.weight, .profile_total.weight]", "[5,36,136]");
    expect_json("f in", "[.callers[] | [.name, .total.weight]]",
                "[[\"main\",30],[\"g\",20],[\"other\",5]]");
    expect_json("f in", "[.callees[] | [.name, .total.weight]]", "[[\"g\",30],[\"h\",1]]");
    expect_json("f in --hide g", "[.self.weight, .callees[].name]", "[35,\"h\"]");
    expect_json("f in", "[.activity, (.lines[] | .file, .line, .total.weight)]",
                "[null,null,null,36]");
    assert_contains(must_run("flamefold show f in"), "(no line)");
}

Test(show, a_line_has_its_own_weight_and_that_of_its_calls)
{
    write_timed("in", 100,
                "sample(\"t\", 1, t < 10 ? \"f@a.c:3\" : t < 40 ? \"f@a.c:3;lib_sort@qsort.c:9\" :"
                "t < 90 ? \"f@a.c:12;f@a.c:12;f@a.c:3\" : \"f\")");
    expect_json("f in", "[.lines[] | [.file, .line, .self.samples, .total.samples]]",
                "[[\"a.c\",3,60,90],[\"a.c\",12,0,50],[null,null,10,10]]");
    expect_json("f in --limit 1", "[.lines[].line]", "[3]");
    expect_json("f in --time 0s..40ms", "[.lines[] | [.line, .total.samples]]", "[[3,40]]");
}

Test(show, the_cost_of_inlined_library_code_goes_to_the_line_that_called_it)
{
    need_recorder("builtin");
    write_file("app.cc",
               "#include <algorithm>\n#include <vector>\n"
               "__attribute__((noinline)) long count(const std::vector<int> &all, int wanted) {\n"
               "    return std::count(all.begin(), all.end(), wanted);\n"
               "}\n"
               "int main() { std::vector<int> all(100000); long n = 0;\n"
               "    for (int i = 0; i < 4000; i++) n += count(all, i);\n"
               "    return !n; }\n");
    must_run("g++ -O1 -g app.cc -o app && flamefold run -o run.pb.gz -- ./app");
    expect_json("count run.pb.gz --with-source",
                ".total.weight as $all | .lines | max_by(.total.weight) | [.line, .source, "
                ".total.weight > 0.9 * $all]",
                "[4,\"return std::count(all.begin(), all.end(), wanted);\",true]");
}

Test(show, a_sparkline_says_when_it_ran)
{
    write_timed("in", 128,
                "sample(\"t\", 1, t >= 32 && t < 40 || t >= 100 && t < 108 && t % 2 ? \"main;f\" : "
                "\"main\")");
    expect_output(
        "flamefold show f in | sed -n '/^When/{n;p}'",
        "  0 s ················████······························▄▄▄▄·········· 0.128 s\n");
    expect_json("f in", ".activity | [.bucket_ns, .weights[31], .weights[32]]",
                "[1000000,0,1000000]");
}

Test(show, an_ambiguous_name_lists_candidates_that_can_be_given_instead)
{
    write_stacks("in",
                 "t;parse_head 1\nt;parse_body 2\nt;free@/a.so 4\nt;free@/b.so 3\nt;free_all 10\n");
    expect_refusal(
        "flamefold show parse in",
        "'parse' could be any of 2 functions: 'parse_body' (10.0%), 'parse_head' (5.0%)");
    expect_refusal("flamefold show free in",
                   "2 functions: 'free@a.so' (20.0%), 'free@b.so' (15.0%)");
    expect_json("free@b.so in", ".total.weight", "3");
    expect_json("'_b.*y$' in", ".name", "\"parse_body\"");
    expect_refusal("flamefold show parse_bodi in",
                   "no function that was sampled matches 'parse_bodi' (did you mean parse_body?)");
    expect_refusal("flamefold show in", "show needs a function and an input");
}

/* The page is unpacked, since its lines are compressed. */
#define EVERY_OUTPUT                                                                               \
    "flamefold show f in $OPTIONS; flamefold show f in --json $OPTIONS; flamefold report in "      \
    "$OPTIONS;"                                                                                    \
    "flamefold report in -o page.html $OPTIONS; cat page.html;"                                    \
    "sed -n 's/.*data-version=\"2\">\\([^<]*\\)<.*/\\1/p' page.html | base64 -d | tail -c +3 |"    \
    "{ printf '\\37\\213\\10\\0\\0\\0\\0\\0\\0\\0'; cat; } | gzip -d 2>/dev/null | tr -d '\\0' "   \
    "|| true"

static size_t times_shown(const char *options, const char *line)
{
    size_t count = 0;
    for (const char *at = must_run(text("OPTIONS='%s'; " EVERY_OUTPUT, options));
         (at = strstr(at, line)); at++)
        count++;
    return count;
}

Test(show, source_is_shown_only_on_request_and_only_from_below_the_root)
{
    must_run("mkdir -p src/.git src2 && echo 'inside();' >src/a.c && echo 'SECRET' | tee secret.c "
             "src2/b.c src/.git/config src/.env &&"
             "ln -s ../secret.c src/link.c && ln -s .. src/up && ln -s a.c src/same.c && mkfifo "
             "src/pipe.c");
    write_timed("in", 9,
                text("split(\"a.c ../secret.c link.c up/secret.c %s/secret.c ../src2/b.c "
                     ".git/config .env pipe.c\", files, \" \");"
                     "sample(\"t\", 1, \"f@\" files[t + 1] \":1\")",
                     must_run("printf %s \"$PWD\"")));
    cr_assert_eq(times_shown("--source-root src", "inside();"), 0);
    cr_assert_eq(times_shown("--source-root src --with-source", "inside();"), 5);
    cr_assert_eq(times_shown("--source-root src --with-source", "SECRET"), 0);
    cr_assert_eq(times_shown("--source-root src --with-source --redact", "inside();"), 0);
    assert_contains(run("flamefold show f in --source-root src --with-source").err,
                    "missing, hidden, or not below --source-root");
    write_timed("in", 1, "sample(\"t\", 1, \"f@same.c:1\")");
    expect_json("f in --source-root src/up/src --with-source", ".lines[0].source", "\"inside();\"");
    expect_refusal("flamefold show f in --source-root none --with-source",
                   "--source-root: none: No such file");
}

Test(show, a_source_file_that_is_newer_than_the_recording_is_warned_of)
{
    write_file("a.c", "\t`x` | <b>\033[31m\r\n");
    write_timed("in", 1, "sample(\"t\", 1, \"f@a.c:1\")");
    must_run("touch -d 2020-01-01 a.c");
    cr_assert_str_empty(expect_output(
        "flamefold show f in --with-source | sed -n '$s/.*a.c:1  //p'", "`x` | <b>␛[31m\n"));
    must_run("touch -d 2019-01-01 in");
    assert_contains(run("flamefold show f in --with-source").err,
                    "a.c: it is newer than the recording");
    assert_contains(must_run("flamefold report in --with-source"),
                    "it is newer than the recording");
}
