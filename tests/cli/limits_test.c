/* The limits of docs/limits.md. The timeout is far above what linear work takes, and far below what
 * quadratic work would. */
#include "tests/support/recorder.h"
#include "tests/support/speed.h"

SHELL_SUITE(limits);

/* ASan reserves terabytes of addresses. */
#ifdef __SANITIZE_ADDRESS__
#define BOUNDED "timeout 200 flamefold "
#else
#define BOUNDED "prlimit --as=2000000000 timeout 100 flamefold "
#endif

Test(limits, a_stack_too_deep_is_refused)
{
    expect_refusal("(echo 'a;b 1'; yes a | head -n 1000000 | tr '\\n' ';'; echo 'a 1') | " BOUNDED
                   "fold -",
                   "deeper than the limit of 1000000 frames");
    expect_refusal("(echo 'app 1 1.5: 1 cycles:'; yes '\t10 f (/a)' | head -n 1000001) | " BOUNDED
                   "fold -",
                   "deeper than the limit of 1000000 frames");
}

Test(limits, a_name_or_a_line_too_long_is_refused)
{
    expect_refusal("(echo 'a;b 1'; head -c 1100000 /dev/zero | tr '\\0' x; echo ';b 1') | " BOUNDED
                   "fold -",
                   "longer than the limit of 1048576 bytes");
    expect_refusal("(echo 'a;b 1'; head -c 65M /dev/zero | tr '\\0' x; echo ';b 1') | " BOUNDED
                   "fold -",
                   "line 2 is longer than the limit");
}

Test(limits, nesting_too_deep_is_refused)
{
    expect_refusal("(echo '<trace>'; yes '<a>' | head -n 1000000) | " BOUNDED "fold -",
                   "nested more than");
    expect_refusal("(echo 'file_attrs { }'; yes 'events {' | head -n 1000000) | " BOUNDED "fold -",
                   "nested more than 64 deep");
    expect_refusal("echo 'a;b 1' | gzip | gzip | gzip | gzip | " BOUNDED "fold -",
                   "more than 3 times over");
}

Test(limits, what_decompresses_without_end_is_refused)
{
    expect_refusal("yes 'a;b 1' | head -c 600M | zstd | " BOUNDED "fold -", "500 times its size");
    expect_refusal("head -c 300M /dev/zero | gzip -6 >in; " BOUNDED "fold in",
                   "500 times its size");
}

Test(limits, no_count_in_a_header_is_believed)
{
    struct recorder r = {0};
    add_build_id(&r, "/a", "0102030405");
    add_mmap(&r, 1, 10, 0x1000, 0x1000, 0, "/a", 0);
    add_sample(&r, 5, .chain = USER_CHAIN(0x1010));
    save_recording(&r, "in");
    struct span whole = read_bytes("in");
    /* Each word of the file in turn becomes a count of two thousand million. */
    for (size_t at = 8; at + 4 <= whole.size; at += 4) {
        char *changed = alloc_copy(whole.at, whole.size);
        memcpy(changed + at, &(uint32_t){0x7ffffff0}, 4);
        write_bytes("changed", (struct span){changed, whole.size});
        free(changed);
        struct outcome outcome = run(BOUNDED "fold changed");
        cr_assert(outcome.status == 0 || outcome.status == 2, "byte %zu: exit %d", at,
                  outcome.status);
        assert_lacks(outcome.err, "memory");
    }
}

Test(limits, too_many_events_are_refused)
{
    expect_refusal("(echo '<trace>'; seq 8193 | sed 's/.*/<event name=\"e&\"\\/>/'; echo "
                   "'</trace>') | " BOUNDED "save - -o p.pb.gz",
                   "more events than the limit of 8192");
}

/* Each argument is a pair of the one before, so that the last spells out to 2^30 names. */
Test(limits, a_name_that_demangles_without_end_stays_mangled)
{
    const char *name = "_Z1f1pIiiE";
    for (int i = 0; i < 30; i++)
        name = text("%sS_IS%c_S%c_E", name, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[i],
                    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[i]);
    write_file("in", text("%s;%.20s 1\n", name, name));
    expect_output(BOUNDED "fold in --names full",
                  text("%s;f(p<int, int>, p<p<int, int>, p<int, int> >) 1\n", name));
}

Test(limits, a_long_run_of_inlined_calls_is_saved_so_that_it_opens)
{
    must_run("(yes 'f_[i]' | head -n 3000 | tr '\\n' ';'; echo 'leaf 1') >in && flamefold save in "
             "-o p.pb.gz");
    expect_output("flamefold fold p.pb.gz | tr ';' '\\n' | uniq -c | tr -s ' '",
                  " 3000 f\n 1 leaf 1\n");
}

Test(limits, hundreds_of_renames_are_no_regression)
{
    must_run("seq 400 | sed 's/.*/main;caller&x;old&x 1&/' >a && sed s/old/new/ a >b");
    assert_contains(must_run("flamefold diff --base a a a --head b b b --threshold 0.1 --gate"),
                    "### No change");
}

enum { MANY = 100000 };

static void expect_every_command(unsigned long samples)
{
    expect_output(BOUNDED "report in -o out/ && jq .total.weight out/report.json",
                  text("%lu\n", samples));
    assert_lacks(must_run(BOUNDED "diff in in --gate"), "Regression");
    must_run(BOUNDED "info in --maps >/dev/null && " BOUNDED "fold in >/dev/null");
}

Test(limits, many_mappings_in_a_process)
{
    need_full_speed();
    struct recorder r = {0};
    /* Downwards, so that each goes before all the others; and each inside the first. */
    add_mmap(&r, 1, 10, 0x1000, 0x2000ULL * (MANY + 1), 0, "/whole", 0);
    for (uint64_t i = 0; i < MANY; i++) {
        add_mmap(&r, 2 + 2 * i, 10, 0x2000 * (MANY - i), 0x1000, 0, text("/none/%lu", i), 0);
        add_sample(&r, 3 + 2 * i, .chain = USER_CHAIN(0x2000 * (MANY - i)));
    }
    save_recording(&r, "in");
    expect_every_command(MANY);
}

Test(limits, many_processes_that_inherit_many_mappings)
{
    need_full_speed();
    struct recorder r = {0};
    for (uint64_t i = 1; i <= MANY / 10; i++)
        add_mmap(&r, 1, 10, 0x1000 * i, 0x1000, 0, "/none/a", 0);
    for (uint32_t pid = 11; pid < 11 + MANY; pid++) {
        add_fork(&r, pid, pid, pid, pid - 1);
        add_comm(&r, pid, pid, pid, text("p%ux", pid), false);
        add_mmap(&r, pid, (int)pid, 0x1000, 0x1000, 0, "/none/b", 0);
        add_sample(&r, pid, .pid = pid, .chain = USER_CHAIN(0x1010, 0x2010));
    }
    save_recording(&r, "in");
    expect_every_command(MANY);
}

Test(limits, symbols_inside_each_other_and_listed_again_and_again)
{
    const char *program = "BEGIN { n = 300000; print \"record mmap: type 1, misc 2, size 9\\npid "
                          "7, tid 7, addr 0, len 0x9000000\\npgoff 0, filename /a\";"
                          "for (i = 0; i < n; i++) print \"record sample: type 9, misc 2, size "
                          "9\\nip \" 2 * n + i + 1 \"\\npid 7, tid 7\";"
                          "print \"feature section for file:\"; for (i = 0; i < n; i++) printf "
                          "\"%s f [0x%x-0x%x]\\n\","
                          "i && !again ? \"\" : \"file_path /a\\n\", i, 2 * n - i }";
    for (int again = 0; again < 2; again++)
        expect_output(text("awk -v again=%d '%s' | " BOUNDED "fold - --group none", again, program),
                      "[a] 300000\n");
}

Test(limits, a_million_children_of_one_node)
{
    need_full_speed();
    must_run("seq 1000000 | sed 's/.*/main;f&x 1/' >in");
    expect_output(BOUNDED "graph in && " BOUNDED "fold in | wc -l", "1000000\n");
    expect_output(BOUNDED "top in --json --limit 1 | jq .total.weight", "1000000\n");
}

Test(limits, a_very_deep_stack)
{
    need_full_speed();
    must_run("(seq 100000 | sed 's/.*/f&x/' | tr '\\n' ';'; echo 'leaf 1'; "
             "yes recursive | head -n 100000 | tr '\\n' ';'; echo 'leaf 1') >in");
    expect_every_command(2);
    must_run(BOUNDED "graph in --reverse --fold-recursion --focus leaf");
}

/* Addresses alike in all their low bits, and names that are alike under the classic string hashes,
 * where "Aa" is "BB" with a factor of 31 and "Ez" is "FY" with one of 33. */
Test(limits, keys_made_to_collide)
{
    need_full_speed();
    struct recorder r = {0};
    for (uint64_t i = 1; i <= MANY; i++)
        add_sample(&r, i, .pid = (uint32_t)(i << 14), .chain = USER_CHAIN(i << 40));
    save_recording(&r, "in");
    expect_every_command(MANY);
    must_run("awk 'BEGIN { for (i = 0; i < 65536; i++) { a = b = \"\"; for (n = i + 65536; n > 1; "
             "n = int(n / 2)) {"
             "a = a (n % 2 ? \"Aa\" : \"BB\"); b = b (n % 2 ? \"Ez\" : \"FY\") } print a \";\" b, "
             "1 } }' >in");
    expect_every_command(65536);
}

/* Each sample is a stack of its own. With 8,001 events, 12,500 stacks reach the limit. */
Test(limits, too_many_events_and_stacks_are_not_saved)
{
    must_run("seq 12501 | awk '{ printf \"app 1 1.5: 1 e%d:\\n\\t10 f%d (/a)\\n\\n\", $1 % 8001, "
             "$1 }' >in");
    expect_refusal(BOUNDED "save in -o p.pb.gz", "8001 events and 12501 stacks are too many");
    expect_output("ls; flamefold save in --event e7 -o p.pb.gz && flamefold fold p.pb.gz",
                  "in\napp;f7 1\napp;f8008 1\n");
    must_run("mkdir out; cp p.pb.gz out/profile.pb.gz");
    const char *said = expect_output(BOUNDED "report in -o out/ && ls out",
                                     "flame.svg\nindex.html\nreport.json\nreport.md\n");
    assert_contains(said, "warning: profile.pb.gz: it is left out: 8001 events");
    assert_contains(must_run("cat out/report.md"), "`profile.pb.gz`: it is left out");
}

/* A chain of calls with a sample at each level, and then 2,000 at its end. Spelled out, its stacks
 * have 15,000 * 15,001 / 2 frames. */
Test(limits, samples_at_every_level_of_a_deep_stack_stay_cheap)
{
    must_run("jq -nc '{nodes: [range(15001) | {id: (. + 1), children: [. + 2 | select(. <= 15001)],"
             "  callFrame: {functionName: (if . == 0 then \"(root)\" else \"f\\(.)\" end),"
             "              url: (if . == 0 then \"\" else \"file:///a.js\" end), lineNumber: .}}],"
             "  startTime: 0, endTime: 17000000,"
             "  samples: [range(2; 15002), (range(2000) | 15001)],"
             "  timeDeltas: [range(17000) | 1000]}' >in.cpuprofile");
    expect_refusal(BOUNDED "save in.cpuprofile -o p.pb.gz", "112507500 frames");
    expect_output(BOUNDED "report in.cpuprofile --json | "
                          "jq -c '[.timeline.bursts[] | [.function, .self]]'",
                  "[[\"f15000\",true]]\n");
}
