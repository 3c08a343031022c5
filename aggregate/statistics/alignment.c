#include "aggregate/statistics/alignment.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "aggregate/base/flat_table.h"

/* A match scores from ANY_MATCH to one more, as the weights agree. Two edits cost less than one
 * good match, so that a single line that moved is still found. */
static const double ANY_MATCH = 0.25, COST_OF_AN_EDIT = 0.5;
/* Lines with less than this share of the weight have too few samples to say much. */
static const double LIGHT_SHARE = 0.005;

/* For a line of the base and one of the head. Cells count from 1, and cell 0 is the start. */
struct cell {
    double score;    /* Of the best alignment that ends by matching the two. */
    size_t previous; /* Its match before that. */
    size_t best;     /* The cell with the best score that has neither line later. */
};

static double score_of(double a, double b, double light)
{
    double lesser = fmin(a, b), ratio = lesser / fmax(a, b);
    return (ANY_MATCH + ratio * ratio) * lesser / (lesser + light);
}

static size_t better(const struct cell *cells, size_t a, size_t b)
{
    return cells[b].score > cells[a].score ? b : a;
}

static void fill(struct cell *cells, const struct weighed_lines *base,
                 const struct weighed_lines *head)
{
    double light = 0;
    for (size_t i = 0; i < base->count; i++)
        light += LIGHT_SHARE * base->items[i].weight;
    struct flat_table last_by_shift = {0};
    for (size_t i = 0, at = 1; i < base->count; i++) {
        for (size_t j = 0; j < head->count; j++, at++) {
            uint64_t shift = (uint64_t)(head->items[j].number - base->items[i].number);
            size_t alike = flat_table_get(&last_by_shift, shift);
            size_t any = i && j ? cells[at - head->count - 1].best : 0;
            bool goes_on =
                (alike || !shift) && cells[alike].score >= cells[any].score - COST_OF_AN_EDIT;
            cells[at].previous = goes_on ? alike : any;
            cells[at].score = cells[cells[at].previous].score - (goes_on ? 0 : COST_OF_AN_EDIT) +
                              score_of(base->items[i].weight, head->items[j].weight, light);
            size_t before =
                better(cells, i ? cells[at - head->count].best : 0, j ? cells[at - 1].best : 0);
            cells[at].best = better(cells, before, at);
            flat_table_put(&last_by_shift, shift, (uint32_t)at);
        }
    }
    flat_table_free(&last_by_shift);
}

size_t *align_lines(const struct weighed_lines *base, const struct weighed_lines *head)
{
    size_t count = base->count * head->count;
    struct cell *cells = alloc_zeroed(count + 1, sizeof *cells);
    fill(cells, base, head);
    size_t *matches = alloc_zeroed(head->count, sizeof *matches);
    for (size_t j = 0; j < head->count; j++)
        matches[j] = NO_MATCH;
    for (size_t at = cells[count].best; at && head->count; at = cells[at].previous)
        matches[(at - 1) % head->count] = (at - 1) / head->count;
    free(cells);
    return matches;
}
