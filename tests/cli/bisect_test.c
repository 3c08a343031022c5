/* `flamefold bisect` and `history`, on made-up histories of a program whose speed is known. */
#include "tests/support/repository.h"
#include "tests/support/speed.h"

REPOSITORY_SUITE(bisect);

/* Commit 4 slows parse down, and 8 takes that back; 6 slows layout down. From 14 on, each adds a
 * few percent to paint. 15 does not build. Each commit is tagged cN. */
static void make_thirty_commits(void)
{
    need_full_speed();
    set_up_phases(20);
    must_run("a=2 b=2 c=4; for n in $(seq 30); do rm -f broken; case $n in "
             "4) a=14 ;; 6) b=14 ;; 8) a=2 ;; 15) touch broken ;; esac;"
             "test $n -lt 14 || c=$((c + 1)); echo $a $b $c >load; commit c$n; git tag c$n; done");
}

#define STEPS "jq -r '.changes[] | [.subject, .benchmark, .function, .percent > 0] | join(\" \")'"
#define THE_THREE_STEPS "c4 phases parse true\nc6 phases layout true\nc8 phases parse false\n"

Test(bisect, it_finds_two_regressions_a_fix_and_a_creep_in_thirty_commits)
{
    make_thirty_commits();
    must_run("flamefold bisect c1 --runs 6 -o ../out/");
    expect_output(STEPS " ../out/bisect.json", THE_THREE_STEPS);
    expect_output("jq -r '.changes[0].commit, .skipped[].commit' ../out/bisect.json",
                  must_run("git rev-parse c4 c15"));
    expect_output("jq -c '[.creep[].function] | unique' ../out/bisect.json", "[\"paint\"]\n");
    expect_output("sort ~/builds | uniq -d; ls ~/tmp ~/.cache/flamefold | grep -v /", "\n");
}

Test(bisect, history_shows_the_same_from_the_kept_results_of_thirty_commits)
{
    make_thirty_commits();
    must_run("base=c1; for n in $(seq 2 30); do flamefold compare $base c$n --keep --runs 6 && "
             "base=c$n; done; flamefold history -o ../out/");
    expect_output(STEPS " ../out/history.json", THE_THREE_STEPS);
    /* One noisy comparison can part a creep in two. */
    expect_output(
        "jq -c '(.commits | length), ([.creep[].function] | unique), .gaps' ../out/history.json",
        "28\n[\"paint\"]\n[]\n");
    expect_output("flamefold history c5..c7 --json | " STEPS, "c6 phases layout true\n");
    assert_contains(must_run("cat ../out/index.html"), "<svg");
}

Test(bisect, one_regression_in_64_commits_takes_at_most_ten_builds_even_if_interrupted)
{
    need_full_speed();
    set_up_phases(25);
    must_run(
        "for n in $(seq 0 64); do echo 5 $((n < 43 ? 5 : 25)) 10 >load; commit c$n; done;"
        "sed -i 's/^command = read/command = test $(wc -l <~\\/builds) != 6 || test -e ~\\/halt ||"
        " { touch ~\\/halt; sleep 600; }; read/' flamefold.ini");
    struct outcome outcome = run(LIVE_FUNCTIONS "flamefold bisect HEAD~64 & await 'test -e ~/halt';"
                                                "kill $!; wait $!");
    cr_assert_eq(outcome.status, 143, "%s", outcome.err);
    assert_contains(outcome.err, "the same command goes on from here");
    outcome = run("flamefold bisect HEAD~64 --json >../found");
    assert_contains(outcome.err, "going on from");
    expect_output(STEPS " ../found", "c43 phases layout true\n");
    expect_output("sort ~/builds | uniq -d; test $(wc -l <~/builds) -le 10", "");
}

Test(bisect, commits_that_do_not_build_leave_a_range)
{
    set_up_phases(25);
    must_run("for n in 0 1 2 3 4; do echo 5 5 $((n < 3 ? 10 : 30)) >load; rm -f broken;"
             "case $n in 2 | 3) touch broken ;; esac; commit c$n; git tag c$n; done");
    struct outcome outcome = run("flamefold bisect c0 c4 --gate --json >../found");
    cr_assert_eq(outcome.status, 1, "%s", outcome.err);
    expect_output("jq -r '.changes[] | .function, .exact, .from, .candidates[]' ../found",
                  text("paint\nfalse\n%s", must_run("git rev-parse c1 c2 c3 c4")));
    expect_output("jq -r '.skipped[].commit' ../found | sort",
                  must_run("git rev-parse c2 c3 | sort"));
    cr_assert_eq(run("flamefold bisect c2 c4").status, 3);
    expect_refusal("flamefold bisect c4 c0", "must be an earlier commit");
    expect_output("ls ~/.cache/flamefold", "");
}

Test(bisect, a_benchmark_is_searched_where_it_runs_and_only_along_first_parents)
{
    set_up_phases(25);
    must_run("printf '[bench never]\\ncommand = false\\n' >>flamefold.ini;"
             "for n in 0 1 2 3 4 5; do test $n -lt 2 || echo 2 2 $((n < 4 ? 6 : 18)) >load;"
             "commit c$n; git tag c$n; done; flamefold bisect c0 --parts 1 -o ../found.json");
    expect_output(STEPS " ../found.json", "c4 phases paint true\n");
    expect_output("jq -r '.notes[] | .subject, .quote' ../found.json",
                  text("phases\n%.10s\nnever\nnull\n", must_run("git rev-parse c2")));
    must_run(
        "git checkout -qb side c1; commit side; git checkout -q main; git merge -q -m merged side");
    expect_refusal("flamefold bisect side", text("such as %.12s", must_run("git rev-parse c1")));
    expect_refusal("flamefold bisect c0..c5", "as two arguments");
}

/* To 20 ms, paint adds 40 and layout 20, so the total's change is three halves of paint's. */
Test(bisect, a_step_has_the_total_beside_its_functions_part)
{
    set_up_phases(25);
    must_run("echo 5 5 10 >load; commit c0; echo 5 25 50 >load; commit c1; commit c2");
    struct outcome outcome = run("flamefold bisect HEAD~2 --runs 6 -o ../bisect/");
    cr_assert_eq(outcome.status, 0, "%s", outcome.err);
    must_run("flamefold compare HEAD~2 HEAD~ --runs 6 --keep && flamefold history -o ../history/");
    expect_output("jq -r '.changes[] | .function, (.total_percent / .percent * 2 | round)' "
                  "../bisect/bisect.json ../history/history.json",
                  "paint\n3\npaint\n3\n");
    expect_output("cat ../*/bisect.md ../*/history.md | grep -c '| Function | Total |'", "2\n");
    assert_contains(outcome.err, "% there in one function, and by +");
    /* There were two comparisons, and the plan is said for the first alone. */
    const char *last = strstr(strstr(outcome.err, "measuring") + 1, "measuring");
    assert_contains(outcome.err, "recording cpu-clock");
    cr_assert_not_null(last);
    assert_lacks(last, "recording cpu-clock");
}
