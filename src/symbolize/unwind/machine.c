#include "src/symbolize/unwind/machine.h"

#include <elf.h>

static const struct architecture X86_64 = {EM_X86_64, .registers = 17,      .sp = 7,
                                           .fp = 6,   .return_address = 16, .pc = 16};
static const struct architecture ARM64 = {EM_AARCH64, .registers = 32,      .sp = 31,
                                          .fp = 29,   .return_address = 30, .pc = 32};

const struct architecture *architecture_find(const char *name, uint64_t register_mask)
{
    if (name && (strcmp(name, "x86_64") == 0 || strcmp(name, "amd64") == 0))
        return &X86_64;
    if (name)
        return strcmp(name, "aarch64") == 0 || strcmp(name, "arm64") == 0 ? &ARM64 : NULL;
    if ((uint32_t)register_mask == 0xff0fff)
        return &X86_64;
    return (register_mask & 0x1ffffffff) == 0x1ffffffff ? &ARM64 : NULL;
}

/* The DWARF number of the register that perf gives this bit, or -1. */
static int dwarf_number(const struct architecture *architecture, unsigned bit)
{
    /* ax bx cx dx si di bp sp ip, the flags and six segments, then r8 to r15. */
    static const int8_t x86_64[] = {0,  3,  2,  1,  4, 5, 6,  7,  16, -1, -1, -1,
                                    -1, -1, -1, -1, 8, 9, 10, 11, 12, 13, 14, 15};
    if (architecture == &ARM64)
        return bit < MOST_REGISTERS ? (int)bit : -1;
    return bit < COUNT_OF(x86_64) ? x86_64[bit] : -1;
}

void machine_load(struct machine *machine, const struct architecture *architecture,
                  const struct user_state *state)
{
    *machine = (struct machine){.architecture = architecture, .stack = state->stack};
    struct cursor values = state->registers;
    for (uint64_t mask = state->register_mask; mask; mask &= mask - 1) {
        int number = dwarf_number(architecture, (unsigned)__builtin_ctzll(mask));
        uint64_t value = cursor_u64(&values);
        if (number >= 0)
            machine_set(machine, (unsigned)number, value);
    }
    if (!machine_get(machine, architecture->sp, &machine->stack_start))
        machine->stack.size = 0;
}
