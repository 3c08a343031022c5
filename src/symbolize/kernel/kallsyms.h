/* A kernel's list of its symbols, as /proc/kallsyms prints it. All zeros is an empty one. */
#ifndef FLAMEFOLD_SYMBOLIZE_KERNEL_KALLSYMS_H
#define FLAMEFOLD_SYMBOLIZE_KERNEL_KALLSYMS_H

#include <stdio.h>

#include "aggregate/base/registry.h"
#include "src/symbolize/symbol_table.h"

struct kallsyms {
    struct symbol_table core;
    struct registry modules;
    struct registry landmarks;
    struct arena names;
};

/* False if the text names no code, as when its addresses are hidden and all zero. */
bool kallsyms_parse(struct kallsyms *kallsyms, struct span text);
/* The same for the running kernel's, which is megabytes of text that cannot be mapped. */
bool kallsyms_read(struct kallsyms *kallsyms, FILE *stream);

void kallsyms_free(struct kallsyms *kallsyms);

/* The address of a linker symbol such as _text, _stext or _etext; 0 if it is not listed. */
uint64_t kallsyms_landmark(const struct kallsyms *kallsyms, struct span name);

/* The symbols of a module, given its name, its "[name]" or its path; NULL if it is not listed. */
const struct symbol_table *kallsyms_module(const struct kallsyms *kallsyms, struct span path);

#endif
