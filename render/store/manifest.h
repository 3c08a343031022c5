/* What a suite's folder holds beside the runs, so that it can be judged again without the
 * repository. docs/stored-formats.md describes it. */
#ifndef FLAMEFOLD_RENDER_STORE_MANIFEST_H
#define FLAMEFOLD_RENDER_STORE_MANIFEST_H

#include "aggregate/base/buffer.h"
#include "aggregate/commits/suite.h"

#define MANIFEST_FILE "manifest.json"

/* Only the options for which `is_stored` is true are written. */
void manifest_write(const struct suite *suite, bool (*is_stored)(const char *option),
                    struct buffer *out);

/* The suite must be empty, and needs suite_free() either way. */
bool manifest_read(struct span text, struct suite *suite, struct error *err);

#endif
