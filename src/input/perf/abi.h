/* Numbers from the perf_event interface and the perf.data format. They are spelled out here since
 * a recording may be newer than this machine's kernel headers. */
#ifndef FLAMEFOLD_INPUT_PERF_ABI_H
#define FLAMEFOLD_INPUT_PERF_ABI_H

#include "src/symbolize/symbolizer.h"

enum perf_record_type {
    PERF_MMAP = 1,
    PERF_LOST = 2,
    PERF_COMM = 3,
    PERF_EXIT = 4,
    PERF_FORK = 7,
    PERF_SAMPLE = 9,
    PERF_MMAP2 = 10,
    PERF_LOST_SAMPLES = 13,
    PERF_SWITCH = 14,
    PERF_SWITCH_CPU_WIDE = 15,
    PERF_NAMESPACES = 16,
    PERF_KSYMBOL = 17,
    PERF_CALLCHAIN_DEFERRED = 22,

    PERF_FIRST_USER_TYPE = 64, /* From here on records are the recorder's, not the kernel's. */
    PERF_HEADER_ATTR = 64,
    PERF_HEADER_EVENT_TYPE = 65,
    PERF_HEADER_TRACING_DATA = 66,
    PERF_HEADER_BUILD_ID = 67,
    PERF_FINISHED_ROUND = 68,
    PERF_ID_INDEX = 69,
    PERF_AUXTRACE = 71,
    PERF_EVENT_UPDATE = 78,
    PERF_HEADER_FEATURE = 80,
    PERF_COMPRESSED = 81,
    PERF_COMPRESSED2 = 83,
    PERF_LAST_KNOWN_USER_TYPE = 84,

    SIMPLEPERF_FIRST_TYPE = 32768,
    SIMPLEPERF_KERNEL_SYMBOL = 32769,
    SIMPLEPERF_SPLIT = 32772,
    SIMPLEPERF_SPLIT_END = 32773,
    SIMPLEPERF_EVENT_ID = 32774,
    SIMPLEPERF_TRACING_DATA = 32777,
    SIMPLEPERF_LAST_KNOWN_TYPE = 32778,
};

enum { PERF_RECORD_HEADER_SIZE = 8 };

enum perf_misc {
    MISC_MODE = 7,
    MISC_KERNEL_AND_USER = 3,
    MISC_MMAP_DATA = 0x2000,
    MISC_COMM_EXEC = 0x2000,
    MISC_FORK_EXEC = 0x2000,
    MISC_SWITCH_OUT = 0x2000,
    MISC_SWITCH_PREEMPTED = 0x4000,
    MISC_MMAP_BUILD_ID = 0x4000,
    MISC_BUILD_ID_SIZE = 0x8000,
    MISC_LOST_BY_FILTER = 0x8000,
};

enum perf_sample_field {
    SAMPLE_IP = 1 << 0,
    SAMPLE_TID = 1 << 1,
    SAMPLE_TIME = 1 << 2,
    SAMPLE_ADDR = 1 << 3,
    SAMPLE_READ = 1 << 4,
    SAMPLE_CALLCHAIN = 1 << 5,
    SAMPLE_ID = 1 << 6,
    SAMPLE_CPU = 1 << 7,
    SAMPLE_PERIOD = 1 << 8,
    SAMPLE_STREAM_ID = 1 << 9,
    SAMPLE_RAW = 1 << 10,
    SAMPLE_BRANCH_STACK = 1 << 11,
    SAMPLE_REGS_USER = 1 << 12,
    SAMPLE_STACK_USER = 1 << 13,
    SAMPLE_IDENTIFIER = 1 << 16,
};

enum perf_read_field {
    READ_TIME_ENABLED = 1 << 0,
    READ_TIME_RUNNING = 1 << 1,
    READ_ID = 1 << 2,
    READ_GROUP = 1 << 3,
    READ_LOST = 1 << 4,
};

enum perf_branch_field {
    BRANCH_CALL_STACK = 1 << 11,
    BRANCH_HW_INDEX = 1 << 17,
    BRANCH_COUNTERS = 1 << 19,
};

enum perf_feature {
    FEATURE_TRACING_DATA = 1,
    FEATURE_BUILD_ID = 2,
    FEATURE_HOSTNAME = 3,
    FEATURE_OSRELEASE = 4,
    FEATURE_VERSION = 5,
    FEATURE_ARCH = 6,
    FEATURE_CPUDESC = 8,
    FEATURE_CMDLINE = 11,
    FEATURE_EVENT_DESC = 12,
    FEATURE_DIR_FORMAT = 24,
    FEATURE_FIRST_SIMPLEPERF = 128,
    FEATURE_FILE = 128,
    FEATURE_META_INFO = 129,
    FEATURE_FILE2 = 132,
    FEATURE_INIT_MAP = 134,
    FEATURE_COUNT = 256,
};

enum { PROT_ANDROID_JIT = 0x4000, KSYMBOL_REMOVED = 1 };

static inline enum cpu_mode perf_cpu_mode(uint64_t misc)
{
    static const enum cpu_mode modes[] = {MODE_UNKNOWN, MODE_KERNEL, MODE_USER};
    return (misc & MISC_MODE) < COUNT_OF(modes) ? modes[misc & MISC_MODE] : MODE_FOREIGN;
}

static inline struct switch_record perf_switch_of(uint64_t misc, int32_t cpu)
{
    bool out = misc & MISC_SWITCH_OUT;
    enum wait reason = misc & MISC_SWITCH_PREEMPTED ? WAIT_PREEMPTED : WAIT_BLOCKED;
    return (struct switch_record){.out = out, .wait = out ? reason : WAIT_UNKNOWN, .cpu = cpu};
}

#endif
