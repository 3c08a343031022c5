#include "render/speedscope/speedscope.h"

#include <inttypes.h>
#include <stdlib.h>

#include "aggregate/model/walk.h"
#include "render/common/escape.h"

static void write_frames(const struct view *view, const uint32_t *order, size_t count,
                         struct buffer *out, FILE *stream)
{
    for (size_t i = 0; i < count; i++) {
        const struct shown_function *function = view->frames.functions.items[order[i]];
        buffer_printf(out, "%s{\"name\":", i ? ",\n" : "");
        escape_json(out, span_of(function->name));
        if (function->module) {
            buffer_add_text(out, ",\"file\":");
            escape_json(out, span_of(function->module));
        }
        buffer_add_char(out, '}');
        buffer_spill(out, stream);
    }
}

/* Lists in `order` the functions that the stacks use, and returns how many. */
static size_t write_stacks(const struct view *view, uint32_t *order, struct buffer *out,
                           FILE *stream)
{
    uint32_t *ranks = frames_ranks(&view->frames),
             *numbers = alloc_zeroed(view->frames.functions.count, sizeof *numbers), used = 0;
    struct buffer stack = {0}, weights = {0};
    struct walk walk = walk_begin(&view->tree, ranks);
    while (walk_next(&walk)) {
        uint32_t function = view_function_index(view, walk.node);
        if (!walk.entering) {
            struct span callers, last;
            span_split_last(buffer_span(&stack), ",", &callers, &last);
            stack.size = callers.size;
            continue;
        }
        if (!numbers[function]) {
            order[used] = function;
            numbers[function] = ++used;
        }
        buffer_printf(&stack, ",%" PRIu32, numbers[function] - 1);
        if (tree_self(&view->tree, walk.node).weight) {
            buffer_printf(out, "%s[%s]", weights.size ? ",\n" : "", buffer_text(&stack) + 1);
            buffer_printf(&weights, "%s%" PRIu64, weights.size ? "," : "",
                          tree_self(&view->tree, walk.node).weight);
            buffer_spill(out, stream);
        }
    }
    buffer_printf(out, "],\n\"weights\":[%s", buffer_text(&weights));
    walk_end(&walk);
    buffer_free(&stack);
    buffer_free(&weights);
    free(numbers);
    free(ranks);
    return used;
}

void speedscope_write(const struct view *view, FILE *stream)
{
    bool has_unit = view->unit == UNIT_NANOSECONDS || view->unit == UNIT_BYTES;
    const char *unit = has_unit ? unit_name(view->unit) : "none";
    struct buffer name = {0}, pending = {0}, *out = &pending;
    buffer_add_text(&name, view->event.name ? view->event.name : UNNAMED_EVENT);
    buffer_add_text(&name, profile_is_incomplete(view->profile) ? " (incomplete recording)" : "");
    buffer_add_text(out, "{\"$schema\":\"https://www.speedscope.app/"
                         "file-format-schema.json\",\"exporter\":\"flamefold\",\n"
                         "\"profiles\":[{\"type\":\"sampled\",\"name\":");
    escape_json(out, buffer_span(&name));
    buffer_free(&name);
    buffer_printf(out, ",\"unit\":\"%s\",\"startValue\":0,\"endValue\":%" PRIu64 ",\n\"samples\":[",
                  unit, view->total.weight);
    uint32_t *order = alloc_zeroed(view->frames.functions.count, sizeof *order);
    size_t used = write_stacks(view, order, out, stream);
    buffer_add_text(out, "]}],\n\"shared\":{\"frames\":[");
    write_frames(view, order, used, out, stream);
    buffer_add_text(out, "]}}\n");
    buffer_flush(out, stream);
    buffer_free(out);
    free(order);
}
