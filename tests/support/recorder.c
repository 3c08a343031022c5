#include "tests/support/recorder.h"

#include <stdlib.h>
#include <zstd.h>

enum { ATTR_SIZE = 112, HEADER_SIZE = 104 };

static const uint64_t FIELDS = SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME |
                               SAMPLE_CPU | SAMPLE_PERIOD | SAMPLE_CALLCHAIN;

void put(const struct recorder *recorder, struct buffer *out, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        buffer_add_char(
            out, (char)(size > 8 ? 0 : value >> 8 * (recorder->big_endian ? size - 1 - i : i)));
}

static void put_words(const struct recorder *recorder, struct buffer *out, struct chain words)
{
    for (size_t i = 0; i < words.count; i++)
        put(recorder, out, words.entries[i], 8);
}

static void put_halves(struct recorder *recorder, uint32_t first, uint32_t second)
{
    put(recorder, &recorder->data, first, 4);
    put(recorder, &recorder->data, second, 4);
}

static size_t padded_size(const char *name)
{
    return strlen(name) / 8 * 8 + 8;
}

static void put_name(const struct recorder *recorder, struct buffer *out, const char *name)
{
    buffer_add_text(out, name);
    put(recorder, out, 0, padded_size(name) - strlen(name));
}

void begin_record(struct recorder *recorder, uint32_t type, uint16_t misc)
{
    recorder->record_start = recorder->data.size;
    recorder->has_trailer = type != PERF_SAMPLE && type < PERF_FIRST_USER_TYPE;
    put(recorder, &recorder->data, type, 4);
    put(recorder, &recorder->data, misc, 2);
    put(recorder, &recorder->data, 0, 2);
}

void end_record(struct recorder *recorder, uint32_t pid, uint32_t tid, uint64_t time)
{
    if (recorder->has_trailer) {
        put_halves(recorder, pid, tid);
        put_words(recorder, &recorder->data, WORDS(time, 0, 1));
    }
    size_t end = recorder->data.size;
    recorder->data.size = recorder->record_start + 6;
    put(recorder, &recorder->data, end - recorder->record_start, 2);
    recorder->data.size = end;
}

void add_record(struct recorder *recorder, uint32_t type, uint16_t misc, uint64_t time,
                struct chain words)
{
    begin_record(recorder, type, misc);
    put_words(recorder, &recorder->data, words);
    end_record(recorder, 10, 10, time);
}

void record_sample(struct recorder *recorder, struct made_sample sample)
{
    uint32_t pid = sample.pid ? sample.pid : 10;
    uint64_t ip = sample.ip || sample.chain.count < 2 ? sample.ip : sample.chain.entries[1];
    begin_record(recorder, PERF_SAMPLE, sample.kernel ? 1 : 2);
    put_words(recorder, &recorder->data, WORDS(sample.event + 1, ip));
    put_halves(recorder, pid, sample.tid ? sample.tid : pid);
    put(recorder, &recorder->data, sample.time, 8);
    put_halves(recorder, sample.cpu, 0);
    put(recorder, &recorder->data, sample.period ? sample.period : 1, 8);
    put_words(recorder, &recorder->data, sample.counters);
    put(recorder, &recorder->data, sample.chain.count, 8);
    put_words(recorder, &recorder->data, sample.chain);
    put_words(recorder, &recorder->data, sample.rest);
    end_record(recorder, 0, 0, 0);
}

void add_mmap(struct recorder *recorder, uint64_t time, int pid, uint64_t start, uint64_t size,
              uint64_t offset, const char *path, uint32_t prot)
{
    begin_record(recorder, PERF_MMAP2, pid == -1 ? 1 : 2);
    put_halves(recorder, pid, pid);
    put_words(recorder, &recorder->data,
              WORDS(start, size, offset, 0, recorder->mapped.inode, recorder->mapped.generation));
    put_halves(recorder, prot ? prot : 5, 2);
    put_name(recorder, &recorder->data, path);
    end_record(recorder, pid, pid, time);
}

void add_comm(struct recorder *recorder, uint64_t time, uint32_t pid, uint32_t tid,
              const char *name, bool by_exec)
{
    begin_record(recorder, PERF_COMM, by_exec ? MISC_COMM_EXEC : 0);
    put_halves(recorder, pid, tid);
    put_name(recorder, &recorder->data, name);
    end_record(recorder, pid, tid, time);
}

void add_fork(struct recorder *recorder, uint64_t time, uint32_t pid, uint32_t tid, uint32_t parent)
{
    begin_record(recorder, PERF_FORK, 0);
    put_halves(recorder, pid, parent);
    put_halves(recorder, tid, parent);
    put(recorder, &recorder->data, time, 8);
    end_record(recorder, parent, parent, time);
}

void add_binary(struct recorder *recorder, const char *file, const char *path, uint64_t bias)
{
    char *at = (char *)must_run(
        text("readelf -lW %s | awk '$1 == \"LOAD\" && /E 0x/ { print $2, $3, $6 }'", file));
    cr_assert(*at, "%s has no code segment", file);
    for (; *at; at++) {
        uint64_t offset = strtoull(at, &at, 16), address = strtoull(at, &at, 16),
                 size = strtoull(at, &at, 16);
        uint64_t slack = address % 4096;
        add_mmap(recorder, 0, 10, bias + address - slack, (size + slack + 4095) / 4096 * 4096,
                 offset - slack, path, 0);
    }
}

struct buffer *add_feature(struct recorder *recorder, unsigned bit)
{
    struct made_feature *feature = recorder->features;
    while (feature->bit && feature->bit != bit)
        feature++;
    feature->bit = bit;
    return &feature->bytes;
}

static void put_string(const struct recorder *recorder, struct buffer *out, const char *value)
{
    put(recorder, out, padded_size(value), 4);
    put_name(recorder, out, value);
}

void add_text_feature(struct recorder *recorder, unsigned bit, const char *value)
{
    put_string(recorder, add_feature(recorder, bit), value);
}

void add_build_id(struct recorder *recorder, const char *path, const char *hex)
{
    struct buffer *out = add_feature(recorder, FEATURE_BUILD_ID);
    struct build_id id = build_id_from_hex(span_of(hex));
    put(recorder, out, 0, 4);
    put(recorder, out, strncmp(path, "[kernel", 7) == 0 ? 1 : 2, 2);
    put(recorder, out, 36 + padded_size(path), 2);
    put(recorder, out, UINT32_MAX, 4);
    buffer_add(out, id.bytes, sizeof id.bytes);
    put(recorder, out, 0, 4);
    put_name(recorder, out, path);
}

void compress_records(struct recorder *recorder, uint32_t type, size_t piece)
{
    struct buffer packed = {0};
    size_t bound = ZSTD_compressBound(recorder->data.size);
    packed.size = ZSTD_compress(buffer_extend(&packed, bound), bound, recorder->data.bytes,
                                recorder->data.size, 1);
    recorder->data.size = 0;
    for (size_t at = 0; at < packed.size; at += piece) {
        size_t size = packed.size - at < piece ? packed.size - at : piece;
        begin_record(recorder, type, 0);
        if (type == PERF_COMPRESSED2)
            put(recorder, &recorder->data, size, 8);
        buffer_add(&recorder->data, packed.bytes + at, size);
        if (type == PERF_COMPRESSED2)
            buffer_repeat(&recorder->data, "?", (8 - size % 8) % 8);
        end_record(recorder, 0, 0, 0);
    }
    buffer_free(&packed);
}

static void put_attr(const struct recorder *recorder, struct buffer *out,
                     const struct made_event *event)
{
    put(recorder, out, event->type, 4);
    put(recorder, out, ATTR_SIZE, 4);
    put_words(recorder, out,
              WORDS(event->config, 1000, FIELDS | event->extra_fields, event->read_format));
    /* sample_id_all is flag 18 and use_clockid flag 25; big-endian bit-fields fill from the top. */
    uint64_t flags =
        recorder->big_endian ? 1ULL << (63 - 18) : 1 << 18 | (uint64_t)recorder->monotonic << 25;
    put_words(recorder, out, WORDS(flags, 0, 0, 0, event->branch_type, event->registers));
    put(recorder, out, 0, 4);
    put(recorder, out, recorder->monotonic, 4);
    put(recorder, out, 0, 16);
}

static size_t describe_events(struct recorder *recorder)
{
    size_t count = 0;
    while (count < COUNT_OF(recorder->events) && recorder->events[count].name)
        count++;
    if (!count)
        return 1;
    struct buffer *out = add_feature(recorder, FEATURE_EVENT_DESC);
    put(recorder, out, count, 4);
    put(recorder, out, ATTR_SIZE, 4);
    for (size_t i = 0; i < count; i++) {
        put_attr(recorder, out, &recorder->events[i]);
        put(recorder, out, 1, 4);
        put_string(recorder, out, recorder->events[i].name);
        put(recorder, out, i + 1, 8);
    }
    return count;
}

static int compare_features(const void *a, const void *b)
{
    return COMPARE(((const struct made_feature *)a)->bit - 1,
                   ((const struct made_feature *)b)->bit - 1);
}

static void write_as_pipe(struct recorder *recorder, size_t events, struct buffer *file)
{
    struct recorder head = {.big_endian = recorder->big_endian};
    for (size_t i = 0; i < events; i++) {
        begin_record(&head, PERF_HEADER_ATTR, 0);
        put_attr(recorder, &head.data, &recorder->events[i]);
        put(&head, &head.data, i + 1, 8);
        end_record(&head, 0, 0, 0);
    }
    for (struct made_feature *feature = recorder->features; feature->bit; feature++) {
        begin_record(&head, PERF_HEADER_FEATURE, 0);
        put(&head, &head.data, feature->bit, 8);
        buffer_add_span(&head.data, buffer_span(&feature->bytes));
        end_record(&head, 0, 0, 0);
    }
    put(recorder, file, 16, 8);
    buffer_add_span(file, buffer_span(&head.data));
    buffer_add_span(file, buffer_span(&recorder->data));
    buffer_free(&head.data);
}

static void write_as_file(struct recorder *recorder, size_t events, struct buffer *file)
{
    uint64_t bitmap[4] = {0}, attrs = HEADER_SIZE + events * 8,
             data = attrs + events * (ATTR_SIZE + 16);
    uint64_t section = data + recorder->data.size;
    for (struct made_feature *feature = recorder->features; feature->bit; feature++, section += 16)
        bitmap[feature->bit / 64] |= 1ULL << feature->bit % 64;
    put_words(
        recorder, file,
        WORDS(HEADER_SIZE, ATTR_SIZE + 16, attrs, data - attrs, data, recorder->data.size, 0, 0));
    put_words(recorder, file, (struct chain){bitmap, 4});
    for (size_t i = 0; i < events; i++)
        put(recorder, file, i + 1, 8);
    for (size_t i = 0; i < events; i++) {
        put_attr(recorder, file, &recorder->events[i]);
        put_words(recorder, file, WORDS(HEADER_SIZE + i * 8, 8));
    }
    buffer_add_span(file, buffer_span(&recorder->data));
    for (struct made_feature *feature = recorder->features; feature->bit;
         section += feature++->bytes.size)
        put_words(recorder, file, WORDS(section, feature->bytes.size));
    for (struct made_feature *feature = recorder->features; feature->bit; feature++)
        buffer_add_span(file, buffer_span(&feature->bytes));
}

void save_recording(struct recorder *recorder, const char *path)
{
    struct buffer file = {0};
    size_t events = describe_events(recorder);
    qsort(recorder->features, COUNT_OF(recorder->features), sizeof *recorder->features,
          compare_features);
    buffer_add_text(&file, recorder->big_endian ? "2ELIFREP" : "PERFILE2");
    (recorder->pipe ? write_as_pipe : write_as_file)(recorder, events, &file);
    write_bytes(path, buffer_span(&file));
    buffer_free(&file);
    buffer_free(&recorder->data);
    for (struct made_feature *feature = recorder->features; feature->bit; feature++)
        buffer_free(&feature->bytes);
    *recorder = (struct recorder){0};
}

uint64_t symbol_address(const char *file, const char *name)
{
    const char *address =
        must_run(text("readelf -sW %s | awk '$8 == \"%s\" && !seen++ { print $2 }'", file, name));
    cr_assert(*address, "%s has no symbol %s", file, name);
    return strtoull(address, NULL, 16);
}

const char *build_id_of(const char *file)
{
    return must_run(text("readelf -n %s | awk '/Build ID/ { printf \"%%s\", $3 }'", file));
}
