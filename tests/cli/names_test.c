/* The names of scripts' functions, names as filters, and the frames of interpreters. */
#include "tests/support/shell.h"

SHELL_SUITE(naming);

Test(naming, one_function_is_one_row_whatever_its_tier_or_line)
{
    static const char *const inputs[] = {
        "JS:*f /srv/a.js:12:3 1\nJS:^f /srv/a.js:12:3 2\n", "f (a.py:12) 1\nf (a.py:13) 2\n",
        "f - a.rb:12 1\nf - a.rb:13 2\n", "    f+52 1\n    f+38 2\n"};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        write_file("in", inputs[i]);
        expect_output("flamefold fold in", "f 3\n");
    }
    write_file("in", inputs[1]);
    expect_output("flamefold fold in --names raw", inputs[1]);
    assert_contains(must_run("flamefold report in"), "a.py:13");
}

Test(naming, code_that_moved_down_a_line_is_unchanged)
{
    write_file("base", "main - a.rb:30;knead - a.rb:12 5400\nmain - a.rb:31;bake - a.rb:20 4600\n");
    write_file("head", "main - a.rb:31;knead - a.rb:13 5400\nmain - a.rb:32;bake - a.rb:21 4600\n");
    expect_output("flamefold diff base head --json | jq -c '[.regressions, (.functions | "
                  "map(.function) | sort)]'",
                  "[[],[\"bake\",\"knead\",\"main\"]]\n");
}

Test(naming, a_name_from_our_output_works_in_every_filter)
{
    static const char *const names[] = {
        "main.(*T).Run", "A::operator[]",  "A::operator()",
        "main.Sum[...]", "[libc.so.6]",    "oven::bake::{{closure}}",
        "A::operator+",  "Oven.bake(at:)", "main::{lambda()#1}::operator()"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *name = names[i];
        write_file("in", text("top;%s;leaf 3\ntop;closure 1\n", name));
        expect_output(text("flamefold fold in --focus '%s'", name), text("top;%s;leaf 3\n", name));
        expect_output(text("flamefold fold in --ignore '%s'", name), "top;closure 1\n");
        expect_output(text("flamefold fold in --root '%s'", name), text("%s;leaf 3\n", name));
        expect_output(text("flamefold fold in --hide '%s'", name), "top;closure 1\ntop;leaf 3\n");
        cr_assert_eq(run(text("flamefold report in --budget '%s<=74'", name)).status, 1, "%s",
                     name);
        must_run(text("flamefold report in --budget '%s<=76'", name));
    }
}

Test(naming, a_filter_written_against_the_first_releases_names_still_matches)
{
    /* A symbol, then what release 0.1.0 called it in a report and in a comparison. */
    static const char *const cases[][3] = {
        {"JS:*match /srv/a.js:12:3", "^JS:.match /srv", "^match a\\.js$"},
        {"f (a.py:12)", "a\\.py:12", "^f .a\\.py.$"},
        {"Builtins_JsonStringify", "^Builtins_Json", "^Builtins_Json"},
        {"closure #1 in Oven.bake()", "^Oven\\.bake$", "^Oven\\.bake$"},
        {"camlOven__bake_12", "camlOven__bake", "camlOven__bake"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("in", text("top;%s 3\ntop;other 1\n", cases[i][0]));
        expect_output(text("flamefold top in --json --focus '%s' | jq .total.weight", cases[i][1]),
                      "3\n");
        cr_assert_eq(run(text("flamefold report in --budget '%s<=74'", cases[i][1])).status, 1);
        cr_assert_eq(run(text("flamefold diff in in --budget '%s<=74'", cases[i][2])).status, 1);
    }
}

#define PYTHON "@/usr/bin/python3.12"

Test(naming, an_interpreters_frames_between_a_scripts_are_hidden_but_fold_keeps_them)
{
    write_stacks("in",
                 "t;Py_RunMain" PYTHON ";py::main:/srv/a.py@[JIT];_PyEval_EvalFrameDefault" PYTHON
                 ";slot_tp_call" PYTHON ";py::score:/srv/a.py@[JIT];_PyEval_EvalFrameDefault" PYTHON
                 ";list_sort" PYTHON " 1\n");
    const char *all = "t;Py_RunMain;main;_PyEval_EvalFrameDefault;slot_tp_call;score;_PyEval_"
                      "EvalFrameDefault;list_sort 1\n";
    const char *names = "--json | jq -c '[.functions[].name] | sort'";
    expect_output(text("flamefold top in %s", names), "[\"list_sort\",\"main\",\"score\"]\n");
    expect_output("flamefold top in --runtime-frames --json | jq '.functions | length'", "6\n");
    expect_output("flamefold fold in", all);
    expect_output("flamefold save in -o - | flamefold fold -", all);
    cr_assert_eq(run("flamefold report in --budget 'slot_tp_call<=50'").status, 1);
}

Test(naming, the_c_functions_of_ocamls_runtime_are_not_own_code)
{
    write_stacks("in", "t;caml_program;camlApp__score_81;caml_compare;do_compare_val 1\n");
    expect_output("flamefold top in --json | jq -c '[.functions[] | select(.own).name]'",
                  "[\"App.score_81\"]\n");
}

/* Three like runs a side, from these folded stacks. */
static void write_sides(const char *base, const char *head)
{
    must_run("mkdir -p base head");
    for (int i = 1; i <= 3; i++) {
        write_file(text("base/%d", i), text("%s;x %d\n%s", "top", 100 + i, base));
        write_file(text("head/%d", i), text("%s;x %d\n%s", "top", 100 + i, head));
    }
}

Test(naming, a_filter_means_the_same_in_every_run_of_a_comparison)
{
    const char *both = "JS:*main /srv/app.js:1:1;JS:*layout /srv/render.js:5:1 5000\nJS:*main "
                       "/srv/app.js:1:1 4000\n";
    write_sides(both, text("%sJS:*main /srv/app.js:1:1;JS:~render /srv/render.js:9:1 1\n", both));
    expect_output("flamefold diff base head --ignore render --gate --json | jq -c '.functions[] | "
                  "select(.function == \"layout\") | [.self.before, .self.after] | map(. > 4900)'",
                  "[true,true]\n");
}

Test(naming, scripts_of_one_name_in_different_directories_stay_apart)
{
    write_sides("py::run:/ci/old/a/utils.py 7000\npy::run:/ci/old/b/utils.py 1000\n",
                "py::run:/ci/new/a/utils.py 7000\npy::run:/ci/new/b/utils.py 2000\n");
    expect_output("flamefold diff base head --json | jq -r '.regressions[].function'",
                  "run [b/utils.py]\n");
    expect_output(
        "flamefold diff base head --accept 'run [a/utils.py]' --json | jq '.regressions | length'",
        "1\n");
    must_run("flamefold diff base head --budget 'run [b/utils.py]<=30'");
    expect_output("flamefold fold head/1 --focus 'run [b/utils.py]'", "run [b/utils.py] 2000\n");
    write_file("in", "JS:*run /srv/app.js:2:1 9\n");
    must_run("flamefold report in --budget 'run [app.js:3]<=20'");
    cr_assert_eq(run("flamefold report in --budget 'run [app.js:2]<=20'").status, 1);
}

Test(naming, a_recording_and_its_folded_stacks_have_the_same_runtime_frames)
{
    write_stacks("in", "t;_start;init_site" PYTHON
                       ";py::load:/srv/a.py@[JIT];_PyEval_EvalFrameDefault" PYTHON " 900\n");
    expect_output("flamefold fold in -o folded && flamefold diff in folded --json | jq -c "
                  "'[.functions[] | .total.change == 0] | unique'",
                  "[true]\n");
}

Test(naming, a_builtin_of_python_that_calls_back_keeps_its_total)
{
    write_stacks("in", "t;py::main:/a.py@[JIT];builtin_sorted" PYTHON ";list_sort" PYTHON
                       ";py::key:/a.py@[JIT] 3\n"
                       "t;py::main:/a.py@[JIT];builtin_sorted" PYTHON ";list_sort" PYTHON " 1\n");
    expect_output("flamefold top in --json | jq '.functions[] | select(.name == "
                  "\"builtin_sorted\").total.weight'",
                  "4\n");
}
