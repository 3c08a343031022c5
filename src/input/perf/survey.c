#include "src/input/perf/survey.h"

struct pass {
    const struct record_sections *sections;
    size_t index, released;
    bool is_open;
    struct perf_stream stream;
};

static void end_section(struct pass *pass)
{
    if (pass->is_open)
        perf_stream_close(&pass->stream);
    *pass = (struct pass){.sections = pass->sections, .index = pass->index + 1};
}

/* False after the last record of the last section. */
static inline bool next_record(struct pass *pass, struct perf_record *raw)
{
    for (; pass->index < pass->sections->count; end_section(pass)) {
        const struct record_section *section = &pass->sections->items[pass->index];
        if (!pass->is_open)
            pass->stream = perf_stream_open(section->records, section->records.rest.at);
        pass->is_open = true;
        struct error ignored;
        if (perf_stream_next(&pass->stream, raw, &ignored) && !pass->stream.ended) {
            reading_release(section->file, pass->stream.plain.rest.at, &pass->released);
            return true;
        }
    }
    return false;
}

static bool next_mapping(struct pass *pass, struct perf_record *raw)
{
    while (next_record(pass, raw))
        if (raw->type == PERF_MMAP || raw->type == PERF_MMAP2)
            return true;
    return false;
}

bool survey_has_mappings(const struct record_sections *sections)
{
    struct pass pass = {.sections = sections};
    struct perf_record raw;
    bool found = next_mapping(&pass, &raw);
    end_section(&pass);
    return found;
}

bool survey_mappings_if_needed(struct perf_events *events, const struct record_sections *sections,
                               const struct perf_record *mapping)
{
    struct symbolizer *symbolizer = events->reading->symbolizer;
    struct record record = perf_decode_mmap(events, mapping);
    if (!symbolizer_needs_future_mmaps(symbolizer, &record))
        return false;
    struct pass pass = {.sections = sections};
    for (struct perf_record raw; next_mapping(&pass, &raw);) {
        record = perf_decode_mmap(events, &raw);
        record.type = RECORD_FUTURE_MMAP;
        symbolizer_apply(symbolizer, &record);
    }
    return true;
}

void survey_switches(struct perf_events *events, const struct record_sections *sections)
{
    if (!perf_events_have_switches(events))
        return;
    struct pass pass = {.sections = sections};
    struct switch_survey survey = {0};
    for (struct perf_record raw; !switch_survey_is_done(&survey) && next_record(&pass, &raw);)
        perf_survey_record(events, &raw, &survey);
    end_section(&pass);
    reading_add_traits(events->reading, survey.traits);
}
