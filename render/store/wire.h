/* Protocol buffers too large to unpack whole: their fields are walked here, and protobuf-c unpacks
 * one at a time into an arena. */
#ifndef FLAMEFOLD_RENDER_STORE_WIRE_H
#define FLAMEFOLD_RENDER_STORE_WIRE_H

#include <protobuf-c/protobuf-c.h>

#include "aggregate/base/arena.h"
#include "aggregate/base/cursor.h"

struct wire_field {
    uint32_t number;
    unsigned type;     /* A PROTOBUF_C_WIRE_TYPE_ value. */
    uint64_t value;    /* Of a varint. */
    struct span bytes; /* Of a string or message. */
    struct span whole; /* With its key. */
};

/* Takes the next field. False at the end, at a field that is cut (the cursor is then overrun), or
 * at a key that is not valid (the cursor then stays at it). */
bool wire_next(struct cursor *message, struct wire_field *field);

/* The unpacked message, which lives in `arena`, or NULL if the bytes are not valid. */
void *wire_unpack(const ProtobufCMessageDescriptor *descriptor, struct span bytes,
                  struct arena *arena);

static inline struct span wire_span(ProtobufCBinaryData data)
{
    return (struct span){(const char *)data.data, data.len};
}

/* Sets an optional field of a message. */
#define WIRE_SET(message, field, value) ((message).has_##field = true, (message).field = (value))

#endif
