/* Built in many ways, and never run: tests make up samples at its symbols. */
#include <stdio.h>
#include <string.h>

#ifndef EDITION
#define EDITION 1
#endif

static volatile int sink;

__attribute__((noinline)) int exported(int number)
{
    return sink + number * EDITION;
}

static inline __attribute__((always_inline)) void inlined(void)
{
    __asm__ volatile(".globl in_inlined; .hidden in_inlined; in_inlined: nop");
}

__attribute__((noinline)) static int hidden(const char *text)
{
#ifdef NESTED /* A GNU extension. */
    __attribute__((noinline)) void nested(void)
    {
        inlined();
    }
    nested();
#else
    inlined();
#endif
    return puts(text) + (int)strlen(text);
}

int main(int argc, char **argv)
{
    return exported(argc) + hidden(argv[0]);
}
