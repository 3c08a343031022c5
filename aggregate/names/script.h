/* The functions of JavaScript, Python and Ruby. Their names are unique only within a file, and
 * their profilers often write the file and line into the name. */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_SCRIPT_H
#define FLAMEFOLD_AGGREGATE_NAMES_SCRIPT_H

#include "aggregate/model/profile.h"
#include "aggregate/names/languages.h"

/* False if the name is not of that kind. */
bool script_name_split(struct span name, struct script_name *parts);

/* Removes ":12" from the end of `*place` and stores the number, or returns false. */
bool script_take_line(struct span *place, uint32_t *line);

/* By its ending, or by the angle brackets of "<string>". */
bool is_script_file(struct span file);

bool function_is_script(const struct function *function);

/* Gives each function and location the file and line that its name holds. The names stay. */
void profile_read_script_names(struct profile *profile);

#endif
