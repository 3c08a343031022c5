#include "src/symbolize/android/apk.h"

#include "aggregate/base/cursor.h"

enum { END_RECORD_SIZE = 22, LONGEST_COMMENT = 65535, STORED = 0 };

/* The central directory; the record that locates it ends the archive, but for a comment. */
static struct cursor open_directory(struct span archive)
{
    struct cursor file = cursor_little_endian(archive);
    for (size_t back = END_RECORD_SIZE;
         back <= archive.size && back <= END_RECORD_SIZE + LONGEST_COMMENT; back++) {
        struct cursor end = cursor_slice(file, archive.size - back, END_RECORD_SIZE);
        if (span_starts(end.rest, "PK\5\6")) {
            cursor_skip(&end, 12);
            uint32_t size = cursor_u32(&end);
            return cursor_slice(file, cursor_u32(&end), size);
        }
    }
    return cursor_take(&file, 0);
}

/* A member's own header has a name and padding of its own before the data. */
static struct span member_bytes(struct span archive, uint32_t header_offset, uint32_t size)
{
    struct cursor member = cursor_little_endian(archive);
    cursor_skip(&member, (uint64_t)header_offset + 26);
    uint64_t name_size = cursor_u16(&member), extra_size = cursor_u16(&member);
    return cursor_slice(member, name_size + extra_size, size).rest;
}

static bool next_stored(struct span archive, struct cursor *directory, struct apk_entry *entry)
{
    while (span_take(&directory->rest, "PK\1\2")) {
        cursor_skip(directory, 6);
        uint16_t method = cursor_u16(directory);
        cursor_skip(directory, 8);
        uint32_t size = cursor_u32(directory);
        cursor_skip(directory, 4);
        uint64_t name_size = cursor_u16(directory), extra_size = cursor_u16(directory),
                 comment_size = cursor_u16(directory);
        cursor_skip(directory, 8);
        entry->bytes = member_bytes(archive, cursor_u32(directory), size);
        entry->name = cursor_bytes(directory, name_size);
        cursor_skip(directory, extra_size + comment_size);
        if (method == STORED && !directory->overrun)
            return true;
    }
    return false;
}

bool apk_find_by_name(struct span archive, struct span name, struct apk_entry *entry)
{
    for (struct cursor directory = open_directory(archive);
         next_stored(archive, &directory, entry);)
        if (span_equal(entry->name, name))
            return true;
    return false;
}

bool apk_find_by_offset(struct span archive, uint64_t offset, struct apk_entry *entry)
{
    for (struct cursor directory = open_directory(archive);
         next_stored(archive, &directory, entry);)
        if (offset - (uint64_t)(entry->bytes.at - archive.at) < entry->bytes.size)
            return true;
    return false;
}
