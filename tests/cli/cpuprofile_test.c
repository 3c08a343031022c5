/* V8's .cpuprofile. In the made-up ones, a sample lasts until the next. */
#include "tests/support/shell.h"

SHELL_SUITE(cpuprofile);

#define BAKERY "$ROOT/fixtures/runtimes/bakery.cpuprofile"

/* `line` counts from 0, as V8's do. `more` has the node's other keys, each with a comma before. */
static const char *node(int id, const char *name, const char *url, int line, const char *more)
{
    return text("{\"id\":%d,\"callFrame\":{\"functionName\":\"%s\",\"url\":\"%s\","
                "\"lineNumber\":%d}%s}",
                id, name, url, line, more);
}

static void write_profile(const char *nodes, const char *samples, const char *deltas)
{
    write_file("in", text("{\"nodes\":[%s],\"startTime\":500,\"samples\":[%s],\"timeDeltas\":[%s]}",
                          nodes, samples, deltas));
}

/* 2 is the script, which calls 3. The others are V8's own. */
static void write_oven(const char *samples, const char *deltas)
{
    write_profile(text("%s,%s,%s,%s,%s,%s", node(1, "(root)", "", -1, ",\"children\":[2,4,5,6]"),
                       node(2, "", "file:///srv/my%20app/oven.js", 0, ",\"children\":[3]"),
                       node(3, "knead", "file:///srv/my%20app/oven.js", 9,
                            ",\"hitCount\":4,\"positionTicks\":[{\"line\":11,\"ticks\":3},"
                            "{\"line\":12,\"ticks\":1}]"),
                       node(4, "(idle)", "", -1, ""), node(5, "(garbage collector)", "", -1, ""),
                       node(6, "(program)", "", -1, "")),
                  samples, deltas);
}

Test(cpuprofile, a_recording_has_the_samples_that_jq_counts)
{
    const char *expected = must_run(
        "jq -r '(.nodes | map({key: \"\\(.id)\", value: .callFrame.functionName}) | from_entries)"
        " as $names | [.samples[] | $names[\"\\(.)\"]] |"
        " (map(select(. != \"(idle)\")), map(select(. == \"knead\"))) | length' " BAKERY);
    expect_output("flamefold top " BAKERY
                  " --json | jq '.total.samples, .functions[0].self.samples'",
                  expected);
    assert_contains(must_run("flamefold fold " BAKERY),
                    ";(anonymous) [bakery.js:1];bake;(anonymous) [bakery.js:9];knead ");
}

Test(cpuprofile, a_function_with_no_script_is_not_own_code)
{
    write_profile(text("%s,%s", node(1, "save", "file:///srv/app.js", 0, ",\"children\":[2]"),
                       node(2, "writeBuffer", "", -1, "")),
                  "2", "1");
    expect_output("flamefold top in --json | jq -c '[.functions[] | select(.own).name]'",
                  "[\"save\"]\n");
}

Test(cpuprofile, idle_is_left_out_and_the_other_entries_of_v8_stay)
{
    write_oven("6,3,4,4,5,2", "7,1,20,300,4000,50000");
    assert_contains(expect_output("flamefold fold in", "(anonymous) [oven.js:1] 50000000\n"
                                                       "(anonymous) [oven.js:1];knead 20000\n"
                                                       "(garbage collector) 50000000\n"
                                                       "(program) 1000\n"),
                    "left out 2 idle samples");
}

Test(cpuprofile, a_function_has_its_path_and_lines_from_one)
{
    write_oven("3,3,3,3", "0,10,10,10");
    expect_output("flamefold report in --output-format json |"
                  " jq -r '.lines[] | \"\\(.function) \\(.file):\\(.line) \\(.self.weight)\"'",
                  "knead /srv/my app/oven.js:11 30000\nknead /srv/my app/oven.js:12 10000\n");
}

Test(cpuprofile, a_long_sample_keeps_its_weight_and_its_time_when_it_is_saved)
{
    write_oven("3,3,3,3,3", "0,1000,50000,1000,1000");
    expect_output("flamefold save in -o - | flamefold fold - --time 1ms..51ms",
                  "(anonymous) [oven.js:1];knead 50000000\n");
}

Test(cpuprofile, time_counts_from_the_start_and_never_runs_back)
{
    write_oven("2,3,5,6,6", "1000,1000,1000,-400,1400");
    expect_output("flamefold fold in --time 1.5ms..2.5ms",
                  "(anonymous) [oven.js:1];knead 1000000\n");
    /* The collector's sample and the next are both at 3 ms. */
    expect_output("flamefold fold in --time 2.5ms..3.5ms", "(program) 1000000\n");
}

Test(cpuprofile, nodes_may_name_their_parents_in_any_order)
{
    write_profile(text("%s,%s,%s", node(9, "knead", "a.js", 3, ",\"parent\":8"),
                       node(8, "bake", "a.js", 1, ",\"parent\":7"), node(7, "(root)", "", -1, "")),
                  "9,8", "0,2");
    expect_output("flamefold fold in", "bake 2000\nbake;knead 2000\n");
}

Test(cpuprofile, the_older_layout_nests_its_nodes)
{
    write_file("in", "{\"head\":{\"functionName\":\"(root)\",\"hitCount\":0,\"id\":1,\"children\":["
                     "{\"functionName\":\"bake\",\"url\":\"a.js\",\"lineNumber\":4,\"children\":["
                     "{\"functionName\":\"bake\",\"url\":\"a.js\",\"lineNumber\":8,\"id\":3}],"
                     "\"id\":2}]},\"samples\":[2,3,3],\"timestamps\":[900,901,904]}");
    expect_output("flamefold fold in", "bake [a.js:4] 1000\nbake [a.js:4];bake [a.js:8] 6000\n");
}

Test(cpuprofile, it_is_read_however_it_was_saved)
{
    const char *expected = must_run("flamefold fold " BAKERY);
    static const char *const filters[] = {"jq -S .", "jq . | sed 's/$/\\r/'", "gzip",
                                          "iconv -t UTF-16", "sed '1s/^/\\xef\\xbb\\xbf/'"};
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        expect_output(text("cat " BAKERY " | %s | flamefold fold -", filters[i]), expected);
}

Test(cpuprofile, a_broken_tree_is_refused)
{
    const char *root = node(1, "(root)", "", -1, ",\"children\":[2]");
    const char *leaf = node(2, "bake", "", 0, "");
    const struct {
        const char *nodes, *samples, *deltas, *message;
    } cases[] = {
        {root, "1", "1", "in: node 1 refers to node 2, which is not listed"},
        {leaf, "2,3", "1,1", "in: sample 2 is of node 3, which is not listed"},
        {leaf, "2,2", "1", "in: it has 1 times for 2 samples"},
        {leaf, "2.5", "1", "an item in 'samples' is not a whole number"},
        {leaf, "2", "1e40", "an item in 'timeDeltas' is not a number below 1e30"},
        {text("%s,%s", leaf, leaf), "2", "1", "a second node has the id 2"},
        {text("%s,%s,%s", root, leaf, node(3, "", "", 0, ",\"children\":[2]")), "2", "1",
         "node 2 has two parents"},
        {text("%s,%s", root, node(2, "", "", 0, ",\"children\":[1]")), "2", "1",
         "is among its own callers"},
        {"{\"id\":1,\"callFrame\":{}}", "1", "1",
         "line 1, column 33: a node has no 'functionName'"},
        {"{\"id\":1,\"callFrame\":7}", "1", "1", "'callFrame' is not an object"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_profile(cases[i].nodes, cases[i].samples, cases[i].deltas);
        expect_refusal("flamefold fold in", cases[i].message);
    }
}

Test(cpuprofile, broken_json_is_refused_with_its_place)
{
    expect_refusal("head -c 3000 " BAKERY " >in; flamefold fold in",
                   "in: line 1, column 3000: the JSON is cut short");
    expect_refusal("cat " BAKERY " " BAKERY " >in; flamefold fold in", "it is not valid JSON");
    expect_refusal("jq 'del(.samples)' " BAKERY " >in; flamefold fold in", "no list of 'samples'");
}

Test(cpuprofile, other_json_is_named_for_what_it_is)
{
    write_file("trace", "{\"traceEvents\":[{\"ph\":\"X\"}]}");
    expect_refusal("flamefold fold trace", "Chrome's Performance panel");
    write_file("heap", "{\"head\":{\"callFrame\":{},\"selfSize\":0,\"id\":1}}");
    expect_refusal("flamefold fold heap", "a heap profile from V8");
    write_file("other", "{\"nodes\":[{\"id\":1}]}");
    expect_refusal("flamefold fold other", "neither a .cpuprofile nor speedscope's");
}
