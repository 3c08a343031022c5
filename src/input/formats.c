#include "src/input/formats.h"

#include "render/store/pprof.h"
#include "src/input/perf/perf_data.h"
#include "src/input/quipper/quipper.h"
#include "src/input/simpleperf/dump.h"
#include "src/input/simpleperf/report_sample.h"
#include "src/input/stored.h"
#include "src/input/xml/trace_xml.h"

static const struct format FORMATS[] = {
    {"simpleperf", "simpleperf's perf.data", false, perf_data_probe_simpleperf,
     perf_data_read_simpleperf},
    {"perf", "Linux perf.data: file, pipe or directory", false, perf_data_probe, perf_data_read},
    {"simpleperf-proto", "simpleperf report-sample --protobuf", false, report_proto_probe,
     report_proto_read},
    {"quipper", "quipper PerfDataProto, binary", false, quipper_probe, quipper_read},
    {"pprof", "pprof, as from 'flamefold save' or Go", false, pprof_probe, stored_pprof_read},
    {"flamefold-svg", "a flame graph or HTML report from flamefold", true, stored_svg_probe,
     stored_svg_read},
    {"quipper-text", "quipper PerfDataProto, text format", true, quipper_text_probe,
     quipper_text_read},
    {"simpleperf-dump", "simpleperf dump", true, simpleperf_dump_probe, simpleperf_dump_read},
    {"simpleperf-text", "simpleperf report-sample", true, report_text_probe, report_text_read},
    {"xml", "Trace Compass XML trace", true, trace_xml_probe, trace_xml_read},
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

const struct format *formats_probe(struct span head, bool is_text, const struct format *only)
{
    for (const struct format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++)
        if (format->is_text == is_text && (!only || format == only) && format->probe(head))
            return format;
    return NULL;
}

void formats_list(struct buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        buffer_printf(out, "%s%s", i ? ", " : "", FORMATS[i].name);
}
