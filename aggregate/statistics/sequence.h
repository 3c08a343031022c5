/* When a comparison that adds pairs may look at its result. Looking until something is significant
 * would make false alarms, so the looks are fixed beforehand, and share the chance of one equally.
 */
#ifndef FLAMEFOLD_AGGREGATE_STATISTICS_SEQUENCE_H
#define FLAMEFOLD_AGGREGATE_STATISTICS_SEQUENCE_H

#include <stddef.h>

/* The look after the last pair, wherever time runs out, takes the place of the next one. */
enum { FIRST_LOOK = 3, MOST_LOOKS = 16, MOST_PAIRS = 1000 };

/* The number of pairs at the next look: 3, 4, 6, 9, 13, 19, 28 and so on. */
static inline size_t sequence_next_look(size_t pairs)
{
    size_t look = FIRST_LOOK;
    while (look <= pairs)
        look += look / 2;
    return look;
}

#endif
