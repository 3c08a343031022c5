/* Inlined calls and source lines, from DWARF through libdw. A unit is indexed only when a sample
 * lands in it, and a function's inlined calls only when one lands in that function. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_DEBUG_INFO_H
#define FLAMEFOLD_SYMBOLIZE_ELF_DEBUG_INFO_H

#include <elfutils/libdw.h>

#include "aggregate/base/registry.h"
#include "src/symbolize/elf/die_names.h"
#include "src/symbolize/elf/linked_files.h"
#include "src/symbolize/elf/ranges.h"
#include "src/symbolize/symbols/symbol_table.h"

/* A function, or a call that was inlined into `outer`. */
struct scope {
    struct scope *outer;
    const char *name;          /* Or NULL. */
    struct declared *declared; /* NULL until its name has been looked up. */
    Dwarf_Die die;
};

struct debug_info {
    const struct linked_dwarf *linked;
    struct registry *texts;
    const struct symbol_table *symbols; /* Set it before asking for a scope. */
    struct ranges units;
    ARRAY(struct ranges *) indexes; /* All the others, to free them. */
    struct registry names;
    struct arena arena;
};

/* `linked` and `texts` stay the caller's, and must outlive the result. */
void debug_info_init(struct debug_info *info, const struct linked_dwarf *linked,
                     struct registry *texts);
void debug_info_free(struct debug_info *info);

/* The innermost scope at a link-time address, or NULL. */
const struct scope *debug_info_scope(struct debug_info *info, uint64_t address);

/* Whether there was none because its .dwo or .dwp file could not be read. */
bool debug_info_lacks_split_unit(const struct debug_info *info, uint64_t address);

/* Where a scope's function starts, the line of an address, and that of the call for which a scope
 * was inlined. Each is all zeros if there is none. */
struct source_line debug_info_start_line(struct debug_info *info, const struct scope *scope);
struct source_line debug_info_line(struct debug_info *info, uint64_t address);
struct source_line debug_info_call_line(struct debug_info *info, const struct scope *inlined);

#endif
