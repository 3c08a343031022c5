/* What built or runs a function, as far as its module and its symbol show that. */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_TOOLCHAIN_H
#define FLAMEFOLD_AGGREGATE_NAMES_TOOLCHAIN_H

#include "aggregate/model/profile.h"

/* A process that has several is known by the last: Python with an extension in Rust is Python. */
enum toolchain {
    TOOLCHAIN_C, /* And C++, and whatever is not recognized. */
    TOOLCHAIN_RUST,
    TOOLCHAIN_GO,
    TOOLCHAIN_PYTHON,
    TOOLCHAIN_RUBY,
    TOOLCHAIN_DOTNET,
    TOOLCHAIN_NODE,
    TOOLCHAIN_JVM,
    TOOLCHAINS,
};

/* The runtime that a module is the core of, or TOOLCHAIN_C. */
enum toolchain toolchain_of_runtime(const struct module *module);

bool profile_has_runtime(const struct profile *profile, enum toolchain runtime);

enum toolchain toolchain_of_function(const struct function *function);

#endif
