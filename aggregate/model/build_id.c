#include "aggregate/model/build_id.h"

#include <elf.h>

#include "aggregate/base/cursor.h"

struct build_id build_id_from_bytes(struct span bytes)
{
    struct build_id id = {.size =
                              bytes.size < BUILD_ID_BYTES ? (uint32_t)bytes.size : BUILD_ID_BYTES};
    if (id.size)
        memcpy(id.bytes, bytes.at, id.size);
    while (id.size >= 4 && memcmp(id.bytes + id.size - 4, "\0\0\0\0", 4) == 0)
        id.size -= 4;
    return id;
}

struct build_id build_id_from_hex(struct span text)
{
    char bytes[BUILD_ID_BYTES];
    size_t size = 0;
    span_take(&text, "0x");
    if (text.size % 2 || !span_only(text, "0123456789abcdefABCDEF"))
        return (struct build_id){0};
    for (; size < sizeof bytes && size * 2 < text.size; size++)
        bytes[size] =
            (char)(digit_value(text.at[size * 2]) << 4 | digit_value(text.at[size * 2 + 1]));
    return build_id_from_bytes((struct span){bytes, size});
}

static struct span take_padded(struct cursor *notes, uint32_t size)
{
    struct span bytes = cursor_bytes(notes, size);
    if (notes->rest.size)
        cursor_skip(notes, (4 - size % 4) % 4);
    return bytes;
}

struct build_id build_id_from_notes(struct span notes, bool swapped)
{
    struct cursor cursor = cursor_over(notes, swapped);
    while (cursor.rest.size) {
        uint32_t name_size = cursor_u32(&cursor), size = cursor_u32(&cursor);
        uint32_t type = cursor_u32(&cursor);
        struct span name = take_padded(&cursor, name_size), contents = take_padded(&cursor, size);
        if (type == NT_GNU_BUILD_ID && span_equal(name, (struct span){"GNU", 4}))
            return build_id_from_bytes(contents);
    }
    return (struct build_id){0};
}

bool build_id_equal(const struct build_id *a, const struct build_id *b)
{
    return memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

const char *build_id_text(const struct build_id *id, struct profile *profile)
{
    char text[BUILD_ID_BYTES * 2];
    for (size_t i = 0; i < id->size; i++) {
        text[i * 2] = "0123456789abcdef"[id->bytes[i] >> 4];
        text[i * 2 + 1] = "0123456789abcdef"[id->bytes[i] & 15];
    }
    return id->size ? profile_text(profile, (struct span){text, (size_t)id->size * 2}) : NULL;
}
