/* An output is written whole or not at all. */

#include "tests/support/shell.h"

SHELL_SUITE(writing);

/* The limit would also cut the files that `make coverage` counts in. */
#define SMALL_FILES "export GCOV_PREFIX=.coverage GCOV_ERROR_FILE=/dev/null; ulimit -f 8; "

static void prepare(void)
{
    must_run("seq 100000 | sed 's/.*/main;function_& 1/' >in && mkdir out && echo old >out/file");
}

static void expect_old_file(void)
{
    expect_output("ls -A out; cat out/file", "file\nold\n");
}

Test(writing, the_old_file_survives_a_full_disk)
{
    const char *commands[] = {"fold", "graph", "save", "report --output-format html"};
    prepare();
    /* A limit on a file's size fails a write in the middle, as a full disk does. */
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        expect_refusal(
            text("trap '' XFSZ; " SMALL_FILES "flamefold %s in -o out/file", commands[i]),
            "out/file: File too large");
        expect_old_file();
    }
    expect_refusal("flamefold fold in >/dev/full", "stdout: No space left on device");
    expect_refusal("flamefold graph in -o /dev/full", "/dev/full: No space left on device");
}

Test(writing, the_old_file_survives_a_signal_in_the_middle_of_a_write)
{
    prepare();
    expect_output("(" SMALL_FILES "ulimit -c 0; flamefold fold in -o out/file); kill -l $?",
                  "XFSZ\n");
    expect_old_file();
}

Test(writing, the_old_file_survives_an_error)
{
    prepare();
    expect_refusal("flamefold fold in missing -o out/file", "missing");
    expect_refusal("flamefold graph in --focus nowhere -o out/file", "nothing to draw");
    expect_old_file();
}

/* Only root can give the file to another user first. */
Test(writing, a_replaced_file_keeps_its_owner_and_permissions)
{
    write_file("in", "main 1\n");
    const char *before = must_run("echo old >out && chmod 640 out &&"
                                  "{ chown 65534:65534 out || true; } && stat -c '%u %g %a' out");
    expect_output("flamefold fold in -o out && cat out", "main 1\n");
    expect_output("stat -c '%u %g %a' out", before);
}

Test(writing, an_input_is_never_the_output)
{
    const char *commands[] = {
        "fold d/in -o d/in",    "fold d/in -o link",       "fold d/in -o hard",   "fold d -o d/in",
        "fold - -o d/in <d/in", "diff d/in other -o d/in", "diff other d -o d/in"};
    must_run("mkdir d && echo 'a;b 1' | tee other >d/in && ln -s d/in link && ln d/in hard");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        expect_refusal(text("flamefold %s", commands[i]), "this is an input");
    expect_output("cat d/in", "a;b 1\n");
}

Test(writing, dev_stdout_is_written_where_it_stands)
{
    write_file("in", "a;b 1\n");
    expect_output("flamefold fold in -o /dev/stdout | cat", "a;b 1\n");
    expect_output("echo first >log; flamefold fold in -o /dev/stdout >>log; cat log",
                  "first\na;b 1\n");
    expect_output("echo first >log; flamefold fold in -o /dev/fd/3 3>>log; flamefold fold in -o "
                  "/dev/stderr 2>>log; cat log",
                  "first\na;b 1\na;b 1\n");
}

Test(writing, a_closed_pipe_ends_it_quietly)
{
    prepare();
    const char *first_line = "flamefold fold in | head -1; kill -l ${PIPESTATUS[0]}";
    cr_expect_str_empty(expect_output(first_line, "main;function_1 1\nPIPE\n"));
    cr_expect_str_empty(
        expect_output(text("trap '' PIPE; %s", first_line), "main;function_1 1\nPIPE\n"));
}
