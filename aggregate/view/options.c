#include "aggregate/view/options.h"

#include <stdlib.h>

void group_list_clear(struct group_list *groups)
{
    while (groups->count)
        free(groups->items[--groups->count].key);
}

struct text_list view_options_label_keys(const struct view_options *options)
{
    struct text_list keys = {0};
    for (size_t i = 0; i < options->labels.count; i++)
        ARRAY_PUSH(keys, options->labels.items[i].key);
    for (size_t i = 0; i < options->groups.count; i++)
        if (options->groups.items[i].by == GROUP_LABEL)
            ARRAY_PUSH(keys, options->groups.items[i].key);
    return keys;
}

void view_options_free(struct view_options *options)
{
    group_list_clear(&options->groups);
    for (size_t i = 0; i < options->labels.count; i++) {
        free(options->labels.items[i].key);
        patterns_free(&options->labels.items[i].values);
    }
    free(options->labels.items);
    free(options->pids.items);
    free(options->tids.items);
    free(options->comms.items);
    patterns_free(&options->focus);
    patterns_free(&options->ignore);
    patterns_free(&options->hide);
    patterns_free(&options->root);
    patterns_free(&options->own);
    patterns_free(&options->measured);
}
