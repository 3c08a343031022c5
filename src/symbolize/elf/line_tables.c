#include "src/symbolize/elf/line_tables.h"

#include <dwarf.h>

struct cursor line_tables_of(const struct elf_file *file)
{
    struct elf_section section;
    bool found = elf_file_find_section(file, ".debug_line", &section) &&
                 !(section.header.sh_flags & SHF_COMPRESSED);
    Elf_Data *data = found ? elf_getdata(section.handle, NULL) : NULL;
    return cursor_over(data && data->d_buf ? (struct span){data->d_buf, data->d_size}
                                           : (struct span){0},
                       elf_file_is_swapped(file));
}

void line_tables_drop_program(struct cursor tables, Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    Dwarf_Word offset;
    if (dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset) != 0)
        return;
    cursor_skip(&tables, offset);
    char *length_field = (char *)tables.rest.at;
    uint32_t length = cursor_u32(&tables);
    struct cursor table = cursor_take(&tables, length);
    if (cursor_u16(&table) >= 5)
        cursor_skip(&table, 2); /* The sizes of an address and of a segment selector. */
    cursor_skip(&table, cursor_u32(&table));
    if (tables.overrun || table.overrun || length == DWARF3_LENGTH_64_BIT)
        return;
    length -= (uint32_t)table.rest.size;
    length = tables.swapped ? __builtin_bswap32(length) : length;
    memcpy(length_field, &length, sizeof length);
}
