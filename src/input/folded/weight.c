#include "src/input/folded/weight.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_DECIMALS = 9, LARGEST_EXPONENT = 400 };

/* UINT64_MAX on overflow, which the collector then reports. */
static uint64_t times_ten(uint64_t value, unsigned times)
{
    for (; times > 0; times--)
        if (__builtin_mul_overflow(value, 10, &value))
            return UINT64_MAX;
    return value;
}

/* Digits past those that fit are dropped; `*exponent` keeps the size of the number right. */
static size_t take_digits(struct span *text, uint64_t *digits, int64_t *exponent, bool fractional)
{
    size_t count = 0;
    for (; count < text->size && is_digit(text->at[count]); count++) {
        bool fits = *digits <= (UINT64_MAX - 9) / 10;
        *digits = fits ? *digits * 10 + digit_value(text->at[count]) : *digits;
        *exponent += fractional ? -(int)fits : !fits;
    }
    *text = span_from(*text, count);
    return count;
}

static bool take_exponent(struct span *text, int64_t *exponent)
{
    uint64_t size;
    if (!span_take(text, "e") && !span_take(text, "E"))
        return true;
    bool negative = !span_take(text, "+") && span_take(text, "-");
    if (!span_take_number(text, 10, &size) || size > LARGEST_EXPONENT)
        return false;
    *exponent += negative ? -(int64_t)size : (int64_t)size;
    return true;
}

bool weight_parse(struct span text, struct decimal *number)
{
    uint64_t digits = 0;
    int64_t exponent = 0;
    size_t count = take_digits(&text, &digits, &exponent, false);
    if (span_take(&text, "."))
        count += take_digits(&text, &digits, &exponent, true);
    if (!count || !take_exponent(&text, &exponent) || text.size || exponent > LARGEST_EXPONENT)
        return false;
    for (; exponent < -MOST_DECIMALS; exponent++)
        digits = digits / 10 + (exponent == -MOST_DECIMALS - 1 && digits % 10 >= 5);
    for (; exponent < 0 && digits % 10 == 0; exponent++)
        digits /= 10;
    *number = exponent < 0 ? (struct decimal){digits, (unsigned)-exponent}
                           : (struct decimal){times_ten(digits, (unsigned)exponent), 0};
    return true;
}

static void add_decimals(struct collector *collector, struct event *event, unsigned more)
{
    const struct profile *profile = collector->profile;
    const struct tree *tree = &profile->tree;
    event->decimals += more;
    if (times_ten(event->total.weight, more) > INT64_MAX) {
        collector->overflowed = true;
        return;
    }
    event->total.weight = times_ten(event->total.weight, more);
    bool *of_event = alloc_zeroed(tree->count, sizeof *of_event);
    for (node_id id = 1; id < tree->count; id++) {
        struct node node = tree->nodes[id];
        of_event[id] = node.parent == TREE_TOP
                           ? ((const struct root *)profile->roots.items[node.key])->event == event
                           : of_event[node.parent];
        tree->self[id].weight = times_ten(tree->self[id].weight, of_event[id] ? more : 0);
    }
    free(of_event);
}

uint64_t weight_scale(struct collector *collector, struct event *event, struct decimal number)
{
    if (number.decimals > event->decimals)
        add_decimals(collector, event, number.decimals - event->decimals);
    return times_ten(number.digits, event->decimals - number.decimals);
}

void weight_note_scale(struct collector *collector, const struct event *event)
{
    if (event->decimals)
        collector_note(collector, NO_QUOTE,
                       "some weights have fractions, so all were multiplied by %" PRIu64,
                       times_ten(1, event->decimals));
}
