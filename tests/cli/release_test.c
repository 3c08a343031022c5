/* What a release promised still holds. fixtures/release-0.1.0/README.md describes the lists. */
#include "tests/support/shell.h"
#include "tests/support/speed.h"

static void enter_release(void)
{
    enter_scratch();
    must_run("cp -r $ROOT/fixtures/release-0.1.0/* $ROOT/fixtures/root $ROOT/fixtures/*.data .");
}

TestSuite(release, .init = enter_release, .fini = leave_scratch, .timeout = 240);

static const char *as_text(struct span span)
{
    return text("%.*s", (int)span.size, span.at);
}

/* Calls `check` for each command of a file in which "$ " starts a command, with the lines that
 * follow it. Returns how many there were. */
static size_t for_each_command(const char *path, void (*check)(const char *, const char *))
{
    size_t count = 0;
    for (const char *at = read_bytes(path).at; *at; count++) {
        const char *lines = strchr(at, '\n') + 1, *next = strstr(lines - 1, "\n$ ");
        next = next ? next + 1 : lines + strlen(lines);
        check(text("%.*s", (int)(lines - at - 3), at + 2),
              text("%.*s", (int)(next - lines), lines));
        at = next;
    }
    return count;
}

static void expect_printed(const char *command, const char *printed)
{
    expect_output(command, printed);
}

Test(release, commands_print_what_they_did_and_stored_files_give_the_same_stacks)
{
    cr_assert_eq(for_each_command("transcript", expect_printed), 26);
}

static void expect_keys(const char *command, const char *keys)
{
    write_file("promised", keys);
    write_file("keys.jq",
               "paths as $path | ($path | map(if type == \"number\" then \"[]\" else \".\" + . end)"
               " | join(\"\")) + \" \" + (\"any\", (getpath($path) | type))");
    expect_output(
        text("%s | jq -r -f keys.jq | sort -u >found && sort promised | comm -23 - found", command),
        "");
}

Test(release, json_has_every_key_with_its_type)
{
    cr_assert_eq(for_each_command("json-keys", expect_keys), 6);
}

Test(release, json_has_every_key_of_0_2_0)
{
    must_run("cp $ROOT/fixtures/release-0.2.0/json-keys . && cp -r $ROOT/fixtures/stored formats");
    cr_assert_eq(for_each_command("json-keys", expect_keys), 6);
}

Test(release, every_command_has_every_option_of_0_2_0)
{
    expect_output(
        "while read -r command options; do flamefold $command --help-all >help; "
        "for option in $options; do grep -qE -- \"^  (-., )?$option( |\\$)\" help || "
        "echo $command lacks $option; done; echo; done <$ROOT/fixtures/release-0.2.0/options",
        "\n\n\n\n\n\n\n\n\n\n\n\n\n");
}

/* record needs perf, so its options are only parsed here: --help ends the parsing. */
static const char *command_line(const char *command, const char *option)
{
    if (strcmp(command, "record") == 0)
        return text("flamefold record %s --help", option);
    return text("flamefold %s orders.data %s -o first %s", command,
                strcmp(command, "diff") == 0 ? "orders.data" : "", option);
}

Test(release, every_command_takes_every_option_that_it_took)
{
    need_full_speed();
    size_t count = 0;
    for (struct span lines = read_bytes("options"); lines.size;) {
        struct span option = span_split(&lines, '\n'), commands = span_split(&option, ':');
        for (; commands.size; count++)
            must_run(command_line(as_text(span_word(&commands)), as_text(option)));
    }
    cr_assert_eq(count, 393);
}

/* A command whose output has something to put into the slot. It prints the filled template. */
static const char *filling_command(struct span template, struct span slot)
{
    const char *options = "--budget 'main<=100' --templates mine -o out/";
    if (span_is(template, "diff.md"))
        return text("flamefold diff inputs/base inputs/cut.folded %s && cat out/diff.md", options);
    bool is_kernel = span_is(slot, "scheduling") || span_is(slot, "kernel_memory");
    return text("flamefold report %s %s && cat out/%s",
                is_kernel ? "inputs/kernel.xml" : "stored/probe.pb.gz", options,
                span_is(template, "page.html") ? "index.html" : "report.md");
}

Test(release, every_slot_is_filled)
{
    size_t count = 0;
    for (struct span lines = read_bytes("slots"); lines.size;) {
        struct span slots = span_split(&lines, '\n'), template = span_split(&slots, ':');
        for (; slots.size; count++) {
            struct span slot = span_word(&slots);
            must_run("rm -rf mine && mkdir mine");
            write_file(text("mine/%s", as_text(template)), text("<{{%s}}>\n", as_text(slot)));
            const char *filled = must_run(filling_command(template, slot));
            cr_expect(filled[0] == '<' && strlen(filled) > strlen("<>\n") && !strstr(filled, "<{{"),
                      "%s of %s: %s", as_text(slot), as_text(template), filled);
        }
    }
    cr_assert_eq(count, 31);
}

Test(release, its_templates_can_still_replace_ours)
{
    must_run("for f in templates/*.md; do echo 'The end' >>$f; done");
    assert_contains(must_run("flamefold report stored/probe.pb.gz --templates templates"),
                    "The end");
    assert_contains(
        must_run("flamefold diff inputs/base inputs/head --templates templates -o a.html && cat "
                 "a.html"),
        "The end");
}
