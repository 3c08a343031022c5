/* Symbols from a server, which each test starts on loopback. */
#include <stdlib.h>

#include "tests/support/recorder.h"

SHELL_SUITE(debuginfod);

#define FOLD "flamefold fold in --group none"

static const char NAMED[] = "exported 1\nhidden;inlined 2\n", UNNAMED[] = "[tiny] 3\n";
static const char OTHER_BUILD[] = "00112233445566778899aabbccddeeff00112233";

static void publish(const char *file, const char *id, const char *kind)
{
    must_run(text("install -D %s served/buildid/%s/%s", file, id, kind));
}

/* Records ./tiny beside a library in which no sample lands, strips it, and publishes it. */
static const char *prepare(const char *before_stripping)
{
    must_run("gcc $ROOT/tests/programs/symbol_server.c -o serve && "
             "gcc -O1 -g -Wl,--build-id $ROOT/tests/programs/tiny.c -o tiny");
    const char *id = build_id_of("tiny"), *path = text("%s/tiny", getenv("HOME"));
    struct recorder r = {0};
    add_binary(&r, "tiny", path, 0);
    add_mmap(&r, 0, 10, 0x7000000, 0x1000, 0, "/gone/libidle.so", 0);
    add_sample(&r, 1, .ip = symbol_address("tiny", "exported"), .period = 1);
    add_sample(&r, 2, .ip = symbol_address("tiny", "in_inlined"), .period = 2);
    add_build_id(&r, path, id);
    add_build_id(&r, "/gone/libidle.so", OTHER_BUILD);
    save_recording(&r, "in");
    must_run(text("%s && objcopy --only-keep-debug tiny debug && strip tiny", before_stripping));
    publish("debug", id, "debuginfo");
    publish("tiny", id, "executable");
    return id;
}

Test(debuginfod, a_stripped_or_missing_binary_gets_its_names)
{
    const char *id = prepare("true");
    assert_contains(
        expect_output("./serve served " FOLD " --no-debuginfod && test ! -e requests", UNNAMED),
        "no symbols were found");
    assert_contains(expect_output("./serve served " FOLD, NAMED), "asking debuginfod for tiny");
    expect_output("cat requests", text("/buildid/%s/debuginfo\n", id));
    assert_lacks(expect_output("./serve dead " FOLD, NAMED), "debuginfod");
    expect_output("rm -r tiny cache requests && ./serve served " FOLD, NAMED);
    expect_output("cat requests", text("/buildid/%s/executable\n/buildid/%s/debuginfo\n", id, id));
    expect_output("rm -r cache served/buildid/*/executable && ./serve served " FOLD, NAMED);
}

Test(debuginfod, what_is_at_hand_is_not_asked_for)
{
    prepare("cp tiny whole");
    expect_output("mv whole tiny && ./serve served " FOLD " && test ! -e requests", NAMED);
}

Test(debuginfod, a_file_of_another_build_is_refused)
{
    const char *id = prepare("gcc -O0 -g -Wl,--build-id $ROOT/tests/programs/tiny.c -o other");
    publish("other", id, "debuginfo");
    expect_output("./serve served " FOLD, UNNAMED);
    assert_contains(must_run("./serve served flamefold info in"), "its build id is");
}

Test(debuginfod, the_file_that_dwz_shares_is_fetched_too)
{
    need_program("dwz");
    prepare("cp tiny twin && dwz -m shared -M /gone/shared tiny twin");
    assert_contains(expect_output("./serve served " FOLD, "exported 1\nhidden 2\n"), "dwz");
    publish("shared", build_id_of("shared"), "debuginfo");
    expect_output("rm -r cache && ./serve served " FOLD, NAMED);
}

Test(debuginfod, a_hung_or_dead_server_is_given_up_for_this_time)
{
    prepare("true");
    assert_contains(expect_output("mv tiny kept && DEBUGINFOD_TIMEOUT=1 ./serve hung " FOLD " in",
                                  "[tiny] 6\n"),
                    "the server is too slow");
    expect_output("touch requests && ! grep debuginfo requests", "");
    assert_contains(expect_output("./serve dead " FOLD, UNNAMED), "Connection refused");
    expect_output("rm served/buildid/*/debuginfo; ./serve served flamefold info in | grep -c 'it "
                  "is stripped'",
                  "1\n");
}
