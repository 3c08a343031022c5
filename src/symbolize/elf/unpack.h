/* Compressed debug sections. libdw would unpack every one of them, with zlib, and before 0.189
 * cannot unpack zstd at all. So it is given an ordinary ELF file, made in memory, that holds them
 * plain. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_UNPACK_H
#define FLAMEFOLD_SYMBOLIZE_ELF_UNPACK_H

#include "src/symbolize/elf/elf_file.h"

/* Opens `plain` as a file with only the debug sections that flamefold has a use for. A section that
 * cannot be unpacked is empty there. False if none of the file's debug sections is compressed. */
bool elf_unpack_debug_sections(const struct elf_file *file, struct elf_file *plain);

#endif
