/* Weights in different units, and files with different events. */
#include "tests/support/shell.h"

SHELL_SUITE(units);

static void write_profile(const char *path, const char *type, const char *unit, const char *value)
{
    write_pprof(path, text("%s|%s|f", type, unit),
                text("sample_types { type: 1 unit: 2 } samples { locations: 1 values: %s } "
                     "functions { id: 1 name: 3 } locations { id: 1 lines { function: 1 } }",
                     value));
}

Test(units, those_of_pprof_are_converted)
{
    static const char *const units[][2] = {{"microseconds", "nanoseconds 3000"},
                                           {"\u03bcs", "nanoseconds 3000"},
                                           {"ms", "nanoseconds 3000000"},
                                           {"Seconds", "nanoseconds 3000000000"},
                                           {"s", "nanoseconds 3000000000"},
                                           {"hrs", "nanoseconds 10800000000000"},
                                           {"B", "bytes 3"},
                                           {"kilobytes", "bytes 3072"},
                                           {"MB", "bytes 3145728"},
                                           {"gbyte", "bytes 3221225472"},
                                           {"milligcu", "nanogcu 3000000"},
                                           {"objects", "events 3"}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        write_profile("in", "cost", units[i][0], "3");
        must_run("flamefold save in -o saved.pb.gz && flamefold graph in -o drawn.svg");
        expect_output("for file in in saved.pb.gz drawn.svg; do flamefold top $file --json; done | "
                      "jq -r '\"\\(.unit) \\(.total.weight)\"' | uniq",
                      text("%s\n", units[i][1]));
    }
    write_profile("in", "cost", "petabytes", "9000");
    expect_refusal("flamefold top in", "more than 2^63");
}

Test(units, only_like_ones_are_added_or_compared)
{
    write_profile("us", "cost", "microseconds", "2500000");
    write_profile("ms", "cost", "milliseconds", "2500");
    write_profile("kb", "cost", "kilobytes", "2500");
    write_profile("count", "cost", "count", "2500");
    expect_output("flamefold fold us ms", "f 5000000000\n");
    expect_output("flamefold diff us ms --json | jq -c '[.total.before, .total.after]'",
                  "[2500000000,2500000000]\n");
    expect_refusal("flamefold fold us kb", "kb: its weights for cost are in another unit (bytes)");
    expect_refusal("flamefold diff us kb", "cannot be compared");
    expect_refusal("flamefold diff count ms", "cannot be compared");
    write_pprof("twice", "cost|bytes|seconds",
                "sample_types { type: 1 unit: 2 } sample_types { type: 1 unit: 3 } samples { "
                "values: [5, 2] }");
    expect_output("flamefold fold twice; flamefold fold twice --event 'cost#2'",
                  "[no frames] 2000000000\n[no frames] 5\n");
}

Test(units, a_merged_file_of_another_event_is_named)
{
    write_profile("first", "cpu", "ns", "1");
    write_profile("heap", "space", "bytes", "2");
    write_profile("second", "cpu", "ns", "4");
    const char *notes = expect_output("flamefold fold first heap second", "f 5\n");
    assert_contains(notes, "warning: heap: left out");
    assert_lacks(notes, "second");
    notes = expect_output("flamefold fold first heap second --event space", "f 2\n");
    assert_contains(notes, "warning: first: left out");
    assert_contains(notes, "warning: second: left out");
    assert_lacks(expect_output("flamefold save first heap -o both.pb.gz", ""), "left out");
}
