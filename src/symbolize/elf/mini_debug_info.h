/* The symbols that Fedora and Android keep in a stripped file, in the section .gnu_debugdata. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_MINI_DEBUG_INFO_H
#define FLAMEFOLD_SYMBOLIZE_ELF_MINI_DEBUG_INFO_H

#include "src/symbolize/elf/elf_file.h"

/* Opens the MiniDebugInfo, a small xz-compressed ELF file with the local symbols. False if the file
 * has none, or none that can be read. */
bool elf_open_mini_debug_info(const struct elf_file *file, struct elf_file *mini);

#endif
