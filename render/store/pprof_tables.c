#include "render/store/pprof_tables.h"

#include <inttypes.h>

#include "aggregate/base/limits.h"
#include "aggregate/names/module_path.h"

struct located {
    location_id *frames; /* Innermost first. NULL until a sample uses it. */
    size_t count;
};

static void index_by_id(struct pprof_tables *tables)
{
    const Pprof__Profile *file = tables->file;
    for (uint32_t i = 0; i < file->n_mappings; i++)
        flat_table_put(&tables->mappings, file->mappings[i]->id, i + 1);
    for (uint32_t i = 0; i < file->n_functions; i++)
        flat_table_put(&tables->functions, file->functions[i]->id, i + 1);
    for (uint32_t i = 0; i < file->n_locations; i++)
        flat_table_put(&tables->locations, file->locations[i]->id, i + 1);
    tables->strings = arena_zeroed(&tables->arena, file->n_strings * sizeof *tables->strings);
    tables->located = arena_zeroed(&tables->arena, file->n_locations * sizeof *tables->located);
}

bool pprof_tables_read(struct pprof_tables *tables, struct span bytes, struct error *err)
{
    struct buffer rest = {0};
    struct cursor fields = cursor_little_endian(bytes);
    struct wire_field field;
    size_t offset = 0;
    for (; wire_next(&fields, &field); offset += field.whole.size)
        if (field.number != FIELD_SAMPLE)
            buffer_add_span(&rest, field.whole);
    tables->file = wire_unpack(&pprof__profile__descriptor, buffer_span(&rest), &tables->arena);
    buffer_free(&rest);
    /* Names come last, so the samples before a cut are of no use. */
    if (offset < bytes.size)
        return fail(err, "byte %zu: the profile is %s", offset,
                    fields.overrun ? "cut short" : "damaged");
    if (!tables->file || !tables->file->n_strings)
        return fail(err, "the profile's tables are damaged or missing");
    index_by_id(tables);
    return events_are_within_limit(tables->file->n_sample_types / 2, err);
}

void pprof_tables_free(struct pprof_tables *tables)
{
    flat_table_free(&tables->mappings);
    flat_table_free(&tables->functions);
    flat_table_free(&tables->locations);
    arena_free(&tables->arena);
}

const char *pprof_string(struct pprof_tables *tables, int64_t index)
{
    if ((uint64_t)index >= tables->file->n_strings) {
        tables->bad_index = true;
        return NULL;
    }
    if (!tables->strings[index] && tables->file->strings[index].len)
        tables->strings[index] =
            profile_text(tables->collector->profile, wire_span(tables->file->strings[index]));
    return tables->strings[index];
}

static const Pprof__Mapping *mapping_of(const struct pprof_tables *tables,
                                        const Pprof__Location *stored)
{
    uint32_t index = flat_table_get(&tables->mappings, stored->mapping);
    return index ? tables->file->mappings[index - 1] : NULL;
}

/* Fills in what all the lines of a location have in common. Returns its offset in the module. */
static uint64_t find_module(struct pprof_tables *tables, const Pprof__Location *stored,
                            struct function *function)
{
    const Pprof__Mapping *mapping = mapping_of(tables, stored);
    const char *path = mapping ? pprof_string(tables, mapping->path) : NULL;
    function->kind = tables->file->n_mappings ? FRAME_NATIVE : FRAME_ADDRESS;
    if (!path)
        return stored->address;
    struct module *module = module_for_path(tables->collector->profile, span_of(path),
                                            pprof_string(tables, mapping->build_id));
    if (pprof_string(tables, mapping->name))
        module->name = pprof_string(tables, mapping->name);
    function->module = module;
    function->kind = (uint16_t)frame_kind_for_path(span_of(path));
    return function->kind == FRAME_KERNEL ? stored->address
                                          : stored->address - mapping->start + mapping->offset;
}

/* 0 for what can be no line. V8's profiles have -1. */
static uint32_t line_number(int64_t number)
{
    return number > 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
}

static bool read_line(struct pprof_tables *tables, const Pprof__Line *line,
                      struct function *function, struct location *location)
{
    uint32_t index = flat_table_get(&tables->functions, line->function);
    if (!index)
        return false;
    const Pprof__Function *stored = tables->file->functions[index - 1];
    const char *file = pprof_string(tables, stored->file);
    bool starts_elsewhere = tables->file->saved && stored->has_start_file;
    function->name = pprof_string(tables, stored->system_name ? stored->system_name : stored->name);
    function->file = starts_elsewhere ? pprof_string(tables, stored->start_file) : file;
    function->start_line =
        line_number(starts_elsewhere ? stored->line_in_start_file : stored->start_line);
    if (function->kind == FRAME_ADDRESS && function->name)
        function->kind = FRAME_NATIVE;
    location->line = tables->collector->options->keep_lines ? line_number(line->line) : 0;
    location->file = location->line ? file : NULL;
    return true;
}

/* Our location for one line of pprof's, or for the whole of one that has no lines. */
static bool locate_line(struct pprof_tables *tables, const Pprof__Location *stored, size_t line,
                        location_id *id)
{
    struct profile *profile = tables->collector->profile;
    struct function function = {0};
    struct location location = {.inlined = line + 1 < stored->n_lines};
    uint64_t offset = find_module(tables, stored, &function);
    if (line < stored->n_lines && !read_line(tables, stored->lines[line], &function, &location))
        return false;
    uint32_t traits = line < stored->n_traits ? stored->traits[line] : UINT32_MAX;
    if (traits >> 3 < FRAME_GROUP) {
        function.kind = (uint16_t)(traits >> 3);
        function.ownership = traits >> 1 & 3;
        location.inlined = traits & 1;
    }
    if (!function.name &&
        (function.kind == FRAME_ADDRESS || tables->collector->options->keep_offsets))
        location.offset = offset;
    *id = profile_location_in(profile, &function, location);
    return true;
}

/* False if the address gets no name. In our own files an address is only there to be shown. */
static bool symbolize(struct pprof_tables *tables, const Pprof__Location *stored,
                      struct located *located)
{
    const Pprof__Mapping *mapping = mapping_of(tables, stored);
    if (stored->n_lines || tables->file->saved || !mapping ||
        !pprof_string(tables, mapping->path) || stored->address < mapping->start ||
        ((mapping->start || mapping->limit) && stored->address >= mapping->limit))
        return false;
    struct pprof_address address = {stored->address,
                                    mapping->start,
                                    mapping->limit,
                                    mapping->offset,
                                    pprof_string(tables, mapping->path),
                                    pprof_string(tables, mapping->build_id)};
    struct frame_span found = tables->symbolizer.locate(tables->symbolizer.context, &address);
    if (!found.depth || !profile_function_at(tables->collector->profile, found.frames[0])->name)
        return false;
    size_t size = found.depth * sizeof *found.frames;
    *located = (struct located){memcpy(arena_alloc(&tables->arena, size), found.frames, size),
                                found.depth};
    return true;
}

static bool locate(struct pprof_tables *tables, const Pprof__Location *location,
                   struct located *located, struct error *err)
{
    if (location->n_lines > MOST_INLINED)
        return fail(err, "location %" PRIu64 " has more inlined calls than the limit of %d",
                    location->id, MOST_INLINED);
    if (symbolize(tables, location, located))
        return true;
    located->count = location->n_lines ? location->n_lines : 1;
    located->frames = arena_alloc(&tables->arena, located->count * sizeof *located->frames);
    for (size_t line = located->count; line-- > 0;)
        if (!locate_line(tables, location, line, &located->frames[line]))
            return fail(err, "location %" PRIu64 " names a function that is not listed",
                        location->id);
    return true;
}

bool pprof_add_location(struct pprof_tables *tables, uint64_t id, struct frame_list *stack,
                        struct error *err)
{
    uint32_t index = flat_table_get(&tables->locations, id);
    if (!index)
        return fail(err, "location %" PRIu64 " is not listed", id);
    struct located *located = &tables->located[index - 1];
    if (!located->frames && !locate(tables, tables->file->locations[index - 1], located, err))
        return false;
    if (stack->count > DEEPEST_STACK)
        return fail(err, "the stack is deeper than the limit of %d frames", DEEPEST_STACK);
    for (size_t i = 0; i < located->count; i++)
        ARRAY_PUSH(*stack, located->frames[i]);
    return true;
}
