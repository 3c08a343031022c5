/* What `compare --keep` stores, and what `history` says where that is not one unbroken chain. */
#include "tests/support/repository.h"

REPOSITORY_SUITE(history);

#define KEEP "flamefold compare --keep --build true" ONCE

Test(history, jobs_that_keep_at_once_lose_nothing)
{
    must_run("commit first; commit second; for n in 1 2 3 4 5 6; do " KEEP
             "HEAD~ --bench b$n=true & done; wait");
    expect_output("flamefold history --json | jq -r '[.commits[].benchmarks[].name] | join(\"\")'",
                  "b1b2b3b4b5b6\n");
}

Test(history, gaps_and_rewritten_commits_are_said)
{
    must_run("git config notes.rewriteRef refs/notes/flamefold;"
             "for n in 1 2 3 4 5; do commit c$n; git tag c$n; done;"
             "for n in 2 4 5; do " KEEP "c$n~ c$n --bench a=true; done;"
             "git commit -q --amend --allow-empty -m amended");
    expect_output("flamefold history --json | "
                  "jq -c '[.commits[].subject], [.gaps[].subject], ([.unused[].reason] | sort)'",
                  "[\"c2\",\"c4\"]\n[\"c3\",\"amended\"]\n[\"head_elsewhere\",\"rewritten\"]\n");
    must_run("git notes --ref flamefold append -m '{\"version\":99}' c2");
    const char *said = expect_output("flamefold history --json | jq '.commits | length'", "2\n");
    assert_contains(said, "a line of its note was skipped");
}

Test(history, only_a_commit_against_an_earlier_one_is_kept)
{
    must_run("echo 1 >file; commit first; commit second");
    expect_refusal("flamefold history",
                   "git fetch origin refs/notes/flamefold:refs/notes/flamefold");
    expect_refusal(KEEP "HEAD HEAD~ --bench a=true", "the base must be an earlier commit");
    expect_refusal("echo 2 >file; " KEEP "HEAD~ --bench a=true", "uncommitted changes");
    must_run("flamefold compare HEAD~ HEAD --build true --bench a=true -o ../shard" ONCE
             "&& flamefold compare --merge ../shard --keep");
    expect_output("flamefold history --json | jq -r '.commits[].subject'", "second\n");
    expect_refusal("flamefold history HEAD..HEAD", "there is no commit in");
}

/* The two results are +10% and +20%, from machines of very different speeds. */
Test(history, version_1_of_the_notes_chains)
{
    must_run(
        "commit c0; for n in 1 2; do commit c$n; sed -n ${n}p $ROOT/fixtures/stored/kept-1.jsonl |"
        "sed \"s/BASE/$(git rev-parse HEAD~)/; s/HEAD/$(git rev-parse HEAD)/\" |"
        "git notes --ref flamefold add -F -; done");
    expect_output(
        "flamefold history --json | jq -c '[.commits[].benchmarks[].level.percent | round],"
        "[.changes[] | .function, .percent, .touched]'",
        "[10,32]\n[\"scan\",10,true,\"paint\",20,false]\n");
}

Test(history, version_1_of_a_folder_merges)
{
    expect_output("flamefold compare --merge $ROOT/fixtures/stored/suite-1 --json | jq -c "
                  "'.verdict, (.benchmarks[] | [.name, .verdict, .threshold], "
                  "(.regressions[] | [.function, .file, .touched]))'",
                  "\"regression\"\n[\"phases\",\"regression\",20]\n[\"main\",\"phases.c\",true]\n"
                  "[\"fresh\",\"new\",null]\n");
}
