/* The readers for `simpleperf report-sample`, with and without --protobuf. Its stacks are named
 * and tidied already, so they go straight to the collector. */
#ifndef FLAMEFOLD_INPUT_SIMPLEPERF_REPORT_SAMPLE_H
#define FLAMEFOLD_INPUT_SIMPLEPERF_REPORT_SAMPLE_H

#include "src/input/reading.h"

bool report_proto_probe(struct span head);
bool report_proto_read(struct reading *reading, struct error *err);

bool report_text_probe(struct span head);
bool report_text_read(struct reading *reading, struct error *err);

#endif
