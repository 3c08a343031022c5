#include "src/symbolize/elf/mini_debug_info.h"

#include "src/symbolize/elf/compression.h"

bool elf_open_mini_debug_info(const struct elf_file *file, struct elf_file *mini)
{
    struct elf_section section;
    struct buffer plain = {0};
    if (!elf_file_find_section(file, ".gnu_debugdata", &section) ||
        !compression_undo(elf_file_section_bytes(file, &section), &plain)) {
        buffer_free(&plain);
        return false;
    }
    struct mapped_file holder = {.bytes = buffer_span(&plain), .on_heap = true};
    struct error ignored;
    return elf_file_open(mini, holder, holder.bytes, &ignored);
}
