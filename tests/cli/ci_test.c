/* scripts/flamefold-ci, against a stand-in for the two services. */
#include <stdlib.h>

#include "tests/support/repository.h"

/* There are 250 comments. One has the marker but is a stranger's, and one is ours if ~/ours says
 * whose. ~/refusal has the status for a method, as in "POST 403". */
static const char RESPOND[] =
    "#!/bin/sh\n"
    "grep -q '^Authorization: Bearer secret' request || { echo 401; exit; }\n"
    "sed -n \"s/^$1 //p\" refusal | grep . && exit\n"
    "case $1$2 in\n"
    "GET/user) test -e user && echo 200 && cat user || echo 403 ;;\n"
    "GET*) echo 200; jq -n --argjson page \"${2##*=}\" --slurpfile ours ours '[range(250) | {id: "
    ".,\n"
    "  body: \"hello\", user: {type: \"Bot\"}} | if .id == 3 then .body = \"<!-- flamefold -->\" "
    "|\n"
    "  .user = {id: 1, type: \"User\"} elif .id == 230 and $ours[0] then {id, body:\n"
    "  \"<!-- flamefold -->\\nold\"} + $ours[0] else . end][100 * $page - 100:100 * $page]' ;;\n"
    "*) echo \"$1 $2\" >>written; jq -r .body body >comment; echo 200 ;;\n"
    "esac\n";

/* The request is the branch `topic`. The job has a shallow clone of its merge into a main that has
 * moved on. Each build notes its commit, and whether it saw the token. */
static void enter_job(void)
{
    enter_repository();
    need_program("curl");
    write_file("flamefold.ini",
               "recorder = timing\nruns = 1\ntogether = no\n[build]\n"
               "command = echo $(git log -1 --format=%s) $FLAMEFOLD_TOKEN >>~/builds;"
               "echo ::error::built; test ! -e ~/broken\n[bench a]\ncommand = true\n");
    write_file("../respond", RESPOND);
    must_run(
        "commit fork; git branch topic; commit moved; git checkout -q topic; commit proposed;"
        "git checkout -qb merged main; git merge -q --no-ff -m merged topic;"
        "git clone -q --depth 1 file://$PWD ~/job;"
        "jq -n --arg head $(git rev-parse topic) --arg base $(git rev-parse main) "
        "'{pull_request: {number: 7, head: {sha: $head, repo: {full_name: \"fork/p\"}}, base: "
        "{sha: $base}}}' >~/event;"
        "cd; chmod +x respond; touch ours refusal written; gcc $ROOT/tests/programs/api.c -o api");
}

TestSuite(ci, .init = enter_job, .fini = leave_scratch, .timeout = 240);

#define ON_GITHUB                                                                                  \
    "GITHUB_ACTIONS=true GITHUB_EVENT_PATH=~/event GITHUB_SERVER_URL=https://example.com "         \
    "GITHUB_REPOSITORY=o/p GITHUB_RUN_ID=9 GITHUB_API_URL=$api GITHUB_STEP_SUMMARY=~/summary "     \
    "GITHUB_OUTPUT=~/output "
#define ON_GITLAB                                                                                  \
    "GITLAB_CI=true CI_MERGE_REQUEST_IID=7 CI_MERGE_REQUEST_PROJECT_ID=5 CI_API_V4_URL=$api "      \
    "CI_PROJECT_URL=https://example.com/o/p CI_JOB_URL=https://example.com/job "                   \
    "CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git -C ~/repo rev-parse topic~) "

static struct outcome run_script(const char *environment, const char *arguments)
{
    return run(text(LIVE_FUNCTIONS
                    "cd; : >port; : >written; ./api >port 2>&1 & server=$!;"
                    "await 'test -s port'; api=http://127.0.0.1:$(cat port); cd job;"
                    "no_proxy=127.0.0.1 FLAMEFOLD_TOKEN=secret %s $ROOT/scripts/flamefold-ci %s;"
                    "status=$?; kill $server; exit $status",
                    environment, arguments));
}

static struct outcome run_job(const char *environment)
{
    return run_script(environment, "compare");
}

Test(ci, github_gets_one_comment_a_summary_and_annotations)
{
    struct outcome outcome = run_job(ON_GITHUB);
    cr_assert_eq(outcome.status, 0, "%s%s", outcome.out, outcome.err);
    expect_output(
        "cd; cat builds written; cmp comment summary >&2; sed -n 1p comment; cut -d= -f1 output",
        "merged\nmoved\nPOST /repos/o/p/issues/7/comments\n<!-- flamefold -->\nverdict\n");
    assert_contains(must_run("cat ~/comment"), "| `a` |");
    assert_contains(outcome.out, "\n::notice title=flamefold::");
    write_file("../ours", "{\"user\": {\"type\": \"Bot\"}}");
    run_job(ON_GITHUB);
    expect_output("cat ~/written", "PATCH /repos/o/p/issues/comments/230\n");
}

Test(ci, gitlab_gets_the_same_from_the_merge_base)
{
    must_run("cd; rm -rf job; git clone -q --depth 1 -b topic file://$HOME/repo job; echo "
             "'{\"id\": 42}' >user");
    cr_assert_eq(run_job(ON_GITLAB).status, 0);
    expect_output("cat ~/builds ~/written",
                  "proposed\nfork\nPOST /projects/5/merge_requests/7/notes\n");
    write_file("../ours", "{\"author\": {\"id\": 42}}");
    run_job(ON_GITLAB);
    expect_output("cat ~/written", "PUT /projects/5/merge_requests/7/notes/230\n");
}

Test(ci, a_read_only_token_or_a_failed_request_costs_only_the_comment)
{
    write_file("../refusal", "POST 403\n");
    struct outcome outcome = run_job(ON_GITHUB);
    cr_assert_eq(outcome.status, 0);
    assert_contains(outcome.err, "from a fork may not write one");
    assert_contains(must_run("cat ~/summary"), "| `a` |");
    assert_contains(run_job(ON_GITHUB "GITHUB_REPOSITORY=fork/p").out, "(HTTP status 403)");
    write_file("../refusal", "GET 501\n");
    outcome = run_job(ON_GITHUB);
    cr_assert_eq(outcome.status, 0);
    assert_contains(
        outcome.out,
        "::warning title=flamefold::The comment could not be written (HTTP status 501)");
    expect_output("cat ~/written", "");
}

Test(ci, a_build_that_fails_replaces_the_earlier_verdict)
{
    run_job(ON_GITHUB);
    must_run("touch ~/broken");
    struct outcome outcome = run_job(ON_GITHUB);
    cr_assert_eq(outcome.status, 3);
    assert_contains(must_run("cat ~/comment"), "could not be compared");
    write_file("../log", outcome.out);
    expect_output(
        "sed -n '/^::stop-commands::/,/^::[0-9a-f]*::$/p' ~/log | grep -c '| ::error::built'",
        "1\n");
}

Test(ci, a_named_base_is_fetched_and_a_checkout_without_the_request_is_refused)
{
    cr_assert_eq(run_job(ON_GITHUB "FLAMEFOLD_BASE=origin/topic").status, 0);
    expect_output("cat ~/builds", "merged\nproposed\n");
    must_run("git -C ~/job checkout -q HEAD~");
    struct outcome outcome = run_job(ON_GITHUB);
    cr_assert_eq(outcome.status, 2);
    assert_contains(outcome.out, "the request's commits are not checked out");
}

Test(ci, a_stored_baseline_gets_the_comment_and_the_gate_too)
{
    cr_assert_eq(
        run_script(ON_GITHUB, "diff --gate $ROOT/fixtures/stored/suite-1/bench-phases/*").status,
        1);
    const char *comment = must_run("cat ~/comment");
    assert_contains(comment, "### Regression: `main`");
    assert_lacks(comment, "diff.svg");
}

Test(ci, pushes_from_two_clones_keep_both_results)
{
    must_run("cd; git clone -q -b main repo other; echo '{\"before\": \"0000\"}' >event");
    cr_assert_eq(run_job(ON_GITHUB "FLAMEFOLD_KEEP=true").status, 0);
    must_run("cd; rm -rf job; mv other job");
    cr_assert_eq(run_job(ON_GITHUB "FLAMEFOLD_KEEP=true").status, 0);
    expect_output("flamefold history --json | jq -r '.commits[].subject'; cat ~/written",
                  "moved\nmerged\n");
}
