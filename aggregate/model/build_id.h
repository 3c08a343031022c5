/* The linker's fingerprint of a binary. All zeros is "none". */
#ifndef FLAMEFOLD_AGGREGATE_MODEL_BUILD_ID_H
#define FLAMEFOLD_AGGREGATE_MODEL_BUILD_ID_H

#include "aggregate/model/profile.h"

/* Recorders keep at most 20 bytes, so longer ids are compared by their start. */
enum { BUILD_ID_BYTES = 20 };

struct build_id {
    uint8_t bytes[BUILD_ID_BYTES];
    uint32_t size;
};

/* Recorders pad short ids with zeros, so whole words of them at the end are dropped. */
struct build_id build_id_from_bytes(struct span bytes);

/* None if the text is not hex. A leading 0x is allowed. */
struct build_id build_id_from_hex(struct span text);

/* The GNU build id among ELF notes, or none. */
struct build_id build_id_from_notes(struct span notes, bool swapped);

bool build_id_equal(const struct build_id *a, const struct build_id *b);

/* Interned lower-case hex, or NULL for none. */
const char *build_id_text(const struct build_id *id, struct profile *profile);

#endif
