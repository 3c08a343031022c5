#include "src/input/simpleperf/shared.h"

#include <stdlib.h>

#include "aggregate/names/module_path.h"

void simpleperf_note_fact(struct reading *reading, struct span key, struct span value)
{
    struct collector *collector = reading->collector;
    if (span_is(key, "trace_offcpu") && span_is(value, "true"))
        reading_add_traits(reading, RECORDING_OF_SOME_THREADS | RECORDING_WOKEN_BY_SAMPLES);
    else if (span_is(key, "system_wide_collection") && span_is(value, "false"))
        reading_add_traits(reading, RECORDING_OF_SOME_THREADS);
    else if (span_is(key, "simpleperf_version"))
        collector_set_recorder(collector, "simpleperf", value);
    else if (span_is(key, "app_package_name"))
        collector_set_fact(collector, FACT_APP, value);
    else if (span_is(key, "product_props"))
        collector_set_fact(collector, FACT_DEVICE, value);
    else if (span_is(key, "kernel_version"))
        collector_set_fact(collector, FACT_KERNEL, value);
    else if (span_is(key, "android_version") && value.size)
        collector_set_fact(
            collector, FACT_SYSTEM,
            span_of(profile_format(collector->profile, "Android %.*s", SPAN_QUOTED(value))));
}

void simpleperf_embed(struct reading *reading, struct symbols_record *file)
{
    symbolizer_apply(reading->symbolizer,
                     &(struct record){.type = RECORD_SYMBOLS, .embedded = *file});
    free(file->symbols.items);
    *file = (struct symbols_record){0};
}

static bool is_stand_in(struct span symbol)
{
    struct span file, address;
    uint64_t ignored;
    return !symbol.size ||
           (span_take_suffix(&symbol, "]") && span_split_last(symbol, "[+", &file, &address) &&
            span_to_hex(address, &ignored));
}

location_id simpleperf_frame(struct collector *collector, struct span path, struct span symbol,
                             uint64_t address)
{
    struct profile *profile = collector->profile;
    struct module *module =
        path.size && !span_is(path, "unknown") ? module_for_path(profile, path, NULL) : NULL;
    struct function function = {.module = module, .kind = (uint16_t)frame_kind_for_path(path)};
    if (!is_stand_in(symbol))
        function.name = profile_text(profile, symbol);
    if (function.name && module)
        module->symbols = SYMBOLS_OF_RECORDING;
    bool keeps_offset = !function.name && collector->options->keep_offsets;
    return profile_plain_location(profile, &function, keeps_offset ? address : 0);
}

void simpleperf_log_sample(const struct reading *reading, struct record_log *log,
                           const struct sample_origin *origin, struct frame_span stack)
{
    if (!(reading->traits & RECORDING_WOKEN_BY_SAMPLES))
        return;
    /* These formats lack the fields that a page event needs. */
    enum trace_kind kind = trace_kind_of(span_of(origin->event->name));
    bool is_switch = kind == TRACE_SWITCH || kind == TRACE_SWITCH_STACK;
    struct record record = {.type = RECORD_COUNTED_SAMPLE,
                            .pid = origin->pid,
                            .tid = origin->tid,
                            .time = origin->time};
    record.sample = (struct sample_record){.cpu = NO_ID,
                                           .thread_name = origin->thread,
                                           .process_name = origin->process,
                                           .trace.kind = is_switch ? kind : TRACE_NONE,
                                           .given_frames = stack.frames,
                                           .given_count = stack.depth};
    record_log_add(log, &record);
}

void simpleperf_log_switch(const struct reading *reading, struct record_log *log, int32_t tid,
                           uint64_t time, bool out)
{
    struct record record = {.type = RECORD_SWITCH,
                            .pid = NO_ID,
                            .tid = tid,
                            .time = time,
                            .switched = {.out = out, .cpu = NO_ID}};
    if (reading->traits & RECORDING_WOKEN_BY_SAMPLES)
        record_log_add(log, &record);
}

const char *simpleperf_thread_name(struct profile *profile, struct span name)
{
    return name.size && !span_is(name, "unknown") ? profile_text(profile, name) : NULL;
}
