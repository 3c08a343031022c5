#include "tests/support/shell.h"

SHELL_SUITE(command_line);

Test(command_line, every_command_has_help_with_examples)
{
    const char *commands[] = {"graph", "report", "top", "fold", "save", "info"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        assert_contains(must_run("flamefold --help"), text("\n  %s ", commands[i]));
        assert_contains(must_run(text("flamefold %s --help", commands[i])),
                        text("Examples:\n  flamefold %s ", commands[i]));
    }
    must_run("flamefold --version | grep -Ex 'flamefold [0-9]+\\.[0-9]+\\.[0-9]+'");
}

Test(command_line, wrong_usage_gets_one_line)
{
    write_stacks("in", "t;main 1\n");
    const char *cases[][2] = {
        {"", "no command was given"},
        {"draw in", "unknown command 'draw'"},
        {"graph", "graph needs an input"},
        {"fold in --frob", "unknown option --frob"},
        {"fold in --maps", "fold has no option --maps"},
        {"fold in --focus", "--focus needs a value"},
        {"fold in --reverse=yes", "--reverse takes no value"},
        {"fold in --focus '('", "--focus: '(' is not a regular expression"},
        {"fold in --group comm,core", "'core' is not one of comm, pool"},
        {"fold in --time 1..2", "is not a range"},
        {"fold in --time 2s..1s", "is empty"},
        {"fold in --pid 1,x", "is not a list of numbers"},
        {"fold in --symfs nowhere", "--symfs: nowhere: No such file"},
        {"fold in --input-format csv", "'csv' is not one of"},
        {"graph in -o out.md", "graph cannot write md; it writes svg"},
        {"graph in -o out.png", "graph cannot write png"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_refusal(text("flamefold %s", cases[i][0]), cases[i][1]);
}

Test(command_line, what_is_no_profile_is_refused_by_name)
{
    must_run("touch empty; echo 'just words' >words; echo '<html><body>404' >page; cp "
             "$ROOT/fixtures/root/opt/demo/probe elf");
    expect_refusal("flamefold info missing", "missing: No such file or directory");
    expect_refusal("flamefold info empty", "empty: the file is empty");
    expect_refusal("flamefold info words", "words: byte 0 starts no known kind of profile");
    expect_refusal("flamefold info page", "page: this is an HTML page");
    expect_refusal("flamefold info elf", "elf: this is an ELF binary");
    expect_refusal("flamefold info words --input-format perf-script", "words: no line has a frame");
    expect_refusal("flamefold info .", ".: the directory holds no profile");
    must_run(
        "for f in $(flamefold --help | sed -n '/its content/,/^$/s/^  \\([^ ]*\\).*/\\1/p'); do"
        "  flamefold info words --input-format $f; [ $? = 2 ] || exit 1; echo $f; done | grep xml");
}

Test(command_line, several_inputs_and_directories_are_merged)
{
    must_run("mkdir runs; echo notes >runs/README");
    write_stacks("runs/1", "t;a 1\nt;b 2\n");
    write_stacks("runs/2", "t;b 4\n");
    expect_output("flamefold fold --group=none runs/1 -- - <runs/2", "a 1\nb 6\n");
    const char *note = expect_output("flamefold fold runs", "t;a 1\nt;b 6\n");
    assert_contains(note, "runs/README: skipped");
}

Test(command_line, a_failure_leaves_no_output_and_harms_none)
{
    write_stacks("good", "t;main 1\n");
    must_run("echo earlier >old.svg; echo '<trace><x></trace>' >bad");
    expect_refusal("flamefold graph good bad -o old.svg", "bad: line 1");
    expect_refusal("flamefold graph bad", "bad: line 1");
    expect_refusal("flamefold fold good -o ./good", "this is an input");
    expect_refusal("flamefold fold good -o none/out", "none/out: No such file");
    expect_output("cat old.svg; ls -A | grep -v '^\\.\\(out\\|err\\|bin\\)$'",
                  "earlier\nbad\ngood\nold.svg\n");
}

Test(command_line, the_ending_picks_the_format)
{
    write_stacks("in", "t;main 1\n");
    expect_output("flamefold report in -o r.json && flamefold report in -or.md && jq .schema "
                  "r.json && head -c 2 r.md",
                  "1\n# ");
    expect_output(
        "ln -s real.svg flame.svg; touch real.svg; flamefold graph in && head -c 4 real.svg",
        "<svg");
}

/* fixtures/remake keeps what perf script makes of each recording. */
Test(command_line, real_recordings_give_perfs_stacks_in_any_locale)
{
    const char *options = "--symfs $ROOT/fixtures/root --no-inline --weight samples";
    expect_output(text("flamefold fold $ROOT/fixtures/orders.data %s", options),
                  must_run("cat $ROOT/fixtures/orders.folded"));
    expect_output(text("flamefold fold $ROOT/fixtures/probe.data %s", options),
                  must_run("cat $ROOT/fixtures/probe.folded"));
    const char *both = text(
        "for c in graph report; do flamefold $c $ROOT/fixtures/orders.data %s -o -; done", options);
    expect_output(text("export LC_ALL=de_DE.UTF-8 TZ=Asia/Tokyo; %s", both), must_run(both));
}

Test(command_line, a_mistyped_word_gets_a_suggestion)
{
    write_stacks("in", "t;a 1\n");
    expect_refusal("flamefold grpah in", "did you mean graph?");
    expect_refusal("flamefold graph in --titel x", "did you mean --title?");
    expect_refusal("flamefold graph in --event cylces", "did you mean cycles?");
    expect_refusal("flamefold graph in --names shrot", "did you mean short?");
    assert_lacks(run("flamefold graph in --zzzzzz").err, "did you mean");
}

Test(command_line, results_in_a_directory_are_not_counted_beside_their_runs)
{
    must_run("mkdir runs && echo 'a;b 1' >runs/1 && flamefold graph runs -o runs/flame.svg");
    assert_contains(expect_output("flamefold fold runs", "a;b 1\n"), "flame.svg: skipped");
    must_run("flamefold report runs -o runs/ && echo 'a;c 2' >runs/1");
    expect_output("flamefold fold runs", "a;c 2\n");
    expect_output("rm runs/1 && flamefold fold runs", "a;b 1\n");
    must_run("mkdir head && echo 'a 1' | tee head/run-1.pb.gz >head/waits.pb.gz");
    assert_contains(expect_output("flamefold fold head", "a 1\n"),
                    "skipped: it shows where the command waits");
}

Test(command_line, files_that_options_name_are_not_overwritten)
{
    must_run(
        "echo 'a;b 1' >in; echo 'a.B -> c:' >names; mkdir own; echo '{{title}}' >own/report.md");
    const char *options[] = {"--kallsyms", "--vmlinux", "--proguard"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        expect_refusal(text("flamefold fold in %s names -o names", options[i]), "this is an input");
    expect_refusal("flamefold report in --templates own -o own/", "this is an input");
    expect_output("cat names own/report.md", "a.B -> c:\n{{title}}\n");
}

Test(command_line, graph_warns_of_stacks_that_stop_at_once)
{
    write_stacks("in", "t;leaf 3\nt;main;leaf 7\n");
    assert_contains(expect_output("flamefold graph in", ""), "frame pointers seem to be missing");
    write_stacks("in", "t;leaf 1\nt;main;leaf 9\n");
    assert_lacks(expect_output("flamefold graph in", ""), "frame pointers");
}

Test(command_line, an_option_that_replaces_its_earlier_value_is_warned_of)
{
    write_file("in", "main;a 1\nmain;b 2\nmain;c 4\n");
    assert_contains(expect_output("flamefold fold in -o first -o second && ls first second "
                                  "2>/dev/null; cat second | wc -l",
                                  "second\n3\n"),
                    "warning: --output was given twice, and only the last counts");
    cr_assert_str_empty(
        expect_output("flamefold fold in --focus '^a' --focus '^b' --names raw --names raw",
                      "main;a 1\nmain;b 2\n"));
}
