#include "tests/support/recorder.h"

SHELL_SUITE(processes);

static void expect_stacks(struct recorder *r, const char *expected)
{
    save_recording(r, "in");
    expect_output("flamefold fold in --addresses", expected);
}

Test(processes, a_new_mapping_splits_the_one_it_lands_in)
{
    struct recorder r = {0};
    add_mmap(&r, 1, 10, 0x1000, 0x3000, 0x500, "/x/old", 0);
    add_mmap(&r, 1, 10, 0x1000, 0x3000, 0x500, "/x/old", 0);
    add_sample(&r, 2, .ip = 0x2010);
    add_mmap(&r, 3, 10, 0x2000, 0x1000, 0, "/x/new", 0);
    for (uint64_t ip = 0x1010; ip < 0x5000; ip += 0x1000)
        add_sample(&r, 4, .ip = ip, .period = 2);
    expect_stacks(&r, "tid 10;0x4010 2\ntid 10;new+0x10 2\ntid 10;old+0x1510 1\ntid 10;old+0x2510 "
                      "2\ntid 10;old+0x510 2\n");
}

Test(processes, an_address_that_had_no_mapping_can_get_one)
{
    struct recorder r = {0};
    add_sample(&r, 1, .ip = 0x1010);
    add_mmap(&r, 2, 10, 0x1000, 0x1000, 0, "/x/late", 0);
    add_sample(&r, 3, .ip = 0x1010, .period = 2);
    save_recording(&r, "in");
    expect_output("flamefold fold in --group none", "[late] 2\n[unknown] 1\n");
}

Test(processes, a_fork_copies_maps_and_a_thread_shares_them)
{
    struct recorder r = {0};
    add_comm(&r, 1, 10, 10, "parent", false);
    add_mmap(&r, 1, 10, 0x1000, 0x1000, 0, "/x/before", 0);
    add_fork(&r, 2, 20, 20, 10);
    add_fork(&r, 2, 10, 11, 10);
    add_mmap(&r, 3, 10, 0x1000, 0x1000, 0, "/x/after", 0);
    add_sample(&r, 4, .pid = 20, .ip = 0x1001, .period = 1);
    add_sample(&r, 4, .tid = 11, .ip = 0x1001, .period = 2);
    expect_stacks(&r, "parent;after+0x1 2\nparent;before+0x1 1\n");
}

Test(processes, an_exec_ends_the_old_maps_once_the_new_program_runs)
{
    struct recorder r = {0};
    add_mmap(&r, 0, -1, 0x9000, 0x1000, 0x9000, "[kernel.kallsyms]_text", 0);
    add_mmap(&r, 1, 10, 0x1000, 0x1000, 0, "/x/shell", 0);
    add_comm(&r, 2, 10, 10, "new", true);
    add_sample(&r, 3, .kernel = true, .chain = WORDS(CHAIN_KERNEL, 0x9001, CHAIN_USER, 0x1002));
    add_sample(&r, 4, .ip = 0x1002, .chain = USER_CHAIN(0x1002), .period = 2);
    expect_stacks(&r, "new;0x1002 2\nnew;shell+0x2;[kernel.kallsyms]+0x9001 1\n");
}

Test(processes, a_reused_pid_keeps_nothing_of_its_last_holder)
{
    struct recorder r = {0};
    add_comm(&r, 1, 20, 20, "first", false);
    add_mmap(&r, 1, 20, 0x1000, 0x1000, 0, "/x/first", 0);
    add_comm(&r, 1, 10, 10, "shell", false);
    add_sample(&r, 2, .pid = 20, .ip = 0x1001);
    add_fork(&r, 3, 20, 20, 10);
    add_sample(&r, 4, .pid = 20, .ip = 0x1001, .period = 2);
    expect_stacks(&r, "first;first+0x1 1\nshell;0x1001 2\n");
}

Test(processes, the_mode_and_not_the_range_picks_the_kernel)
{
    struct recorder r = {0};
    add_mmap(&r, 0, -1, 0x5000, 0x1000, 0, "/lib/modules/1/usb-net.ko.xz", 0);
    add_mmap(&r, 0, -1, 0, UINT64_MAX, 0, "[kernel.kallsyms]_stext", 0);
    add_mmap(&r, 0, 10, 0x5000, 0x2000, 0, "/x/app", 0);
    add_sample(&r, 1, .kernel = true,
               .chain = WORDS(CHAIN_KERNEL, 0x5001, 0x6002, CHAIN_USER, 0x5003, 0x8000));
    save_recording(&r, "in");
    expect_output("flamefold fold in --group none",
                  "[unknown];[app];[kernel.kallsyms];[usb-net.ko] 1\n");
}

Test(processes, info_lists_names_and_replaced_mappings)
{
    struct recorder r = {0};
    add_mmap(&r, 3, 10, 0x1000, 0x1000, 0, "/x/a", 0);
    add_mmap(&r, 3, 10, 0x1800, 0x1000, 0, "/x/b", 0);
    add_comm(&r, 1, 10, 10, "sh", false);
    add_comm(&r, 2, 10, 10, "app", true);
    save_recording(&r, "in");
    expect_output("flamefold info in --maps --json | jq -c '[.processes[] | .name, .exec], "
                  "[.mappings[] | .start, .replaces]'",
                  "[\"sh\",false,\"app\",true]\n[\"0x1000\",null,\"0x1800\",\"/x/a\"]\n");
    assert_contains(must_run("flamefold info in --maps | tr -s ' '"),
                    "10 3 0x1800 0x1000 0x0 user yes /x/b /x/a\n");
}
