/* The files that debug information refers to. Left to itself, libdw would open whatever path a
 * binary names, wait for ever on a FIFO, and take names from a file that does not belong. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_LINKED_FILES_H
#define FLAMEFOLD_SYMBOLIZE_ELF_LINKED_FILES_H

#include <elfutils/libdw.h>
#include <stdio.h>

#include "src/symbolize/elf/elf_file.h"

/* libdw's view of one file. */
struct opened_dwarf {
    struct elf_file unpacked; /* All zeros unless the debug sections are compressed. */
    Dwarf *dwarf;             /* NULL if the file has no debug information. */
    FILE *stream;             /* Set if libdw has opened the file itself. */
    char *directory;          /* Then, the one that holds it. */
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

/* `file` was opened from `path`, and must outlive the result. `shared_path` is one more place for
 * the shared file, or NULL. */
void linked_dwarf_open(struct linked_dwarf *linked, const struct elf_file *file, const char *path,
                       const char *shared_path);
void linked_dwarf_close(struct linked_dwarf *linked);

/* Whether a .dwp file, which packs a binary's .dwo files, lies beside it; and whether this libdw
 * reads such files. */
bool linked_files_have_package(const char *path);
bool linked_files_read_packages(void);

/* With -gsplit-dwarf, replaces a unit's entry by the one that has its contents, from a .dwo or .dwp
 * file. False if that is missing. */
bool linked_files_whole_unit(const struct linked_dwarf *linked, Dwarf_Die *unit);

#endif
