/* When a comparison that adds pairs may look at its result. Looking until something is significant
 * would make false alarms, so the looks are fixed beforehand, and share the chance of one. */
#ifndef FLAMEFOLD_AGGREGATE_STATISTICS_SEQUENCE_H
#define FLAMEFOLD_AGGREGATE_STATISTICS_SEQUENCE_H

#include <stddef.h>

enum { FIRST_LOOK = 3, MOST_PAIRS = 1000 };

/* The verdict, on however many pairs there are in the end, gets this share of the chance. */
#define VERDICT_SHARE 0.5

/* The number of pairs at the next look: 3, 4, 6, 9, 13, 19, 28 and so on. */
static inline size_t sequence_next_look(size_t pairs)
{
    size_t look = FIRST_LOOK;
    while (look <= pairs)
        look += look / 2;
    return look;
}

/* The share of the first look that has at least these pairs: 1/10, 1/15, 1/21 and so on, which add
 * up to the other half. Early looks get most, since most comparisons never make the later ones. */
static inline double sequence_look_share(size_t pairs)
{
    double number = 1;
    for (size_t look = FIRST_LOOK; look < pairs; look = sequence_next_look(look))
        number++;
    return 2 / ((number + 3) * (number + 4));
}

#endif
