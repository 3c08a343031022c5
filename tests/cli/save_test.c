#include "tests/support/recorder.h"

SHELL_SUITE(save);

#define SYMFS " --symfs $ROOT/fixtures/root"

static void expect_same_folds(const char *original, const char *saved, const char *event)
{
    const char *views[] = {"", "--names raw --weight samples --group process,pid,tid",
                           "--addresses --no-inline",
                           "--collapse-libs --fold-recursion --group pool"};
    for (size_t i = 0; i < COUNT_OF(views); i++)
        expect_output(text("flamefold fold %s %s %s", saved, views[i], event),
                      must_run(text("flamefold fold %s %s %s" SYMFS, original, views[i], event)));
}

Test(save, folding_what_was_saved_gives_what_the_original_does)
{
    const char *originals[] = {"$ROOT/fixtures/orders.data", "$ROOT/fixtures/probe.data"};
    for (int i = 0; i < 2; i++) {
        must_run(text("flamefold save %s -o saved.pb.gz" SYMFS, originals[i]));
        expect_same_folds(originals[i], "saved.pb.gz", "");
        const char *figures = "--json | jq -c 'del(.notes, .inputs[].path, .inputs[].format)'";
        expect_output(text("flamefold report saved.pb.gz %s", figures),
                      must_run(text("flamefold report %s" SYMFS " %s", originals[i], figures)));
    }
}

Test(save, keeps_every_event_and_the_recordings_health)
{
    struct recorder r = {.events = {{"cpu-clock"}, {"faults_samples"}, {"idle"}}};
    add_sample(&r, 1, .event = 1, .chain = USER_CHAIN(0, 5), .period = 7);
    add_sample(&r, 2, .tid = -1, .ip = 9, .period = 3);
    add_record(&r, PERF_LOST, 0, 3, WORDS(1, 4));
    save_recording(&r, "whole");
    must_run("gzip <whole | head -c -4 >in; flamefold save in -o saved.pb.gz");
    expect_same_folds("in", "saved.pb.gz", "");
    expect_same_folds("in", "saved.pb.gz", "--event faults_samples");
    const char *facts = "--json | jq -c '[.events, .incomplete, .inputs[0].lost]'";
    expect_output(text("flamefold info saved.pb.gz %s", facts),
                  must_run(text("flamefold info in %s", facts)));
    expect_output("flamefold graph in -o - | flamefold info - --json | jq -c '[.incomplete, "
                  ".inputs[0].lost]'",
                  "[true,4]\n");
    expect_refusal("head -c -20 saved.pb.gz | flamefold fold -", "cut short");
}

Test(save, merging_in_shards_gives_what_merging_at_once_does)
{
    write_stacks("a", "t;main;f 1\nu/2;g@[kernel.kallsyms] 2\n");
    write_stacks("b", "t;main;f 4\n");
    write_stacks("c", "t;main;? 8\n");
    must_run("flamefold save b c -o bc.pb.gz && flamefold save a bc.pb.gz -o all.pb.gz");
    expect_output("flamefold fold all.pb.gz", "t;main;[main] 8\nt;main;f 5\nu;g 2\n");
    expect_output("flamefold save a --own '^g$' -o - | flamefold top - --json | jq -r "
                  "'.functions[] | select(.own).name'",
                  "g\n");
    expect_output("flamefold save all.pb.gz --focus f --hide main -o - | flamefold fold -",
                  "t;f 5\n");
}

Test(save, keeps_a_frame_that_is_first_met_after_many_threads)
{
    struct buffer stacks = {0};
    for (int tid = 1; tid <= 100; tid++)
        buffer_printf(&stacks, "t/%d;%s 1\n", tid, tid < 100 ? "common" : "last");
    write_stacks("in", buffer_text(&stacks));
    buffer_free(&stacks);
    expect_output("flamefold save in --group tid -o - | flamefold fold - --group none",
                  "common 99\nlast 1\n");
}

Test(save, files_of_every_stored_version_still_open)
{
    const char *expected = must_run("cat $ROOT/fixtures/stored/stacks.folded");
    expect_output(
        "flamefold fold $ROOT/fixtures/stored/version-1.pb.gz --no-inline --weight samples",
        expected);
    for (const char *const *file = (const char *const[]){"1.svg", "2.pb.gz", "2.html", NULL}; *file;
         file++)
        expect_output(
            text("flamefold fold $ROOT/fixtures/stored/version-%s --no-inline --weight samples",
                 *file),
            expected);
    /* The second version was made from probe.data, and keeps its times. */
    const char *part =
        must_run("flamefold top $ROOT/fixtures/probe.data --time 20ms..60ms --json | jq -c .total");
    expect_output("flamefold top $ROOT/fixtures/stored/version-2.pb.gz --time 20ms..60ms --json | "
                  "jq -c .total",
                  part);
    expect_output("flamefold top $ROOT/fixtures/stored/version-2.html --time 20ms..60ms --json | "
                  "jq -c .total",
                  part);
}

Test(save, pprof_itself_reads_the_file)
{
    need_program("go");
    must_run("flamefold save $ROOT/fixtures/probe.data -o saved.pb.gz" SYMFS);
    const char *samples =
        must_run("awk '/plain_path/ { printf \"%s\", $2 }' $ROOT/fixtures/probe.folded");
    const char *traces = must_run(
        "go tool pprof -traces -sample_index cpu-clock:u_samples saved.pb.gz | tr -s ' \\n' ' '");
    assert_contains(traces, " leaf inlined (inline) plain_path main _start ");
    expect_output("go tool pprof -top -sample_index cpu-clock:u_samples saved.pb.gz | awk '$6 == "
                  "\"plain_path\" { printf \"%s\", $4 }'",
                  samples);
    assert_contains(traces, "thread_comm: probe");
    write_stacks("in", "t;_start@/lib/ld.so 1\nt;main@/opt/app 1\n");
    assert_contains(must_run("flamefold save in -o app.pb.gz && go tool pprof -top app.pb.gz"),
                    "File: app");
}

Test(save, reads_gos_cpu_and_heap_profiles_as_pprof_does)
{
    need_program("go");
    write_file(
        "main.go",
        "package main\nimport (\"os\"; \"runtime\"; \"runtime/pprof\")\nvar kept [][]byte\n"
        "func hoard() { for i := 0; i < 64; i++ { kept = append(kept, make([]byte, 1<<20)) } }\n"
        "func spin() (x int) { for i := 0; i < 500000000; i++ { x ^= i }; return }\n"
        "func main() { cpu, _ := os.Create(\"cpu\"); pprof.StartCPUProfile(cpu); hoard(); spin(); "
        "pprof.StopCPUProfile()\n"
        "  runtime.GC(); heap, _ := os.Create(\"heap\"); pprof.WriteHeapProfile(heap) }\n");
    must_run("go run main.go");
    const char *cases[][4] = {
        {"cpu", "", "-unit ns", "main.spin"},
        {"cpu", "--event samples", "-sample_index samples", "main.spin"},
        {"heap", "", "-unit B", "main.hoard"},
        {"heap", "--event alloc_objects", "-sample_index alloc_objects", "main.hoard"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *total =
            must_run(text("go tool pprof -top -nodefraction 0 %s %s |"
                          " awk '$6 == \"%s\" { sub(/[a-zB]+$/, \"\", $4); print $4 }'",
                          cases[i][2], cases[i][0], cases[i][3]));
        cr_assert_str_not_empty(total);
        expect_output(text("flamefold top %s %s --json | jq '.functions[] | select(.name == "
                           "\"%s\").total.weight'",
                           cases[i][0], cases[i][1], cases[i][3]),
                      total);
    }
}
