#include "src/input/formats.h"

#include "render/store/pprof.h"
#include "src/input/folded/folded.h"
#include "src/input/perf/perf_data.h"
#include "src/input/quipper/quipper.h"
#include "src/input/script/perf_script.h"
#include "src/input/simpleperf/dump.h"
#include "src/input/simpleperf/report_sample.h"
#include "src/input/stored.h"
#include "src/input/xml/flame_svg.h"
#include "src/input/xml/trace_xml.h"

static const struct format FORMATS[] = {
    {"simpleperf", "simpleperf's perf.data", FORMAT_BINARY, perf_data_probe_simpleperf,
     perf_data_read_simpleperf},
    {"perf", "Linux perf.data: file, pipe or directory", FORMAT_BINARY, perf_data_probe,
     perf_data_read},
    {"simpleperf-proto", "simpleperf report-sample --protobuf", FORMAT_BINARY, report_proto_probe,
     report_proto_read},
    {"quipper", "quipper PerfDataProto, binary", FORMAT_BINARY, quipper_probe, quipper_read},
    {"pprof", "pprof, as from 'flamefold save' or Go", FORMAT_BINARY, pprof_probe,
     stored_pprof_read},
    {"flamefold-svg", "a flame graph or HTML report from flamefold", FORMAT_TEXT, stored_svg_probe,
     stored_svg_read},
    {"quipper-text", "quipper PerfDataProto, text format", FORMAT_TEXT, quipper_text_probe,
     quipper_text_read},
    {"simpleperf-dump", "simpleperf dump", FORMAT_TEXT, simpleperf_dump_probe,
     simpleperf_dump_read},
    {"simpleperf-text", "simpleperf report-sample", FORMAT_TEXT, report_text_probe,
     report_text_read},
    {"xml", "Trace Compass XML trace", FORMAT_TEXT, trace_xml_probe, trace_xml_read},
    {"flamegraph-svg", "a flame graph from flamegraph.pl or inferno", FORMAT_TEXT, flame_svg_probe,
     flame_svg_read},
    {"perf-script", "perf script text", FORMAT_LOOSE_TEXT, perf_script_probe, perf_script_read},
    {"folded-diff", "difffolded's two columns, for diff", FORMAT_LOOSE_TEXT,
     folded_probe_two_columns, folded_read_two_columns},
    {"folded", "folded stacks", FORMAT_LOOSE_TEXT, folded_probe, folded_read},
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
