/* The name and source file of a function that DWARF describes. Texts are interned in `texts`, or
 * are NULL. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_DIE_NAMES_H
#define FLAMEFOLD_SYMBOLIZE_ELF_DIE_NAMES_H

#include <elfutils/libdw.h>

#include "aggregate/base/registry.h"

/* The entry that holds a function's name, at the end of the references from `die`. */
Dwarf_Die die_declaration(Dwarf_Die die);

/* The name that a symbol table would have, or NULL where only die_qualified_name() can tell: C++
 * compilers record none for a function that is private to its file. */
const char *die_symbol_name(struct registry *texts, Dwarf_Die *function);

/* "ns::Class::method", from the entries that enclose the declaration. */
const char *die_qualified_name(struct registry *texts, Dwarf_Die *function);

/* NULL and 0 where they are not known. */
struct source_line {
    const char *file;
    uint32_t line;
};

/* Where a function is defined, and where a call that was inlined stands in its caller. */
struct source_line die_start_line(struct registry *texts, Dwarf_Die *function);
struct source_line die_call_line(struct registry *texts, Dwarf_Die *inlined_call);

/* A path from a unit's line table, made absolute where the unit says how. */
const char *die_resolve_path(struct registry *texts, Dwarf_Die *unit, const char *path);

/* The text of an attribute, which may be inherited; or NULL. */
const char *die_text(Dwarf_Die *die, unsigned name);

/* Whether the entry is in a language, such as C, whose functions have no scopes in their names. */
bool die_has_plain_names(Dwarf_Die *die);

#endif
