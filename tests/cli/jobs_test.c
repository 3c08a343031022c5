/* What runs on several threads. These tests are also run under ThreadSanitizer. */
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/recorder.h"

SHELL_SUITE(jobs);

/* Enough stacks, and distinct enough, for many batches and for several pieces to deflate. */
static void write_many_stacks(void)
{
    must_run("awk 'BEGIN { srand(1); for (i = 0; i < 30000; i++) { s = \"main\";"
             "for (d = 0; d < 12; d++) s = s \";f\" int(rand() * (2 + d * d * d)); print s, 1 + i "
             "% 5 } }' >in");
}

Test(jobs, output_is_the_same_for_any_number)
{
    const char *commands[] = {"graph in --max-size 8M",
                              "graph in",
                              "save in",
                              "fold in",
                              "report $ROOT/fixtures/orders.data --symfs $ROOT/fixtures/root",
                              "fold $ROOT/fixtures/probe.data --symfs $ROOT/fixtures/root"};
    write_many_stacks();
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        must_run(text("for n in 1 2 7; do flamefold %s --jobs $n -o - >$n || exit; done;"
                      "test -s 1 && cmp 1 2 && cmp 1 7",
                      commands[i]));
}

Test(jobs, a_directory_is_the_same_for_any_number)
{
    write_many_stacks();
    must_run("for n in 1 3; do flamefold report in --jobs $n -o $n/ || exit; done; "
             "test -s 1/profile.pb.gz && diff -r 1 3");
}

static void need_kernel_stacks(void)
{
    need_success("perf record -q -N --no-bpf-event -e cpu-clock:k -g true",
                 "perf may not see the kernel here");
}

Test(jobs, symbols_that_are_loaded_ahead_change_nothing)
{
    need_kernel_stacks();
    must_run("perf record -q -N --no-bpf-event -e cpu-clock -F 5000 --call-graph dwarf -- dd "
             "if=/dev/zero "
             "of=/dev/null bs=4k count=300000");
    const char *commands[] = {"graph -o -",          "info",
                              "save -o -",           "fold --time 9s..",
                              "save -o - perf.data", "diff --json perf.data"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        must_run(text("for n in 1 2; do flamefold %s perf.data --jobs $n >$n 2>&1 || exit; done; "
                      "test -s 1 && cmp 1 2",
                      commands[i]));
}

/* With --kallsyms no sample waits for the list. */
Test(jobs, samples_that_wait_for_the_kernels_symbols_get_the_same_stacks)
{
    need_kernel_stacks();
    must_run("perf record -q -N --no-bpf-event -e cpu-clock -F 20000 -g -- dd if=/dev/zero "
             "of=/dev/null bs=4k "
             "count=300000");
    must_run("flamefold fold perf.data >waited && test -s waited && "
             "flamefold fold perf.data --kallsyms /proc/kallsyms | cmp - waited");
}

/* Whatever the command prints, its status included, is the same for 1, 2 and 7 jobs. */
static const char *same_for_any_jobs(const char *command)
{
    return must_run(text("for n in 1 2 7; do flamefold %s --jobs $n >jobs-$n 2>&1; "
                         "echo \"status $?\" >>jobs-$n; done; cmp jobs-1 jobs-2 && cmp jobs-1 "
                         "jobs-7 && tr -d '\\0' <jobs-1",
                         command));
}

#define RECORDINGS "orders.data probe.data orders.data probe.data --symfs $ROOT/fixtures/root"

Test(jobs, inputs_that_are_read_side_by_side_merge_as_they_would_in_turn)
{
    must_run("cp $ROOT/fixtures/*.data . && mkdir all && cd $ROOT/fixtures && "
             "cp stored/*.{svg,html,gz} runtimes/*.{gz,json,cpuprofile,java} ~/all");
    const char *commands[] = {"save -o - " RECORDINGS, "report --json " RECORDINGS,
                              "report -o - --output-format html " RECORDINGS,
                              "save -o - all/bakery*.{gz,json,cpuprofile} all/*.pb.gz",
                              "report all"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_contains(same_for_any_jobs(commands[i]), "status 0");
}

Test(jobs, a_later_input_can_change_the_scale_of_the_earlier_ones)
{
    must_run("echo 'a;b 1' >whole; echo 'a;c 0.5' >half");
    assert_contains(same_for_any_jobs("fold whole half"), "a;b 10\na;c 5\n");
    assert_contains(same_for_any_jobs("fold half whole"), "a;b 10\na;c 5\n");
}

#define SAMPLE_OF(event) "t 1 1.0: 1 " event ":\n\t1 f (/a)\n\n"

Test(jobs, the_events_of_a_later_input_are_in_the_order_of_the_earlier_ones)
{
    write_file("first", SAMPLE_OF("a") SAMPLE_OF("b") SAMPLE_OF("c"));
    write_file("second", SAMPLE_OF("c") SAMPLE_OF("b"));
    assert_contains(same_for_any_jobs("top first second --event a"), "only of: b, c");
}

Test(jobs, the_error_is_that_of_the_first_bad_input)
{
    must_run("echo 'a;b 4611686018427387904' >big; echo 'no profile' >one; cp one two");
    assert_contains(same_for_any_jobs("fold big one two"), "flamefold: one: ");
    assert_contains(same_for_any_jobs("diff one two"), "flamefold: one: ");
    assert_contains(same_for_any_jobs("fold big big"), "add up to more than 2^63");
}

Test(jobs, a_result_in_a_directory_counts_only_if_no_reader_found_a_profile_there)
{
    must_run("mkdir d && echo 'a;b 1' | flamefold graph - -o d/flame.svg && "
             "for name in x y z; do seq -f 'words %g and more' 2000 >d/$name; done");
    assert_contains(same_for_any_jobs("fold d"), "a;b 1\n");
    write_file("d/a", "c;d 2\n");
    assert_lacks(same_for_any_jobs("fold d"), "a;b");
}

Test(jobs, the_runs_of_a_diff_keep_their_sides_and_their_order)
{
    must_run(
        "mkdir old new; for i in 1 2 3; do printf 'm;f %d\\nm;g 9000\\n' $((1000 + i)) >old/$i; "
        "printf 'm;f %d\\nm;g 9000\\n' $((3000 + i)) >new/$i; done");
    assert_contains(same_for_any_jobs("diff old new --gate --json"), "status 1");
}

/* Has a sample in each byte of the function of `app` whose symbol matches the pattern, or in only
 * the last byte. */
static void record_function(const char *path, const char *pattern, bool only_last)
{
    char *fields = (char *)must_run(text("nm -S app | grep ' [TtW] .*%s'", pattern));
    uint64_t start = strtoull(fields, &fields, 16), end = start + strtoull(fields, NULL, 16);
    struct recorder r = {0};
    add_binary(&r, "app", "/app", 0);
    for (uint64_t address = only_last ? end - 1 : start; address < end; address++)
        add_sample(&r, 1, .ip = address);
    save_recording(&r, path);
}

/* Which input is the first to ask for a name depends on timing, unless there is one job. */
static void expect_names_in_any_order(void)
{
    must_run("fold='flamefold fold --symfs . --names raw --jobs 1';"
             "$fold first second >1 && $fold second first >2 && grep 'bake;' 1 && cmp 1 2");
}

Test(jobs, an_inlined_call_is_not_named_by_a_unit_that_another_input_reached)
{
    write_file("app.cc", "volatile int sink;\n"
                         "static int knead(int x) { sink = x; return x; }\n"
                         "int (*volatile kept)(int) = knead;\n"
                         "extern \"C\" __attribute__((noinline)) void bake() { knead(3); }\n"
                         "int main() { bake(); return kept(1); }\n");
    must_run("g++ -O2 -g -no-pie -flto -flto-partition=max app.cc -o app");
    record_function("first", "knead", false);
    record_function("second", "bake", false);
    expect_names_in_any_order();
}

Test(jobs, an_inlined_destructor_is_not_named_by_the_variant_that_another_input_reached)
{
    need_program("clang++");
    write_file("app.cc", "volatile int sink;\n"
                         "struct Oven { virtual ~Oven(); };\n"
                         "inline Oven::~Oven() { sink = 1; }\n"
                         "Oven *make() { return new Oven; }\n"
                         "extern \"C\" void bake() { Oven oven; }\n"
                         "int main() {}\n");
    must_run("clang++ -O2 -g -fno-pie -no-pie app.cc -o app");
    record_function("first", "OvenD0", true);
    record_function("second", "bake", false);
    expect_names_in_any_order();
}

/* Each input maps 33 GiB of libraries, so the limit has room for three of the eight. */
Test(jobs, readers_that_overlap_still_close_the_binaries_of_earlier_inputs)
{
    const char *limited = "ulimit -v $((110 << 20)); flamefold";
    need_success(text("%s --version", limited), "a sanitizer needs more address space");
    must_run("echo 'void f(void) {}' | gcc -shared -nostdlib -xc - -o f.so && truncate -s 16M f.so "
             "&& mkdir in links");
    for (int i = 1; i <= 2100; i++)
        cr_assert_eq(symlink("../f.so", text("links/%d", i)), 0);
    uint64_t f = symbol_address("f.so", "f");
    for (int input = 0; input < 8; input++) {
        struct recorder r = {0};
        must_run(text("ln -s links %d", input));
        for (uint64_t i = 1; i <= 2100; i++) {
            add_mmap(&r, 0, 10, i << 20, 1 << 20, 0, text("/%d/%d", input, (int)i), 0);
            add_sample(&r, 1, .ip = (i << 20) + f);
        }
        save_recording(&r, text("in/%d", input));
    }
    expect_output(text("%s fold in --symfs . --group none --jobs 2", limited), "f 16800\n");
}

/* On x86-64, with a frame record that returns to `caller` and ends the chain there. */
static void add_copied_stack(struct recorder *r, uint64_t time, uint64_t caller)
{
    const uint64_t abi = 2, sp = 0x7000, ip = 0x1010, bytes = 16;
    add_sample(r, time, .ip = ip, .rest = WORDS(abi, sp, sp, ip, bytes, 0, caller, bytes));
}

Test(jobs, a_stack_is_unwound_with_the_mappings_of_its_own_time)
{
    const uint64_t bp_sp_ip = 0x1c0;
    struct recorder r = {.events = {{"cycles", .extra_fields = SAMPLE_REGS_USER | SAMPLE_STACK_USER,
                                     .registers = bp_sp_ip}}};
    add_text_feature(&r, FEATURE_ARCH, "x86_64");
    add_mmap(&r, 1, 10, 0x1000, 0x1000, 0, "[callee]", 0);
    /* The samples are unwound thousands at a time, and the mapping falls among some of those. */
    for (uint64_t time = 2; time < 6002; time++)
        add_copied_stack(&r, time, 0x5010);
    add_mmap(&r, 6002, 10, 0x5000, 0x1000, 0, "[caller]", 0);
    for (uint64_t time = 6003; time < 16003; time++)
        add_copied_stack(&r, time, 0x5010);
    save_recording(&r, "in");
    assert_contains(same_for_any_jobs("fold in --group none"),
                    "[callee] 6000\n[caller];[callee] 10000\n");
}

Test(jobs, records_that_wait_in_a_temporary_file_all_come_back)
{
    must_run("awk 'BEGIN { print \"<trace>\"; for (i = 60000; i > 0; i--) printf \"<event "
             "name=\\\"e\\\" timestamp=\\\"%d\\\">"
             "<field name=\\\"perf_callchain\\\" value=\\\"%d,3\\\"/></event>\\n\", i, 1 + i % 2; "
             "print \"</trace>\" }' >in");
    expect_output("flamefold fold in --group none --jobs 2", "0x3;0x1 30000\n0x3;0x2 30000\n");
    expect_refusal("TMPDIR=missing flamefold fold in --jobs 2",
                   "cannot write a temporary file in missing");
}

Test(jobs, no_sample_is_lost_between_threads)
{
    write_many_stacks();
    /* The weights 1 to 5, 6,000 times each. */
    expect_output("flamefold fold in in --jobs 4 | awk '{ sum += $NF } END { print sum }'",
                  "180000\n");
}

Test(jobs, an_error_late_in_an_input_stops_them_all)
{
    write_many_stacks();
    expect_refusal(
        "gzip in && printf 'damage' | dd of=in.gz bs=1 seek=300000 conv=notrunc 2>/dev/null;"
        "flamefold fold in.gz --jobs 4",
        "in.gz");
}

#define SLOW_INPUT "(echo 'a;b 1'; sleep 2; echo 'a;c 1') | flamefold graph -"

Test(jobs, slow_work_shows_progress_on_a_terminal_and_wipes_it)
{
    need_success("script -qec true /dev/null", "there is no pseudo-terminal");
    const char *screen = must_run("script -qec \"" SLOW_INPUT "\" /dev/null </dev/null");
    assert_contains(screen, "\r\033[Kflamefold: reading");
    assert_lacks(strrchr(screen, '\033'), "reading");
}

Test(jobs, a_log_gets_no_progress)
{
    const char *log = expect_output(SLOW_INPUT, "");
    assert_lacks(log, "\r");
    assert_lacks(log, "reading");
}
