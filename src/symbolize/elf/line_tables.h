/* A unit's line table starts with its list of source files. Asked for that list, libdw 0.188
 * also runs and sorts the whole line program, which is most of the cost of a unit. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_LINE_TABLES_H
#define FLAMEFOLD_SYMBOLIZE_ELF_LINE_TABLES_H

#include <elfutils/libdw.h>

#include "aggregate/base/cursor.h"
#include "src/symbolize/elf/elf_file.h"

/* The file's unpacked .debug_line, which may be changed; empty if there is none. */
struct cursor line_tables_of(const struct elf_file *file);

/* Shortens a unit's table, in memory, to its header. The unit then has files but no lines. */
void line_tables_drop_program(struct cursor tables, Dwarf_Die *unit);

#endif
