/* Saved profiles, which are ordinary pprof files, and the pprof files of other tools. */
#ifndef FLAMEFOLD_RENDER_STORE_PPROF_H
#define FLAMEFOLD_RENDER_STORE_PPROF_H

#include "aggregate/view/view.h"

enum { PPROF_VERSION = 1 };

/* Appends the gzipped file. It holds the stacks that the view's options select, of every event
 * unless they name one, with their frames as recorded and not as the view names or groups them. */
void pprof_write(struct view *view, struct buffer *out);

/* How the caller wants a path from another tool's file understood. */
struct path_rules {
    struct module *(*module)(struct profile *profile, struct span path, const char *build_id);
    enum frame_kind (*kind)(struct span path);
};

/* Both take the bytes after gzip has been undone. */
bool pprof_probe(struct span head);
bool pprof_read(struct span bytes, struct collector *collector, const struct path_rules *rules,
                struct error *err);

/* The note that carries a warning from before a profile was saved. */
#define SAVED_WARNING "when it was saved"

#endif
