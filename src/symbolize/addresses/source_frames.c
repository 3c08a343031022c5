#include "src/symbolize/addresses/source_frames.h"

#include "aggregate/names/own_code.h"

static struct debug_info *debug_info_of(const struct resolver *resolver, struct image *image)
{
    return resolver->context.collector->options->skip_debug_info ? NULL : image_debug_info(image);
}

static void set_start(const struct resolver *resolver, struct function *function,
                      struct source_line start)
{
    function->file = profile_copy_text(resolver->context.profile, start.file);
    function->start_line = start.line;
}

/* Puts a location on top of `caller`, which is 0 for a function that is not inlined. */
static chain_id add_location(struct resolver *resolver, const struct function *function,
                             struct source_line at, chain_id caller)
{
    struct profile *profile = resolver->context.profile;
    struct location location = {
        .file = profile_copy_text(profile, at.file), .line = at.line, .inlined = caller != 0};
    return resolver_chain(resolver, profile_location_in(profile, function, location), caller);
}

/* All that an address's chain depends on. Many addresses have the same, and so share the work. */
struct source_place {
    struct function function;
    const struct scope *scope;
    const char *file;
    uint32_t line;
    chain_id chain; /* What comes before is the key. */
};

/* The function holds the code, and the calls that are inlined at the place go on top of it. Each is
 * at the line of the call that is inlined into it, and the innermost at the place's. */
static chain_id chain_of_place(struct resolver *resolver, struct debug_info *info,
                               const struct source_place *place)
{
    struct function function = place->function;
    function.name = profile_copy_text(resolver->context.profile, function.name);
    resolver->scopes.count = 0;
    for (const struct scope *scope = place->scope; scope; scope = scope->outer)
        ARRAY_PUSH(resolver->scopes, scope);
    const struct scope *const *scopes = resolver->scopes.items;
    const struct collect_options *options = resolver->context.collector->options;
    /* Source files are costly: to list those of a compilation unit, libdw 0.188 runs and sorts
     * the unit's whole line program. */
    bool wants_files = options->keep_library_files || !function_is_in_library(&function);
    chain_id chain = 0;
    for (size_t i = resolver->scopes.count; i-- > 0;) {
        if (chain && !scopes[i]->name)
            continue;
        if (chain || !function.name)
            function.name = profile_copy_text(resolver->context.profile, scopes[i]->name);
        if (wants_files)
            set_start(resolver, &function, debug_info_start_line(info, scopes[i]));
        struct source_line at = {place->file, place->line};
        if (options->keep_lines && i)
            at = debug_info_call_line(info, scopes[i - 1]);
        chain = add_location(resolver, &function, at, chain);
    }
    return chain;
}

static chain_id locate_in_debug_info(struct resolver *resolver, const struct function *function,
                                     struct debug_info *info, uint64_t address)
{
    const struct scope *scope = debug_info_scope(info, address);
    if (!scope)
        return 0;
    struct source_line at = {0};
    if (resolver->context.collector->options->keep_lines)
        at = debug_info_line(info, address);
    struct source_place key = {*function, scope, at.file, at.line, 0};
    struct source_place *place = registry_intern(&resolver->source_places, &key,
                                                 offsetof(struct source_place, chain), sizeof key);
    if (!place->chain)
        place->chain = chain_of_place(resolver, info, place);
    return place->chain;
}

static const char *text_or_null(const struct resolver *resolver, struct span text)
{
    return text.size ? profile_text(resolver->context.profile, text) : NULL;
}

static chain_id locate_in_go_table(struct resolver *resolver, struct function function,
                                   struct code_site site)
{
    const struct collect_options *options = resolver->context.collector->options;
    struct go_frames *frames = &resolver->go_frames;
    go_table_locate(image_go_table(site.image), site.address, frames);
    chain_id chain = 0;
    for (size_t i = frames->count; i-- > 0;) {
        const struct go_frame *frame = &frames->items[i];
        function.name = chain || !function.name
                            ? text_or_null(resolver, frame->name)
                            : profile_copy_text(resolver->context.profile, function.name);
        if (options->skip_debug_info)
            return add_location(resolver, &function, (struct source_line){0}, 0);
        function.file = text_or_null(resolver, frame->start_file);
        function.start_line = frame->start_line;
        struct source_line at = {0};
        if (options->keep_lines && frame->line)
            at = (struct source_line){text_or_null(resolver, frame->file), frame->line};
        chain = add_location(resolver, &function, at, chain);
    }
    return chain;
}

chain_id source_frames_at(struct resolver *resolver, const struct function *function,
                          struct code_site site)
{
    struct debug_info *info = debug_info_of(resolver, site.image);
    chain_id chain = info ? locate_in_debug_info(resolver, function, info, site.address) : 0;
    return chain ? chain : locate_in_go_table(resolver, *function, site);
}
