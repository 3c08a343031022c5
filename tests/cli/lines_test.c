/* Functions, and the lines in them. */
#include <stdlib.h>

#include "tests/support/recorder.h"

SHELL_SUITE(lines);

#define PROGRAM "$ROOT/tests/programs/lines.c"
#define LINES "--json | jq -r '.lines[] | \"\\(.function) \\(.line) \\(.self.weight)\"'"

static int line_of(const char *comment)
{
    return (int)strtol(must_run(text("grep -n '/\\* %s \\*/' " PROGRAM, comment)), NULL, 10);
}

/* What objdump shows for the instruction after the `nth` call of a function. */
static uint64_t return_address(const char *callee, int nth)
{
    return strtoull(must_run(text("objdump -d app | awk 'found { print $1; found = 0 } "
                                  "/(call|bl).*<%s>/ && ++calls == %d { found = 1 }'",
                                  callee, nth)),
                    NULL, 16);
}

static uint64_t helper_address(int nth)
{
    return strtoull(must_run(text("nm -n app | grep ' helper$' | sed -n %dp", nth)), NULL, 16);
}

/* main calls the first helper, and through the inlined wrapper and `second` the other one. */
static void record_app(void)
{
    must_run("gcc -g -c " PROGRAM " -o 1.o && gcc -g -DSECOND -c " PROGRAM " -o 2.o &&"
             "gcc -no-pie -Wl,--build-id 1.o 2.o -o app");
    const char *path = text("%s/app", getenv("HOME"));
    struct recorder r = {0};
    add_binary(&r, "app", path, 0);
    add_build_id(&r, path, build_id_of("app"));
    add_sample(&r, 1, .period = 1,
               .chain = USER_CHAIN(helper_address(1), return_address("helper", 1)));
    add_sample(&r, 2, .period = 2,
               .chain = USER_CHAIN(helper_address(2), return_address("helper", 2),
                                   return_address("second", 1)));
    save_recording(&r, "in");
    must_run("flamefold save in -o saved.pb.gz");
}

Test(lines, a_caller_is_at_the_line_of_its_call)
{
    record_app();
    for (const char *const *in = (const char *const[]){"in", "saved.pb.gz", NULL}; *in; in++) {
        expect_output(text("flamefold report %s --focus second --hide 'helper|second' " LINES, *in),
                      text("wrapper %d 2\n", line_of("call of second")));
        expect_output(
            text("flamefold report %s --focus second --hide 'helper|second' --no-inline " LINES,
                 *in),
            text("main %d 2\n", line_of("call of wrapper")));
    }
}

Test(lines, pprof_lists_the_lines_of_callers)
{
    need_program("go");
    record_app();
    expect_output("go tool pprof -list '^(main|wrapper)$' -focus second saved.pb.gz |"
                  "awk '/call of/ { print $1, $2 }'",
                  ". 2\n. 2\n");
}

Test(lines, static_functions_of_one_name_are_told_apart)
{
    record_app();
    const char *expected =
        text("main;helper [lines.c:%d] 1\nmain;wrapper;second;helper [lines.c:%d] 2\n",
             line_of("first helper"), line_of("second helper"));
    expect_output("flamefold fold in --group none --focus '^helper$'", expected);
    expect_output("flamefold fold saved.pb.gz --group none", expected);
    expect_output("flamefold report in --budget '^helper$<=100' --json | jq .checks[0].percent",
                  "100\n");
}

/* A suffix depends on which namesakes were sampled, so nothing may match by it. */
Test(lines, a_suffix_is_known_for_one_when_it_is_read_back)
{
    record_app();
    must_run("flamefold fold in -o in.folded && flamefold graph in -o in.svg &&"
             "sed 's/ \\[lines[^]]*]//' in.folded >bare.folded");
    for (const char *const *in = (const char *const[]){"in.folded", "in.svg", NULL}; *in; in++) {
        expect_output(text("flamefold fold %s --focus '^helper$'", *in), must_run("cat in.folded"));
        expect_output(text("flamefold diff bare.folded %s --json |"
                           "jq -r '.functions[].function | select(test(\"helper\"))'",
                           *in),
                      "helper\n");
    }
    write_file("py-spy", "run (a.py:1) 1\nrun (b.py:1) 1\n");
    expect_output("flamefold diff py-spy py-spy --json | jq -c '[.functions[].function] | sort'",
                  "[\"run [a.py]\",\"run [b.py]\"]\n");
}

Test(lines, lambdas_of_one_function_are_told_apart)
{
    write_file("app.cc", "volatile int sink;\n"
                         "int main() {\n"
                         "  [&]() __attribute__((always_inline)) { sink = 0x1111; }();\n"
                         "  [&]() __attribute__((always_inline)) { sink = 0x2222; }();\n"
                         "}\n");
    must_run("g++ -O2 -g -no-pie app.cc -o app");
    struct recorder r = {0};
    add_binary(&r, "app", "/app", 0);
    for (int i = 1; i <= 2; i++) {
        const char *address = must_run(
            text("objdump -d app | awk '/0x%x(,|\\s|$)/ && !seen++ { print $1 }'", 0x1111 * i));
        add_sample(&r, i, .period = i, .ip = strtoull(address, NULL, 16));
    }
    save_recording(&r, "in");
    expect_output("flamefold fold in --symfs . --group none",
                  "main;main::{lambda}::operator() [app.cc:3] 1\n"
                  "main;main::{lambda}::operator() [app.cc:4] 2\n");
}

static const char TYPES[] = "sample_types { type: 1 unit: 2 }";

/* Function N is at location N, on the line after its start. */
static const char *function(int id, int name, int file, int start, int mapping)
{
    return text("functions { id: %d name: %d file: %d start_line: %d }"
                "locations { id: %d mapping: %d lines { function: %d line: %d } }",
                id, name, file, start, id, mapping, id, start + 1);
}

Test(lines, anonymous_functions_are_told_apart_and_are_no_recursion)
{
    write_pprof("in", "wall|nanoseconds|(anonymous)|/a/x.js|/a/y.js|/b/y.js",
                text("%s %s %s %s %s samples { locations: [2, 1] values: 1 }"
                     "samples { locations: [4, 3] values: 2 }",
                     TYPES, function(1, 3, 4, 10, 0), function(2, 3, 4, 20, 0),
                     function(3, 3, 5, 1, 0), function(4, 3, 6, 1, 0)));
    const char *expected = "(anonymous) [a/y.js:1];(anonymous) [b/y.js:1] 2\n"
                           "(anonymous) [x.js:10];(anonymous) [x.js:20] 1\n";
    expect_output("flamefold fold in --fold-recursion", expected);
    expect_output("flamefold save in -o - | flamefold fold -", expected);
    expect_output("flamefold graph in -o - | flamefold fold -", expected);
}

/* gcc records no mangled name for a file's own function that is inlined, so its name in the debug
 * information is unlike that in the symbol table. */
Test(lines, cpp_overloads_are_one_function_but_those_of_two_files_are_not)
{
    write_pprof(
        "in",
        "wall|nanoseconds|/a/x.cc|/a/y.cc|/a/app|(anonymous namespace)::work|"
        "_ZN12_GLOBAL__N_14workEi|run|_Z4drawi|_Z4drawd",
        text("%s mappings { id: 1 path: 5 } %s %s %s %s %s %s"
             "samples { locations: [2, 1] values: 1 } samples { locations: [4, 3] values: 2 }"
             "samples { locations: [6, 5] values: 4 }",
             TYPES, function(1, 6, 3, 1, 1), function(2, 7, 4, 2, 1), function(3, 8, 3, 3, 1),
             function(4, 8, 3, 4, 1), function(5, 9, 3, 5, 1), function(6, 10, 4, 6, 1)));
    expect_output("flamefold fold in",
                  "(anonymous namespace)::work [x.cc:1];(anonymous namespace)::work [y.cc:2] 1\n"
                  "draw;draw 4\nrun;run 2\n");
}

Test(lines, a_function_that_moved_between_builds_is_still_one)
{
    for (int build = 1; build <= 2; build++)
        write_pprof(text("%d", build), text("wall|nanoseconds|run|/a/x.c|/a/app|%d", build),
                    text("%s %s mappings { id: 1 path: 5 build_id: 6 }"
                         "samples { locations: 1 values: 1 }",
                         TYPES, function(1, 3, 4, 10 * build, 1)));
    expect_output("flamefold fold 1 2", "run 2\n");
}

/* f calls itself on line 5, and its last frame calls g on line 7 or is sampled on line 8. */
Test(lines, folding_recursion_keeps_the_line_of_the_last_frame)
{
    write_pprof(
        "in", "wall|nanoseconds|f|g|/a/x.c",
        text("%s functions { id: 1 name: 3 file: 5 } %s"
             "locations { id: 5 lines { function: 1 line: 5 } }"
             "locations { id: 7 lines { function: 1 line: 7 } }"
             "locations { id: 8 lines { function: 1 line: 8 } lines { function: 1 line: 5 } }"
             "samples { locations: [2, 7, 5] values: 1 } samples { locations: [8, 5] values: 2 }",
             TYPES, function(2, 4, 5, 20, 0)));
    expect_output("flamefold report in --fold-recursion " LINES, "f 8 2\ng 21 1\n");
    must_run("flamefold save in --fold-recursion -o saved.pb.gz");
    expect_output("flamefold fold saved.pb.gz --no-inline", "f 2\nf;g 1\n");
    expect_output("flamefold report saved.pb.gz --hide g " LINES, "f 8 2\nf 7 1\n");
}

/* Go's debug information gives an inlined function no file. */
Test(lines, an_inlined_go_function_has_its_line)
{
    need_program("go");
    write_file("main.go", "package main\n"
                          "func mix(h uint64) uint64 {\n"
                          "  return h * h % 1000003\n"
                          "}\n"
                          "//go:noinline\n"
                          "func work(h uint64) uint64 { return mix(h) + 1 }\n"
                          "func main() { println(work(7)) }\n");
    must_run("go build -o app main.go");
    struct recorder r = {0};
    add_binary(&r, "app", "/app", 0);
    const char *address = must_run(
        "go tool objdump -s main.work app | awk '$1 == \"main.go:3\" && !seen++ { print $2 }'");
    add_sample(&r, 1, .ip = strtoull(address, NULL, 16));
    save_recording(&r, "in");
    expect_output("flamefold report in --symfs . " LINES, "main.mix 3 1\n");
    expect_output("flamefold save in --symfs . -o - | flamefold report - " LINES, "main.mix 3 1\n");
    assert_lacks(must_run("flamefold report in --symfs ."), "No debug info");
}

#define OWN "--json | jq -c '[.functions[] | select(.own) | .name // .function] | sort'"

Test(lines, own_code_does_not_depend_on_the_order_of_the_inputs)
{
    write_stacks("1", "t;main;foo@/usr/lib/libx.so 1\n");
    write_stacks("2", "t;main;foo@/srv/shop/libx.so 1\n");
    expect_output("flamefold top 1 2 " OWN, "[\"foo\",\"main\"]\n");
    expect_output("flamefold top 2 1 " OWN, "[\"foo\",\"main\"]\n");

    /* With no modules, the source files decide; a function that lacks one has no say. */
    const char *const files[] = {"/srv/shop/x.c", "/srv/third_party/x.c"};
    for (int i = 0; i < 3; i++)
        write_pprof(text("%c", 'a' + i), text("wall|nanoseconds|foo|%s", files[i % 2]),
                    text("%s %s samples { locations: 1 values: 1 }", TYPES,
                         function(1, 3, i < 2 ? 4 : 0, 0, 0)));
    const char *const cases[][2] = {{"top a b", "[\"foo\"]\n"},  {"top b a", "[\"foo\"]\n"},
                                    {"diff a b", "[\"foo\"]\n"}, {"diff b a", "[\"foo\"]\n"},
                                    {"top b c", "[]\n"},         {"top c b", "[]\n"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_output(text("flamefold %s " OWN, cases[i][0]), cases[i][1]);
}
