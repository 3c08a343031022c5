#include "src/symbolize/addresses/late_names.h"

#include <stdlib.h>

/* A jitdump tells when an address was reused, so there a stand-in lasts only for one epoch. */
enum { EPOCH_NS = 250000000 };

struct late_address {
    location_id stand_in;
    const struct mapping *mapping;
    struct jit_code *code;
    uint64_t address, time;
    enum address_role role;
};

bool late_names_advance(struct late_names *late, struct jit_code *code, uint64_t time)
{
    late->time = time;
    uint32_t epoch = (uint32_t)(time / EPOCH_NS);
    if (!code || !code->dump_path || code->epoch == epoch)
        return false;
    code->epoch = epoch;
    return true;
}

chain_id late_names_defer(struct late_names *late, const struct mapping *mapping,
                          struct jit_code *code, uint64_t address, enum address_role role)
{
    struct profile *profile = late->resolver->context.profile;
    size_t known = profile->locations.count;
    /* The two lines only keep the stand-ins of different programs and epochs apart. */
    struct function function = {.kind = FRAME_JIT, .start_line = code->number};
    location_id stand_in = profile_location_in(
        profile, &function,
        (struct location){.offset = address - (role == ADDRESS_RETURN), .line = code->epoch});
    if (stand_in >= known)
        ARRAY_PUSH(late->addresses,
                   (struct late_address){stand_in, mapping, code, address, late->time, role});
    return resolver_chain(late->resolver, stand_in, 0);
}

static location_id locate(struct resolver *resolver, const struct late_address *late)
{
    jit_code_advance(late->code, &resolver->context, late->time);
    chain_id chain = resolver_locate_compiled(resolver, late->mapping, late->code,
                                              late->address - (late->role == ADDRESS_RETURN));
    if (!chain)
        chain = resolver_locate(resolver, late->mapping, late->address, late->role);
    return resolver->chains.items[chain].location;
}

void late_names_finish(struct late_names *late)
{
    if (!late->addresses.count)
        return;
    const struct symbol_context *context = &late->resolver->context;
    size_t count = context->profile->locations.count;
    location_id *replacements = alloc_zeroed(count, sizeof *replacements);
    for (location_id id = 0; id < count; id++)
        replacements[id] = id;
    for (size_t i = 0; i < late->addresses.count; i++)
        replacements[late->addresses.items[i].stand_in] =
            locate(late->resolver, &late->addresses.items[i]);
    stack_inserter_wait(&context->collector->inserter);
    profile_replace_locations(context->profile, replacements, count);
    free(replacements);
    free(late->addresses.items);
}
