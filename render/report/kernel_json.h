/* The report's keys for scheduling and kernel memory. Each is null where the data is lacking. */
#ifndef FLAMEFOLD_RENDER_REPORT_KERNEL_JSON_H
#define FLAMEFOLD_RENDER_REPORT_KERNEL_JSON_H

#include "aggregate/totals/usage.h"
#include "render/common/json.h"

void kernel_write_json(const struct usage *usage, const struct activity *activity,
                       struct json *json);

#endif
