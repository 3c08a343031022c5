/* What a reader is given. A reader turns `bytes` into records for the symbolizer, or into named
 * stacks for the collector. Its errors give the place and the cause; the caller adds the file. */
#ifndef FLAMEFOLD_INPUT_READING_H
#define FLAMEFOLD_INPUT_READING_H

#include "aggregate/base/mapped_file.h"
#include "src/symbolize/symbolizer.h"

struct reading {
    const struct mapped_file *file;
    struct span bytes;     /* Within `file`. Text comes without what was pasted around it. */
    size_t first_line;     /* The number that the first line of a text had in the user's file. */
    const char *directory; /* If the file is the `data` of a recording that is a directory. */

    bool format_named; /* By the user, so there is no doubt of it. */

    struct profile *profile;
    struct collector *collector;
    struct symbolizer *symbolizer;
    unsigned traits; /* Those of enum recording_trait that are known so far. */
};

/* Tells the symbolizer what kind of recording this is. */
static inline void reading_add_traits(struct reading *reading, unsigned traits)
{
    reading->traits |= traits;
    symbolizer_apply(reading->symbolizer,
                     &(struct record){.type = RECORD_TRAITS, .traits = traits});
}

/* Keeps the resident size small: tells that nothing before `at` will be read again soon.
 * `*released` starts at 0 and remembers the last call that acted. */
static inline void reading_release(const struct mapped_file *file, const char *at, size_t *released)
{
    size_t offset = (uintptr_t)at - (uintptr_t)file->bytes.at;
    if (offset <= file->bytes.size && offset > *released + (2 << 20)) {
        mapped_file_release(file, offset);
        *released = offset;
    }
}

#endif
