/* Own code is the user's, as against the libraries', the runtime's and the kernel's. */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_OWN_CODE_H
#define FLAMEFOLD_AGGREGATE_NAMES_OWN_CODE_H

#include "aggregate/base/patterns.h"
#include "aggregate/model/profile.h"

/* What decides, besides the function itself. All zeros is the general rules alone. */
struct own_rules {
    const struct patterns *patterns; /* The user's, which replace all other rules. */
    const char *app;                 /* The package of the Android app that was recorded. */
    bool has_jvm, has_ocaml;
};

struct own_rules own_rules_for(const struct profile *profile, const struct patterns *patterns);

/* `name` is the function's, demangled. With patterns, whether one matches that name, the module's
 * path or the source path. Without: nothing in a system library or a language runtime is own code;
 * elsewhere the source path decides, or lacking one, the namespace. */
bool function_is_own(const struct function *function, const char *name,
                     const struct own_rules *rules);

/* Whether its module alone shows that it is library code, whatever its source file. */
bool function_is_in_library(const struct function *function);

#endif
