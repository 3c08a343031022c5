/* An ELF file on this machine, read through libelf. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_FILE_H
#define FLAMEFOLD_SYMBOLIZE_ELF_FILE_H

#include <gelf.h>

#include "src/symbolize/build_id.h"
#include "src/symbolize/mapped_file.h"
#include "src/symbolize/symbol_table.h"

struct elf_file {
    struct mapped_file file;
    Elf *elf;
    GElf_Ehdr header;
    struct build_id build_id;
    ARRAY(GElf_Phdr) segments; /* The loadable ones. */
};

/* The error gives the cause alone, not the path. */
bool elf_file_open(struct elf_file *file, const char *path, struct error *err);
void elf_file_close(struct elf_file *file);

/* The link-time address of a byte of the file. False if no segment loads that byte. */
bool elf_file_address(const struct elf_file *file, uint64_t offset, uint64_t *address);

/* Adds the code symbols of .symtab and .dynsym. The names last as long as the file is open. */
void elf_file_read_symbols(const struct elf_file *file, struct symbol_table *table);

#endif
