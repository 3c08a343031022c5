/* A kernel's list of its symbols, as /proc/kallsyms prints it. All zeros is an empty one. */
#ifndef FLAMEFOLD_SYMBOLIZE_KERNEL_KALLSYMS_H
#define FLAMEFOLD_SYMBOLIZE_KERNEL_KALLSYMS_H

#include "aggregate/base/registry.h"
#include "src/symbolize/symbols/symbol_table.h"

struct kallsyms {
    struct symbol_table core;
    struct registry modules;
    struct registry landmarks;
    struct arena names;
};

/* From a whole text, or from lines and then their end. */
void kallsyms_parse(struct kallsyms *kallsyms, struct span text);
void kallsyms_add_line(struct kallsyms *kallsyms, struct span line);
void kallsyms_finish(struct kallsyms *kallsyms);

/* False if it names no code, as when its addresses are hidden and all zero. */
static inline bool kallsyms_is_usable(const struct kallsyms *kallsyms)
{
    return kallsyms->core.count > 0;
}

void kallsyms_free(struct kallsyms *kallsyms);

/* The address of a linker symbol such as _text, _stext or _etext; 0 if it is not listed. */
uint64_t kallsyms_landmark(const struct kallsyms *kallsyms, struct span name);

/* The symbols of a module, given its name, its "[name]" or its path; NULL if it is not listed. */
const struct symbol_table *kallsyms_module(const struct kallsyms *kallsyms, struct span path);

#endif
