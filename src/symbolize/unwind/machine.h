/* A thread's registers and the copy of its stack, as unwinding sees them. */
#ifndef FLAMEFOLD_SYMBOLIZE_UNWIND_MACHINE_H
#define FLAMEFOLD_SYMBOLIZE_UNWIND_MACHINE_H

#include "src/symbolize/records.h"

enum { MOST_REGISTERS = 33 };

/* The registers that matter, by their DWARF numbers. */
struct architecture {
    unsigned elf_machine;
    unsigned registers;
    unsigned sp, fp, return_address;
    unsigned pc; /* On arm64 DWARF has no such column, so it gets the next free number. */
};

struct machine {
    const struct architecture *architecture;
    uint64_t registers[MOST_REGISTERS];
    uint64_t known; /* A bit for each register. */
    uint64_t stack_start;
    struct span stack;
};

/* `name` is as uname prints it, or NULL to go by which registers were recorded. NULL for an
 * architecture that cannot be unwound. */
const struct architecture *architecture_find(const char *name, uint64_t register_mask);

void machine_load(struct machine *machine, const struct architecture *architecture,
                  const struct user_state *state);

static inline bool machine_get(const struct machine *machine, uint64_t number, uint64_t *value)
{
    if (number >= MOST_REGISTERS || !(machine->known >> number & 1))
        return false;
    *value = machine->registers[number];
    return true;
}

static inline void machine_set(struct machine *machine, unsigned number, uint64_t value)
{
    machine->registers[number] = value;
    machine->known |= (uint64_t)1 << number;
}

/* False outside the bytes that were captured. */
static inline bool machine_read(const struct machine *machine, uint64_t address, uint64_t *value)
{
    struct cursor word = cursor_slice(cursor_little_endian(machine->stack),
                                      address - machine->stack_start, sizeof *value);
    *value = cursor_u64(&word);
    return !word.overrun;
}

#endif
