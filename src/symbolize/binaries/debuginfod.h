/* Asks the servers in $DEBUGINFOD_URLS for files by their build id, through libdebuginfod, which
 * keeps them in its cache. */
#ifndef FLAMEFOLD_SYMBOLIZE_BINARIES_DEBUGINFOD_H
#define FLAMEFOLD_SYMBOLIZE_BINARIES_DEBUGINFOD_H

#include "src/symbolize/binaries/context.h"

enum debuginfod_file { DEBUGINFOD_EXECUTABLE, DEBUGINFOD_DEBUG_FILE };

/* Remembers the answers for the whole process. Call it before any thread starts, since the library
 * takes its settings only from the environment. */
struct debuginfod *debuginfod_new(void);
void debuginfod_free(struct debuginfod *debuginfod);

/* The path of the file, interned; its build id is yet to be checked. Or NULL, and the module is
 * told why, unless no server was to be asked. */
const char *debuginfod_fetch(const struct symbol_context *context, struct module *module,
                             const struct build_id *id, enum debuginfod_file kind);

#endif
