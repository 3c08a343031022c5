/* The stubs through which a binary calls other libraries, which have no symbols of their own. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_PLT_H
#define FLAMEFOLD_SYMBOLIZE_ELF_PLT_H

#include "src/symbolize/elf/elf_file.h"
#include "src/symbolize/symbols/symbol_table.h"

/* Adds "name@plt" for each x86-64 or arm64 stub, to a finished table, and finishes it again. A stub
 * is named by the GOT slot that its code jumps through, since linkers order stubs as they like. */
void plt_add_symbols(const struct elf_file *file, struct symbol_table *table, struct arena *names);

bool plt_is_section(const struct elf_section *section);

#endif
