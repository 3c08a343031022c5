/* What every output says about the inputs themselves: their facts, and the notes on them. */
#ifndef FLAMEFOLD_RENDER_COMMON_RECORDING_H
#define FLAMEFOLD_RENDER_COMMON_RECORDING_H

#include "aggregate/totals/checks.h"
#include "render/common/json.h"
#include "render/common/table.h"

/* Raised only if a key is removed or changes its meaning. */
enum { JSON_SCHEMA = 1 };

/* Two columns: what, and its value. A fact on which the inputs agree is listed once. */
struct table recording_table(const struct profile *profile, bool lists_files);

/* "wall time 1.20 s, CPU time 1.19 s, peak memory 3.50 MiB", of a mean run. `measures` must be of
 * at least one. */
void recording_write_measures(struct measures measures, struct buffer *out);

/* Writes `start`, and then such as "ptrace, which could not see kernel frames". Returns false and
 * writes nothing if no input is our own recording. The words are ours, and need no escaping. */
bool recording_write_recorder(const struct profile *profile, const char *start, struct buffer *out);

/* Writes `schema`, `incomplete`, `inputs` and `notes` into the open object. */
void recording_json(const struct profile *profile, const struct notes *notes, struct json *json);

/* Writes only `notes`. */
void notes_json(const struct notes *notes, struct json *json);

/* Writes `samples` and `weight` into the open object. */
void tally_json(struct json *json, struct tally tally);

/* The same, as an object of their own. */
void tally_json_at(struct json *json, const char *key, struct tally tally);

/* Writes `checks` into the open object. */
void checks_json(const struct checks *checks, struct json *json);

/* One line, with its line end. */
void note_for_terminal(const struct note *note, struct buffer *out);

#endif
