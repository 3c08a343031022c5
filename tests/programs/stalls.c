/* Serves steadily, and with an argument also stalls three times for 100 ms of CPU time. */
#include "spin.h"

SPINNER(parse)
SPINNER(reply)
SPINNER(keys)

int main(int argc, char **argv)
{
    (void)argv;
    for (int round = 1; round <= 399; round++) {
        parse(2);
        reply(2);
        if (argc > 1 && round % 100 == 0)
            keys(100);
    }
    return 0;
}
