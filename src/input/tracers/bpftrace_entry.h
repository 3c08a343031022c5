/* Takes apart one entry of a map, as bpftrace prints it. Keys have commas between them. A stack
 * starts on a new line and has one frame on each, leaf first; an empty one prints nothing.
 *
 *     @cpu[
 *         vfs_read+142
 *     ,
 *         read+18
 *         main+243
 *     , bakery]: 70
 */
#ifndef FLAMEFOLD_INPUT_TRACERS_BPFTRACE_ENTRY_H
#define FLAMEFOLD_INPUT_TRACERS_BPFTRACE_ENTRY_H

#include "aggregate/base/alloc.h"
#include "aggregate/base/buffer.h"
#include "src/input/text/lines.h"

struct bpftrace_frame {
    struct span text;
    size_t key; /* The position of its stack among the keys. */
};

/* All zeros is ready for use, and it can be used again. The spans are parts of the text. */
struct bpftrace_entry {
    struct span map; /* Its name, without the @. */
    ARRAY(struct bpftrace_frame) frames;
    struct buffer other_keys; /* Those that are no stacks, with ", " between them. */
    struct span value;        /* Empty for a histogram, whose rows follow. */
    size_t line_count;
    bool is_whole; /* If not, the text ended or another entry began before its value. */
};

/* Returns false if `line` starts no entry. Otherwise the entry's further lines are taken. */
bool bpftrace_entry_read(struct bpftrace_entry *entry, struct span line, struct lines *lines);
void bpftrace_entry_free(struct bpftrace_entry *entry);

#endif
