/* The check that `make lint` runs on the directions of includes. */
#include "tests/support/shell.h"

SHELL_SUITE(includes);

static struct outcome check(const char *file, const char *included)
{
    return run(text("rm -rf tree && mkdir -p tree/{aggregate,render,src} tree/$(dirname %s) &&"
                    "echo '#include %s' >tree/%s && $ROOT/scripts/check-includes tree",
                    file, included, file));
}

Test(includes, may_point_down)
{
    cr_expect_eq(check("aggregate/view/a.c", "\"aggregate/model/tree.h\"").status, 0);
    cr_expect_eq(check("src/input/perf/a.c", "\"src/symbolize/symbolizer.h\"").status, 0);
    cr_expect_eq(check("src/symbolize/elf/a.c", "<elfutils/libdw.h>").status, 0);
}

Test(includes, may_not_point_up_or_past_a_boundary)
{
    const char *cases[][2] = {{"aggregate/model/a.h", "\"aggregate/collect/trace.h\""},
                              {"aggregate/statistics/a.c", "\"aggregate/model/tree.h\""},
                              {"aggregate/base/a.c", "\"aggregate/base/../model/tree.h\""},
                              {"render/graph/a.c", "<src/cli/job.h>"},
                              {"src/input/a.c", "\"src/symbolize/elf/image.h\""},
                              {"src/input/a.c", "<elfutils/libdw.h>"},
                              {"aggregate/loose.c", "<stdio.h>"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = check(cases[i][0], cases[i][1]);
        cr_expect_eq(outcome.status, 1, "%s includes %s", cases[i][0], cases[i][1]);
        assert_contains(outcome.err, text("%s:1: ", cases[i][0]));
    }
}
