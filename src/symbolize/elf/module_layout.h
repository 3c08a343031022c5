/* Where the kernel puts a module's code. A module is not linked to addresses: the loader lays its
 * code sections end to end, without the .init ones, after it has grown the sections for its own
 * stubs. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_MODULE_LAYOUT_H
#define FLAMEFOLD_SYMBOLIZE_ELF_MODULE_LAYOUT_H

#include "src/symbolize/elf/elf_file.h"

/* All zeros is before the first section. */
struct module_layout {
    uint64_t next;
    bool has_code, has_plt, lost_track;
};

/* Call it for each section in turn. Gives its offset from the module's start; false if it is no
 * code that stays, or has no known place. */
bool module_layout_place(struct module_layout *layout, const struct elf_file *file,
                         const struct elf_section *section, uint64_t *offset);

/* Whether the places depend on the size that arm64's loader gives to .plt. It makes that larger on
 * CPUs with erratum 843419, which a recording does not tell of. */
bool module_layout_starts_with_stubs(const struct elf_file *file);

#endif
