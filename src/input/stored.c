#include "src/input/stored.h"

#include "aggregate/names/module_path.h"
#include "render/store/embedded.h"
#include "render/store/pprof.h"
#include "src/input/foreign.h"

/* pprof's producers have moved a caller's address back into its call already. */
static struct frame_span locate_address(void *symbolizer, const struct pprof_address *at)
{
    struct span path = span_of(at->path);
    struct mmap_record mapping = {
        .start = at->start,
        .size = at->limit - at->start,
        .offset = at->offset,
        .path = path,
        .build_id = build_id_from_hex(span_of(at->build_id ? at->build_id : "")),
        .mode = frame_kind_for_path(path) == FRAME_KERNEL ? MODE_KERNEL : MODE_USER,
        .executable = true};
    /* A producer that does not know the mapping gives none, or all of memory. */
    if (!at->start && !at->offset && (!at->limit || at->limit >= INT64_MAX))
        mapping.placement = PLACED_AS_LINKED;
    return symbolizer_locate(symbolizer, &mapping, at->address);
}

bool stored_pprof_read(struct reading *reading, struct error *err)
{
    return pprof_read(reading->bytes, reading->collector,
                      (struct pprof_symbolizer){locate_address, reading->symbolizer}, err);
}

bool stored_svg_probe(struct span head)
{
    struct span line = span_split(&head, '\n');
    struct span start = span_starts(line, "<?xml") ? span_trim(head) : line;
    if (span_starts(line, "<!DOCTYPE html"))
        return span_has(head, EMBEDDED_OPENER) ||
               (span_has(head, "<svg id=\"flamefold\"") && !span_has(head, DIFFERENTIAL_MARK) &&
                !span_has(head, "<metadata id=\"flamefold-comparison\""));
    return span_starts(start, "<svg id=\"flamefold\"") &&
           !span_has(span_split(&start, '>'), DIFFERENTIAL_MARK);
}

bool stored_svg_read(struct reading *reading, struct error *err)
{
    struct span text = reading->bytes;
    const char *found = memmem(text.at, text.size, EMBEDDED_OPENER, strlen(EMBEDDED_OPENER));
    if (!found)
        return fail(err,
                    "this graph holds no profile: it was drawn with --no-embed, or is cut short");
    return embedded_read(span_from(text, (size_t)(found - text.at)), reading->collector, err) ||
           fail_within(err, "byte %zu", (size_t)(found - reading->file->bytes.at));
}
