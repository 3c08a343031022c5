/* The compressed parts of an ELF file, which libelf undoes slowly or not at all. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_UNPACK_H
#define FLAMEFOLD_SYMBOLIZE_ELF_UNPACK_H

#include "src/symbolize/elf/elf_file.h"

/* Has libdw take the section for one with no contents. */
void elf_hide_section(struct elf_section *section);

/* Decompresses the debug sections that name functions, into `arena`, and hides the
 * other compressed ones, on which libdw would spend time. */
void elf_prepare_debug_sections(const struct elf_file *file, struct arena *arena);

/* Opens the MiniDebugInfo, a small xz-compressed ELF file with the local symbols. False if the file
 * has none, or none that can be read. */
bool elf_open_mini_debug_info(const struct elf_file *file, struct elf_file *mini);

#endif
