#include <criterion/criterion.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "aggregate/base/span.h"

/* Both read several bytes at a time, so every length is tried with each byte that can follow it. */

Test(span, decimal_numbers_agree_with_strtoull)
{
    for (int digits = 1; digits <= 22; digits++) {
        for (int next = 1; next < 256; next++) {
            char text[64], *end;
            snprintf(text, sizeof text, "%.*s%c%.*s", digits, "1844674407370955161599", next,
                     next % 10, "909090909");
            errno = 0;
            uint64_t expected = strtoull(text, &end, 10), value;
            struct span rest = span_of(text);
            cr_assert_eq(span_take_number(&rest, 10, &value), errno == 0, "%s", text);
            cr_assert(errno || (value == expected && rest.at == end), "%s", text);
        }
    }
}

Test(span, words_end_where_strcspn_says)
{
    for (int length = 1; length <= 20; length++) {
        for (int next = 1; next < 256; next++) {
            char text[64];
            snprintf(text, sizeof text, "%.*s%c0123456789 z", length, "abcdefghijklmnopqrst", next);
            struct span rest = span_of(text);
            cr_assert_eq(span_word(&rest).size, strcspn(text, " \t\n\v\f\r"), "%s", text);
        }
    }
}
