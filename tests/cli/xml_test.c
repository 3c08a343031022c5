#include <stdlib.h>

#include "tests/support/recorder.h"

SHELL_SUITE(xml);

/* `fields` is "name=value name=value". */
static const char *event(int time, const char *name, const char *fields)
{
    const char *xml = text("<event timestamp=\"%d\" name=\"%s\">\n", time, name);
    for (struct span rest = span_of(fields); rest.size;) {
        struct span value = span_word(&rest), key = span_split(&value, '=');
        xml = text("%s<field name=\"%.*s\" value=\"%.*s\" />\n", xml, SPAN_QUOTED(key),
                   (int)value.size, value.at);
    }
    return text("%s</event>\n", xml);
}

Test(xml, with_no_mappings_frames_are_their_addresses)
{
    write_file(
        "in",
        text("<trace><set_aspects><field name='cpu' value='1'/></set_aspects>%s%s%s</trace>",
             event(1, "cycles", "perf_tid=2 perf_callchain=0,10,0x1F,-2130706432"),
             event(2, "cycles", "perf_tid=0 perf_ip=7 perf_period=30 cpu=3"),
             event(3, "cycles", "perf_tid=2 perf_callchain=[-128,18446744071578845184,-512,0X5]")));
    expect_output(
        "flamefold fold in",
        "swapper;0x7 30\ntid 2;0x5;0xffffffff81000000 1\ntid 2;0xffffffff81000000;0x1f;0xa 1\n");
    expect_output("flamefold fold in --cpu 3 --group cpu", "cpu 3;0x7 30\n");
}

Test(xml, samples_are_symbolized_like_any_others)
{
    const char *binary = "$ROOT/fixtures/root/opt/demo/probe";
    unsigned long leaf = symbol_address(binary, "leaf"),
                  after_leaf =
                      leaf +
                      strtoul(must_run(text("readelf -sW %s | awk '$8 == \"leaf\" { print $3 }'",
                                            binary)),
                              NULL, 10);
    write_file(
        "in",
        text("<trace>%s%s%s%s%s</trace>",
             event(9, "cycles",
                   text("perf_pid=6 perf_tid=6 perf_callchain=0,%lu,%lu,-9000", leaf, after_leaf)),
             event(1, "perf_mmap2",
                   "pid=5 tid=5 start=0x401000 len=4096 pgoff=4096 filename=/opt/demo/probe"),
             event(1, "perf_mmap",
                   "pid=-1 tid=0 start=-20000 len=19000 pgoff=0 filename=[kernel.kallsyms]"),
             event(2, "perf_comm", "pid=5 tid=5 comm=a&amp;b&lt;&#233;"),
             event(3, "perf_fork", "pid=6 tid=6 ppid=5 ptid=5")));
    expect_output("flamefold fold in --symfs $ROOT/fixtures/root",
                  "a&b<\u00e9;[kernel.kallsyms];leaf;leaf 1\n");
    expect_output("flamefold fold in --group none", "[kernel.kallsyms];[probe];[probe] 1\n");
}

Test(xml, other_events_are_counted_by_name)
{
    write_file("in", text("<trace>%s%s</trace>",
                          event(1, "sched_switch", "prev_comm=sh prev_tid=4 len=x"),
                          event(2, "kmem_mm_page_alloc", "tid=proc1 order=2")));
    expect_output("flamefold info in --json | jq -c '[.events[] | .name, .samples]'",
                  "[\"sched_switch\",1,\"kmem_mm_page_alloc\",1,\"on-cpu\",0,\"off-cpu\",0,\"page-"
                  "alloc\",1]\n");
    expect_output("flamefold fold in --event kmem_mm_page_alloc", "proc1 1\n");
}

Test(xml, entities_and_dtds_are_never_used)
{
    write_file("secret.dtd", "<!ENTITY e 'secret'><!ATTLIST field value CDATA '5'>");
    const char *body = text("<trace>%s</trace>", event(1, "&e;", "perf_ip=1"));
    write_file("in", text("<!DOCTYPE trace [<!ENTITY e 'inner'>]>\n%s", body));
    expect_refusal("flamefold info in", "in: line 1: the entity 'e' is declared");
    write_file("in", text("<!DOCTYPE trace [<!ENTITY e SYSTEM 'secret.dtd'>]>\n%s", body));
    expect_refusal("flamefold info in", "the entity 'e' is declared");
    write_file("in", text("<!DOCTYPE trace SYSTEM 'secret.dtd'>\n%s", body));
    expect_refusal("flamefold info in", "in: line 2: Entity 'e' not defined");
    write_file("in", text("<!DOCTYPE trace SYSTEM 'secret.dtd'>\n<trace>%s</trace>",
                          event(1, "c", "perf_ip=1")));
    expect_output("flamefold fold in", "0x1 1\n");
}

Test(xml, a_cut_anywhere_in_an_event_keeps_those_before)
{
    const char *first = text("<trace>\n%s", event(1, "c", "perf_ip=1")),
               *second = event(2, "c", "perf_ip=22");
    for (size_t kept = 0; kept < strlen(second) - 1; kept += 3) {
        write_file("in", text("%s%.*s", first, (int)kept, second));
        expect_output("flamefold fold in", "[incomplete recording] 0\n0x1 1\n");
    }
}

Test(xml, bad_xml_is_refused_with_its_line)
{
    const char *cases[][2] = {
        {event(1, "c", "perf_callchain=0,zz"), "line 3: the call chain holds 'zz'"},
        {event(1, "c", "perf_period=18446744073709551616"),
         "line 3: perf_period is '18446744073709551616'"},
        {event(1, "perf_mmap", "pid=1"), "line 4: perf_mmap lacks its start"},
        {"<event name='c'>\n</evnt>", "line 3: Opening and ending tag mismatch"},
        {"<event name='c' timestamp='soon'/>", "line 2: the timestamp 'soon'"},
        {"</trace><trace><event name='c'/>", "more events follow the end of the trace"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("in", text("<trace>\n%s</trace>\n", cases[i][0]));
        expect_refusal("flamefold fold in", cases[i][1]);
    }
}

Test(xml, weights_that_would_overflow_are_refused)
{
    const char *heavy = event(1, "c", "perf_ip=1 perf_period=0x7000000000000000");
    write_file("in", text("<trace>%s%s</trace>", heavy, heavy));
    expect_refusal("flamefold fold in", "the weights add up to more than");
}
