/* Spends 50, 30, 15 and 5% of its time in four functions. It is both C and C++. */
#include "spin.h"

#ifdef __cplusplus
namespace ledger
{
#endif
SPINNER(half)
SPINNER(third)
SPINNER(seventh)
SPINNER(twentieth)
#ifdef __cplusplus
} // namespace ledger
using namespace ledger;
#endif

int main(void)
{
    for (int round = 0; round < 6; round++) {
        half(50);
        third(30);
        seventh(15);
        twentieth(5);
    }
    return 0;
}
