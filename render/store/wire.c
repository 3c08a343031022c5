#include "render/store/wire.h"

bool wire_next(struct cursor *message, struct wire_field *field)
{
    if (!message->rest.size)
        return false;
    struct cursor start = *message;
    uint64_t key = cursor_varint(message);
    *field = (struct wire_field){.number = (uint32_t)(key >> 3), .type = key & 7};
    bool valid = field->number && key <= UINT32_MAX;
    if (field->type == PROTOBUF_C_WIRE_TYPE_VARINT)
        field->value = valid ? cursor_varint(message) : 0;
    else if (field->type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
        field->bytes = cursor_bytes(message, cursor_varint(message));
    else if (field->type == PROTOBUF_C_WIRE_TYPE_64BIT || field->type == PROTOBUF_C_WIRE_TYPE_32BIT)
        cursor_skip(message, field->type == PROTOBUF_C_WIRE_TYPE_64BIT ? 8 : 4);
    else
        valid = false;
    /* A key that is itself cut reads as 0. */
    if (!valid && (key || !message->overrun))
        *message = start;
    field->whole = span_head(start.rest, start.rest.size - message->rest.size);
    return valid && !message->overrun;
}

static void *allocate(void *arena, size_t size)
{
    return arena_alloc(arena, size);
}

static void keep(void *arena, void *pointer)
{
    (void)arena;
    (void)pointer;
}

void *wire_unpack(const ProtobufCMessageDescriptor *descriptor, struct span bytes,
                  struct arena *arena)
{
    ProtobufCAllocator allocator = {allocate, keep, arena};
    return protobuf_c_message_unpack(descriptor, &allocator, bytes.size, (const uint8_t *)bytes.at);
}
