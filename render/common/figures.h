/* Numbers as people read them. No locale is consulted, so the same input gives the same bytes. */
#ifndef FLAMEFOLD_RENDER_COMMON_FIGURES_H
#define FLAMEFOLD_RENDER_COMMON_FIGURES_H

#include "aggregate/model/profile.h"

/* Short text returned by value, as in buffer_printf(out, "%s", figure_count(n).text). */
struct figure {
    char text[64];
};

PRINTF_LIKE(1) struct figure figure_format(const char *format, ...);

/* "1,234,567". */
struct figure figure_count(uint64_t count);

/* "1 sample", "12 samples". */
struct figure figure_of(uint64_t count, const char *singular);

/* "12.3%". A share that is not zero, or not everything, is never shown as if it were. */
struct figure figure_percent(uint64_t part, uint64_t whole);

/* "1.24 s", "3.50 MiB", "1.01M events". */
struct figure figure_weight(uint64_t weight, enum unit unit);

/* "2.10 s": a time within a recording that lasted `duration_ns`, with the digits that that needs.
 */
struct figure figure_moment(uint64_t ns, uint64_t duration_ns);

/* "-4.00 KiB". */
struct figure figure_net_bytes(int64_t bytes);

/* "1,200 samples, 1.20 s", or only the first where that is the weight. */
struct figure figure_tally(struct tally tally, enum unit unit);

#endif
