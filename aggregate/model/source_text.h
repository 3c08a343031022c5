/* Where an output gets the text of source lines. All zeros gives none. */
#ifndef FLAMEFOLD_AGGREGATE_MODEL_SOURCE_TEXT_H
#define FLAMEFOLD_AGGREGATE_MODEL_SOURCE_TEXT_H

#include <stddef.h>
#include <stdint.h>

struct source_text {
    /* NULL if the line is not to be had. The text lasts as long as `context` does. */
    const char *(*line)(void *context, const char *file, uint64_t line);
    void *context;
};

static inline const char *source_text_at(struct source_text source, const char *file, uint64_t line)
{
    return source.line && file ? source.line(source.context, file, line) : NULL;
}

#endif
