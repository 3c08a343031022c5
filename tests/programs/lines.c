/* Two functions named `helper`, one in each unit, and a call that is inlined. Build it from two
 * objects, one of them with -DSECOND. The tests find each line by the comment on it. */
int second(int n);

#ifdef SECOND
static __attribute__((noinline)) int helper(int n) /* second helper */
{
    return n * 3;
}

int second(int n)
{
    return helper(n) + 1;
}
#else
static __attribute__((noinline)) int helper(int n) /* first helper */
{
    return n * 5;
}

static inline __attribute__((always_inline)) int wrapper(int n)
{
    return second(n) + 1; /* call of second */
}

int main(int argc, char **argv)
{
    (void)argv;
    int sum = helper(argc);
    sum += wrapper(argc); /* call of wrapper */
    return sum;
}
#endif
