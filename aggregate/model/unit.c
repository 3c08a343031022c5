#include "aggregate/model/unit.h"

#include <strings.h>

#include "aggregate/base/alloc.h"

#define SECOND UINT64_C(1000000000)
#define GCU UINT64_C(1000000000)

/* In the singular. As in pprof, a kilobyte has 1,024 bytes. flamegraph.pl encodes a micro sign
 * twice. */
static const struct {
    const char *spellings;
    struct scaled_unit meaning;
} UNITS[] = {
    {"sample", {UNIT_SAMPLES, 1}},
    {"unit", {UNIT_UNKNOWN, 1}},
    {"ns nsec nanosecond", {UNIT_NANOSECONDS, 1}},
    {"us \u00b5s \u03bcs \u00c2\u00b5s usec microsecond", {UNIT_NANOSECONDS, 1000}},
    {"ms msec millisecond", {UNIT_NANOSECONDS, 1000000}},
    {"s sec second", {UNIT_NANOSECONDS, SECOND}},
    {"min minute", {UNIT_NANOSECONDS, 60 * SECOND}},
    {"hr hour", {UNIT_NANOSECONDS, 3600 * SECOND}},
    {"day", {UNIT_NANOSECONDS, 86400 * SECOND}},
    {"b byte", {UNIT_BYTES, 1}},
    {"kb kib kbyte kilobyte", {UNIT_BYTES, UINT64_C(1) << 10}},
    {"mb mib mbyte megabyte", {UNIT_BYTES, UINT64_C(1) << 20}},
    {"gb gib gbyte gigabyte", {UNIT_BYTES, UINT64_C(1) << 30}},
    {"tb tib tbyte terabyte", {UNIT_BYTES, UINT64_C(1) << 40}},
    {"pb pib pbyte petabyte", {UNIT_BYTES, UINT64_C(1) << 50}},
    {"nanogcu", {UNIT_NANO_GCU, 1}},
    {"microgcu", {UNIT_NANO_GCU, 1000}},
    {"milligcu", {UNIT_NANO_GCU, 1000000}},
    {"gcu", {UNIT_NANO_GCU, GCU}},
    {"kilogcu", {UNIT_NANO_GCU, 1000 * GCU}},
    {"megagcu", {UNIT_NANO_GCU, 1000000 * GCU}},
    {"gigagcu", {UNIT_NANO_GCU, 1000000000 * GCU}},
    /* Even one of these is more than a weight can hold. */
    {"teragcu petagcu", {UNIT_NANO_GCU, UINT64_MAX}},
};

const char *unit_name(enum unit unit)
{
    static const char *const names[UNIT_COUNT] = {"events",  "nanoseconds", "bytes",
                                                  "samples", "unknown",     "nanogcu"};
    return names[unit];
}

static bool is_spelled(struct span word, struct span spelling)
{
    if (word.size == spelling.size + 1 && spelling.size > 1 &&
        (word.at[spelling.size] | 0x20) == 's')
        word.size--;
    return word.size == spelling.size && strncasecmp(word.at, spelling.at, word.size) == 0;
}

static struct scaled_unit parse_word(struct span word)
{
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        for (struct span rest = span_of(UNITS[i].spellings); rest.size;)
            if (is_spelled(word, span_word(&rest)))
                return UNITS[i].meaning;
    return (struct scaled_unit){UNIT_EVENTS, 1};
}

struct scaled_unit unit_parse(struct span text)
{
    bool is_rate = span_has(text, " per ") || span_has(text, "/");
    for (struct span rest = text; rest.size && !is_rate;) {
        struct scaled_unit meaning = parse_word(span_word(&rest));
        if (unit_is_measure(meaning.unit))
            return meaning;
    }
    return parse_word(text);
}

uint64_t unit_convert(uint64_t value, uint64_t factor)
{
    return __builtin_mul_overflow(value, factor, &value) ? UINT64_MAX : value;
}
