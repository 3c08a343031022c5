/* A workload for the gate's benchmark, with look-ups in a large grid, a filter and library calls.
 */
#include <math.h>
#include <stdio.h>

#include "parts.h"

enum { CELLS = 1 << 23, WINDOW = 256, BINS = 4096, LINE = 96 };

static uint32_t grid[CELLS], bins[BINS];
static float window[WINDOW];
static char line[LINE];

APART static void trace_winds(long steps)
{
    uint32_t at = draw();
    for (long i = 0; i < steps; i++)
        at = grid[at % CELLS] + (uint32_t)i;
    sink += at;
}

APART static void settle_pressure(long steps)
{
    double pressure = 1 + draw() % 100;
    for (long i = 0; i < steps; i++)
        pressure = sqrt(pressure + 3);
    sink += (uint64_t)pressure;
}

APART static void stamp_readings(long steps)
{
    uint64_t stamp = draw();
    for (long i = 0; i < steps; i++)
        stamp = (stamp ^ stamp >> 29) * 0xbf58476d1ce4e5b9U;
    sink += stamp;
}

APART static void smooth_rain(long steps)
{
    for (long i = 0; i < steps; i++) {
        window[0] = (float)(draw() % 50);
        for (size_t j = 1; j < WINDOW; j++)
            window[j] = (1 + window[j] + window[j - 1]) / 3;
    }
    sink += (uint64_t)window[WINDOW - 1];
}

APART static void count_gusts(long steps)
{
    for (long i = 0; i < steps; i++) {
        uint32_t gust = draw();
        if (gust & 1 << 20)
            sink += ++bins[gust % BINS];
    }
}

APART static void read_stations(long steps)
{
    for (long i = 0; i < steps; i++) {
        snprintf(line, sizeof line, "%u.%03u", draw() % 90, draw() % 1000);
        sink += (uint64_t)strtod(line, NULL);
    }
}

APART static void place_sun(long steps)
{
    for (long i = 0; i < steps; i++)
        sink += (uint64_t)(9 + 4 * atan2(draw() % 900, 7) * cos(draw() % 360));
}

int main(int argc, char **argv)
{
    struct part parts[] = {
        {"trace_winds", trace_winds, 72},
        {"settle_pressure", settle_pressure, 2400},
        {"stamp_readings", stamp_readings, 2000},
        {"smooth_rain", smooth_rain, 6},
        {"count_gusts", count_gusts, 1300},
        {"read_stations", read_stations, 60},
        {"place_sun", place_sun, 120},
        {0},
    };
    for (size_t i = 0; i < CELLS; i++)
        grid[i] = draw();
    return run_parts(parts, argc, argv);
}
