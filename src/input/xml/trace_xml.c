#include "src/input/xml/trace_xml.h"

#include "src/input/xml/stream.h"
#include "src/input/xml/trace_event.h"

struct trace_reader {
    struct trace_event event;
    struct buffer name, value; /* For attributes that need unescaping. */
    bool in_event;
};

bool trace_xml_probe(struct span head)
{
    while (xml_skip_markup(&head, "<!--", "-->") || xml_skip_markup(&head, "<?", "?>"))
        continue;
    if (span_starts(head, "<!DOCTYPE"))
        return span_has(head, "<trace");
    return span_take(&head, "<trace") && head.size &&
           (is_space(head.at[0]) || strchr(">/", head.at[0]));
}

static bool start_element(struct xml_stream *stream, const struct xml_element *element)
{
    struct trace_reader *reader = stream->context;
    struct span name = xml_attribute(element, NULL, "name", &reader->name);
    if (stream->depth == 0)
        return span_is(element->name, "trace") ||
               fail(stream->err, "expected <trace>, found <%.*s>", SPAN_QUOTED(element->name));
    if (reader->in_event && span_is(element->name, "field"))
        return trace_event_add_field(&reader->event, name,
                                     xml_attribute(element, NULL, "value", &reader->value),
                                     stream->err);
    if (!span_is(element->name, "event"))
        return true;
    if (reader->in_event)
        return fail(stream->err, "an event starts inside another");
    reader->in_event = true;
    return trace_event_begin(&reader->event, name,
                             xml_attribute(element, NULL, "timestamp", &reader->value),
                             stream->err);
}

static bool end_element(struct xml_stream *stream, struct span name)
{
    struct trace_reader *reader = stream->context;
    if (!reader->in_event || !span_is(name, "event"))
        return true;
    reader->in_event = false;
    return trace_event_end(&reader->event, stream->err);
}

static bool check_what_follows(struct xml_stream *stream)
{
    struct span text = stream->reading->bytes;
    const char *end = memmem(text.at, text.size, "</trace>", strlen("</trace>"));
    struct span rest =
        end ? span_trim(span_from(text, (size_t)(end - text.at) + strlen("</trace>")))
            : span_of("");
    while (xml_skip_markup(&rest, "<!--", "-->"))
        continue;
    if (span_has(rest, "<event"))
        return fail(stream->err, "line %zu: more events follow the end of the trace",
                    stream->last_line);
    if (rest.size)
        collector_note(stream->reading->collector, span_trim(span_split(&rest, '\n')),
                       "ignored the text after the trace, starting with");
    return true;
}

static bool check_end(struct xml_stream *stream)
{
    if (stream->root_closed)
        return stream->nothing_follows || check_what_follows(stream);
    if (!stream->depth || span_ends(span_trim(stream->reading->bytes), "</trace>"))
        return !stream->failed &&
               fail(stream->err, "line %zu: the trace is not well-formed", stream->last_line);
    collector_cut_short(stream->reading->collector, "it ends on line %zu, before </trace>",
                        stream->last_line);
    return true;
}

bool trace_xml_read(struct reading *reading, struct error *err)
{
    struct record_log log = {.spool.may_use_thread = reading->collector->options->jobs > 1};
    struct trace_reader reader = {.event = {.profile = reading->profile, .log = &log}};
    struct xml_stream stream = {.reading = reading,
                                .err = err,
                                .context = &reader,
                                .start = start_element,
                                .end = end_element};
    bool ok = xml_parse(&stream) && check_end(&stream) && record_log_replay(&log, reading, err);
    record_log_discard(&log);
    trace_event_free(&reader.event);
    buffer_free(&reader.name);
    buffer_free(&reader.value);
    return ok;
}
