/* The pure parts of comparing commits: extents, patches, the search, and creep. */
#include <criterion/criterion.h>
#include <math.h>

#include "aggregate/commits/bisection.h"
#include "aggregate/commits/creep.h"
#include "aggregate/commits/extent.h"
#include "src/git/changed_lines.h"

Test(commits, a_function_ends_where_its_indentation_does)
{
    static const struct {
        const char *source;
        uint32_t start, last;
    } cases[] = {
        {"int f(void)\n{\n    a();\n#if X\nout:\n    b();\n}\nint g;\n", 1, 7},
        {"int a;\nint f(void) { return 1; }\n\n/* Of g. */\nint g(void)\n", 2, 2},
        {"class A:\n    def f(self):\n        a()\n\n        b()\n\n    def g(self):\n", 2, 5},
        {"fn f<T>(\n    a: T,\n) -> T\nwhere\n    T: Copy,\n{\n    a\n}\n", 1, 8},
        {"function f()\r\n\treturn 1\r\nend\r\nending = 2\r\n", 1, 3},
        {"struct A {\n  int f() {\n    return 1;\n  }\n  int x;\n};\n", 2, 4},
        {"short\n", 9, 9},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(extent_last_line(span_of(cases[i].source), cases[i].start), cases[i].last,
                     "%s", cases[i].source);
}

Test(commits, a_function_starts_with_its_attributes)
{
    struct span source =
        span_of("static int a;\n__attribute__((hot))\nstatic int\nf(void)\n{}\nint g(void)");
    cr_assert_eq(extent_first_line(source, 4), 2);
    cr_assert_eq(extent_first_line(source, 6), 6);
}

static void expect_range(struct line_range range, const char *path, uint32_t first, uint32_t last)
{
    cr_expect(strcmp(range.path, path) == 0 && range.first == first && range.last == last,
              "%s:%u-%u", range.path, range.first, range.last);
}

Test(commits, a_patch_gives_the_lines_of_each_side)
{
    struct registry texts = {0};
    struct changed_lines lines = {0};
    changed_lines_parse(span_of("--- a/old name.lua\t\n+++ \"b/n\\303\\244\\\"me.lua\"\n"
                                "@@ -3,2 +3 @@ function f()\n--- a/comment\n-x\n+++ b/y\n"
                                "\\ No newline at end of file\n@@ -9,0 +9,2 @@\n+a\n+b\n"),
                        &texts, &lines);
    cr_assert(lines.removed.count == 1 && lines.added.count == 2);
    expect_range(lines.removed.items[0], "old name.lua", 3, 4);
    expect_range(lines.added.items[0], "nä\"me.lua", 3, 3);
    expect_range(lines.added.items[1], "nä\"me.lua", 9, 10);
    changed_lines_free(&lines);
    registry_free(&texts);
}

enum { COMMITS = 65 };

/* A cost of 0 does not build. */
struct made_history {
    double costs[COMMITS];
    bool is_built[COMMITS];
};

static struct measurement exactly(double before, double after)
{
    double percent = 100 * (after / before - 1);
    return (struct measurement){.benchmark = "made",
                                .threshold = 5,
                                .measures = {{before, after, 0, 0}},
                                .step = {.exists = fabs(percent) >= 5, .percent = percent}};
}

static bool measure(void *context, size_t from, size_t to, size_t candidate,
                    struct measurement *result, bool *is_measured, struct error *err)
{
    (void)err;
    struct made_history *history = context;
    history->is_built[candidate] = true;
    if ((*is_measured = history->costs[candidate] > 0))
        *result = exactly(history->costs[from], history->costs[to]);
    return true;
}

static struct bisection search(struct made_history *history)
{
    struct bisection bisection = {.count = COMMITS, .parts = 4, .builds = 2};
    struct measurement whole = exactly(history->costs[0], history->costs[COMMITS - 1]);
    struct error err;
    cr_assert(bisection_search(&bisection, 0, &whole, &(struct measurer){measure, history}, &err));
    for (size_t i = 0; i < COMMITS; i++)
        bisection.builds += history->is_built[i];
    return bisection;
}

Test(commits, any_one_of_64_commits_is_found_in_ten_builds)
{
    for (size_t fault = 1; fault < COMMITS; fault++) {
        struct made_history history = {0};
        for (size_t i = 0; i < COMMITS; i++)
            history.costs[i] = i < fault ? 100 : 110;
        struct bisection bisection = search(&history);
        cr_assert_eq(bisection.discoveries.count, 1);
        struct discovery found = bisection.discoveries.items[0];
        cr_assert(found.kind == DISCOVERY_CHANGE && found.from == fault - 1 && found.to == fault);
        cr_assert_leq(bisection.builds, 10);
        bisection_free(&bisection);
    }
}

Test(commits, a_change_that_is_undone_later_is_found_and_broken_commits_leave_a_range)
{
    struct made_history history = {0};
    for (size_t i = 0; i < COMMITS; i++)
        history.costs[i] = i >= 30 && i <= 33 ? 0 : i >= 10 && i < 30 ? 120 : 100;
    struct bisection bisection = search(&history);
    const struct discovery *found = bisection.discoveries.items;
    cr_assert_eq(bisection.discoveries.count, 2);
    cr_assert(found[0].from == 9 && found[0].to == 10 && found[1].from == 29 && found[1].to == 34);
    bisection_free(&bisection);
}

/* How many of 200 histories have a creep. Each result has an error of 0.3%, and the threshold is
 * 1%. The generator is seeded. */
static size_t count_creeps(double percent_each)
{
    unsigned short seed[3] = {1, 2, 3};
    size_t count = 0;
    for (size_t trial = 0; trial < 200; trial++) {
        struct measurement measurements[COMMITS];
        struct link links[COMMITS];
        for (size_t i = 0; i < COMMITS; i++) {
            double error = -6, machine = 1 + 9 * erand48(seed);
            for (size_t term = 0; term < 12; term++)
                error += erand48(seed);
            double after = 100 + 0.3 * error + (i >= 20 && i < 50 ? percent_each : 0);
            measurements[i] = (struct measurement){
                .benchmark = "made",
                .threshold = 1,
                .measures = {{100 * machine, after * machine, machine, 0.3 * machine}}};
            links[i] = (struct link){i, i + 1, &measurements[i]};
        }
        struct track track = track_build(links, COMMITS);
        creep_find(&track, 1);
        count += track.creeps.count > 0;
        track_free(&track);
    }
    return count;
}

Test(commits, creep_is_found_and_noise_is_not_taken_for_it)
{
    cr_assert_leq(count_creeps(0), 2);
    cr_assert_geq(count_creeps(0.4), 190);
}
