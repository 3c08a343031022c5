/* pprof's sample labels. */
#include "tests/support/shell.h"

SHELL_SUITE(labels);

/* Indexes into the strings of write_samples(). */
enum {
    WALL = 1,
    NS,
    SERVE,
    TENANT,
    ACME,
    INITECH,
    ROUTE,
    GET,
    PUT,
    SIZE,
    BYTES,
    PID,
    NO,
    TRUNCATED
};

static const char *text_label(int key, int value)
{
    return text("labels { key: %d text: %d }", key, value);
}

static const char *sample(int weight, const char *first_label, const char *second_label)
{
    return text("samples { locations: 1 values: %d %s %s }", weight, first_label, second_label);
}

/* Every sample is in the function `serve`. */
static void write_samples(const char *path, const char *samples)
{
    write_pprof(
        path,
        "wall|nanoseconds|serve|tenant|acme|initech|route|get|put|size|bytes|pid|no|truncated",
        text("sample_types { type: %d unit: %d } functions { id: 1 name: %d }"
             "locations { id: 1 lines { function: 1 } } %s",
             WALL, NS, SERVE, samples));
}

static void write_requests(const char *path)
{
    write_samples(path, text("%s %s %s %s %s",
                             sample(1, text_label(TENANT, ACME), text_label(ROUTE, GET)),
                             sample(2, text_label(ROUTE, GET), text_label(TENANT, ACME)),
                             sample(4, text_label(TENANT, ACME), text_label(ROUTE, PUT)),
                             sample(8, text_label(TENANT, INITECH), ""), sample(16, "", "")));
}

static const char GROUPED[] = "serve 16\n"
                              "tenant=acme;route=get;serve 3\n"
                              "tenant=acme;route=put;serve 4\n"
                              "tenant=initech;serve 8\n";

Test(labels, group_the_samples_that_have_them)
{
    write_requests("in");
    expect_output("flamefold fold in", "serve 31\n");
    expect_output("flamefold fold in --group label:tenant,label:route", GROUPED);
    expect_output("flamefold graph in --group label:route -o - | flamefold fold -",
                  "route=get;serve 3\nroute=put;serve 4\nserve 24\n");
}

Test(labels, select_by_any_value_of_a_key_and_by_all_keys)
{
    write_requests("in");
    expect_output("flamefold fold in --label tenant=cm", "serve 7\n");
    expect_output("flamefold fold in --label tenant=", "serve 15\n");
    expect_output("flamefold fold in --label tenant=acme --label tenant=init", "serve 15\n");
    expect_output("flamefold fold in --label tenant=acme --label route=put", "serve 4\n");
    assert_contains(expect_output("flamefold fold in --label 'tenant=^cm'", ""),
                    "the filters leave out");
}

Test(labels, survive_saving_and_merging)
{
    write_requests("in");
    expect_output("flamefold save in -o - | flamefold fold - --group label:tenant,label:route",
                  GROUPED);
    must_run("flamefold save in --label route=put -o put.pb.gz && flamefold report in -o out/ &&"
             "flamefold save put.pb.gz out/ -o all.pb.gz");
    expect_output("flamefold fold all.pb.gz --group label:tenant",
                  "serve 16\ntenant=acme;serve 11\ntenant=initech;serve 8\n");
    expect_output("flamefold info all.pb.gz --json | jq -c '.labels | sort'",
                  "[\"route\",\"tenant\"]\n");
}

Test(labels, may_be_numbers_or_have_several_values)
{
    write_samples("in",
                  text("%s %s %s %s", sample(1, text("labels { key: %d number: -64 }", SIZE), ""),
                       sample(2, text("labels { key: %d number: 0 unit: %d }", SIZE, BYTES), ""),
                       sample(4, text_label(SIZE, PUT), text_label(SIZE, GET)),
                       sample(8, text("labels { key: %d }", SIZE), "")));
    must_run("flamefold save in -o saved.pb.gz");
    for (const char *const *in = (const char *const[]){"in", "saved.pb.gz", NULL}; *in; in++) {
        expect_output(text("flamefold fold %s --group label:size", *in),
                      "serve 8\nsize=-64;serve 1\nsize=0 bytes;serve 2\nsize=get,put;serve 4\n");
        expect_output(text("flamefold fold %s --label 'size=^(0|put)$'", *in), "serve 6\n");
    }
}

Test(labels, of_a_program_are_not_taken_for_ours)
{
    write_samples("in", sample(1, text_label(PID, ACME), text_label(TRUNCATED, NO)));
    expect_output("flamefold save in -o - | flamefold fold - --group label:pid,label:truncated",
                  "pid=acme;truncated=no;serve 1\n");
}

Test(labels, work_with_redaction_but_are_not_saved)
{
    write_requests("in");
    must_run("flamefold save in --redact --label tenant=acme -o saved.pb.gz");
    expect_output("flamefold fold saved.pb.gz", "serve 7\n");
    expect_output("zcat saved.pb.gz | strings -n 3 | sed -n '/acme\\|tenant\\|route/p'", "");
}

Test(labels, select_in_each_run_of_a_comparison)
{
    write_requests("base");
    write_samples("head", text("%s %s", sample(70, text_label(TENANT, ACME), ""),
                               sample(800, text_label(TENANT, INITECH), "")));
    expect_output("flamefold diff base head --label tenant=acme --json |"
                  "jq -c '[.base.runs[].weight, .head.runs[].weight]'",
                  "[7,70]\n");
}

Test(labels, keep_their_numbers_in_a_comparison)
{
    write_samples("in", text("%s %s", sample(1, text("labels { key: %d number: 200 }", SIZE), ""),
                             sample(1, text("labels { key: %d number: 404 }", SIZE), "")));
    const char *graph = must_run("flamefold diff in in --group label:size --output-format svg");
    assert_contains(graph, ">size=200<");
    assert_contains(graph, ">size=404<");
}

Test(labels, that_are_missing_or_misspelt_are_refused)
{
    write_requests("in");
    write_stacks("plain", "t;main 1\n");
    expect_refusal("flamefold fold in --label tennant=a", "did you mean tenant?");
    expect_refusal("flamefold fold in --group label:user", "no sample has the label 'user'");
    expect_refusal("flamefold fold plain --label tenant=a", "the samples carry no labels");
    expect_refusal("flamefold fold plain --label thread_comm=t", "--comm");
    expect_refusal("flamefold fold in --label tenant", "KEY=REGEX");
    expect_refusal("flamefold fold in --label 'tenant=('", "not a regular expression");
    expect_refusal("flamefold fold in --group label:", "needs a key");
    expect_refusal("flamefold fold in --group label:a,label:a", "given twice");
    expect_refusal("flamefold fold in --group label:a,none", "cannot be combined");
    expect_refusal("flamefold fold in --group $(seq -s, -f label:%g 17)", "at most 16");
}

Test(labels, of_a_go_program_are_as_pprof_shows_them)
{
    need_program("go");
    write_file("main.go",
               "package main\nimport (\"context\"; \"os\"; \"runtime/pprof\")\n"
               "var x int\n"
               "func spin(context.Context) { for i := 0; i < 300000000; i++ { x ^= i } }\n"
               "func main() { cpu, _ := os.Create(\"cpu\"); pprof.StartCPUProfile(cpu)\n"
               "  for _, tenant := range []string{\"acme\", \"initech\"} {\n"
               "    pprof.Do(context.Background(), pprof.Labels(\"tenant\", tenant), spin) }\n"
               "  pprof.StopCPUProfile() }\n");
    must_run("go run main.go && flamefold save cpu --event cpu -o saved.pb.gz");
    const char *tags = "| awk '/acme|initech/ { printf \"tenant=%s %.0f\\n\", $NF, $1 }' | sort";
    const char *expected = must_run(text("go tool pprof -tags -unit ns cpu %s", tags));
    assert_contains(expected, "tenant=acme ");
    expect_output(text("go tool pprof -tags -unit ns saved.pb.gz %s", tags), expected);
    expect_output("flamefold fold cpu --group label:tenant --label tenant= --hide .", expected);
}
