/* Usage: phases MS MS MS. Spends that much CPU time in each of three functions. */
#include <stdlib.h>

#include "spin.h"

SPINNER(parse)
SPINNER(layout)
SPINNER(paint)

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    parse(strtol(argv[1], NULL, 10));
    layout(strtol(argv[2], NULL, 10));
    paint(strtol(argv[3], NULL, 10));
    return 0;
}
