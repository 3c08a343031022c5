#include <criterion/criterion.h>
#include <string.h>

#include "aggregate/base/buffer.h"
#include "aggregate/base/limits.h"
#include "aggregate/model/merge.h"

static struct profile earlier, later;

static void begin(void)
{
    profile_init(&earlier);
    profile_init(&later);
}

static void end(void)
{
    profile_free(&earlier);
    profile_free(&later);
}

TestSuite(profile_merge, .init = begin, .fini = end);

static void add_weight(struct profile *profile, enum unit unit, uint64_t weight)
{
    profile_event(profile, profile_copy_text(profile, "event"), unit)->total.weight += weight;
}

Test(profile_merge, a_name_that_grew_past_the_limit_as_utf8_stays_whole)
{
    struct buffer latin1 = {0};
    buffer_repeat(&latin1, "\xe9", LONGEST_TEXT);
    profile_function(&later,
                     &(struct function){.name = profile_text(&later, buffer_span(&latin1))});
    buffer_free(&latin1);
    cr_assert(profile_merge(&earlier, &later));
    const struct function *function = earlier.functions.items[0];
    cr_expect_eq(strlen(function->name), 2 * (size_t)LONGEST_TEXT);
    cr_expect_null(earlier.overlong_text);
}

Test(profile_merge, an_event_with_one_unit_throughout_is_added_up)
{
    add_weight(&earlier, UNIT_BYTES, 1);
    add_weight(&later, UNIT_BYTES, 0);
    add_weight(&later, UNIT_BYTES, 2);
    cr_assert(profile_merge(&earlier, &later));
    cr_expect_eq(((const struct event *)earlier.events.items[0])->total.weight, 3);
}

Test(profile_merge, an_empty_input_in_another_unit_is_left_to_reading)
{
    add_weight(&earlier, UNIT_BYTES, 1);
    add_weight(&later, UNIT_NANOSECONDS, 0);
    add_weight(&later, UNIT_BYTES, 2);
    cr_expect_not(profile_merge(&earlier, &later));
}
