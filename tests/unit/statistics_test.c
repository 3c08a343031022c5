#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "aggregate/names/stable_name.h"
#include "aggregate/statistics/alignment.h"
#include "aggregate/statistics/sequence.h"
#include "aggregate/statistics/statistics.h"

/* From the upper critical values in the NIST/SEMATECH e-Handbook of Statistical
 * Methods, 1.3.6.7.2. */
Test(statistics, critical_values_match_the_published_table)
{
    static const double chances[] = {0.10, 0.05, 0.025, 0.01, 0.005, 0.001};
    static const double table[][7] = {
        {1, 3.078, 6.314, 12.706, 31.821, 63.657, 318.31},
        {2, 1.886, 2.920, 4.303, 6.965, 9.925, 22.327},
        {4, 1.533, 2.132, 2.776, 3.747, 4.604, 7.173},
        {8, 1.397, 1.860, 2.306, 2.896, 3.355, 4.501},
        {12, 1.356, 1.782, 2.179, 2.681, 3.055, 3.930},
        {30, 1.310, 1.697, 2.042, 2.457, 2.750, 3.385},
        {100, 1.290, 1.660, 1.984, 2.364, 2.626, 3.174},
        {INFINITY, 1.282, 1.645, 1.960, 2.326, 2.576, 3.090},
    };
    for (size_t row = 0; row < COUNT_OF(table); row++) {
        for (size_t i = 0; i < COUNT_OF(chances); i++) {
            double t = table[row][i + 1], freedom = table[row][0];
            cr_assert_float_eq(student_critical(chances[i], freedom), t, t > 100 ? 0.01 : 0.001,
                               "%g at %g", freedom, chances[i]);
            cr_assert_float_eq(student_tail(t, freedom), chances[i], chances[i] / 200);
        }
    }
    cr_assert_float_eq(student_tail(0, 5), 0.5, 1e-12);
}

Test(statistics, quantiles_and_weighted_medians_interpolate)
{
    cr_assert_float_eq(quantile((double[]){4, 1, 3, 2}, 4, 0.5), 2.5, 1e-12);
    cr_assert_float_eq(quantile((double[]){4, 1, 3, 2}, 4, 1), 4, 1e-12);
    cr_assert_float_eq(weighted_median((struct weighted[]){{90, 1}, {9, 1}, {10, 1}}, 3), 10,
                       1e-12);
    /* The middle is from 45 to 55, of which the 20 has the last 3. */
    cr_assert_float_eq(weighted_median((struct weighted[]){{20, 48}, {0, 52}}, 2), 6, 1e-12);
    cr_assert_float_eq(weighted_median((struct weighted[]){{7, 2}}, 1), 7, 1e-12);
}

Test(statistics, differences_are_those_of_the_textbook_tests)
{
    /* Winsorized these are 2 2 3 4 5 6 7 7, whose squares about 4.5 add up to 30; and 6 are kept.
     */
    struct difference trimmed = difference_of_pairs((double[]){1000, 2, 3, 4, 5, 6, 7, -50}, 8);
    cr_assert(trimmed.value == 4.5 && trimmed.variance == 30.0 / (6 * 5) && trimmed.freedom == 5);
    struct difference few = difference_of_pairs((double[]){1, 2, 6}, 3);
    cr_assert(few.value == 3 && few.variance == 14.0 / (3 * 2) && few.freedom == 2);
    /* The pooled variance is (2 + 8) / 3. */
    struct difference groups = difference_of_groups((double[]){1, 2, 3, 10, 14}, 3, 2);
    cr_assert(groups.value == 10 && groups.freedom == 3);
    cr_assert_float_eq(groups.variance, 10.0 / 3 * (1.0 / 3 + 1.0 / 2), 1e-12);
    cr_assert_eq(difference_of_groups((double[]){1, 5}, 1, 1).variance, 0);
}

Test(statistics, the_looks_and_the_verdict_share_no_more_than_the_chance)
{
    double shares = VERDICT_SHARE;
    for (size_t pairs = sequence_next_look(0); pairs <= MOST_PAIRS;
         pairs = sequence_next_look(pairs))
        shares += sequence_look_share(pairs);
    /* The sum telescopes, so 15 looks leave 2 / 19. */
    cr_assert_float_eq(shares, 1 - 2.0 / 19, 1e-12);
    cr_assert_eq(sequence_look_share(5), sequence_look_share(6));
}

static void expect_matches(struct weighed_line *head, size_t count, const size_t *expected)
{
    struct weighed_line base[] = {{2, 200}, {3, 50}, {10, 200}, {11, 120}, {30, 300}};
    size_t *matches = align_lines(&(struct weighed_lines){base, COUNT_OF(base)},
                                  &(struct weighed_lines){head, count});
    cr_assert_arr_eq(matches, expected, count * sizeof *matches);
    free(matches);
}

Test(statistics, lines_are_matched_across_edits)
{
    /* The second line has grown to the weight of the third. */
    expect_matches((struct weighed_line[]){{2, 205}, {3, 200}, {10, 190}, {11, 125}, {30, 300}}, 5,
                   (size_t[]){0, 1, 2, 3, 4});
    /* A heavy line is put in where the third was, and comments before the last. */
    expect_matches(
        (struct weighed_line[]){{2, 200}, {3, 50}, {10, 260}, {11, 200}, {12, 120}, {38, 300}}, 6,
        (size_t[]){0, 1, NO_MATCH, 2, 3, 4});
    /* The first two are taken out, and the fourth has tripled. */
    expect_matches((struct weighed_line[]){{8, 200}, {9, 360}, {28, 300}}, 3, (size_t[]){2, 3, 4});
    /* Only a light line has moved. */
    expect_matches((struct weighed_line[]){{1, 50}, {10, 200}, {11, 120}, {30, 300}}, 4,
                   (size_t[]){1, 2, 3, 4});
}

Test(statistics, families_lose_only_the_numbers_that_shift)
{
    static const char *const names[][2] = {
        {"fmt::v11::detail::write<>", "fmt::v*::detail::write<>"},
        {"std::__1::sort<>", "std::__*::sort<>"},
        {"absl::lts_20240116::StrCat", "absl::lts_*::StrCat"},
        {"nlohmann::json_abi_v3_11_2::parse", "nlohmann::json_abi_v*_*_*::parse"},
        {"main.run.func2.1", "main.run.func*.*"},
        {"app::run::{closure#1}", "app::run::{closure#*}"},
        {"run()::{lambda(int)#2}::operator()", "run()::{lambda(int)#*}::operator()"},
        {"(anonymous) app.js:10:4", "(anonymous) app.js:*:*"},
        {"sha256::update", NULL},
        {"net::ipv4::parse", NULL},
        {"parse_v2", NULL},
        {"main.phase2", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct buffer name = {0};
        cr_expect_eq(family_name(span_of(names[i][0]), &name), names[i][1] != NULL, "%s",
                     names[i][0]);
        cr_expect_str_eq(buffer_text(&name), names[i][1] ? names[i][1] : names[i][0]);
        buffer_free(&name);
    }
}

Test(statistics, names_lose_what_differs_between_builds)
{
    static const char *const names[][2] = {
        {"parse.isra.0", "parse"},
        {"parse.constprop.1.part.2.cold", "parse"},
        {"parse.llvm.1234567890", "parse"},
        {"parse(int) [clone .isra.0] [clone .cold]", "parse(int)"},
        {"app::parse::h0123456789abcdef", "app::parse"},
        {"app[3c1c0f4d5e6a7b8c]::parse", "app::parse"},
        {"App$$Lambda$123/456.run", "App$$Lambda.run"},
        {"App$$Lambda$7/0x0000000800c01234.apply", "App$$Lambda.apply"},
        {"App$$Lambda/0x00007f3c.accept", "App$$Lambda.accept"},
        {"App.lambda$main$3", "App.lambda$main"},
        {"JS:*parse /ci/build-7/app.js:10:4", "parse app.js"},
        {"LazyCompile:~parse /ci/build-8/app.js:12", "parse app.js"},
        {"JS:^ /ci/app.js:10:4", "(anonymous) app.js:10:4"},
        {"parse (/ci/app.py:12)", "parse (app.py)"},
        {"parse+0x1a", "parse"},
        {"[libfoo.so.1.2]", "[libfoo.so]"},
        {"[libfoo-1.3.so]", "[libfoo.so]"},
        {"[ld-linux-x86-64.so.2]", "[ld-linux-x86-64.so]"},
        {"libfoo.so.2+0x1a2b", "[libfoo.so]"},
        {"[perf-4242.map]", "[JIT]"},
        {"0x7f12345678", "[unknown]"},
        /* Numbers that are part of a name stay. */
        {"sha256", NULL},
        {"phase.2", NULL},
        {"App$1.run", NULL},
        {"net/http.(*Server).Serve", NULL},
        {"std::hash", NULL},
        {"operator[]", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct buffer name = {0};
        stable_name(span_of(names[i][0]), &name);
        cr_expect_str_eq(buffer_text(&name), names[i][1] ? names[i][1] : names[i][0]);
        buffer_free(&name);
    }
}
