/* The files that debug information refers to. Left to itself, libdw would open whatever path a
 * binary names, wait for ever on a FIFO, and take names from a file that does not belong. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_LINKED_FILES_H
#define FLAMEFOLD_SYMBOLIZE_ELF_LINKED_FILES_H

#include <elfutils/libdw.h>

#include "src/symbolize/elf/elf_file.h"

/* The file into which dwz moved what several binaries have in common. All zeros is none. */
struct shared_debug_file {
    struct elf_file file;
    Dwarf *dwarf;
    bool is_missing; /* Inlined calls would then be found, but have no names. */
};

/* Opens the debug information of the file at `path`, or gives NULL. `shared` gets the file that it
 * links to, if that has the right build id; it must be closed after the result. */
Dwarf *linked_files_open_dwarf(const struct elf_file *file, const char *path,
                               struct shared_debug_file *shared, struct arena *arena);
void shared_debug_file_close(struct shared_debug_file *shared);

/* The entry with a unit's contents: that in its .dwo file for -gsplit-dwarf, or else its own. */
Dwarf_Die linked_files_whole_unit(Dwarf_Die unit);

#endif
