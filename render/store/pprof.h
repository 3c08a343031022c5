/* Saved profiles, which are ordinary pprof files, and the pprof files of other tools. */
#ifndef FLAMEFOLD_RENDER_STORE_PPROF_H
#define FLAMEFOLD_RENDER_STORE_PPROF_H

#include "aggregate/collect/collector.h"
#include "aggregate/view/view.h"

enum { PPROF_VERSION = 1 };

/* Appends the gzipped file. It holds the stacks that the view's options select, of every event
 * unless they name one, with their frames as recorded and not as the view names or groups them.
 * The warnings among `notes` are saved with them. */
void pprof_write(const struct view *view, const struct notes *notes, struct buffer *out);

/* Both take the bytes after gzip has been undone. */
bool pprof_probe(struct span head);
bool pprof_read(struct span bytes, struct collector *collector, struct error *err);

/* The note that carries a warning from before a profile was saved. */
#define SAVED_WARNING "when it was saved"

#endif
