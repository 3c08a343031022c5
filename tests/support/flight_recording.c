#include "tests/support/flight_recording.h"

enum { METADATA, CHECKPOINT, HEADER_SIZE = 68 };

/* Each is an id, a name and fields. A field's type is an id, after a * if the value is a constant's
 * key, or after a + if it is an array. */
#define SAMPLE "startTime:2 eventThread:*10 stackTrace:*16"
static const char *const TYPES[] = {
    "2 long",
    "3 boolean",
    "4 java.lang.String",
    "5 int",
    "10 java.lang.Thread osName:4 osThreadId:2 javaName:4",
    "11 jdk.types.ThreadState name:4",
    "12 jdk.types.Symbol string:4",
    "13 java.lang.Class name:*12",
    "14 jdk.types.Method type:*13 name:*12 descriptor:*12",
    "15 jdk.types.StackFrame method:*14 lineNumber:5",
    "16 jdk.types.StackTrace truncated:3 frames:+15",
    "100 jdk.ExecutionSample startTime:2 sampledThread:*10 stackTrace:*16 state:*11",
    "101 profiler.WallClockSample " SAMPLE " samples:5",
    "102 jdk.ObjectAllocationInNewTLAB " SAMPLE " allocationSize:2 tlabSize:2",
    "103 jdk.ObjectAllocationOutsideTLAB " SAMPLE " allocationSize:2",
    "104 jdk.ObjectAllocationSample " SAMPLE " weight:2",
    "105 jdk.ThreadPark " SAMPLE " duration:2",
    "106 jdk.FileRead " SAMPLE,
    "107 jdk.DataLoss startTime:2 amount:2",
    "108 jdk.ActiveSetting startTime:2 id:2 name:4 value:4",
    "109 jdk.ActiveRecording startTime:2",
    "110 jdk.NativeMethodSample " SAMPLE,
};

/* Each pool is a type and a count, and then keys with their values. %s is the chunk's method. */
#define POOLS                                                                                      \
    "6 "                                                                                           \
    "10 1  1 'java 71 'main "                                                                      \
    "11 2  1 'STATE_DEFAULT  2 'STATE_SLEEPING "                                                   \
    "12 10  1 'shop/Oven  2 'bake  3 '%s  4 '()V  5 'libc.so.6  6 'read  7 '()L; "                 \
    "  8 '  9 'vfs_read  10 '(Lk;)L; "                                                             \
    "13 3  1 1  2 5  3 8 "                                                                         \
    "14 4  1 1 2 4  2 1 3 4  3 2 6 7  4 3 9 10 "                                                   \
    "16 3  1 0 2 2 7 1 12  2 0 3 4 0 3 0 1 13  3 1 1 1 14"

static void add_integer(struct buffer *out, uint64_t number)
{
    for (; number > 0x7f; number >>= 7)
        buffer_add_char(out, (char)(number | 0x80));
    buffer_add_char(out, (char)number);
}

static void add_string(struct buffer *out, struct span string)
{
    const char utf8 = 3;
    buffer_add_char(out, utf8);
    add_integer(out, string.size);
    for (size_t i = 0; i < string.size; i++)
        buffer_add_char(out, (char)(string.at[i] == '~' ? ' ' : string.at[i]));
}

static void add_values(struct buffer *out, const char *values)
{
    for (struct span rest = span_of(values); rest.size;) {
        struct span word = span_word(&rest);
        uint64_t number;
        if (span_to_decimal(word, &number))
            add_integer(out, number);
        else
            add_string(out, span_from(word, 1));
    }
}

/* The size is padded to two bytes, since it counts itself. It frees `body`. */
static void add_sized(struct buffer *out, struct buffer *body)
{
    size_t size = body->size + 2;
    buffer_add_char(out, (char)(size | 0x80));
    buffer_add_char(out, (char)(size >> 7));
    buffer_add_span(out, buffer_span(body));
    buffer_free(body);
}

void flight_add(struct buffer *events, unsigned type, const char *values)
{
    struct buffer body = {0};
    add_values(&body, text("%u %s", type, values));
    add_sized(events, &body);
}

/* The metadata is a table of strings, and a tree of elements that refer to it. */
struct metadata {
    struct buffer strings, tree;
    size_t count;
};

static size_t count_words(struct span words)
{
    size_t count = 0;
    while (span_word(&words).size)
        count++;
    return count;
}

/* `words` are its tag, and then each attribute's key and value. */
static void add_element(struct metadata *metadata, const char *words, size_t children)
{
    struct span rest = span_of(words);
    for (size_t i = 0, count = count_words(rest); i < count; i++) {
        add_string(&metadata->strings, span_word(&rest));
        add_integer(&metadata->tree, metadata->count++);
        if (i == 0)
            add_integer(&metadata->tree, count / 2);
    }
    add_integer(&metadata->tree, children);
}

static void add_type(struct metadata *metadata, struct span type)
{
    struct span id = span_word(&type), name = span_word(&type);
    /* The JDK's tools need these two. Only events have ids of three digits. */
    const char *parent = id.size == 3 ? " superType jdk.jfr.Event" : "";
    const char *simple =
        id.size < 3 && span_ends(type, ":4") && count_words(type) == 1 ? " simpleType true" : "";
    add_element(
        metadata,
        text("class id %.*s name %.*s%s%s", SPAN_QUOTED(id), SPAN_QUOTED(name), parent, simple),
        count_words(type));
    while (type.size) {
        struct span class_id = span_word(&type), field = span_split(&class_id, ':');
        const char *pooled = span_take(&class_id, "*") ? " constantPool true" : "";
        const char *array = span_take(&class_id, "+") ? " dimension 1" : "";
        add_element(metadata,
                    text("field name %.*s class %.*s%s%s", SPAN_QUOTED(field),
                         SPAN_QUOTED(class_id), pooled, array),
                    0);
    }
}

static void add_metadata(struct buffer *events)
{
    struct metadata metadata = {0};
    struct buffer body = {0};
    add_element(&metadata, "root", 2);
    add_element(&metadata, "metadata", COUNT_OF(TYPES));
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        add_type(&metadata, span_of(TYPES[i]));
    add_element(&metadata, "region locale en gmtOffset 0", 0);
    add_values(&body, text("%d 0 0 1 %zu", METADATA, metadata.count));
    buffer_add_span(&body, buffer_span(&metadata.strings));
    buffer_add_span(&body, buffer_span(&metadata.tree));
    add_sized(events, &body);
    buffer_free(&metadata.strings);
    buffer_free(&metadata.tree);
}

static void add_big_endian(struct buffer *out, uint64_t number, int bytes)
{
    while (bytes--)
        buffer_add_char(out, (char)(number >> 8 * bytes));
}

void flight_end_chunk(struct buffer *file, struct buffer *events, unsigned second,
                      const char *method)
{
    uint64_t checkpoint = HEADER_SIZE + events->size;
    flight_add(events, CHECKPOINT, text("0 0 0 0 " POOLS, method));
    uint64_t metadata = HEADER_SIZE + events->size;
    add_metadata(events);

    const uint64_t billion = 1000000000, start_ticks = 0, ticks_per_second = 1000000;
    const uint64_t words[] = {HEADER_SIZE + events->size,
                              checkpoint,
                              metadata,
                              second * billion,
                              billion,
                              start_ticks,
                              ticks_per_second};
    buffer_add_span(file, (struct span){"FLR\0\0\2\0\0", 8});
    for (size_t i = 0; i < COUNT_OF(words); i++)
        add_big_endian(file, words[i], 8);
    add_big_endian(file, 1, 4); /* Its integers are compressed. */
    buffer_add_span(file, buffer_span(events));
    buffer_free(events);
}
