/* The name and source file of a function that DWARF describes. Results are interned, or NULL. */
#ifndef FLAMEFOLD_SYMBOLIZE_ELF_DIE_NAMES_H
#define FLAMEFOLD_SYMBOLIZE_ELF_DIE_NAMES_H

#include <elfutils/libdw.h>

#include "aggregate/model/profile.h"

/* The entry that holds a function's name, at the end of the references from `die`. */
Dwarf_Die die_declaration(Dwarf_Die die);

/* The name that a symbol table would have, or NULL where only die_qualified_name() can tell: C++
 * compilers record none for a function that is private to its file. */
const char *die_symbol_name(struct profile *profile, Dwarf_Die *function);

/* "ns::Class::method", from the entries that enclose the declaration. */
const char *die_qualified_name(struct profile *profile, Dwarf_Die *function);

/* Where the function is defined. */
const char *die_source_file(struct profile *profile, Dwarf_Die *function);

/* A path from a unit's line table, made absolute where the unit says how. */
const char *die_resolve_path(struct profile *profile, Dwarf_Die *unit, const char *path);

/* The text of an attribute, which may be inherited; or NULL. */
const char *die_text(Dwarf_Die *die, unsigned name);

/* Whether the entry is in a language, such as C, whose functions have no scopes in their names. */
bool die_has_plain_names(Dwarf_Die *die);

#endif
