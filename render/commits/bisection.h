/* What bisecting found, as a document from templates/bisect.md and as JSON. */
#ifndef FLAMEFOLD_RENDER_COMMITS_BISECTION_H
#define FLAMEFOLD_RENDER_COMMITS_BISECTION_H

#include "aggregate/commits/bisection.h"
#include "render/common/json.h"
#include "render/report/document.h"

/* The arguments must outlive the result. */
struct document bisection_document(const struct bisection *bisection,
                                   const struct report_options *options,
                                   const struct templates *templates);

/* Writes its keys into the open object. */
void bisection_write_json(const struct bisection *bisection, struct json *json);

#endif
