#include "src/input/jfr/chunk.h"

#include <inttypes.h>

#include "src/input/jfr/encoding.h"

static const char MAGIC[] = "FLR"; /* With its NUL. */
enum { HEADER_SIZE = 68, METADATA_EVENT = 0, CHECKPOINT_EVENT = 1, COMPRESSED_INTEGERS = 1 };

bool jfr_starts_chunk(struct span bytes)
{
    return bytes.size >= sizeof MAGIC && memcmp(bytes.at, MAGIC, sizeof MAGIC) == 0;
}

static bool check_header(const struct jfr_header *header, unsigned flags, struct error *err)
{
    if (!(flags & COMPRESSED_INTEGERS))
        return fail(err, "its integers are not compressed, which is not read");
    if (header->size > UINT32_MAX)
        return fail(err, "it is larger than the limit of 4 GiB");
    if (header->metadata_offset < HEADER_SIZE || header->metadata_offset >= header->size)
        return fail(err, "its metadata lies outside it");
    if (!header->ticks_per_second || header->start_ns > INT64_MAX)
        return fail(err, "its clock is damaged");
    return true;
}

bool jfr_header_read(struct jfr_header *header, struct span bytes, struct error *err)
{
    struct cursor cursor = cursor_over(bytes, !host_is_big_endian());
    cursor_skip(&cursor, sizeof MAGIC);
    if (!cursor.overrun && !jfr_starts_chunk(bytes))
        return fail(err, "it does not start with %s", MAGIC);
    unsigned major = cursor_u16(&cursor);
    unsigned minor = cursor_u16(&cursor);
    if (!cursor.overrun && major != 1 && major != 2)
        return fail(err, "version %u.%u is not read; only 1 and 2 are, which OpenJDK writes", major,
                    minor);
    *header = (struct jfr_header){.size = cursor_u64(&cursor)};
    cursor_u64(&cursor); /* The last checkpoint. Going through the events finds them all. */
    header->metadata_offset = cursor_u64(&cursor);
    header->start_ns = cursor_u64(&cursor);
    cursor_u64(&cursor); /* Its duration. */
    header->start_ticks = cursor_u64(&cursor);
    header->ticks_per_second = cursor_u64(&cursor);
    header->is_unfinished = cursor_u8(&cursor) != 0;
    cursor_skip(&cursor, 2);
    unsigned flags = cursor_u8(&cursor);
    if (cursor.overrun || header->size > bytes.size || !header->metadata_offset)
        *header = (struct jfr_header){.is_cut = true};
    return header->is_cut || check_header(header, flags, err);
}

/* An event's size counts itself. If that does not fit, the event's body is overrun. */
static struct jfr_event take_event(const struct jfr_chunk *chunk, size_t *position)
{
    struct cursor rest = cursor_little_endian(span_from(chunk->bytes, *position));
    struct cursor ahead = rest;
    struct jfr_event event = {.offset = chunk->offset + *position};
    event.body = cursor_take(&rest, jfr_take_integer(&ahead));
    *position = chunk->bytes.size - rest.rest.size;
    jfr_take_integer(&event.body);
    event.type_id = jfr_take_integer(&event.body);
    return event;
}

/* If a key is there twice, the first stands, as it does for the JDK. */
static bool index_pool(struct jfr_chunk *chunk, struct cursor *body, struct error *err)
{
    uint64_t id = jfr_take_integer(body);
    struct jfr_type *type = jfr_types_find(&chunk->types, id);
    if (!type)
        return fail(err, "it has constants of type %" PRIu64 ", which is not declared", id);
    if (type->layout == JFR_STRING)
        chunk->string_type = type;
    for (uint64_t left = jfr_take_integer(body); left; left--) {
        uint64_t key = jfr_take_integer(body);
        uint32_t offset = (uint32_t)(body->rest.at - chunk->bytes.at);
        if (!jfr_skip_value(body, type))
            return fail(err, "a constant of %.80s is damaged", type->name);
        if (!flat_table_get(&type->constants, key))
            flat_table_put(&type->constants, key, offset);
    }
    return true;
}

static bool index_checkpoint(struct jfr_chunk *chunk, struct cursor body, struct error *err)
{
    jfr_take_integer(&body); /* Its time, */
    jfr_take_integer(&body); /* duration, */
    jfr_take_integer(&body); /* distance from the one before */
    cursor_u8(&body);        /* and purpose. */
    for (uint64_t left = jfr_take_integer(&body); left && !body.overrun; left--)
        if (!index_pool(chunk, &body, err))
            return false;
    return (!body.overrun && !body.rest.size) || fail(err, "its constants do not fit its size");
}

bool jfr_chunk_open(struct jfr_chunk *chunk, struct error *err)
{
    size_t position = (size_t)chunk->header.metadata_offset;
    struct jfr_event event = take_event(chunk, &position);
    if (event.body.overrun || event.type_id != METADATA_EVENT)
        return fail(err, "byte %zu: the chunk's metadata is not there", event.offset);
    if (!jfr_types_read(&chunk->types, event.body, err))
        return fail_within(err, "metadata at byte %zu", event.offset);
    for (position = HEADER_SIZE; position < chunk->bytes.size;) {
        event = take_event(chunk, &position);
        if (event.body.overrun)
            return fail(err, "event at byte %zu: its size does not fit the chunk", event.offset);
        if (event.type_id == CHECKPOINT_EVENT && !index_checkpoint(chunk, event.body, err))
            return fail_within(err, "checkpoint at byte %zu", event.offset);
    }
    return true;
}

void jfr_chunk_close(struct jfr_chunk *chunk)
{
    jfr_types_free(&chunk->types);
}

bool jfr_chunk_next(const struct jfr_chunk *chunk, size_t *position, struct jfr_event *event)
{
    *position = *position ? *position : HEADER_SIZE;
    do {
        *event = take_event(chunk, position);
        if (event->body.overrun)
            return false;
    } while (event->type_id == METADATA_EVENT || event->type_id == CHECKPOINT_EVENT);
    event->type = jfr_types_find(&chunk->types, event->type_id);
    return true;
}

/* Ticks are signed, and a clock that steps back can make a duration negative. */
uint64_t jfr_duration_ns(const struct jfr_header *header, uint64_t ticks)
{
    if (ticks > INT64_MAX)
        return 0;
    double ns = (double)ticks / ((double)header->ticks_per_second / 1e9);
    return ns < 0x1p63 ? (uint64_t)ns : INT64_MAX;
}

uint64_t jfr_time_ns(const struct jfr_header *header, uint64_t ticks)
{
    /* A wait that ends in this chunk may have begun before it. One of the two is 0. */
    uint64_t after = jfr_duration_ns(header, ticks - header->start_ticks);
    uint64_t before = jfr_duration_ns(header, header->start_ticks - ticks);
    return before < header->start_ns ? header->start_ns + after - before : after;
}
