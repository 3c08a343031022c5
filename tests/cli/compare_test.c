/* `flamefold compare`, on scratch repositories. */
#include "tests/support/repository.h"

REPOSITORY_SUITE(compare);

/* Every byte and time of the user's repository, except that git touches an object that it reuses.
 */
#define STATE "find . -type f -exec cksum {} +; find . -not -path '*/objects/*' -printf '%p %T@\\n'"

static const char PROGRAM[] = "#include \"spin.h\"\n"
                              "SPINNER(steady)\n"
                              "SPINNER(scan)\n"
                              "__attribute__((noinline)) static void parse(void)\n"
                              "{\n"
                              "    scan(20);\n"
                              "    steady(20);\n"
                              "    for (long end = thread_cpu_ms() + 10; thread_cpu_ms() < end;)\n"
                              "        for (volatile int i = 0; i < 100000; i++) continue;\n"
                              "}\n"
                              "int main(int argc, char **argv)\n"
                              "{\n"
                              "    if (argc > 1) steady(40); else parse();\n"
                              "    return 0;\n"
                              "}\n";

static void commit_program(void)
{
    need_recorder("builtin");
    must_run("mkdir src && cp $ROOT/tests/programs/spin.h src &&"
             "git remote add origin https://user:secret@github.com/owner/project.git");
    write_file("src/bench.c", PROGRAM);
    write_file("flamefold.ini", "threshold = 20\ngate-wall = 100000\n"
                                "[build]\ncommand = gcc -O1 -g src/bench.c -o bench\n"
                                "[bench idle]\ncommand = ./bench idle\n"
                                "[bench parse]\ncommand = ./bench\n");
    must_run("commit first");
}

Test(compare, a_regression_is_named_with_its_line_in_every_format)
{
    commit_program();
    must_run("sed -i 's/+ 10;/+ 60;/' src/bench.c && commit slower");
    struct outcome outcome = run("flamefold compare HEAD~ HEAD --gate -o ../out");
    cr_assert_eq(outcome.status, 1, "%s%s", outcome.out, outcome.err);
    assert_contains(outcome.out, "### Regression in `parse`: `parse` adds");
    assert_contains(outcome.out,
                    text("(https://github.com/owner/project/blob/%.40s/src/bench.c#L8)",
                         must_run("git rev-parse HEAD")));
    assert_contains(outcome.err, "parse: regression: parse adds");
    expect_output("cat ../out/diff.md", outcome.out);
    expect_output(
        "jq -c '.verdict, (.benchmarks[] | [.name, .verdict == \"regression\", .pairing]),"
        "(.benchmarks[1].regressions[] | [.function, .file, .line, .touched])' ../out/diff.json",
        "\"regression\"\n[\"idle\",false,\"together\"]\n[\"parse\",true,\"together\"]\n"
        "[\"parse\",\"src/bench.c\",4,true]\n");
    expect_output("xmllint --xpath 'string(//testcase[failure]/@name)' ../out/junit.xml;"
                  "grep -o '<iframe' ../out/index.html; grep -rlF secret ../out || true",
                  "parse\n<iframe\n<iframe\n");
    outcome = run("flamefold compare --merge ../out --output-format github");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.out, "::error file=src/bench.c,line=8,title=flamefold%3A parse::");
    expect_output(
        "cd ../out && flamefold diff bench-parse/base bench-parse/head --json | jq -c keys",
        must_run("jq -c '.benchmarks[1] | del(.name) | keys' ../out/diff.json"));
}

Test(compare, an_untouched_function_gets_its_touched_caller_and_a_trailer_accepts_it)
{
    commit_program();
    must_run("sed -i 's/scan(20)/scan(70)/' src/bench.c && echo '*.c -diff' >.gitattributes");
    assert_contains(must_run("flamefold compare HEAD --only parse -o ../out"),
                    "touches its caller `parse`, at `src/bench.c:6`");
    expect_output(
        "jq -c '.head.uncommitted, (.benchmarks[].regressions[] | [.function, .touched])' "
        "../out/diff.json",
        "true\n[\"scan\",false]\n");
    must_run("commit $'Scan more\\n\\nPerf-Accept: (\\nPerf-Accept: ^scan$' && commit "
             "$'Later\\n\\nPerf-Accept: x\\n\\nNo trailer.'");
    const char *said = expect_output("flamefold compare HEAD~2 --only parse --gate --json | "
                                     "jq -c '.benchmarks[] | [.regressions, .accepted[].function]'",
                                     "[[],\"scan\"]\n");
    assert_contains(said, "is no regular expression, and is ignored");
    assert_contains(said, "only a last paragraph of trailers counts");
}

Test(compare, the_working_tree_is_taken_as_it_is_and_left_as_it_was)
{
    must_run("echo old | tee edited staged gone >/dev/null; echo ignored >.gitignore; commit first;"
             "git tag v1; echo new | tee edited staged untracked ignored >/dev/null;"
             "git add staged; rm gone");
    const char *before = must_run(STATE);
    must_run("flamefold compare HEAD" ONCE "--bench a=true --build '"
             "echo $(git describe --tags) $(grep . *) >>~/seen; touch made; git tag built'");
    expect_output("cat ~/seen; ls ~/tmp", "v1 edited:new staged:new untracked:new\n"
                                          "v1 edited:old gone:old staged:old\n");
    expect_output(STATE, before);
}

Test(compare, neither_a_sparse_checkout_nor_our_own_folder_is_a_change)
{
    must_run("mkdir in away; touch in/a away/b; commit first; git sparse-checkout set in");
    const char *command =
        "flamefold compare HEAD -o out --bench a=true --build 'echo */* >>~/seen'" ONCE;
    must_run(command);
    assert_contains(must_run(command), "the base and the head are the same commit");
    expect_output("sort -u ~/seen; git status --short", "away/b in/a\n");
}

Test(compare, code_that_both_sides_take_from_the_working_tree_is_warned_of)
{
    commit_program();
    const char *comment =
        must_run("gcc -O1 -g src/bench.c -o ~/mine && PYTHONPATH=/x:$PWD/src flamefold "
                 "compare HEAD --build true --bench a=$HOME/mine --runs 1");
    assert_contains(comment, "both sides ran code from your working tree");
    assert_contains(comment, "`PYTHONPATH`: it points into your working tree");
}

Test(compare, each_side_has_its_own_commit_of_a_submodule)
{
    must_run("git init -q ../lib && (cd ../lib && echo 1 >version && commit one) &&"
             "git submodule -q add ../lib lib && commit first &&"
             "(cd lib && echo 2 >version && commit two) && commit second && echo 3 >lib/version");
    const char *before = must_run(STATE),
               *options = ONCE "--bench a=true --build 'cat lib/version >>~/seen'";
    must_run(
        text("flamefold compare HEAD~ HEAD %s && flamefold compare HEAD %s", options, options));
    expect_output("echo $(cat ~/seen)", "2 1 3 2\n");
    expect_output(STATE, before);
}

Test(compare, a_signal_leaves_nothing_behind)
{
    static const char *const signals[] = {"INT", "TERM", "KILL"};
    static const char *const places[] = {"--bench a=true --build ", "--build true --bench a="};
    must_run("commit first");
    for (size_t i = 0; i < COUNT_OF(signals) * COUNT_OF(places); i++)
        must_run(text(LIVE_FUNCTIONS
                      "rm -f ~/pid; flamefold compare HEAD" ONCE
                      "%s'mkdir d; touch d/f; chmod a-w d; echo $$ >~/pid; exec sleep 600' &"
                      "await 'test -s ~/pid'; kill -%s $!; wait $!; test $? -gt 128 &&"
                      "await 'gone $(cat ~/pid) && test -z \"$(ls ~/tmp)\"'",
                      places[i % 2], signals[i / 2]));
}

Test(compare, a_build_that_fails_shows_the_end_of_its_log)
{
    must_run("commit first && touch broken");
    struct outcome outcome =
        run("flamefold compare HEAD --bench a=true --build "
            "'seq 1000; printf \"::error::\\033[2J\\n\" >&2; test ! -e broken'");
    cr_assert_eq(outcome.status, 3);
    assert_contains(outcome.err, "  | 999\n  | 1000\n  | ::error::");
    assert_contains(outcome.err, "the head, the working tree, does not build");
    assert_lacks(outcome.err, "| 900\n");
    assert_lacks(outcome.err, "\033");
    expect_output("ls ~/tmp", "");
}

Test(compare, benchmarks_that_are_new_gone_or_broken_are_told_apart)
{
    write_file("flamefold.ini", "[bench gone]\ncommand = true\n[bench added]\ncommand = ./added\n"
                                "[bench breaks]\ncommand = test ! -e added || ls no-such-file\n"
                                "[bench mended]\ncommand = test -e added\n");
    must_run("commit first; printf '#!/bin/sh' >added; chmod +x added;"
             "sed -i 's/bench gone/bench listed/' flamefold.ini");
    struct outcome outcome = run("flamefold compare HEAD -o ../out" ONCE);
    cr_assert_eq(outcome.status, 3, "%s", outcome.err);
    assert_contains(outcome.err, "  | ls: ");
    assert_contains(outcome.err, "mended: in the base, test -e added: it exited with status 1");
    expect_output("jq -r '.verdict, (.benchmarks[] | .name + \" \" + .verdict)' ../out/diff.json",
                  "inconclusive\nlisted new\nadded new\nbreaks failed\nmended failed\ngone gone\n");
    expect_output("flamefold compare HEAD --build true --bench 'a=test -e added' --gate --json" ONCE
                  "| jq -r '.benchmarks[].verdict'",
                  "new\n");
}

Test(compare, a_shallow_clone_gets_the_command_that_mends_it)
{
    must_run("commit first && commit second && git clone -q --depth 1 file://$PWD ../shallow");
    const char *command =
        "cd ../shallow && flamefold compare HEAD~ --build true --bench a=true" ONCE;
    expect_refusal(command, "shallow; get the rest with: git fetch --unshallow");
    must_run(text("(cd ../shallow && git fetch -q --unshallow) && %s", command));
    expect_refusal("flamefold compare nowhere --bench a=true", "'nowhere' is no commit");
    expect_refusal("cd .. && GIT_CEILING_DIRECTORIES=/tmp flamefold compare main",
                   "not a git repository");
}

Test(compare, shards_merge_into_what_one_job_would_say)
{
    write_file("flamefold.ini",
               "[bench a]\ncommand = true\n[bench ../b]\ncommand = true\nthreshold = 9\n");
    must_run("commit first && commit second && flamefold compare HEAD~ --only a -o ../1" ONCE
             "&& flamefold compare HEAD~ --only ../b -o ../2" ONCE
             "&& flamefold compare HEAD --only ../b -o ../other" ONCE);
    expect_output("cd .. && flamefold compare --merge 1 2 -o all --json | jq '.benchmarks[]'",
                  must_run("jq '.benchmarks[]' ../1/diff.json ../2/diff.json"));
    expect_output("cd .. && flamefold compare --merge all", must_run("cat ../all/diff.md"));
    struct outcome outcome = run("flamefold compare --merge ../1 --gate");
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.out, "| `../b` | **missing** |");
    assert_contains(must_run("flamefold compare --merge ../lost ../2"), "| `a` | **missing** |");
    expect_refusal("flamefold compare --merge ../1 ../other", "../other: it compares");
    expect_refusal("flamefold compare --merge ../1 ../1", "'a' is in an earlier folder too");
    expect_refusal("flamefold compare --merge ../1 ../2 -o ../2", "this is an input");
    expect_refusal("flamefold compare --merge ../tmp", "it has no manifest.json");
}

Test(compare, names_stay_text)
{
    must_run("commit first; flamefold compare HEAD -o ../out --build true" ONCE
             "--bench $'<b>&\"|`\\n::error::x ##[error]y %0A=false'; test $? = 3");
    expect_output("xmllint --xpath 'count(//testcase/error)' ../out/junit.xml", "1\n");
    expect_output(
        "grep -c '^::\\|##\\[' ../out/junit.xml; cmark-gfm -e table ../out/diff.md | grep -c '<b>';"
        "grep -c '<b>' ../out/index.html || true",
        "0\n0\n0\n");
    const char *annotations = run("flamefold compare --merge ../out --output-format github").out;
    write_file("../annotations", annotations);
    expect_output("cut -d= -f1 ../annotations", "::error title\n::notice title\n");
    assert_contains(annotations, "%250A");
}

Test(compare, a_large_suite_fits_in_a_comment)
{
    must_run(
        "for i in $(seq 40); do printf '[bench b%d]\\ncommand = true\\n' $i; done >flamefold.ini;"
        "commit first; flamefold compare HEAD --only b1 -o ../one" ONCE);
    const char *comment = must_run("flamefold compare --merge ../one --max-length 1500");
    cr_assert_leq(strlen(comment), 1500);
    assert_contains(comment, "more benchmarks");
}

Test(compare, the_benchmarks_share_the_chance_of_a_false_alarm)
{
    expect_output("cd $ROOT/fixtures/stored/suite-1; (flamefold compare --merge . --json |"
                  "jq .benchmarks[0]; flamefold diff bench-phases/* --json) |"
                  "jq -s 'map(.total) | .[0].change == .[1].change and .[0].high > .[1].high'",
                  "true\n");
}
