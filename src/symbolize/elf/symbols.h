/* The symbol tables of an ELF file. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_SYMBOLS_H
#define FLAMEFOLD_SYMBOLIZE_ELF_SYMBOLS_H

#include "src/symbolize/elf/elf_file.h"
#include "src/symbolize/symbols/symbol_table.h"

/* Adds the code symbols of .symtab and .dynsym. The names last as long as the file is open. Those
 * of a kernel module get their offsets from where the kernel loads it. */
void elf_read_symbols(const struct elf_file *file, struct symbol_table *table);

/* The value of the symbol with this name, or 0. */
uint64_t elf_symbol_address(const struct elf_file *file, struct span name);

#endif
