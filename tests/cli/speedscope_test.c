/* Reading speedscope's JSON. */
#include "tests/support/shell.h"

SHELL_SUITE(speedscope);

#define BAKERY "$ROOT/fixtures/runtimes/bakery.speedscope.json"

/* The frames are 0 main, 1 bake and 2 knead. A ' in `profiles` stands for a ". */
static void write_profiles(const char *profiles)
{
    struct buffer json = {0};
    const char *rest = text("{'profiles':[%s],'shared':{'frames':[{'name':'main'},{'name':'bake'},"
                            "{'name':'knead','file':'oven.py','line':7}]}}",
                            profiles);
    for (; *rest; rest++)
        buffer_add_char(&json, (char)(*rest == '\'' ? '"' : *rest));
    write_bytes("in", buffer_span(&json));
    buffer_free(&json);
}

static const char *sampled(const char *name, const char *unit, const char *samples,
                           const char *weights)
{
    return text("{'type':'sampled','name':'%s','unit':'%s','samples':[%s],'weights':[%s]}", name,
                unit, samples, weights);
}

/* `events` is as in "O0@5 C0@9": frame 0 opens at 5 ms and closes at 9. The profile starts at 5. */
static const char *evented(const char *events)
{
    const char *list = "";
    for (struct span rest = span_of(events); rest.size;) {
        struct span event = span_word(&rest);
        list = text("%s%s{'type':'%c','frame':%c,'at':%.*s}", list, *list ? "," : "", event.at[0],
                    event.at[1], (int)event.size - 3, event.at + 3);
    }
    return text("{'type':'evented','unit':'milliseconds','startValue':5,'events':[%s]}", list);
}

Test(speedscope, py_spy_has_threads_samples_and_lines)
{
    /* The file has 16 samples of the helper, 4 of them in line 7, and each stands for 20 ms. */
    expect_output("flamefold fold " BAKERY " --comm helper",
                  "helper;_bootstrap;_bootstrap_inner;run;bake;knead 320000000\n");
    expect_output("flamefold fold " BAKERY " --tid 16 --root bake --weight samples --group none",
                  "bake;knead 17\n");
    expect_output("flamefold report " BAKERY " --comm helper --output-format json |"
                  " jq -r '.lines[] | \"\\(.file):\\(.line) \\(.self.samples)\"'",
                  "/opt/demo day/bakery.py:8 12\n/opt/demo day/bakery.py:7 4\n");
}

Test(speedscope, py_spy_names_subprocesses)
{
    must_run("jq '.profiles[1].name = \"Process 18 Thread 0x7F00 \\\"helper\\\"\"' " BAKERY " >in");
    expect_output("flamefold fold in --pid 18 --root bake --weight samples --group comm",
                  "helper;bake;knead 16\n");
}

Test(speedscope, weights_take_their_unit)
{
    write_profiles(sampled("title", "microseconds", "[0,1],[0,1,2],[0,1]", "1.5,2,3"));
    expect_output("flamefold fold in", "main;bake 4500\nmain;bake;knead 2000\n");
    write_profiles(sampled("title", "none", "[0],[1]", "0.25,2"));
    assert_contains(expect_output("flamefold fold in", "bake 200\nmain 25\n"), "100");
    write_profiles(sampled("title", "bytes", "[0]", "9007199254740993"));
    expect_output("flamefold fold in", "main 9007199254740993\n");
}

Test(speedscope, profiles_are_threads_and_units_stay_apart)
{
    write_profiles(text("%s,%s,%s", sampled("a", "seconds", "[0]", "1"),
                        sampled("b", "milliseconds", "[1]", "2"),
                        sampled("heap", "bytes", "[2]", "3")));
    expect_output("flamefold fold in", "a;main 1000000000\nb;bake 2000000\n");
    expect_output("flamefold fold in --event bytes", "heap;knead 3\n");
}

Test(speedscope, time_between_events_goes_to_the_open_frames)
{
    write_profiles(evented("O0@5 O1@6 O2@8 C2@8.5 C1@12 C0@12 O1@20 C1@21"));
    expect_output("flamefold fold in",
                  "bake 1000000\nmain 1000000\nmain;bake 5500000\nmain;bake;knead 500000\n");
    expect_output("flamefold fold in --time 2ms..4ms",
                  "main;bake 1500000\nmain;bake;knead 500000\n");
}

Test(speedscope, the_start_may_be_in_quotes)
{
    write_profiles(evented("O0@5 C0@9"));
    must_run("jq '.profiles[0].startValue = \"4.5\"' in >quoted");
    expect_output("flamefold fold quoted --time 0ms..1ms", "main 500000\n");
    must_run("jq '.profiles[0].startValue = \"4,5\"' in >comma");
    expect_refusal("flamefold fold comma", "'startValue' is not a number");
}

Test(speedscope, our_own_export_reads_back)
{
    write_stacks("stacks", "web/1;main@/bin/web;?@/lib/libz.so 5\nweb/1;main@/bin/web;parse 7\n");
    const char *expected = "web;main;[libz.so] 5\nweb;main;parse 7\n";
    must_run("flamefold save stacks -o out.speedscope.json");
    expect_output("flamefold fold out.speedscope.json", expected);
    const char *facts = "--json | jq -c '[.event, .total.weight, .unnamed.weight]'";
    expect_output(text("flamefold top out.speedscope.json %s", facts),
                  must_run(text("flamefold top stacks %s", facts)));
    must_run("flamefold save " BAKERY " --comm helper --root bake -o timed.speedscope.json");
    expect_output("flamefold top timed.speedscope.json --json | jq -c '[.unit, .total.weight]'",
                  "[\"nanoseconds\",320000000]\n");
}

Test(speedscope, an_incomplete_export_stays_so)
{
    write_file("cut", "@[\n  main+1\n]: 4\n@[\n  bake+");
    must_run("flamefold save cut -o out.speedscope.json");
    expect_output("flamefold top out.speedscope.json --json | jq .incomplete", "true\n");
}

Test(speedscope, what_cannot_be_meant_is_refused)
{
    const char *const cases[][2] = {
        {sampled("", "none", "[3]", "1"), "frame 3 is not among the 3 that are listed"},
        {sampled("", "none", "[-1]", "1"), "frame -1 is not among"},
        {sampled("", "none", "[0],[1]", "1"), "a profile has 1 weights for 2 samples"},
        {sampled("", "none", "[0]", "-1"), "a weight is negative"},
        {sampled("", "none", "[0]", "null"), "an item in 'weights' is not a number"},
        {evented("O0@5 O1@6 C0@7"), "frame 0 is closed, but is not the innermost"},
        {evented("O0@5"), "the profile ends while frame 0 is open"},
        {evented("O0@7 C0@6"), "an event at 6 comes after 7"},
        {evented("X0@7"), "an event needs a 'type' of O or C"},
        {"{'type':'traced','events':[]}", "neither 'sampled' nor 'evented'"},
        {"{'type':'sampled','events':[{}]}", "has the events of the other type"},
        {"{'type':'sampled','startValue':NaN}", "in: line 1, column 45: it is not valid JSON"},
        {"", "it has no 'profiles'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_profiles(cases[i][0]);
        expect_refusal("flamefold fold in", cases[i][1]);
    }
}
