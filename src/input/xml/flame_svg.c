#include "src/input/xml/flame_svg.h"

#include <math.h>
#include <stdlib.h>

#include "src/input/folded/frames.h"
#include "src/input/folded/weight.h"
#include "src/input/xml/drawn_frames.h"
#include "src/input/xml/stream.h"

struct svg_reader {
    struct named_frames frames;
    struct drawn_frames drawn;
    struct buffer title, label, scratch;
    bool has_title, differential;
    bool awaits_label; /* The last frame's title was the user's own, and does not name it. */
    size_t retitled;
};

bool flame_svg_probe(struct span head)
{
    while (xml_skip_markup(&head, "<!--", "-->") || xml_skip_markup(&head, "<?", "?>") ||
           xml_skip_markup(&head, "<!DOCTYPE svg", ">"))
        continue;
    return span_starts(head, "<svg") && (span_has(head, "%)</title>") || span_has(head, "%)')\""));
}

/* With a comma between thousands. */
static bool parse_count(struct svg_reader *reader, struct span count, struct decimal *weight)
{
    reader->scratch.size = 0;
    for (size_t i = 0; i < count.size; i++)
        buffer_add(&reader->scratch, &count.at[i], count.at[i] != ',');
    return weight_parse(buffer_span(&reader->scratch), weight);
}

/* "name (1,234 samples, 12.3%)". A differential graph has "; +1.2%" before the bracket, and an
 * early one "-2 sample weight, " before the count. */
static bool parse_title(struct svg_reader *reader, struct span *name, struct decimal *weight)
{
    struct span figures, share, change, amount;
    if (!span_split_last(buffer_span(&reader->title), ", ", &figures, &share) ||
        !span_ends(span_trim(share), "%)"))
        return false;
    /* The unit is the user's word, and may have brackets of its own. */
    for (*name = figures; span_split_last(*name, " (", name, &amount);) {
        amount = span_from(figures, (size_t)(amount.at - figures.at));
        bool has_change = span_split_last(amount, " sample weight, ", &change, &amount);
        if (!parse_count(reader, span_word(&amount), weight))
            continue;
        reader->differential |= has_change || span_has(share, ";");
        reader->drawn.unit_text = profile_text(reader->frames.profile, span_trim(amount));
        return true;
    }
    return false;
}

/* NAN if the attribute is missing or no number. */
static double length_of(struct svg_reader *reader, const struct xml_element *element,
                        const char *prefix, const char *name, double *slack)
{
    struct span text = span_trim(xml_attribute(element, prefix, name, &reader->scratch));
    struct decimal number;
    double sign = span_take(&text, "-") ? -1 : 1;
    *slack = prefix ? 0 : span_take_suffix(&text, "%") ? 0.0002 : 0.11;
    return weight_parse(text, &number) ? sign * (double)number.digits / pow(10, number.decimals)
                                       : NAN;
}

static bool add_frame(struct xml_stream *stream, const struct xml_element *rect)
{
    struct svg_reader *reader = stream->context;
    struct drawn_frame frame = {.line = xml_line(stream)};
    struct span name = {0};
    frame.has_weight = parse_title(reader, &name, &frame.weight);
    frame.y = length_of(reader, rect, NULL, "y", &frame.slack);
    /* inferno also gives the exact edges, in units of weight. */
    const char *exact = isnan(length_of(reader, rect, "fg", "x", &frame.slack)) ? NULL : "fg";
    frame.left = length_of(reader, rect, exact, "x", &frame.slack);
    double width = length_of(reader, rect, exact, exact ? "w" : "width", &frame.slack);
    frame.right = frame.left + width;
    if (!isfinite(frame.right + frame.y) || width < 0)
        return fail(stream->err, "the frame '%.*s' has no place",
                    SPAN_QUOTED(buffer_span(&reader->title)));
    frame.is_all =
        frame.has_weight && (span_is(name, "all") || span_is(name, "all samples") || !name.size);
    frame.frame = named_frames_get(&reader->frames, frame.has_weight ? name : span_of(""));
    ARRAY_PUSH(reader->drawn, frame);
    reader->awaits_label = !frame.has_weight;
    reader->retitled += !frame.has_weight;
    return true;
}

/* Before there were titles, a frame or its group had onmouseover="s('TITLE')". */
static void take_title_from_script(struct svg_reader *reader, const struct xml_element *element)
{
    struct span call = xml_attribute(element, NULL, "onmouseover", &reader->scratch);
    if (!span_take(&call, "s('") || !span_take_suffix(&call, "')"))
        return;
    reader->title.size = 0;
    buffer_add_span(&reader->title, call);
    reader->has_title = true;
}

static bool start_element(struct xml_stream *stream, const struct xml_element *element)
{
    struct svg_reader *reader = stream->context;
    bool is_rect = span_is(element->name, "rect");
    if (span_is(element->name, "title") && stream->depth > 1) {
        reader->title.size = 0;
        reader->has_title = true;
        stream->text = &reader->title;
    } else if (span_is(element->name, "text") && reader->awaits_label) {
        reader->label.size = 0;
        stream->text = &reader->label;
    } else if (span_is(element->name, "g") || (is_rect && !reader->has_title)) {
        take_title_from_script(reader, element);
    }
    if (!is_rect || !reader->has_title)
        return true;
    reader->has_title = false;
    return add_frame(stream, element);
}

static bool end_element(struct xml_stream *stream, struct span name)
{
    struct svg_reader *reader = stream->context;
    if (stream->text == &reader->label)
        reader->drawn.items[reader->drawn.count - 1].frame =
            named_frames_get(&reader->frames, span_trim(buffer_span(&reader->label)));
    stream->text = NULL;
    if (span_is(name, "g") || span_is(name, "a"))
        reader->has_title = reader->awaits_label = false;
    return true;
}

static void report(const struct svg_reader *reader, struct collector *collector)
{
    collector_note(collector, NO_QUOTE,
                   "rebuilt from a picture: frames that were too narrow to be drawn are missing, "
                   "and count for their callers");
    if (reader->differential)
        collector_note(
            collector, NO_QUOTE,
            "this is a differential graph, and only the side that gave its widths is read");
    if (reader->retitled)
        collector_warn(collector, NO_QUOTE,
                       "%zu titles were replaced, as by --nameattr, so those frames are weighed by "
                       "their widths and named by their labels, which may be cut short or missing",
                       reader->retitled);
}

bool flame_svg_read(struct reading *reading, struct error *err)
{
    struct svg_reader reader = {.frames.profile = reading->profile};
    struct xml_stream stream = {.reading = reading,
                                .err = err,
                                .context = &reader,
                                .start = start_element,
                                .end = end_element};
    bool ok = xml_parse(&stream) &&
              (stream.root_closed ||
               fail(err, "line %zu: the graph is cut short, and its frames come in no order",
                    stream.last_line)) &&
              drawn_frames_collect(&reader.drawn, reading->collector, err);
    report(&reader, reading->collector);
    named_frames_free(&reader.frames);
    buffer_free(&reader.title);
    buffer_free(&reader.label);
    buffer_free(&reader.scratch);
    free(reader.drawn.items);
    return ok;
}
