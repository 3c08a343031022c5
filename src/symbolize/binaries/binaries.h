/* The binaries of one input, and what the recording says about them. */
#ifndef FLAMEFOLD_SYMBOLIZE_BINARIES_BINARIES_H
#define FLAMEFOLD_SYMBOLIZE_BINARIES_BINARIES_H

#include "src/symbolize/binaries/binary.h"
#include "src/symbolize/binaries/context.h"
#include "src/symbolize/processes/maps.h"

/* An item of `build_ids`. */
struct listed_build_id {
    const char *path; /* The key. */
    struct build_id id;
    bool several; /* The recording lists different ids for this path. */
};

/* To begin, set `context` and leave the rest zero. */
struct binaries {
    const struct symbol_context *context;
    struct registry mapped, build_ids, embedded, last_files;
};

void binaries_free(struct binaries *binaries);

/* The binary of an mmap record. A mapping of a library inside an APK is rewritten to name it. */
struct binary *binaries_add(struct binaries *binaries, struct record *record);

/* These take RECORD_FUTURE_MMAP, RECORD_BUILD_ID and RECORD_SYMBOLS. */
void binaries_note_future_mmap(struct binaries *binaries, const struct record *record);
void binaries_set_build_id(struct binaries *binaries, const struct build_id_record *record);
void binaries_embed(struct binaries *binaries, const struct symbols_record *record);

/* See symbolizer_needs_future_mmaps(). */
bool binaries_may_be_replaced(struct binaries *binaries, const struct record *record);

/* Gives a binary its module, build id and embedded symbols, if it has not got them yet. */
void binaries_identify(struct binaries *binaries, struct binary *binary);

/* Gives each binary a module in the profile, even if no sample landed in it. */
void binaries_list_modules(struct binaries *binaries);

/* The embedded symbol at a run-time address of a mapping, or at an address as the file lists them;
 * else NULL. `file` may be NULL. A find is recorded in the module. */
const char *embedded_name_in(const struct mapping *mapping, uint64_t address);
const char *embedded_name(const struct embedded_file *file, struct module *module,
                          uint64_t address);

/* A number for an address that is the same in every process: the offset in the file if there is a
 * file, else the address itself. */
static inline uint64_t mapping_offset_in_binary(const struct mapping *mapping, uint64_t address)
{
    enum binary_kind kind = mapping->binary->kind;
    if (kind == BINARY_FILE)
        return address - mapping->start + mapping->offset;
    return kind == BINARY_VDSO || kind == BINARY_KERNEL_MODULE ? address - mapping->start : address;
}

#endif
