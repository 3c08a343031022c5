/* An ELF image in memory, read through libelf. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_ELF_FILE_H
#define FLAMEFOLD_SYMBOLIZE_ELF_ELF_FILE_H

#include <gelf.h>

#include "aggregate/base/mapped_file.h"
#include "aggregate/model/build_id.h"

/* Of a compressed section. Real ones stay far below it, so only a damaged file is refused. */
enum { HIGHEST_RATIO = 1000 };

struct elf_file {
    struct mapped_file file; /* What holds it: itself, or an archive. */
    struct span bytes;
    Elf *elf;
    GElf_Ehdr header;
    struct build_id build_id;
    ARRAY(GElf_Phdr) segments; /* The loadable ones. */
    bool has_code;             /* False for a file that holds only debug information. */
};

struct elf_section {
    Elf_Scn *handle;
    GElf_Shdr header;
    const char *name;
};

/* Reads `bytes`, which lie within `holder`. The holder is taken over, and closed on failure. The
 * error gives the cause alone, not the path. */
bool elf_file_open(struct elf_file *file, struct mapped_file holder, struct span bytes,
                   struct error *err);
void elf_file_close(struct elf_file *file);

/* Steps through the sections; start with `section` all zeros. */
bool elf_file_next_section(const struct elf_file *file, struct elf_section *section);
bool elf_file_find_section(const struct elf_file *file, const char *name,
                           struct elf_section *section);

/* A section's bytes as they are stored; empty if they are not all in the file. */
struct span elf_file_section_bytes(const struct elf_file *file, const struct elf_section *section);

/* The link-time address of a byte of the file. False if no segment loads that byte. */
bool elf_file_address(const struct elf_file *file, uint64_t offset, uint64_t *address);

/* For a file without its code, whose offsets mean nothing: the link-time address at which a mapping
 * of `size` bytes starts. False unless exactly one code segment would be mapped with that size. */
bool elf_file_mapping_start(const struct elf_file *file, uint64_t size, uint64_t *address);

/* The same for a mapping at `start` whose size and offset are not known. False unless the file has
 * just one code segment, and the size of a page makes no difference or can be told. */
bool elf_file_only_code_start(const struct elf_file *file, uint64_t start, uint64_t *address);

/* The bytes from a link-time address to the end of its segment; empty if there are none. */
struct span elf_file_bytes_at(const struct elf_file *file, uint64_t address);

bool elf_file_is_swapped(const struct elf_file *file);

#endif
