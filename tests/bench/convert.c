/* Writes the samples of a frame-pointer perf.data in another format, for the speed benchmark.
 * Usage: convert perf|quipper|xml SAMPLES TIMES <perf.data >output
 * The first SAMPLES samples are written TIMES over, each time later than before. The recording must
 * be of one event with the fields that `perf record -g` gives it. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "aggregate/base/mapped_file.h"
#include "src/input/perf/abi.h"
#include "src/input/perf/header.h"
#include "src/input/perf/stream.h"

enum { SAMPLE_TIME_AT = 24, DATA_SIZE_AT = 48 };

struct fields {
    uint32_t pid, tid;
    uint64_t time, period, address, size, offset;
    struct span text;
    struct cursor chain;
};

static struct fields fields_of(const struct perf_record *record, uint64_t delay)
{
    struct cursor body = record->body, end = cursor_slice(body, body.rest.size - 8, 8);
    struct fields fields = {.time = cursor_u64(&end)};
    if (record->type == PERF_SAMPLE)
        fields.address = cursor_u64(&body);
    fields.pid = cursor_u32(&body);
    fields.tid = cursor_u32(&body);
    if (record->type == PERF_SAMPLE) {
        fields.time = cursor_u64(&body) + delay;
        fields.period = cursor_u64(&body);
        fields.chain = cursor_take_items(&body, cursor_u64(&body), 8);
    } else if (record->type != PERF_COMM) {
        fields.address = cursor_u64(&body);
        fields.size = cursor_u64(&body);
        fields.offset = cursor_u64(&body);
        cursor_skip(&body, record->type == PERF_MMAP2 ? 32 : 0);
    }
    fields.text = cursor_text(&body);
    return fields;
}

static void put_number(struct buffer *out, uint64_t field, uint64_t value)
{
    buffer_add_varint(out, field << 3);
    buffer_add_varint(out, value);
}

static void put_bytes(struct buffer *out, uint64_t field, struct span bytes)
{
    buffer_add_varint(out, field << 3 | 2);
    buffer_add_varint(out, bytes.size);
    buffer_add_span(out, bytes);
}

static void put_message(struct buffer *out, uint64_t field, struct buffer *message)
{
    put_bytes(out, field, buffer_span(message));
    buffer_free(message);
}

static void write_quipper(const struct perf_record *record, uint64_t delay, struct buffer *out)
{
    struct fields fields = fields_of(record, delay);
    struct buffer header = {0}, body = {0}, event = {0};
    bool is_sample = record->type == PERF_SAMPLE, is_comm = record->type == PERF_COMM;
    put_number(&header, 1, record->type);
    put_number(&header, 2, record->misc);
    put_number(&body, 1 + is_sample, fields.pid);
    put_number(&body, 2 + is_sample, fields.tid);
    if (is_sample) {
        put_number(&body, 1, fields.address);
        put_number(&body, 4, fields.time);
        put_number(&body, 8, fields.period);
        while (fields.chain.rest.size)
            put_number(&body, 11, cursor_u64(&fields.chain));
    } else if (is_comm) {
        put_bytes(&body, 3, fields.text);
    } else {
        put_number(&body, 3, fields.address);
        put_number(&body, 4, fields.size);
        put_number(&body, 5, fields.offset);
        put_bytes(&body, 6, fields.text);
    }
    put_message(&event, 1, &header);
    put_message(&event, is_sample ? 3 : is_comm ? 4 : 2, &body);
    put_number(&event, 10, fields.time ? fields.time : 1);
    put_message(out, 2, &event);
}

static void put_field(struct buffer *out, const char *name, uint64_t value)
{
    buffer_printf(out, "<field name=\"%s\" value=\"%" PRId64 "\" type=\"long\"/>\n", name,
                  (int64_t)value);
}

static void write_xml(const struct perf_record *record, uint64_t delay, struct buffer *out)
{
    struct fields fields = fields_of(record, delay);
    bool is_sample = record->type == PERF_SAMPLE, is_comm = record->type == PERF_COMM;
    buffer_printf(out, "<event timestamp=\"%" PRIu64 "\" name=\"%s\">\n", fields.time,
                  is_sample ? "cpu-clock"
                  : is_comm ? "perf_comm"
                            : "perf_mmap");
    put_field(out, "perf_pid", (uint64_t)(int32_t)fields.pid);
    put_field(out, "perf_tid", fields.tid);
    if (is_sample) {
        put_field(out, "perf_period", fields.period);
        buffer_add_text(out, "<field name=\"perf_callchain\" value=\"");
        for (const char *comma = ""; fields.chain.rest.size; comma = ",")
            buffer_printf(out, "%s%" PRId64, comma, (int64_t)cursor_u64(&fields.chain));
        buffer_add_text(out, "\" type=\"long_array\"/>\n");
    } else {
        put_field(out, "start", fields.address);
        put_field(out, "len", fields.size);
        put_field(out, "pgoff", fields.offset);
        buffer_printf(out, "<field name=\"%s\" value=\"%.*s\"/>\n", is_comm ? "comm" : "filename",
                      (int)fields.text.size, fields.text.at);
    }
    buffer_add_text(out, "</event>\n");
}

static void write_perf(const struct perf_record *record, uint64_t delay, struct buffer *out)
{
    size_t start = out->size;
    buffer_add_span(out, record->whole);
    if (record->type == PERF_SAMPLE)
        memcpy(out->bytes + start + SAMPLE_TIME_AT, &(uint64_t){fields_of(record, delay).time}, 8);
}

typedef void writer(const struct perf_record *record, uint64_t delay, struct buffer *out);

static void write_records(const struct perf_header *header, writer *write, long samples,
                          uint64_t delay, struct buffer *out)
{
    struct perf_stream stream = perf_stream_open(header->records, header->file.rest.at);
    struct perf_record record;
    struct error err;
    while (samples > 0 && perf_stream_next(&stream, &record, &err) && !stream.ended) {
        bool describes =
            record.type == PERF_MMAP || record.type == PERF_MMAP2 || record.type == PERF_COMM;
        samples -= record.type == PERF_SAMPLE;
        if (record.type == PERF_SAMPLE ||
            (write == write_perf && record.type == PERF_FINISHED_ROUND) ||
            (!delay && (describes || write == write_perf)))
            write(&record, delay, out);
    }
    perf_stream_close(&stream);
    /* perf ends a round each time that it has emptied its buffers. */
    if (write == write_perf)
        buffer_add(out, &(uint64_t){PERF_FINISHED_ROUND | (uint64_t)PERF_RECORD_HEADER_SIZE << 48},
                   8);
}

/* The feature sections follow the records, and their table holds their offsets. */
static void finish_perf(const struct perf_header *header, size_t data_start, struct buffer *out)
{
    uint64_t size = out->size - data_start, shift = size - header->records.rest.size;
    struct cursor rest =
        cursor_over(span_from(header->file.rest, data_start + header->records.rest.size), false);
    memcpy(out->bytes + DATA_SIZE_AT, &size, sizeof size);
    for (unsigned feature = 0; feature < FEATURE_COUNT; feature++) {
        if (perf_header_has_feature(header, feature)) {
            buffer_add(out, &(uint64_t){cursor_u64(&rest) + shift}, 8);
            buffer_add_span(out, cursor_bytes(&rest, 8));
        }
    }
    buffer_add_span(out, rest.rest);
}

int main(int argc, char **argv)
{
    const uint64_t hour = 3600000000000;
    struct mapped_file file;
    struct perf_header header;
    struct error err = {"usage: convert perf|quipper|xml SAMPLES TIMES"};
    if (argc != 4 || !mapped_file_from_fd(&file, 0, &err) ||
        !perf_header_read(&header, file.bytes, &err))
        return fprintf(stderr, "%s\n", err.text), 2;
    writer *write = strcmp(argv[1], "xml") == 0       ? write_xml
                    : strcmp(argv[1], "quipper") == 0 ? write_quipper
                                                      : write_perf;
    size_t data_start = (size_t)(header.records.rest.at - file.bytes.at);
    struct buffer out = {0};
    /* For quipper, one attr: a software event, which is cpu-clock. */
    buffer_add_span(&out, write == write_xml       ? span_of("<trace>\n")
                          : write == write_quipper ? span_of("\n\4\n\2\10\1")
                                                   : span_head(file.bytes, data_start));
    for (long time = 0; time < atol(argv[3]); time++)
        write_records(&header, write, atol(argv[2]), (uint64_t)time * hour, &out);
    if (write == write_perf)
        finish_perf(&header, data_start, &out);
    buffer_add_text(&out, write == write_xml ? "</trace>\n" : "");
    bool ok = fwrite(out.bytes, 1, out.size, stdout) == out.size;
    buffer_free(&out);
    return !ok;
}
