/* Code that a program has copied onto huge pages. */
#include "tests/support/recorder.h"

SHELL_SUITE(moved_code);

static const uint64_t BASE = 0x7f0000000000, HUGE = 2 << 20;

struct piece {
    uint64_t from, to; /* Offsets in the file, which is mapped at BASE. */
    const char *path;
};

/* The one sample is at 3 MiB. With --addresses, a frame with no name shows its offset in the file.
 */
static void expect_frame(const char *program, const struct piece *pieces, const char *frame)
{
    struct recorder r = {0};
    if (program) {
        add_comm(&r, 1, 10, 10, "app", true);
        add_mmap(&r, 2, 10, 0x400000, 0x1000, 0, program, 0);
    }
    for (; pieces->path; pieces++)
        add_mmap(&r, 3, 10, BASE + pieces->from, pieces->to - pieces->from,
                 strcmp(pieces->path, "/app") ? 0 : pieces->from, pieces->path, 0);
    add_sample(&r, 4, .ip = BASE + 0x300000);
    save_recording(&r, "in");
    assert_contains(must_run("flamefold fold in --group none --addresses"), frame);
}

#define PIECES(...) ((const struct piece[]){__VA_ARGS__, {0}})

static const char IN_FILE[] = "app+0x300000", IN_MEMORY[] = "anon";

Test(moved_code, a_copy_over_the_file_is_the_file)
{
    const struct piece whole = {0x1000, 3 * HUGE, "/app"}, page = {0x300000, 0x301000, "//anon"};
    expect_frame("/app", PIECES(whole, page), IN_FILE);
    expect_frame("/main", PIECES(whole, {HUGE, 2 * HUGE, "/anon_hugepage (deleted)"}), IN_FILE);
    expect_frame("/main", PIECES(whole, {HUGE, 2 * HUGE, "/huge/libhugetlbfs.tmp.a (deleted)"}),
                 IN_FILE);
    /* A library can have been unloaded. */
    expect_frame("/main", PIECES(whole, page), IN_MEMORY);
    expect_frame("/main", PIECES(whole, {HUGE, 4 * HUGE, "//anon"}), IN_MEMORY);
}

Test(moved_code, in_a_running_process_its_neighbours_show_it)
{
    const struct piece before = {0x1000, HUGE, "/app"}, copy = {HUGE, 2 * HUGE, "//anon"},
                       after = {2 * HUGE, 3 * HUGE, "/app"}, page = {0x300000, 0x301000, "//anon"};
    expect_frame(NULL, PIECES(before, copy, after), IN_FILE);
    expect_frame(NULL, PIECES(before, copy), IN_FILE);
    expect_frame(NULL, PIECES(copy, after), IN_FILE);
    expect_frame(NULL, PIECES(after, copy), IN_FILE);
    expect_frame(NULL, PIECES({0, 0x300000, "/app"}, page, {0x301000, 0x302000, "/app"}), IN_FILE);
    expect_frame(NULL, PIECES(page, {0x301000, 0x302000, "/app"}), IN_MEMORY);
    expect_frame(NULL, PIECES(copy, {2 * HUGE, 3 * HUGE, "/library"}), IN_MEMORY);
}
