#include <criterion/criterion.h>

#include "aggregate/base/utf8.h"

/* The widths are those of Unicode's East Asian Width table. */
Test(utf8, widths)
{
    cr_expect_eq(utf8_width(span_of("a\u00e9")), 2);
    cr_expect_eq(utf8_width(span_of("\u6f22\uff21\U0001f600\u231a")), 8);
    cr_expect_eq(utf8_width(span_of("e\u0301\u0e31\u3099")), 1, "combining marks take no room");
    cr_expect_eq(utf8_width(span_of("\uff71\U0001f700")), 2);
    cr_expect_eq(utf8_width(span_of("\033\n\u202e\u202c")), 4, "each is shown as a symbol");
}

Test(utf8, a_byte_that_starts_no_valid_sequence_is_latin_1)
{
    const char *const invalid[] = {"\xe9x",    "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80",
                                   "\xe6\xbc", "\x80"};
    for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++) {
        struct span rest = span_of(invalid[i]);
        cr_expect_eq(utf8_take(&rest), (uint8_t)invalid[i][0]);
        cr_expect_eq(rest.at, invalid[i] + 1);
    }
}
