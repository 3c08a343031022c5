/* For a test that takes very long under the sanitizers, and runs little that others do not. */
#ifndef FLAMEFOLD_TESTS_SUPPORT_SPEED_H
#define FLAMEFOLD_TESTS_SUPPORT_SPEED_H

#include <criterion/criterion.h>

static inline void need_full_speed(void)
{
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("it is too slow under the sanitizers");
#endif
}

#endif
