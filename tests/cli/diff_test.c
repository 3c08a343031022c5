#include "tests/support/recorder.h"

SHELL_SUITE(diff);

/* 7,000 samples that never change, in enough functions to anchor the scale. */
#define STEADY "main;s1 2000\nmain;s2 1501\nmain;s3 1199\nmain;s4 1000\nmain;s5 700\nmain;s6 600\n"

/* Three runs of folded stacks, on a machine that takes `slowness` times as long. */
static void write_side(const char *directory, const char *stacks, double slowness)
{
    write_file("stacks", stacks);
    must_run(text("mkdir -p %s && for i in 1 2 3; do awk -v k=%g -v i=$i '{ $NF = int($NF * k * "
                  "(0.98 + i / 100) + 0.5) } 1' stacks >%s/$i; done",
                  directory, slowness, directory));
}

static void write_sides(const char *base, const char *head)
{
    write_side("base", base, 1);
    write_side("head", head, 1);
}

/* The verdict, the regressions, and every status that is not "unchanged". */
static void expect_result(const char *options, const char *expected)
{
    expect_output(text("flamefold diff base head --json %s | jq -r '[.verdict] + "
                       "[.regressions[].function] + [\"/\"] + "
                       "([.functions[] | select(.status != \"unchanged\") | .function + \":\" + "
                       ".status] | sort) | join(\" \")'",
                       options),
                  text("%s\n", expected));
}

Test(diff, blames_the_function_and_not_its_callers)
{
    write_sides(STEADY "main;load;parse 400\nmain;load;lex 1300\nmain;save;parse 100\nmain;old "
                       "300\nmain;quick 900\n",
                STEADY "main;load;parse 900\nmain;load;lex 1300\nmain;save;parse "
                       "100\nmain;save;audit 200\nmain;quick 500\n");
    expect_result("", "regression parse audit / audit:new old:gone parse:slower quick:faster");
    expect_output("flamefold diff base head --json | jq -c '.regressions[0] | [.before, .after, "
                  ".percent_of_total, .percent_of_itself "
                  "| round], .path, .low > 0 and .high > 500'",
                  "[500,1000,5,100]\n[\"main\",\"load\",\"parse\"]\ntrue\n");
    expect_output("flamefold diff base head --json | jq -c '.functions[] | select(.function == "
                  "\"old\" or .function == \"audit\") "
                  "| .self.percent_of_itself'",
                  "-100\nnull\n");
    expect_output("flamefold diff base head | sed -n 1p",
                  "### Regression: `parse` adds 5.0% to the total, and 1 more function grew\n");
    expect_result("--threshold 3",
                  "regression parse / audit:new old:gone parse:slower quick:faster");
}

Test(diff, the_gate_sets_the_status_and_still_writes_everything)
{
    write_sides(STEADY "main;parse 300\n", STEADY "main;parse 600\n");
    must_run("flamefold diff base head && flamefold diff base base --gate --strict && flamefold "
             "diff head base --gate");
    must_run("flamefold diff base head --gate --threshold 10%");
    struct outcome outcome =
        run("flamefold diff --gate --head head/* -o out/ --base base/1 base/2 --base base/3");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.err, "regression: parse adds 4.1%");
    expect_output("ls out; jq -c '[.schema, (.base.runs, .head.runs | length)]' out/diff.json; "
                  "xmllint --noout out/diff.svg",
                  "diff.json\ndiff.md\ndiff.svg\nindex.html\n[1,3,3]\n");
    expect_output("flamefold diff head base --json | jq -r .verdict", "improvement\n");
    expect_refusal("flamefold top out/diff.svg", "this is a differential graph");
    expect_refusal("flamefold diff base head base", "diff needs BASE and HEAD");
    expect_refusal("flamefold diff --base base", "diff needs BASE and HEAD");
    expect_refusal("flamefold diff base/1", "diff needs a second input");
    expect_refusal("flamefold diff base/1 head/1 -o base/1", "this is an input");
}

Test(diff, library_calls_are_charged_to_own_code)
{
    write_sides(STEADY "main;normalize 100\nmain;sort;memcmp 900\n",
                STEADY "main;normalize 110\nmain;sort;memcmp "
                       "900\nmain;normalize;std::istream::get;__dynamic_cast 70\n"
                       "main;normalize;std::istream::get 20\nmain;normalize;memcmp "
                       "60\nmain;normalize;malloc 50\n");
    expect_output("flamefold diff base head --json | jq -c '.regressions | map([.function, "
                  "(.change | round), .spent_in[].name])'",
                  "[[\"normalize\",210,\"std::istream::get\",\"memcmp\",\"malloc\",null]]\n");
    assert_contains(must_run("flamefold diff base head"),
                    "Spent in: `std::istream::get` +1.1%, `memcmp`");
}

Test(diff, a_caller_is_found_through_its_total)
{
    const char *callees = STEADY "main;batch;a %d\nmain;batch;b %d\nmain;batch;c %d\n";
    write_sides(text(callees, 50, 60, 40), text(callees, 100, 120, 80));
    expect_output(
        "flamefold diff base head --json | jq -c '.regressions | map([.function, .measure])'",
        "[[\"batch\",\"total\"]]\n");
    write_sides(text(callees, 500, 600, 400), text(callees, 1000, 1200, 800));
    expect_result("", "regression batch / a:slower b:slower batch:slower c:slower");
    write_sides(text(callees, 500, 600, 400), text(callees, 1000, 600, 400));
    expect_result("", "regression a / a:slower");
    /* One of the callees grew far more under another caller. */
    const char *elsewhere = text("%smain;other;c %%d\n", callees);
    write_sides(text(elsewhere, 500, 600, 100, 100), text(elsewhere, 1000, 1200, 200, 700));
    expect_result("", "regression batch c / a:slower b:slower batch:slower c:slower");
    /* Both callees doubled, but only through a function that they share. */
    const char *shared =
        STEADY "main;batch;a 400\nmain;batch;b 400\nmain;batch;a;lock %d\nmain;batch;b;lock %d\n";
    write_sides(text(shared, 100, 100), text(shared, 600, 600));
    expect_result("", "regression lock / lock:slower");
    write_sides(text(shared, 900, 900), text(shared, 1800, 1800));
    expect_result("", "regression lock / lock:slower");
    /* More calls of a function too large for them to show in. */
    write_sides(STEADY "main;log;s1 50\n", STEADY "main;log;s1 190\n");
    expect_result("", "regression log / log:slower");
}

Test(diff, cost_that_only_moved_fails_nothing)
{
    write_sides(STEADY "main;old 500\nmain;old;leaf 900\n",
                STEADY "main;renamed 510\nmain;renamed;leaf 900\n");
    expect_result("", "unchanged / old:moved renamed:moved");
    assert_contains(must_run("flamefold diff base head --gate"), "moved from `old` to `renamed`");
    write_sides(STEADY "main;old;leaf 900\n", STEADY "main;renamed;leaf 900\n");
    expect_result("", "unchanged /");
    write_sides(STEADY "main;f 300\nmain;f;helper 400\nmain;g;helper 200\n",
                STEADY "main;f 700\nmain;g;helper 200\n");
    expect_result("", "unchanged / f:moved helper:moved");
    write_sides(STEADY "main;f 700\n", STEADY "main;f 300\nmain;f;helper 400\n");
    expect_result("", "unchanged / f:moved helper:moved");
    write_sides(STEADY "main;f;leaf 400\nmain;f 200\nmain;g 200\n",
                STEADY "main;g;leaf 400\nmain;f 200\nmain;g 200\n");
    expect_result("", "unchanged /");
    write_sides(STEADY "main;slow 900\n", STEADY "main;fast 200\n");
    expect_result("", "improvement / fast:new slow:gone");
}

Test(diff, a_move_hides_no_regression)
{
    write_sides(STEADY "main;old 500\n", STEADY "main;renamed 500\nmain;extra 300\n");
    expect_result("", "regression extra / extra:new old:moved renamed:moved");
    write_sides(STEADY "main;old 500\n", STEADY "main;renamed 950\n");
    expect_result("", "regression renamed / old:moved renamed:slower");
    assert_contains(must_run("flamefold diff base head"), "`renamed` adds 6.0% to the total");
    write_sides(STEADY "main;old 500\nmain;parse 400\n", STEADY "main;parse 900\n");
    expect_result("", "regression parse / old:gone parse:slower");
}

Test(diff, scaling_cancels_the_machine_and_hides_nothing)
{
    write_side("base", STEADY "main;parse 300\n", 1);
    write_side("head", STEADY "main;parse 600\n", 0.8);
    expect_result("", "regression parse / parse:slower");
    write_side("head", STEADY "main;parse 300\n", 1.15);
    assert_contains(must_run("flamefold diff base head --gate"),
                    "**Everything is slower alike, by 15%.** The machine may be the cause");
    cr_assert_eq(run("flamefold diff base head --gate --gate-total 10").status, 1);
    write_side("head", STEADY "main;parse 300\n", 1.4);
    expect_result("", "regression /");
    expect_result("--shares", "unchanged /");
    /* Most functions are slower, but not all. */
    write_side("head",
               "main;s1 2600\nmain;s2 1951\nmain;s3 1559\nmain;s4 1300\nmain;s5 700\nmain;s6 "
               "600\nmain;parse 300\n",
               1);
    expect_result("", "regression s1 s2 s3 s4 / s1:slower s2:slower s3:slower s4:slower");
}

Test(diff, many_real_changes_do_not_pass_for_noise)
{
    const char *three = STEADY "main;a %d\nmain;b %d\nmain;c %d\nmain;d 900\n";
    write_sides(text(three, 1000, 1100, 1200), text(three, 2000, 2200, 2400));
    expect_result("", "regression c b a / a:slower b:slower c:slower");
    write_sides(text(three, 1000, 1100, 1200), text(three, 1400, 550, 600));
    expect_result("", "improvement a / a:slower b:faster c:faster");
    write_side("base", STEADY, 1);
    write_side("head", STEADY, 1.22);
    must_run("for run in base/* head/*; do sed -i 's/^main/&;drive/' $run; echo 'main;other 2000' "
             ">>$run; done");
    /* A slower machine would look much the same, but the one that kept its time is not faster. */
    expect_result("", "inconclusive /");
}

Test(diff, the_only_hot_function_getting_slower_fails)
{
    write_sides("main;hot 4801\nmain;setup 100\nmain 20\n",
                "main;hot 6241\nmain;setup 100\nmain 20\n");
    expect_result("", "regression hot / hot:slower");
    /* One run does not show how steady the machine is, and the rest has too few samples to. */
    expect_output("flamefold diff base/2 head/2 --json | jq -r .verdict", "inconclusive\n");
    write_side("head", "main;hot 7202\nmain;setup 100\nmain 20\n", 1);
    cr_assert_eq(run("flamefold diff base/2 head/2 --gate").status, 1);
}

/* Three runs that take these multiples of the time. */
static void write_unsteady(const char *directory, const char *stacks, const char *factors)
{
    write_file("stacks", stacks);
    must_run(text("mkdir -p %s && for k in %s; do awk -v k=$k '{ $NF = int($NF * k) } 1' stacks "
                  ">%s/run-$k; done",
                  directory, factors, directory));
}

Test(diff, an_unsteady_machine_may_be_why_a_whole_program_is_slower)
{
    write_unsteady("base", "[lua] 5000\n", "0.93 1 1.07");
    write_unsteady("head", "[lua] 7500\n", "0.93 1 1.07");
    expect_result("", "inconclusive /");
    cr_assert_eq(run("flamefold diff base head --gate --gate-total 25").status, 1);
    expect_output("flamefold diff head base --json | jq -r .verdict", "unchanged\n");
    write_unsteady("head", "[lua] 11000\n", "0.93 1 1.07");
    expect_result("", "regression [lua] / [lua]:slower");
}

/* Runs that vary by 4%, but for one function. */
static void write_uneven(const char *directory, const char *stacks)
{
    write_unsteady(directory, stacks, "0.96 1 1.04");
    must_run(text("echo 'main;count 1000' | tee -a %s/*", directory));
}

Test(diff, a_slower_machine_may_cost_one_function_more_than_the_rest)
{
    write_uneven("base", "main;run 8000\nmain;allocate 400\n");
    write_uneven("head", "main;run 10400\nmain;allocate 700\n");
    expect_result("", "inconclusive /");
    write_uneven("head", "main;run 8000\nmain;allocate 700\n");
    expect_result("", "regression allocate / allocate:slower");
}

Test(diff, one_regression_is_not_taken_for_the_machine_behind_another)
{
    write_uneven("base", "main;run 6000\nmain;parse 2000\nmain;allocate 400\n");
    write_uneven("head", "main;run 6000\nmain;parse 8000\nmain;allocate 700\n");
    expect_result("", "regression parse allocate / allocate:slower parse:slower");
}

Test(diff, a_saving_that_may_be_the_machines_neither_fails_nor_excuses)
{
    write_uneven("base", "main;run 8000\nmain;allocate 400\n");
    write_uneven("head", "main;run 6000\nmain;allocate 800\n");
    expect_result("", "inconclusive allocate / allocate:slower");
    /* On a faster machine, what may have grown is more than what was saved. */
    write_side("base2", STEADY "main;big 4000\nmain;small 800\n", 1);
    write_side("head2", STEADY "main;big 4700\nmain;small 400\n", 0.85);
    expect_output("flamefold diff base2 head2 --json | jq -r .verdict", "inconclusive\n");
    write_side("head2", STEADY "main;big 4800\nmain;small 400\n", 0.75);
    expect_output("flamefold diff base2 head2 --json | jq -r .verdict", "inconclusive\n");
}

Test(diff, what_slows_all_functions_alike_widens_no_margin)
{
    write_unsteady("base", STEADY "main;parse 500\n", "0.8 1 1.2");
    write_unsteady("head", STEADY "main;parse 750\n", "1.1 1.3 1.5");
    expect_result("", "regression parse / parse:slower");
    expect_result("--shares", "regression parse / parse:slower");
    write_unsteady("steady", STEADY "main;parse 500\n", "0.9 1 1.1");
    write_unsteady("slower", STEADY "main;parse 500\n", "1.55 1.7 1.85");
    assert_contains(must_run("flamefold diff steady slower --gate"),
                    "within the 81% of `--gate-total`, which is raised from 25%");
}

Test(diff, with_one_run_only_large_changes_fail)
{
    write_sides(STEADY "main;parse 500\n", STEADY "main;parse 700\n");
    cr_assert_eq(run("flamefold diff base head --gate").status, 1);
    assert_contains(must_run("flamefold diff base/2 head/2 --gate"),
                    "run-to-run noise is unknown and only large changes fail");
    write_side("head", STEADY "main;parse 1200\n", 1);
    cr_assert_eq(run("flamefold diff base/2 head/2 --gate").status, 1);
}

Test(diff, functions_and_threads_match_across_builds)
{
    write_sides("worker-1;run;f.isra.0 900\nworker-1;run;[libz.so.1.2] "
                "801\nworker-2;run;A$$Lambda$1/2.run 700\n",
                "worker-7;run;f.part.3 900\nworker-8;run;[libz.so.1.3] "
                "801\nworker-8;run;A$$Lambda$5/9.run 700\n");
    expect_result("", "unchanged /");
    assert_lacks(must_run("flamefold diff base head --output-format svg | grep '^<g data'"),
                 "line-through");
    write_stacks("old", "old;main@/a/old;f@/a/old 900\n");
    write_stacks("new", "new;main@/b/new;f@/b/new 900\n");
    assert_lacks(must_run("flamefold diff old new --output-format svg | grep '^<g data'"),
                 "line-through");
}

/* Two seconds in one function, sampled every `period` ns. */
static void record_clock(const char *path, const char *event, uint64_t period, const char *kernel)
{
    struct recorder recorder = {.events = {{.name = event, .type = 1}}};
    for (uint64_t time = period; time <= 2000000000; time += period)
        add_sample(&recorder, .time = time, .period = period, .chain = USER_CHAIN(0x10));
    add_text_feature(&recorder, FEATURE_OSRELEASE, kernel);
    save_recording(&recorder, path);
}

Test(diff, rates_may_differ_but_events_may_not)
{
    record_clock("fast", "cpu-clock", 200000, "6.1");
    record_clock("slow", "cpu-clock:ppp", 2000000, "6.8");
    record_clock("other", "task-clock", 200000, "6.1");
    assert_contains(
        expect_output("flamefold diff fast slow --json | jq -c '[.verdict, .total.change]'",
                      "[\"unchanged\",0]\n"),
        "different kernel: 6.1 and 6.8");
    expect_refusal("flamefold diff fast other",
                   "other: its event is task-clock, but that of the runs before it is cpu-clock");
    for (int counts = 0; counts < 2; counts++)
        expect_output(text("flamefold fold fast --weight %s | flamefold diff fast - --json | jq -c "
                           "'[.verdict, .total.change]'",
                           counts ? "samples" : "period"),
                      "[\"unchanged\",0]\n");
}

Test(diff, weights_are_not_taken_for_counts)
{
    write_sides(STEADY "main;rare 2\n", STEADY "main;rare 5\n");
    must_run("sed -i 's/$/000000/' base/* head/*");
    expect_result("--threshold 0.01", "inconclusive /");
    write_file("round", "main;hot 100000\nmain;a 10000\nmain;b 10000\n");
    cr_assert_eq(run("sed 's/hot 10/hot 13/' round | flamefold diff round - --gate").status, 1);
    write_file("counts", STEADY);
    must_run("sed 's/$/000000/' counts | flamefold diff counts - --gate --strict");
    write_file("seconds", "main;a 1.5\nmain;b 2.5\n");
    write_file("finer", "main;a 1.501\nmain;b 2.499\n");
    expect_output("flamefold diff seconds finer --json | jq -c '[.total.before, .total.after]'",
                  "[4,4]\n");
    must_run("flamefold save seconds -o saved.pb.gz && flamefold graph finer -o saved.svg");
    expect_output(
        "flamefold diff saved.pb.gz saved.svg --json | jq -c '[.total.before, .total.after]'",
        "[4,4]\n");
    expect_output("flamefold fold saved.pb.gz saved.svg seconds", "main;a 4501\nmain;b 7499\n");
}

Test(diff, what_could_change_the_answer_makes_it_inconclusive)
{
    write_sides("main;a 30\nmain;b 21\n", "main;a 33\nmain;b 21\n");
    assert_contains(must_run("flamefold diff base head --gate"),
                    "### Inconclusive: too few samples");
    cr_assert_eq(run("flamefold diff base head --gate --strict").status, 1);

    write_file("empty", "main 0\n");
    assert_contains(must_run("flamefold diff empty head --gate -o out/ && cat out/diff.md"),
                    "a run has no samples");
    cr_assert_neq(run("grep -wiE 'nan|inf' out/diff.md out/diff.json").status, 0);

    must_run("seq 4000 | awk '{ print \"main;part\" $1 % 8 \";leaf\" $1 * 7919 % 10007, 5 + $1 % 7 "
             "}' >whole");
    must_run("flamefold graph whole --max-size 8KB -o pruned.svg");
    assert_contains(must_run("flamefold diff whole pruned.svg --gate"),
                    "### Inconclusive: a profile was pruned");

    struct recorder recorder = {0};
    uint64_t deep[129] = {CHAIN_USER};
    for (size_t i = 1; i < COUNT_OF(deep); i++)
        deep[i] = i;
    for (uint64_t time = 1; time <= 2000; time++)
        add_sample(&recorder, .time = time, .chain = {deep, time % 2 ? COUNT_OF(deep) : 2});
    save_recording(&recorder, "cut");
    assert_contains(must_run("flamefold diff cut cut"),
                    "### Inconclusive: 50% of one side is in truncated stacks");
}

Test(diff, budgets_and_unnamed_code_gate_report_and_diff)
{
    write_sides("main;operator<=;f 10\nmain;g 90\n",
                "main;operator<=;f;f 200\nmain;g 500\nmain;[libx.so] 300\n");
    for (int i = 0; i < 2; i++) {
        const char *command = i ? "flamefold diff base/2 head/2" : "flamefold report head/2";
        must_run(
            text("%s --budget 'operator<=<=20' --budget '^f$<=20%%' --max-unnamed 30", command));
        struct outcome over = run(text("%s --budget '^(f|g)$<=69.9'", command));
        cr_assert_eq(over.status, 1);
        assert_contains(over.out,
                        "**Over budget:** `^(f|g)$` takes 70.00%, and the limit is 69.9%.");
        cr_assert_eq(run(text("%s --max-unnamed 29 -o out.json", command)).status, 1);
        expect_output("jq -c '.checks' out.json",
                      "[{\"kind\":\"unnamed\",\"pattern\":null,\"percent\":30,\"limit\":29,"
                      "\"failed\":true}]\n");
        assert_contains(expect_output(text("%s --budget 'nothing<=1' >out", command), ""),
                        "warning: no function matches the budget: nothing");
        expect_refusal(text("%s --budget 'f<5'", command), "'REGEX<=PERCENT'");
    }
}

Test(diff, the_graph_shows_both_sides)
{
    write_sides(STEADY "main;vanished;<b>&deep 800\nmain;parse 300\nmain;tiny 20\n",
                STEADY "main;parse 900\nmain;tiny 30\n");
    must_run("flamefold diff base head --base-label 'v1 <old>' -o diff.svg && xmllint --noout "
             "diff.svg && rsvg-convert diff.svg >/dev/null");
    const char *svg = read_bytes("diff.svg").at;
    assert_contains(svg, "base (before)</tspan> v1 &lt;old&gt;");
    assert_contains(svg, "head (after)</tspan> head");
    assert_contains(svg, "line-through\"><title>&lt;b&gt;&amp;deep\nbase 800 units, head 0 units");
    expect_output("for name in vanished parse tiny s1; do grep -A1 \"<title>$name$\" diff.svg | "
                  "grep -o 'fill=\"#......' | cut -c7-; done",
                  "#4493e8\n#ee5546\n#dcdfe3\n#dcdfe3\n");
}

Test(diff, a_report_directory_is_one_run)
{
    write_file("stacks", STEADY);
    expect_output("flamefold report stacks -o out/ && flamefold fold out | sed -n 1p",
                  "main;s1 2000\n");
    expect_output("flamefold diff out out --json | jq '.base.runs | length'", "1\n");
}

Test(diff, a_renamed_inline_namespace_is_the_same_function)
{
    const char *stacks =
        STEADY "main;app::v%d::write %d\nmain;app::v%d::write;app::v%d::copy 500\n";
    write_sides(text(stacks, 11, 700, 11, 11), text(stacks, 12, 700, 12, 12));
    expect_result("", "unchanged /");
    write_sides(text(stacks, 11, 700, 11, 11), text(stacks, 12, 1400, 12, 12));
    expect_result("", "regression app::v12::write / app::v12::write:slower");
    /* Where both live on, they are two. */
    write_sides(STEADY "main;api::v1::get 300\nmain;api::v2::get 700\n",
                STEADY "main;api::v1::get 700\nmain;api::v2::get 700\n");
    expect_result("", "regression api::v1::get / api::v1::get:slower");
}

Test(diff, renumbered_closures_raise_no_alarm)
{
    static const char *const closures[] = {"main.run.func%d", "app::run::{closure#%d}"};
    for (size_t i = 0; i < COUNT_OF(closures); i++) {
        const char *stacks = text(STEADY "main;%s 900\nmain;%s %%d\n", closures[i], closures[i]);
        write_sides(text(stacks, 1, 2, 300), text(stacks, 2, 3, 300));
        expect_result("", "unchanged /");
        write_sides(text(stacks, 1, 2, 300), text(stacks, 2, 3, 1000));
        cr_assert_eq(run("flamefold diff base head --gate").status, 1);
        write_sides(text(stacks, 1, 2, 300), text(stacks, 1, 2, 700));
        expect_output("flamefold diff base head --json | jq -r '.regressions[].function'",
                      text("%s\n", text(closures[i], 2)));
    }
}

Test(diff, a_move_is_reported_only_on_evidence)
{
    write_sides(STEADY "main;f 700\nmain;f;g 400\n", STEADY "main;f 400\nmain;f;g 700\n");
    expect_result("", "unchanged / f:moved g:moved");
    /* They have different callers. */
    write_sides(STEADY "main;s1;old 500\n", STEADY "main;s2;fresh 500\n");
    expect_result("", "regression fresh / fresh:new old:gone");
    /* The caller's loss is within its noise. */
    write_sides(STEADY "main;f 3000\n", STEADY "main;f 2850\nmain;f;g 200\n");
    expect_result("", "regression g / g:new");
    /* Either could have become either. */
    write_sides(STEADY "main;a 500\nmain;b 505\n", STEADY "main;c 501\nmain;d 504\n");
    expect_output(
        "flamefold diff base head --json | jq -c '[.verdict, ([.functions[].partner] | unique)]'",
        "[\"unchanged\",[null]]\n");
    assert_lacks(must_run("flamefold diff base head"), "moved from");
}

Test(diff, a_thread_at_the_root_of_folded_stacks_is_no_function)
{
    const char *stacks =
        "node;_start;main;work 4001\nnode;start_thread;v8::internal::Scavenger::Process "
        "%d\nnode;[unknown];memcpy 300\n";
    write_sides(text(stacks, 300), text(stacks, 301));
    expect_output(
        "flamefold diff base head --json | jq -c '[.functions[] | select(.charged.before > 0) | "
        "[.function, .own]] | sort'",
        "[[\"memcpy\",false],[\"v8::internal::Scavenger::Process\",false],[\"work\",true]]\n");
}

Test(diff, a_name_in_several_modules_goes_by_its_heaviest)
{
    const char *light = "t/1;main@/bin/a;copy@/lib/light.so 1000\n",
               *heavy = "t/1;main@/bin/a;work@/bin/a;copy@/lib/heavy.so 9000\n";
    write_stacks("one", text("%s%s", light, heavy));
    write_stacks("other", text("%s%s", heavy, light));
    expect_output("for run in one other; do flamefold diff $run $run --json | "
                  "jq -r '.functions[] | select(.function == \"copy\") | .module'; done",
                  "heavy.so\nheavy.so\n");
}
