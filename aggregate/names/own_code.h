/* Own code is the user's, as against the libraries', the runtime's and the kernel's. */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_OWN_CODE_H
#define FLAMEFOLD_AGGREGATE_NAMES_OWN_CODE_H

#include "aggregate/base/patterns.h"
#include "aggregate/model/profile.h"

/* `name` is the function's, demangled. With `own` patterns, whether one matches that name, the
 * module's path or the source path. Without: nothing in a system library or a language runtime is
 * own code; elsewhere the source path decides, or lacking one, the namespace. */
bool function_is_own(const struct function *function, const char *name, const struct patterns *own);

/* Whether its module alone shows that it is library code, whatever its source file. */
bool function_is_in_library(const struct function *function);

#endif
