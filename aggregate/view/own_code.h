/* Own code is the user's, as against the libraries' and the kernel's. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_OWN_CODE_H
#define FLAMEFOLD_AGGREGATE_VIEW_OWN_CODE_H

#include "aggregate/view/options.h"

/* With `own` patterns, whether one matches the frame's `name` as shown, its module's path or its
 * source path. Without, decided by the source path where there is one, else by the module and by
 * well-known namespaces. */
bool frame_is_own(const struct frame *frame, const char *name, const struct patterns *own);

#endif
