#include "tests/support/timed.h"

#include "tests/support/shell.h"

void write_timed(const char *path, int milliseconds, const char *body)
{
    write_file(
        ".timed.awk",
        text("function chance() { seed = (seed * 16807) %% 2147483647; return seed / 2147483647 }\n"
             "function sample(thread, tid, stack,   frames, parts, i) {\n"
             "  printf \"%%s 1/%%d %%.6f: 1000000 cpu-clock:\\n\", thread, tid, 100 + t / 1000\n"
             "  for (i = split(stack, frames, \";\"); i > 0; i--) {\n"
             "    split(frames[i], parts, \"@\")\n"
             "    printf \"\\t1000 %%s (%%s)\\n\", parts[1], parts[1] ~ /^lib/ ? "
             "\"/usr/lib/libc.so\" : \"/app\"\n"
             "    if (parts[2] != \"\") print \"  \" parts[2]\n"
             "  }\n"
             "  print \"\"\n"
             "}\n"
             "BEGIN { seed = 12345; for (t = 0; t < %d; t++) { %s } }\n",
             milliseconds, body));
    must_run(text("awk -f .timed.awk >%s", path));
}
