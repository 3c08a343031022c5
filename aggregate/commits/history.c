#include "aggregate/commits/history.h"

#include <stdlib.h>

#include "aggregate/commits/creep.h"

#define OFF_THE_LINE SIZE_MAX

struct links {
    struct link *items;
    size_t count, capacity;
};

/* `ids` were interned in the order of the line. */
static size_t place_of(const struct history *history, struct registry *ids, const char *id)
{
    size_t place = registry_index(registry_text(ids, span_of(id)));
    return place < history->count ? place : OFF_THE_LINE;
}

/* `seen` has the commit and the base of each stray, so that a suite's results are listed once. */
static void add_stray(struct history *history, struct registry *seen, enum stray_kind kind,
                      const struct kept_measurement *kept)
{
    registry_format(seen, "%s %s", kept->commit, kept->measurement.commits[BASE]);
    if (seen->count > history->strays.count)
        ARRAY_PUSH(history->strays, (struct stray){kind, kept});
}

/* A stray that is known to be older than the range is of no interest. */
static void place_measurement(struct history *history, struct registry *ids,
                              struct registry *strays, const struct kept_measurement *kept,
                              struct links *links)
{
    const struct measurement *measurement = &kept->measurement;
    size_t base = place_of(history, ids, measurement->commits[BASE]),
           head = place_of(history, ids, kept->commit);
    if (head < history->first ||
        (head == OFF_THE_LINE && base != OFF_THE_LINE && base + 1 < history->first))
        return;
    if (head == OFF_THE_LINE)
        add_stray(history, strays, STRAY_HEAD, kept);
    else if (strcmp(kept->commit, measurement->commits[HEAD]) != 0)
        add_stray(history, strays, STRAY_COPIED, kept);
    else if (base >= head)
        add_stray(history, strays, STRAY_BASE, kept);
    else
        ARRAY_PUSH(*links, (struct link){base, head, measurement});
}

static int compare_benchmarks(const void *a, const void *b)
{
    return strcmp(((const struct link *)a)->measurement->benchmark,
                  ((const struct link *)b)->measurement->benchmark);
}

static void add_tracks(struct history *history, struct links *links)
{
    ARRAY_SORT(*links, compare_benchmarks);
    for (size_t first = 0, end = 0; first < links->count; first = end) {
        while (end < links->count && !compare_benchmarks(&links->items[first], &links->items[end]))
            end++;
        ARRAY_PUSH(history->tracks, track_build(&links->items[first], end - first));
    }
}

/* Each chain but the first starts after a gap, and so may the end of the line. */
static void add_gaps(struct history *history, const struct track *track)
{
    const struct point *points = track->points.items;
    for (size_t i = 1; i < track->points.count; i++)
        if (!points[i].measurement)
            ARRAY_PUSH(history->gaps, (struct gap){track, points[i - 1].commit, points[i].commit});
    size_t last = points[track->points.count - 1].commit;
    if (last + 1 < history->count)
        ARRAY_PUSH(history->gaps, (struct gap){track, last, history->count - 1});
}

void history_build(struct history *history, const struct kept_measurement *kept, size_t count)
{
    struct registry ids = {0}, strays = {0};
    struct links links = {0};
    for (size_t i = 0; i < history->count; i++)
        registry_text(&ids, span_of(history->commits[i].id));
    for (size_t i = 0; i < count; i++)
        place_measurement(history, &ids, &strays, &kept[i], &links);
    add_tracks(history, &links);
    history->earliest = history->count;
    for (size_t i = 0; i < history->tracks.count; i++) {
        struct track *track = &history->tracks.items[i];
        creep_find(track, history->tracks.count);
        add_gaps(history, track);
        if (track->points.items[0].commit < history->earliest)
            history->earliest = track->points.items[0].commit;
    }
    free(links.items);
    registry_free(&strays);
    registry_free(&ids);
}

void history_free(struct history *history)
{
    for (size_t i = 0; i < history->tracks.count; i++)
        track_free(&history->tracks.items[i]);
    free(history->tracks.items);
    free(history->gaps.items);
    free(history->strays.items);
    notes_free(&history->notes);
}
