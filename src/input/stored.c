#include "src/input/stored.h"

#include "render/store/embedded.h"
#include "render/store/pprof.h"
#include "src/input/foreign.h"

bool stored_pprof_read(struct reading *reading, struct error *err)
{
    return pprof_read(reading->bytes, reading->collector, err);
}

bool stored_svg_probe(struct span head)
{
    struct span line = span_split(&head, '\n');
    struct span start = span_starts(line, "<?xml") ? span_trim(head) : line;
    if (span_starts(line, "<!DOCTYPE html"))
        return span_has(head, "<svg id=\"flamefold\"") && !span_has(head, DIFFERENTIAL_MARK);
    return span_starts(start, "<svg id=\"flamefold\"") &&
           !span_has(span_split(&start, '>'), DIFFERENTIAL_MARK);
}

bool stored_svg_read(struct reading *reading, struct error *err)
{
    struct span text = reading->bytes;
    const char *found = memmem(text.at, text.size, EMBEDDED_OPENER, strlen(EMBEDDED_OPENER));
    if (!found)
        return fail(err, "this graph holds no profile: it was drawn with --no-embed or too small a "
                         "--max-size, or is cut short");
    return embedded_read(span_from(text, (size_t)(found - text.at)), reading->collector, err) ||
           fail_within(err, "byte %zu", (size_t)(found - reading->file->bytes.at));
}
