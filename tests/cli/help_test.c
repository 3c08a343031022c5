#include "tests/support/shell.h"
#include "tests/support/speed.h"

SHELL_SUITE(help);

#define COMMANDS "flamefold --help | sed -En '/^Commands:/,/^$/s/^  ([a-z]+) .*/\\1/p'"
#define OPTION_NAMES "sed -En 's/^  (-o, )?(--[a-z-]+).*/\\2/p'"

/* Calls `check` for each command that the overview lists. */
static void for_each_command(void (*check)(const char *command))
{
    size_t count = 0;
    for (struct span lines = span_of(must_run(COMMANDS)); lines.size; count++) {
        struct span command = span_split(&lines, '\n');
        check(text("%.*s", (int)command.size, command.at));
    }
    cr_assert_geq(count, 13);
}

static const char *options_in(const char *command, const char *help)
{
    return must_run(text("flamefold %s %s | " OPTION_NAMES, command, help));
}

static void expect_short_help(const char *command)
{
    const char *help = must_run(text("flamefold %s --help", command));
    assert_contains(help, text("Examples:\n  flamefold %s", command));
    assert_contains(help, text("'flamefold %s --help-all'", command));
    expect_output(text("flamefold %s --help | sed -n '31,$p'", command), "");
}

Test(help, the_short_form_has_examples_and_fits_in_30_lines)
{
    for_each_command(expect_short_help);
}

static void expect_main_options_first(const char *command)
{
    const char *main_options = options_in(command, "--help");
    const char *all = options_in(command, "--help-all");
    cr_expect(*main_options && strlen(all) > strlen(main_options), "%s", command);
    cr_expect(span_starts(span_of(all), main_options), "%s:\n%s", command, all);
    expect_output(text("flamefold %s --help-all | " OPTION_NAMES " | sort | uniq -d", command), "");
}

Test(help, the_full_form_starts_with_the_main_options_and_repeats_none)
{
    need_full_speed();
    for_each_command(expect_main_options_first);
}

/* --help either ends the parsing or is taken for a value, after which the inputs are missing. */
static void expect_listed_if_taken(const char *command)
{
    expect_output(text("for option in $(cat every-option); do"
                       "  said=$(flamefold %s $option --help 2>&1);"
                       "  [[ $said == *'has no option'* ]] || echo $option;"
                       "done",
                       command),
                  must_run(text("flamefold %s --help-all | " OPTION_NAMES " | sort", command)));
}

Test(help, the_full_form_lists_just_the_options_that_a_command_takes)
{
    need_full_speed();
    must_run("for c in $(" COMMANDS "); do flamefold $c --help-all; done | " OPTION_NAMES
             " | sort -u >every-option");
    for_each_command(expect_listed_if_taken);
}

Test(help, every_released_option_is_listed)
{
    expect_output(
        "while IFS=: read -r commands option; do for c in $commands; do"
        "  set -- $option; echo $c ${1%%=*};"
        "done; done <$ROOT/fixtures/release-0.1.0/options | grep -e ' --' | grep -v -e --help |"
        "sort -u >released;"
        "for c in $(" COMMANDS "); do"
        "  flamefold $c --help-all | " OPTION_NAMES " | sed \"s/^/$c /\";"
        "done | sort >listed;"
        "test -s released && comm -23 released listed",
        "");
}

Test(help, every_option_is_in_the_manual)
{
    expect_output("cat $ROOT/docs/*.md >manual;"
                  "for c in $(" COMMANDS "); do flamefold $c --help-all; done | " OPTION_NAMES
                  " | sort -u >options; test -s options && for option in $(cat options); do"
                  "  grep -qE -e \"$option([^a-z-]|$)\" manual || echo $option;"
                  "done",
                  "");
}

static void expect_narrow_lines(const char *command)
{
    expect_output(text("flamefold %s --help-all | awk 'length > 100'", command), "");
}

Test(help, no_line_is_over_100_columns)
{
    expect_narrow_lines("");
    for_each_command(expect_narrow_lines);
}

Test(help, it_may_be_asked_for_before_or_after_the_command)
{
    const char *brief = must_run("flamefold record --help");
    expect_output("flamefold record -h", brief);
    expect_output("flamefold help record", brief);
    expect_output("flamefold --help-all record", must_run("flamefold record --help-all"));
}

Test(help, each_command_says_what_its_output_is)
{
    assert_contains(must_run("flamefold record --help"), "  -o, --output DIR ");
    assert_contains(must_run("flamefold save --help"), ".pb.gz or .speedscope.json file");
}
