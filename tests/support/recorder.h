/* Makes up perf.data files, for what this machine's perf cannot be made to record. Samples have
 * IDENTIFIER, IP, TID, TIME, CPU, PERIOD and CALLCHAIN, and whatever their event adds. */
#ifndef FLAMEFOLD_TESTS_SUPPORT_RECORDER_H
#define FLAMEFOLD_TESTS_SUPPORT_RECORDER_H

#include "src/input/perf/abi.h"
#include "tests/support/shell.h"

struct made_event {
    const char *name;
    uint32_t type;
    uint64_t config, extra_fields, read_format, branch_type, registers;
};

struct made_feature {
    unsigned bit;
    struct buffer bytes;
};

/* Set what you need of the first five, and leave the rest zero. */
struct recorder {
    bool big_endian, pipe, monotonic;
    struct made_event events[3]; /* Event N has id N + 1. With none, there is one, cycles. */
    struct {
        uint64_t inode, generation;
    } mapped; /* The file of each mapping that is added from now on. */

    struct buffer data;
    size_t record_start;
    bool has_trailer;
    struct made_feature features[8];
};

struct made_sample {
    uint64_t time;
    uint32_t pid, tid; /* 10, and the pid, if 0. */
    uint64_t ip;       /* The chain's first address, if 0. */
    uint64_t period;   /* 1, if 0. */
    unsigned event, cpu;
    bool kernel;
    struct chain counters, chain, rest; /* The words before the chain, in it, and after it. */
};

#define WORDS(...)                                                                                 \
    ((struct chain){(const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__}))})
#define USER_CHAIN(...) WORDS(CHAIN_USER, __VA_ARGS__)
#define add_sample(recorder, ...) record_sample(recorder, (struct made_sample){__VA_ARGS__})

void put(const struct recorder *recorder, struct buffer *out, uint64_t value, size_t size);

/* Any record: begin it, put its fields in `data`, and end it. The kernel's types get a trailer. */
void begin_record(struct recorder *recorder, uint32_t type, uint16_t misc);
void end_record(struct recorder *recorder, uint32_t pid, uint32_t tid, uint64_t time);
void add_record(struct recorder *recorder, uint32_t type, uint16_t misc, uint64_t time,
                struct chain words);

void record_sample(struct recorder *recorder, struct made_sample sample);

/* A pid of -1 makes it the kernel's. `prot` 0 is read and execute. */
void add_mmap(struct recorder *recorder, uint64_t time, int pid, uint64_t start, uint64_t size,
              uint64_t offset, const char *path, uint32_t prot);
void add_comm(struct recorder *recorder, uint64_t time, uint32_t pid, uint32_t tid,
              const char *name, bool by_exec);
void add_fork(struct recorder *recorder, uint64_t time, uint32_t pid, uint32_t tid,
              uint32_t parent);

/* Maps each code segment of a local ELF file into pid 10, moved by `bias`, as `path`. */
void add_binary(struct recorder *recorder, const char *file, const char *path, uint64_t bias);

struct buffer *add_feature(struct recorder *recorder, unsigned bit);
void add_text_feature(struct recorder *recorder, unsigned bit, const char *value);
void add_build_id(struct recorder *recorder, const char *path, const char *hex);

/* Packs the records so far into compressed ones, of `type`, that hold `piece` bytes each. */
void compress_records(struct recorder *recorder, uint32_t type, size_t piece);

/* Writes the file and frees the recorder. */
void save_recording(struct recorder *recorder, const char *path);

/* From binutils, as the reference. */
uint64_t symbol_address(const char *file, const char *name);
const char *build_id_of(const char *file);

#endif
