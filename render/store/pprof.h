/* Saved profiles, which are ordinary pprof files, and the pprof files of other tools. */
#ifndef FLAMEFOLD_RENDER_STORE_PPROF_H
#define FLAMEFOLD_RENDER_STORE_PPROF_H

#include "aggregate/collect/trace.h"
#include "aggregate/view/view.h"

/* A file with no times is written as the first version, which older programs can read. */
enum { PPROF_UNTIMED_VERSION = 1, PPROF_VERSION = 2 };

/* Appends the gzipped file. It holds the stacks that the view's options select, of every event
 * unless they name one, with their frames as recorded and not as the view names or groups them.
 * The warnings among `notes` are saved with them. It fails, and appends nothing, if the file would
 * be past the limits of limits.h. The message then holds none of the input's words. */
bool pprof_write(const struct view *view, const struct notes *notes, struct buffer *out,
                 struct error *err);

/* An address that another tool's file leaves without a name, and the mapping that holds it. */
struct pprof_address {
    uint64_t address, start, limit, offset;
    const char *path, *build_id; /* The second may be NULL. */
};

struct pprof_symbolizer {
    /* The frames last until the next call. */
    struct frame_span (*locate)(void *context, const struct pprof_address *address);
    void *context;
};

/* Both take the bytes after gzip has been undone. */
bool pprof_probe(struct span head);
bool pprof_read(struct span bytes, struct collector *collector, struct pprof_symbolizer symbolizer,
                struct error *err);

/* The note that carries a warning from before a profile was saved. */
#define SAVED_WARNING "when it was saved"

#endif
