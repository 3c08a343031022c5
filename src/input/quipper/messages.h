/* From quipper's unpacked messages to our records. */
#ifndef FLAMEFOLD_INPUT_QUIPPER_MESSAGES_H
#define FLAMEFOLD_INPUT_QUIPPER_MESSAGES_H

#include "src/input/perf/events.h"
#include "src/input/quipper/quipper.pb-c.h"

/* Takes in the attrs, build ids and facts of a recording, or of one top-level field of it. */
void quipper_apply_metadata(struct perf_events *events, const Quipper__Recording *recording);

/* NO_TIME if it has none. */
uint64_t quipper_event_time(const Quipper__Event *event);

void quipper_apply_event(struct perf_events *events, const Quipper__Event *event);

/* Shows an event to the survey without applying it. */
void quipper_survey_event(struct perf_events *events, const Quipper__Event *event,
                          struct switch_survey *survey);

#endif
