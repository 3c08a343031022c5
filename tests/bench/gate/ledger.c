/* A workload for the gate's benchmark. Its calls are shorter than the gap between samples.
 * Usage: ledger [FUNCTION FACTOR], where that function does FACTOR times as much. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))

enum { ACCOUNTS = 1 << 23, ROUNDS = 12500, RECENT = 256, TEXT = 4096 };

static uint32_t accounts[ACCOUNTS], recent[RECENT];
static char text[TEXT];
static uint64_t state = 1, sink;

static inline __attribute__((always_inline)) uint32_t draw(void)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 33);
}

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
    static const struct {
        const char *name;
        void (*run)(long steps);
        double steps;
    } parts[] = {
        {"follow_transfers", follow_transfers, 130},
        {"compound_interest", compound_interest, 12500},
        {"sign_entries", sign_entries, 2300},
        {"post_entries", post_entries, 800},
        {"rank_entries", rank_entries, 400},
        {"print_entries", print_entries, 70},
        {"read_entries", read_entries, 70},
        {"split_shares", split_shares, 1200},
        {"count_digits", count_digits, 600},
    };
    enum { PARTS = sizeof parts / sizeof *parts };
    double factors[PARTS], owed[PARTS] = {0};
    for (size_t i = 0; i < PARTS; i++)
        factors[i] = argc > 2 && strcmp(argv[1], parts[i].name) == 0 ? atof(argv[2]) : 1;
    open_accounts();
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < PARTS; i++) {
            /* Of varying length, so that no round keeps step with the timer. */
            owed[i] += parts[i].steps * factors[i] * (0.5 + (round * 37 % 101) / 100.0);
            long steps = (long)owed[i];
            owed[i] -= (double)steps;
            parts[i].run(steps);
        }
    }
    return sink == 1;
}
