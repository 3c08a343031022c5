#include "aggregate/totals/lines.h"

#include <stdlib.h>

#include "aggregate/view/filter.h"

struct open_line {
    struct line_weight line;
    uint32_t open_frames; /* How often it is on the present stack. */
    struct tally before;  /* Of all the stacks that came before it was put there. */
};

struct line_counter {
    const struct view *view;
    struct registry lines;
    struct open_line **by_location;
    ARRAY(struct open_line *) stack; /* Of the last stack's locations. */
    struct tally counted;
};

static struct open_line *line_at(struct registry *lines, const struct view *view, location_id id)
{
    const struct location *location = profile_location_at(view->profile, id);
    bool has_line = location->file && location->line;
    struct line_weight key = {.function = frames_function_at(&view->frames, id),
                              .file = has_line ? location->file : NULL,
                              .line = has_line ? location->line : 0};
    return registry_intern(lines, &key, offsetof(struct line_weight, self),
                           sizeof(struct open_line));
}

static int compare_lines(const void *left, const void *right)
{
    const struct line_weight *a = left, *b = right;
    int order = COMPARE(registry_index(a->function), registry_index(b->function));
    order = order ? order : COMPARE(!a->file, !b->file);
    order = order || !a->file ? order : strcmp(a->file, b->file);
    return order ? order : COMPARE(a->line, b->line);
}

static void push_line(struct line_counter *counter, location_id id)
{
    struct open_line **at = &counter->by_location[id];
    if (!*at)
        *at = line_at(&counter->lines, counter->view, id);
    if ((*at)->open_frames++ == 0)
        (*at)->before = counter->counted;
    ARRAY_PUSH(counter->stack, *at);
}

/* A line's total is of the stacks that were counted while it was on the stack. */
static void pop_lines(struct line_counter *counter, size_t kept)
{
    while (counter->stack.count > kept) {
        struct open_line *at = counter->stack.items[--counter->stack.count];
        if (--at->open_frames == 0)
            tally_add(&at->line.total, (struct tally){counter->counted.samples - at->before.samples,
                                                      counter->counted.weight - at->before.weight});
    }
}

struct line_weights line_weights_of(const struct view *view)
{
    const struct tree *tree = &view->profile->tree;
    struct line_counter counter = {
        .view = view,
        .by_location = alloc_zeroed(view->profile->locations.count, sizeof *counter.by_location)};
    bool *selected = view_select_roots(view, false);
    struct filter filter = filter_begin(tree, selected, &view->frames, view->options);
    while (filter_next(&filter)) {
        pop_lines(&counter, filter.shared ? filter.shared - 1 : 0); /* The root has no line. */
        while (counter.stack.count + 1 < filter.stack.count)
            push_line(&counter, filter.stack.items[counter.stack.count + 1]);
        struct tally self = view_weighed(view, tree_self(tree, filter.walk.node));
        if (counter.stack.count)
            tally_add(&counter.stack.items[counter.stack.count - 1]->line.self, self);
        tally_add(&counter.counted, self);
    }
    filter_end(&filter);
    pop_lines(&counter, 0);
    struct line_weights result = {0};
    for (size_t i = 0; i < counter.lines.count; i++)
        ARRAY_PUSH(result, ((const struct open_line *)counter.lines.items[i])->line);
    ARRAY_SORT(result, compare_lines);
    registry_free(&counter.lines);
    free(counter.by_location);
    free(counter.stack.items);
    free(selected);
    return result;
}
