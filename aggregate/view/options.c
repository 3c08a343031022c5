#include "aggregate/view/options.h"

#include <stdlib.h>

void view_options_free(struct view_options *options)
{
    free(options->pids.items);
    free(options->tids.items);
    free(options->comms.items);
    patterns_free(&options->focus);
    patterns_free(&options->ignore);
    patterns_free(&options->hide);
    patterns_free(&options->root);
    patterns_free(&options->own);
}
