#include "aggregate/names/toolchain.h"

#include "aggregate/names/languages.h"

enum toolchain toolchain_of_runtime(const struct module *module)
{
    static const struct {
        const char *program, *prefix;
        enum toolchain toolchain;
    } runtimes[] = {
        {"python", "libpython", TOOLCHAIN_PYTHON}, {"python2", "python3", TOOLCHAIN_PYTHON},
        {"ruby", "libruby", TOOLCHAIN_RUBY},       {"dotnet", "libcoreclr.so", TOOLCHAIN_DOTNET},
        {"node", "libnode.so", TOOLCHAIN_NODE},    {"nodejs", "libnode.so", TOOLCHAIN_NODE},
        {"java", "libjvm.so", TOOLCHAIN_JVM},      {"java", "libjli.so", TOOLCHAIN_JVM},
    };
    struct span name = span_basename(span_of(module->path));
    for (size_t i = 0; i < COUNT_OF(runtimes); i++)
        if (span_is(name, runtimes[i].program) || span_starts(name, runtimes[i].prefix))
            return runtimes[i].toolchain;
    return TOOLCHAIN_C;
}

bool profile_has_runtime(const struct profile *profile, enum toolchain runtime)
{
    for (size_t i = 0; i < profile->modules.count; i++)
        if (toolchain_of_runtime(profile->modules.items[i]) == runtime)
            return true;
    return false;
}

enum toolchain toolchain_of_function(const struct function *function)
{
    enum toolchain runtime =
        function->module ? toolchain_of_runtime(function->module) : TOOLCHAIN_C;
    if (runtime || !function->name)
        return runtime;
    struct span name = span_of(function->name);
    if (rust_is_symbol(name))
        return TOOLCHAIN_RUST;
    return go_is_symbol(name) ? TOOLCHAIN_GO : TOOLCHAIN_C;
}
