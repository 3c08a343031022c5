/* The table of functions, files and lines that the Go runtime keeps for its tracebacks, and that
 * stripping therefore leaves: .gopclntab, from Go 1.2 on. Inlined calls are read from Go 1.18 on.
 */
#ifndef FLAMEFOLD_SYMBOLIZE_GO_GO_TABLE_H
#define FLAMEFOLD_SYMBOLIZE_GO_GO_TABLE_H

#include "aggregate/base/cursor.h"
#include "src/symbolize/elf/elf_file.h"

enum go_version { GO_NONE, GO_1_2, GO_1_16, GO_1_18, GO_1_20 };

/* All zeros is none. Each cursor runs to the end of the table. */
struct go_table {
    enum go_version version;
    size_t word_size, instruction_size;
    uint64_t count, text; /* Of functions; and the address that their entries count from. */
    struct cursor index, functions, names, units, files, values;
    struct cursor function_data; /* Which holds the inlined calls. Empty if it was not found. */
};

/* The spans are in the file. What is not known is empty or 0. */
struct go_frame {
    struct span name, file, start_file;
    uint32_t line, start_line;
};

struct go_frames {
    struct go_frame *items;
    size_t count, capacity;
};

/* The file must outlive the table. */
struct go_table go_table_open(const struct elf_file *file);

/* The table that starts at the cursor, without what only the rest of the file can tell. */
struct go_table go_table_read(struct cursor start);

/* Sets the frames at a link-time address, innermost first. There are none outside Go's code. */
void go_table_locate(const struct go_table *table, uint64_t address, struct go_frames *frames);

static inline uint64_t go_take_word(struct cursor *cursor, size_t size)
{
    return size == sizeof(uint64_t) ? cursor_u64(cursor) : cursor_u32(cursor);
}

#endif
