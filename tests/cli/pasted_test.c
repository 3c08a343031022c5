#include "tests/support/shell.h"

SHELL_SUITE(pasted);

/* Each holds one sample of weight 5 by the thread "caf\u00e9". Values equal to the number of the
 * next line are there to be mistaken for it. */
static const char *const TEXTS[] = {
    "<trace>\n  <event timestamp='1' name='perf_comm'>\n<field name='pid' value='4'/>\n<field "
    "name='comm' value='caf\u00e9'/>\n</event>\n"
    "<event timestamp='2' name='c'>\n<field name='perf_pid' value='4'/>\n<field name='perf_period' "
    "value='5'/>\n"
    "<field name='perf_ip' value='9'/>\n</event>\n</trace>\n",

    "events {\n  comm_event {\n    pid: 4\n    comm: \"caf\u00e9\"\n  }\n  unknown: \"a 7 "
    "b\"\n}\nevents { sample_event { ip: 9\n"
    "  pid: 4\n  period: 5\n} }\n",

    "record comm: type 3, misc 0, size 8\n  pid 4, tid 4, comm caf\u00e9\nrecord sample: type 9, "
    "misc 2, size 8\n  ip 0x9\n  pid 4, tid 4\n  period 5\n",

    "meta_info:\n  event_type: c\nsample:\n  event_count: 5\n  thread_name: caf\u00e9\n  "
    "vaddr_in_file: 9\n  file: a\n  symbol: 0x9\nlost_situation:\n  lost_count: 0\n",
};

static void expect_same_after(const char *change, const char *note)
{
    for (size_t i = 0; i < sizeof TEXTS / sizeof *TEXTS; i++) {
        write_file("clean", TEXTS[i]);
        const char *notes = expect_output(text("(%s) <clean >in && flamefold fold in", change),
                                          "caf\u00e9;0x9 5\n");
        if (note)
            assert_contains(notes, note);
        else
            assert_lacks(notes, "ignored");
    }
}

Test(pasted, encodings_and_line_ends_change_nothing)
{
    expect_same_after("cat", NULL);
    expect_same_after("sed 's/$/ \\r/'", NULL);
    expect_same_after("tr '\\n' '\\r'", NULL);
    expect_same_after("printf '\\357\\273\\277'; sed G", NULL);
    expect_same_after("head -c -1", NULL);
    expect_same_after("cat; head -c 9 /dev/zero", NULL);
    expect_same_after("sed 's/ /\\xc2\\xa0/g'", NULL);
    expect_same_after("grep --color=always -E '[0-9]|$'", NULL);
    expect_same_after("iconv -f utf-8 -t utf-16", NULL);
    expect_same_after("iconv -f utf-8 -t utf-16be", NULL);
    expect_same_after("iconv -f utf-8 -t latin1", NULL);
}

Test(pasted, what_surrounds_the_content_is_ignored_and_reported)
{
    expect_same_after("echo 'My trace'; echo '$ cat trace'; cat",
                      "ignored 2 lines that are not part of the profile, starting with: My trace");
    expect_same_after("echo '```text'; cat; echo '```'; echo 'Any ideas?'", "ignored 3 lines");
    expect_same_after("seq 3000; echo '|'; sed 's/^ *//; s/$/\\n||/'", "starting with: 1");
    expect_same_after("cat; echo 'Powered by a code browser'", "");
}

Test(pasted, line_numbers_are_removed_wherever_they_stand)
{
    expect_same_after("cat -n", "ignored the line numbers");
    expect_same_after("echo 'a title'; grep -n ''", "ignored the line numbers and 1 line");
    expect_same_after("awk '{ print \"| \" NR + 40 \" | \" $0 \" |\" }'",
                      "ignored the line numbers");
    expect_same_after("awk '{ print NR; print }'", "ignored");
    expect_same_after("awk '{ printf \"%d %s \", NR, $0 }'", "ignored the line numbers");
}

Test(pasted, errors_give_the_line_in_the_users_file)
{
    write_file("in", "title\n1\n2\n|\n<trace>\n|\n<event name='c' timestamp='x'/>\n</trace>\n");
    expect_refusal("flamefold fold in", "in: line 7: the timestamp");
}
