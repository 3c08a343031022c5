#include "src/input/folded/weight.h"

enum { LARGEST_EXPONENT = 400 };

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
    /* Each decimal that one weight keeps makes all the others ten times as large. */
    bool is_tiny = exponent < -3 && digits < times_ten(1, (unsigned)(-exponent - 3));
    int64_t least = is_tiny ? -MOST_DECIMALS : -6;
    for (; exponent < least; exponent++)
        digits = digits / 10 + (exponent == least - 1 && digits % 10 >= 5);
    for (; exponent < 0 && digits % 10 == 0; exponent++)
        digits /= 10;
    *number = exponent < 0 ? (struct decimal){digits, (unsigned)-exponent}
                           : (struct decimal){times_ten(digits, (unsigned)exponent), 0};
    return true;
}
