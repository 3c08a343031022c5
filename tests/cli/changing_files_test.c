/* Files that are cut while they are read, and graphs at the limits of what can be read back. */
#include "tests/support/shell.h"
#include "tests/support/speed.h"

SHELL_SUITE(changing_files);

static void expect_cut(const char *file, int size, const char *arguments)
{
    expect_refusal(
        text("CUT=%s CUT_TO=%d ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$PWD/cutter.so "
             "flamefold graph %s",
             file, size, arguments),
        text("%s: the file was truncated while it was being read", file));
    must_run("test ! -e flame.svg");
}

Test(changing_files, one_that_is_truncated_is_named)
{
    must_run("gcc -shared -fPIC $ROOT/tests/programs/cutter.c -o cutter.so && cp -r "
             "$ROOT/fixtures/{root,orders.data,probe.data} . && "
             "seq -f 'a;b %g' 9000 >long && seq -f 'a;b %g' 10 19 >short");
    expect_cut("long", 100, "long");
    expect_cut("short", 14, "short");
    expect_cut("orders.data", 5000, "orders.data");
    expect_cut("root/opt/demo/probe", 0, "probe.data --symfs root");
}

Test(changing_files, a_graph_of_any_size_is_read_back_or_not_written)
{
    write_file("in", "main;a 1\nmain;b 2\n");
    expect_output("for size in $(seq 1000 40 3000); do flamefold graph in --max-size $size -o - "
                  ">g.svg 2>errors || "
                  "{ grep -c 'no room' errors; continue; }; flamefold top g.svg --json | jq "
                  ".total.weight; done | uniq",
                  "1\n3\n");
}

Test(changing_files, a_graph_at_the_limits_is_read_back)
{
    need_full_speed();
    expect_output(
        "awk 'BEGIN { print \"a 1 1.5: cycles:\"; while (i++ < 1000000) print \"\\t10 f\" }' | "
        "flamefold graph - --group comm,tid && flamefold top flame.svg --json | jq .total.weight",
        "1\n");
    /* Names with so much in common take little room in the file, but more than 256 MiB when read.
     */
    expect_output("awk 'BEGIN { for (s = \"x\"; length(s) < 500000; s = s s); while (i++ < 520) "
                  "print \"main;\" s i, i }' | "
                  "flamefold graph - --names raw && flamefold top flame.svg --names raw --limit 1 "
                  "--json | jq .total.weight",
                  "135460\n");
}
