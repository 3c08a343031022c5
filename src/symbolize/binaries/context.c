#include "src/symbolize/binaries/context.h"

#include <sys/utsname.h>

enum origin context_origin(const struct symbol_context *context)
{
    const char *host = context->collector->input.facts[FACT_HOST];
    const char *kernel = context->collector->input.facts[FACT_KERNEL];
    struct utsname here;
    if (uname(&here) != 0)
        return ORIGIN_UNSTATED;
    if ((host && strcmp(host, here.nodename) != 0) || (kernel && strcmp(kernel, here.release) != 0))
        return ORIGIN_ELSEWHERE;
    return host && kernel ? ORIGIN_HERE : ORIGIN_UNSTATED;
}

void context_refuse(const struct symbol_context *context, struct module *module,
                    const char *candidate, const char *verdict)
{
    struct profile *profile = context->profile;
    profile_add_attempt(profile, module, profile_text(profile, span_of(candidate)),
                        profile_text(profile, span_of(verdict)));
}
