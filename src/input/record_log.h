/* Holds the records of a text format until all of it is parsed: texts promise no order, and may
 * give their symbols last. All zeros is an empty log. */
#ifndef FLAMEFOLD_INPUT_RECORD_LOG_H
#define FLAMEFOLD_INPUT_RECORD_LOG_H

#include "src/input/reading.h"
#include "src/input/spool.h"

struct record_log {
    struct spool spool;
    bool has_mappings;
};

/* Copies a record. Its spans must be of interned text, and deferred frames must be given ones. */
void record_log_add(struct record_log *log, const struct record *record);

/* Both end the log's life. */
bool record_log_replay(struct record_log *log, struct reading *reading, struct error *err);
void record_log_discard(struct record_log *log);

#endif
