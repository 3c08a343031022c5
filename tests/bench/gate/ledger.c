/* A workload for the gate's benchmark, a third of it bound by memory. */
#include <stdio.h>

#include "parts.h"

enum { ACCOUNTS = 1 << 23, RECENT = 256, TEXT = 4096 };

static uint32_t accounts[ACCOUNTS], recent[RECENT];
static char text[TEXT];

APART static void open_accounts(void)
{
    for (uint32_t i = 0; i < ACCOUNTS; i++)
        accounts[i] = (i * 22695477U + 1) % ACCOUNTS;
}

APART static void follow_transfers(long steps)
{
    static uint32_t at;
    for (long i = 0; i < steps; i++)
        at = accounts[at];
    sink += at;
}

APART static void compound_interest(long steps)
{
    double balance = (double)(draw() % 100);
    for (long i = 0; i < steps; i++)
        balance = balance * 0.999 + 1;
    sink += (uint64_t)balance;
}

APART static void sign_entries(long steps)
{
    for (long i = 0; i < steps; i++)
        sink = (sink << 7 | sink >> 57) * 0x9e3779b97f4a7c15U + 1;
}

APART static void post_entries(long steps)
{
    for (long i = 0; i < steps; i++)
        sink += accounts[draw() % ACCOUNTS];
}

APART static void rank_entries(long steps)
{
    for (long i = 0; i < steps; i++) {
        uint32_t entry = draw(), at = 0;
        while (at < RECENT / 8 && recent[at] < entry)
            at++;
        recent[at] = entry;
    }
}

APART static void print_entries(long steps)
{
    for (long i = 0; i < steps; i++)
        snprintf(text + i * 16 % (TEXT - 32), 32, "%u.%02u ", draw() % 9999, draw() % 99);
}

APART static void read_entries(long steps)
{
    for (long i = 0; i < steps; i++)
        sink += (uint64_t)strtod(text + i * 16 % (TEXT - 32), NULL);
}

APART static void split_shares(long steps)
{
    for (long i = 0; i < steps; i++)
        sink += (sink | 1 << 20) % (draw() | 1);
}

APART static void count_digits(long steps)
{
    for (long i = 0; i < steps; i++)
        for (uint32_t n = draw() >> i % 24; n; n /= 10)
            sink++;
}

int main(int argc, char **argv)
{
    struct part parts[] = {
        {"follow_transfers", follow_transfers, 130},
        {"compound_interest", compound_interest, 12500},
        {"sign_entries", sign_entries, 2300},
        {"post_entries", post_entries, 800},
        {"rank_entries", rank_entries, 400},
        {"print_entries", print_entries, 70},
        {"read_entries", read_entries, 70},
        {"split_shares", split_shares, 1200},
        {"count_digits", count_digits, 600},
        {0},
    };
    open_accounts();
    return run_parts(parts, argc, argv);
}
