/* A workload for the gate's benchmark: an interpreter, all in one function.
 * Usage: machine [FACTOR], where it runs FACTOR times as many instructions. */
#include <stdint.h>
#include <stdlib.h>

enum operation { ADD, MULTIPLY, SHIFT, LOAD, STORE, SKIP_IF_ODD, OPERATIONS };
enum { LENGTH = 509, CELLS = 1 << 16, STEPS = 650000000 };

static uint8_t program[LENGTH];
static uint32_t cells[CELLS];

__attribute__((noinline)) static uint32_t execute(long steps)
{
    uint32_t a = 1, b = 2;
    for (size_t at = 0; steps-- > 0; at = at + 2 < LENGTH ? at + 1 : 0) {
        switch (program[at]) {
        case ADD:
            a += b++;
            break;
        case MULTIPLY:
            a *= b | 1;
            break;
        case SHIFT:
            a ^= a >> 7;
            break;
        case LOAD:
            b += cells[a % CELLS];
            break;
        case STORE:
            cells[b % CELLS] = a;
            break;
        default:
            at += at & 1;
        }
    }
    return a;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < LENGTH; i++)
        program[i] = (uint8_t)(lrand48() % OPERATIONS);
    return execute((long)(STEPS * (argc > 1 ? atof(argv[1]) : 1))) == 1;
}
