/* flamefold.ini, and the options that take its place. */
#include "tests/support/repository.h"

REPOSITORY_SUITE(config);

#define COMPARE_ONCE "flamefold compare HEAD" ONCE

Test(config, a_mistake_is_refused_with_its_line)
{
    static const char *const cases[][2] = {
        {"[bench a]\ncommand = true\n\ntreshold = 2\n",
         "flamefold.ini: line 4: unknown key 'treshold' (did you mean threshold?)"},
        {"[build]\ncomand = make\n", "line 2: unknown key 'comand' (did you mean command?)"},
        {"# A comment\n[benchmark a]\n", "line 2: unknown section [benchmark a]"},
        {"[bench a]\n\n[bench b]\ncommand = true\n", "line 1: [bench a] has no command"},
        {"[bench a]\ncommand = true\n[bench b]\nruns = 2\n", "line 3: [bench b] has no command"},
        {"[bench]\ncommand = true\n", "line 1: a benchmark needs a name"},
        {"[bench a]\ncommand = true\n[bench  a]\n", "line 3: there is a [bench a] already"},
        {"[bench a]\ncommand = x\ncommand = y\n", "line 3: there is a command already"},
        {"runs = 2\nruns = 3\n", "line 2: 'runs' is set already"},
        {"threshold = low\n", "line 1: threshold: 'low' is not a percentage"},
        {"threshold = 1 # strict\n", "line 1: a comment needs a line of its own: threshold: "},
        {"together = maybe\n", "line 1: together: 'maybe' is neither yes nor no"},
        {"work = (\n", "line 1: work: "},
        {"work =\n", "line 1: 'work' has no value"},
        {"output = x\n", "line 1: 'output' is only for the command line"},
        {"attach = 1\n", "line 1: unknown key 'attach'"},
        {"[bench a]\ntitle = x\n", "line 2: 'title' is for the whole suite"},
        {"[build]\nthreshold = 2\n", "line 2: [build] has only a command"},
        {"command = make\n", "line 1: a command belongs under"},
        {"[build]\ncommand = make \\\n  all\n", "line 3: 'all' is neither a [heading] nor"},
        {"[bench a\n", "line 1: '[bench a' is neither"},
        {"[bench aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa]\n", "line 1: a heading can have"},
        {"[build]\ncommand = make\n", "flamefold.ini has no benchmark"},
        {"", "flamefold.ini has no benchmark"},
    };
    must_run("commit first");
    expect_refusal(COMPARE_ONCE, "there is no flamefold.ini here or above");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("flamefold.ini", cases[i][0]);
        expect_refusal(COMPARE_ONCE, cases[i][1]);
    }
}

Test(config, a_file_reads_the_same_however_it_was_saved)
{
    static const char *const savings[] = {"cat",
                                          "sed 's/$/\\r/'",
                                          "tr '\\n' '\\r'",
                                          "sed '1s/^/\\xef\\xbb\\xbf/'",
                                          "sed 's/^/\\t/'",
                                          "iconv -f UTF-8 -t UTF-16",
                                          "head -c -1",
                                          "sed 's/bench/Bench/; s/threshold/THRESHOLD/'"};
    must_run("commit first");
    write_file("../plain", text("[build]\n; A comment\ncommand = : %0300d; echo 'a # b' >made\n\n"
                                "[bench größe]\ncommand: grep -qx 'a # b' made\nthreshold=7\n",
                                0));
    for (size_t i = 0; i < COUNT_OF(savings); i++)
        expect_output(text("%s <../plain >flamefold.ini && " COMPARE_ONCE
                           "--json | jq -c '.benchmarks[] | [.name, .threshold]'",
                           savings[i]),
                      "[\"größe\",7]\n");
}

Test(config, the_command_line_wins_over_a_benchmark_and_that_over_the_file)
{
    write_file("flamefold.ini", "threshold = 3\nruns = 2\nrecorder = timing\n"
                                "[bench a]\ncommand = true\n"
                                "[bench b]\ncommand = true\nthreshold = 4\ntogether = no\n");
    must_run("commit first");
    const char *listed = " --json | jq -c '[.benchmarks[] | .name, .threshold, .pairing]'";
    expect_output(text("flamefold compare HEAD %s", listed),
                  "[\"a\",3,\"together\",\"b\",4,\"in_turn\"]\n");
    expect_output(text("flamefold compare HEAD --threshold 5 --together --only b %s", listed),
                  "[\"b\",5,\"together\"]\n");
    expect_output(text("flamefold compare HEAD --bench 'c=x=1 true' --in-turn %s", listed),
                  "[\"c\",3,\"in_turn\"]\n");
    expect_refusal("flamefold compare HEAD --only a,bb", "no benchmark 'bb'");
    expect_refusal("flamefold compare HEAD --bench true", "not of the form NAME=CMD");
}

Test(config, commands_run_where_the_file_is_and_each_commit_is_built_its_own_way)
{
    const char *format = "[build]\ncommand = echo %s >flags\n"
                         "[bench a]\ncommand = echo $(basename $PWD) $(cat flags) >>~/seen\n";
    must_run("mkdir -p part/deep && touch part/deep/file");
    write_file("part/flamefold.ini", text(format, "-O1"));
    must_run("commit first");
    write_file("part/flamefold.ini", text(format, "-O2"));
    assert_contains(must_run("cd part/deep && " COMPARE_ONCE), "built as its own ini file says");
    expect_output("sort -u ~/seen", "part -O1\npart -O2\n");
    must_run("rm ~/seen; cd part && " COMPARE_ONCE "--build 'echo -Os >flags'");
    expect_output("sort -u ~/seen", "part -Os\n");
}

Test(config, a_named_head_brings_its_own_file_and_what_it_changes_there_is_said)
{
    must_run(
        "printf '[bench a]\\ncommand = true\\n' >flamefold.ini; commit first; git tag first;"
        "printf 'threshold = 90\\n[bench z]\\ncommand = true\\n' >>flamefold.ini; commit second;"
        "git checkout -q first");
    const char *command = "flamefold compare first main" ONCE, *comment = must_run(command);
    assert_contains(comment, "| `z` | new |");
    assert_contains(comment, "the change sets an option: `threshold = 90`");
    must_run("echo 'runs = 2' >>flamefold.ini");
    assert_contains(must_run(command), "`z`: it was not run");
}
