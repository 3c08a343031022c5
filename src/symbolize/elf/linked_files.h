/* The files that debug information refers to. Left to itself, libdw would open whatever path a
 * binary names, wait for ever on a FIFO, and take names from a file that does not belong. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_LINKED_FILES_H
#define FLAMEFOLD_SYMBOLIZE_ELF_LINKED_FILES_H

#include <elfutils/libdw.h>

#include "src/symbolize/elf/elf_file.h"

/* libdw's view of one file. */
struct opened_dwarf {
    struct elf_file unpacked; /* All zeros unless the debug sections are compressed. */
    Dwarf *dwarf;             /* NULL if the file has no debug information. */
};

/* A file's debug information, with the file into which dwz moved what several binaries have in
 * common. All zeros is none. */
struct linked_dwarf {
    struct opened_dwarf own, shared;
    struct elf_file shared_file;
    /* It needs a shared file, and none with the right build id was found. Only its call frames may
     * then be read, since its entries would have libdw look for that file. */
    bool lacks_shared;
};

/* `file` was opened from `path`, and must outlive the result. */
void linked_dwarf_open(struct linked_dwarf *linked, const struct elf_file *file, const char *path);
void linked_dwarf_close(struct linked_dwarf *linked);

/* The entry with a unit's contents: that in its .dwo file for -gsplit-dwarf, or else its own. */
Dwarf_Die linked_files_whole_unit(Dwarf_Die unit);

#endif
