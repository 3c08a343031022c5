/* Between the labels of a pprof sample and our thread, ids and label set, in both directions. */
#ifndef FLAMEFOLD_RENDER_STORE_PPROF_LABELS_H
#define FLAMEFOLD_RENDER_STORE_PPROF_LABELS_H

#include "render/store/pprof_tables.h"

/* Fills in the origin's thread, ids, truncation and labels. `scratch` is for temporary use. */
void pprof_labels_read(struct pprof_tables *tables, const Pprof__Sample *sample,
                       struct arena *scratch, struct sample_origin *origin);

/* Gives the sample the labels for a root, and for `others`, which may be NULL. They are allocated
 * in `arena`, and their texts are added to the file's `strings`. */
void pprof_labels_write(const struct root *root, const struct label_set *others,
                        struct registry *strings, struct arena *arena, Pprof__Sample *sample);

#endif
