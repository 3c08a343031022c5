/* What the path of a mapping says: what the module is called, and what kind of code it holds. */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_MODULE_PATH_H
#define FLAMEFOLD_AGGREGATE_NAMES_MODULE_PATH_H

#include "aggregate/model/profile.h"

#define KERNEL_PATH "[kernel.kallsyms]"
#define JIT_PATH "[JIT]"

bool path_is_kernel_image(struct span path);
bool path_is_kernel_module(struct span path);

/* Whether it is one of the files that `perf inject --jit` makes, a function each. */
bool path_is_injected_code(struct span path);

/* The module that a path is shown as. `build_id` is interned or NULL. */
struct module *module_for_path(struct profile *profile, struct span path, const char *build_id);

/* For inputs that give a frame's path but not its mapping. */
enum frame_kind frame_kind_for_path(struct span path);

#endif
