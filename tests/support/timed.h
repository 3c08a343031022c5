/* Makes up inputs whose samples have times. */
#ifndef FLAMEFOLD_TESTS_SUPPORT_TIMED_H
#define FLAMEFOLD_TESTS_SUPPORT_TIMED_H

/* Writes perf script text with a step for each of `milliseconds`. At each, the awk statements in
 * `body` see the time as `t`, and call sample(THREAD, TID, "frame;frame") for samples of 1 ms, root
 * first. A frame is "name" or "name@file:line". chance() gives the same numbers from 0 to 1 with
 * any awk. */
void write_timed(const char *path, int milliseconds, const char *body);

#endif
