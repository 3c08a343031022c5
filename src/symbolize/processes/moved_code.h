/* Code that a program has copied into anonymous memory at the same address, mostly to have it on
 * huge pages. It is still the file's code. But a runtime can also compile into the place of a
 * library that was unloaded, and no record tells of that, so merely covering a file is not enough.
 */
#ifndef FLAMEFOLD_SYMBOLIZE_PROCESSES_MOVED_CODE_H
#define FLAMEFOLD_SYMBOLIZE_PROCESSES_MOVED_CODE_H

#include "src/symbolize/processes/maps.h"

/* If a mapping that is about to be added is such a copy, makes it one of the file. `program` is the
 * process's executable, or NULL. */
void moved_code_recognize(const struct map_table *table, const struct binary *program,
                          struct mapping *mapping);

/* For a process that was running already, whose mappings are listed upwards: if such a copy lies
 * just below a file's mapping, makes `mapping` the file's mapping for that place and returns true.
 */
bool moved_code_below(const struct map_table *table, struct mapping *mapping);

#endif
