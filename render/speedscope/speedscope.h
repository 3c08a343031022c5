/* The view as one sampled profile in speedscope's JSON. This is an export only. */
#ifndef FLAMEFOLD_RENDER_SPEEDSCOPE_SPEEDSCOPE_H
#define FLAMEFOLD_RENDER_SPEEDSCOPE_SPEEDSCOPE_H

#include <stdio.h>

#include "aggregate/view/view.h"

void speedscope_write(const struct view *view, FILE *stream);

#endif
