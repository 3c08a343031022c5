#include "render/store/pprof_tables.h"

#include <inttypes.h>
#include <stdlib.h>

#include "aggregate/base/limits.h"
#include "aggregate/names/module_path.h"

enum { FIELD_SAMPLE = 2 };

struct located {
    frame_id *frames; /* NULL until a sample uses it. */
    frame_id as_leaf; /* The innermost, with its line. */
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

/* What all the frames of a location have in common. */
static struct frame frame_in_module(struct pprof_tables *tables, const Pprof__Location *location)
{
    struct frame frame = {.offset = location->address,
                          .kind = tables->file->n_mappings ? FRAME_NATIVE : FRAME_ADDRESS};
    uint32_t index = flat_table_get(&tables->mappings, location->mapping);
    const Pprof__Mapping *mapping = index ? tables->file->mappings[index - 1] : NULL;
    const char *path = mapping ? pprof_string(tables, mapping->path) : NULL;
    if (path) {
        struct module *module = module_for_path(tables->collector->profile, span_of(path),
                                                pprof_string(tables, mapping->build_id));
        if (pprof_string(tables, mapping->name))
            module->name = pprof_string(tables, mapping->name);
        frame.module = module;
        frame.kind = (uint16_t)frame_kind_for_path(span_of(path));
        if (frame.kind != FRAME_KERNEL)
            frame.offset += mapping->offset - mapping->start;
    }
    return frame;
}

static bool describe_frame(struct pprof_tables *tables, const Pprof__Location *location,
                           size_t line, struct frame *frame, struct error *err)
{
    *frame = frame_in_module(tables, location);
    if (line < location->n_lines) {
        uint32_t index = flat_table_get(&tables->functions, location->lines[line]->function);
        if (!index)
            return fail(err, "location %" PRIu64 " names a function that is not listed",
                        location->id);
        const Pprof__Function *function = tables->file->functions[index - 1];
        frame->name =
            pprof_string(tables, function->system_name ? function->system_name : function->name);
        frame->file = pprof_string(tables, function->file);
        frame->inlined = line + 1 < location->n_lines;
        frame->kind = frame->kind == FRAME_ADDRESS && frame->name ? FRAME_NATIVE : frame->kind;
    }
    uint32_t traits = line < location->n_traits ? location->traits[line] : UINT32_MAX;
    if (traits >> 3 < FRAME_GROUP) {
        frame->kind = (uint16_t)(traits >> 3);
        frame->ownership = traits >> 1 & 3;
        frame->inlined = traits & 1;
    }
    if (frame->name || !(frame->kind == FRAME_ADDRESS || tables->collector->options->keep_offsets))
        frame->offset = 0;
    return true;
}

static bool locate(struct pprof_tables *tables, const Pprof__Location *location,
                   struct located *located, struct error *err)
{
    struct profile *profile = tables->collector->profile;
    if (location->n_lines > MOST_INLINED)
        return fail(err, "location %" PRIu64 " has more inlined calls than the limit of %d",
                    location->id, MOST_INLINED);
    located->count = location->n_lines ? location->n_lines : 1;
    located->frames = arena_alloc(&tables->arena, located->count * sizeof *located->frames);
    struct frame frame;
    for (size_t line = located->count; line-- > 0;) {
        if (!describe_frame(tables, location, line, &frame, err))
            return false;
        located->frames[line] = located->as_leaf = profile_frame(profile, &frame);
    }
    if (location->n_lines && tables->collector->options->keep_lines) {
        frame.line = (uint32_t)location->lines[0]->line;
        located->as_leaf = profile_frame(profile, &frame);
    }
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
    for (size_t i = 0; i < located->count; i++) {
        frame_id frame = stack->count ? located->frames[i] : located->as_leaf;
        ARRAY_PUSH(*stack, frame);
    }
    return true;
}
