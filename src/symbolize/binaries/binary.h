/* Something that was mapped: a file, the kernel, or memory with no file. However many processes
 * map it, there is one of these for it in an input. */
#ifndef FLAMEFOLD_SYMBOLIZE_BINARIES_BINARY_H
#define FLAMEFOLD_SYMBOLIZE_BINARIES_BINARY_H

#include "aggregate/names/module_path.h"
#include "src/symbolize/records.h"
#include "src/symbolize/symbols/symbol_table.h"

enum binary_kind {
    BINARY_FILE,
    BINARY_ANONYMOUS,
    BINARY_VDSO,
    BINARY_SPECIAL,     /* [vsyscall] and the like. */
    BINARY_ANDROID_JIT, /* One compiled method. */
    BINARY_KERNEL,
    BINARY_KERNEL_MODULE,
    BINARY_KERNEL_CODE, /* Made at run time; the path names its one function, or is empty. */
};

enum binary_finding { FOUND_NAME = 1, FOUND_NO_NAME = 2, FOUND_NO_SPLIT_UNIT = 4 };

/* Symbols that the recording itself holds for one path. */
struct embedded_file {
    const char *path; /* The key. */
    enum embedded_type type;
    uint64_t first_address, first_offset; /* Of the first code segment; may be NO_OFFSET. */
    struct symbol_table symbols;          /* With interned names. */
};

struct binary {
    /* The key, as the mmap record gives it. */
    const char *path;
    struct file_identity identity;
    const struct held_file *held; /* NULL unless the recorder has it open. */
    struct build_id mapped_id;
    enum binary_kind kind;
    uint16_t is_32_bit; /* A vdso in a 32-bit process, which is not the one that we have. */
    uint16_t placement; /* enum mapping_placement */

    /* Set when the first sample lands in it. */
    struct module *module;
    struct build_id build_id;
    const struct embedded_file *embedded;
    bool replaced; /* Another file took its path while the recording ran. */

    /* Set when a sample needs more than the recording holds. */
    bool searched;
    struct image *image;
    struct image *debug; /* The image's debug file, as this input found it; or NULL. */
    unsigned findings;   /* Of enum binary_finding: those that have been told. */

    /* From an offset in it to the locations that are there, and to the rule for unwinding there. */
    struct flat_table chains, rules;
    struct flat_table symbol_chains; /* From the start of an ELF symbol to its location. */
};

enum binary_kind binary_kind_of(const struct mmap_record *mmap, int32_t pid);

#endif
