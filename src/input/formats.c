#include "src/input/formats.h"

#include "render/store/pprof.h"
#include "src/input/folded/folded.h"
#include "src/input/folded/probe.h"
#include "src/input/jfr/jfr.h"
#include "src/input/json/cpuprofile.h"
#include "src/input/json/speedscope.h"
#include "src/input/perf/perf_data.h"
#include "src/input/quipper/quipper.h"
#include "src/input/script/perf_script.h"
#include "src/input/simpleperf/dump.h"
#include "src/input/simpleperf/report_sample.h"
#include "src/input/stored.h"
#include "src/input/tracers/bpftrace.h"
#include "src/input/tracers/dtrace.h"
#include "src/input/xml/flame_svg.h"
#include "src/input/xml/trace_xml.h"

static const struct format FORMATS[] = {
    {"simpleperf", "simpleperf's perf.data", FORMAT_BINARY, perf_data_probe_simpleperf,
     perf_data_read_simpleperf, NULL},
    {"perf", "Linux perf.data: file, pipe or directory", FORMAT_BINARY, perf_data_probe,
     perf_data_read, NULL},
    {"simpleperf-proto", "simpleperf report-sample --protobuf", FORMAT_BINARY, report_proto_probe,
     report_proto_read, NULL},
    {"jfr", "Java Flight Recorder, from the JDK or async-profiler", FORMAT_BINARY, jfr_probe,
     jfr_read, NULL},
    {"quipper", "quipper PerfDataProto, binary", FORMAT_BINARY, quipper_probe, quipper_read, NULL},
    {"pprof", "pprof, as from 'flamefold save' or Go", FORMAT_BINARY, pprof_probe,
     stored_pprof_read, NULL},
    {"flamefold-svg", "a flame graph or HTML report from flamefold", FORMAT_TEXT, stored_svg_probe,
     stored_svg_read, NULL},
    {"quipper-text", "quipper PerfDataProto, text format", FORMAT_TEXT, quipper_text_probe,
     quipper_text_read, NULL},
    {"simpleperf-dump", "simpleperf dump", FORMAT_TEXT, simpleperf_dump_probe, simpleperf_dump_read,
     NULL},
    {"simpleperf-text", "simpleperf report-sample", FORMAT_TEXT, report_text_probe,
     report_text_read, NULL},
    {"xml", "Trace Compass XML trace", FORMAT_TEXT, trace_xml_probe, trace_xml_read, NULL},
    {"flamegraph-svg", "a flame graph from flamegraph.pl or inferno", FORMAT_TEXT, flame_svg_probe,
     flame_svg_read, NULL},
    {"cpuprofile", "V8's .cpuprofile, from Node or Chrome", FORMAT_TEXT, cpuprofile_probe,
     cpuprofile_read, NULL},
    {"speedscope", "speedscope's JSON, as from py-spy", FORMAT_TEXT, speedscope_probe,
     speedscope_read, NULL},
    {"bpftrace", "the stacks that bpftrace prints", FORMAT_TEXT, bpftrace_probe, bpftrace_read,
     NULL},
    {"dtrace", "the stacks that DTrace prints", FORMAT_TEXT, dtrace_probe, dtrace_read, NULL},
    {"perf-script", "perf script text", FORMAT_LOOSE_TEXT, perf_script_probe, perf_script_read,
     perf_script_is_as_written},
    {"folded-diff", "difffolded's two columns, for diff", FORMAT_LOOSE_TEXT,
     folded_probe_two_columns, folded_read_two_columns, folded_is_as_written},
    {"folded", "folded stacks", FORMAT_LOOSE_TEXT, folded_probe, folded_read, folded_is_as_written},
};

const struct format *formats_at(size_t index)
{
    return index < COUNT_OF(FORMATS) ? &FORMATS[index] : NULL;
}

const struct format *formats_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (strcmp(FORMATS[i].name, name) == 0)
            return &FORMATS[i];
    return NULL;
}

const struct format *formats_probe(struct span head, enum format_kind kind,
                                   const struct format *only)
{
    /* The mark of exact stacks settles it, whatever follows. */
    if (!only && folded_is_exact(head))
        only = formats_find("folded");
    for (const struct format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++)
        if (format->kind == kind && (!only || format == only) && format->probe(head))
            return format;
    return NULL;
}

void formats_list(struct buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        buffer_printf(out, "%s%s", i ? ", " : "", FORMATS[i].name);
}
