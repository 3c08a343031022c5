#include "src/input/xml/trace_xml.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

#include "aggregate/base/utf8.h"
#include "src/input/xml/trace_event.h"

enum { CHUNK = 1 << 16 };

struct xml_reader {
    struct reading *reading;
    xmlParserCtxt *parser;
    struct error *err;
    struct trace_event event;
    struct buffer name, value; /* For attributes that need unescaping. */
    size_t depth;
    bool in_event, failed, root_closed;
};

/* Removes a comment, declaration or processing instruction from the front of the text. */
static bool skip_markup(struct span *text, const char *opener, const char *closer)
{
    const char *end =
        span_starts(*text, opener) ? memmem(text->at, text->size, closer, strlen(closer)) : NULL;
    if (end)
        *text = span_trim(span_from(*text, (size_t)(end - text->at) + strlen(closer)));
    return end;
}

bool trace_xml_probe(struct span head)
{
    while (skip_markup(&head, "<!--", "-->") || skip_markup(&head, "<?", "?>"))
        continue;
    if (span_starts(head, "<!DOCTYPE"))
        return span_has(head, "<trace");
    return span_take(&head, "<trace") && head.size &&
           (is_space(head.at[0]) || strchr(">/", head.at[0]));
}

static size_t current_line(const struct xml_reader *reader)
{
    return (size_t)xmlSAX2GetLineNumber(reader->parser) + reader->reading->first_line - 1;
}

static void stop_on_error(struct xml_reader *reader)
{
    error_prefix(reader->err, "line %zu", current_line(reader));
    reader->failed = true;
    xmlStopParser(reader->parser);
}

/* libxml2 gives five pointers for each attribute: name, prefix, namespace, value and its end. As
 * entities are off, it leaves an ampersand escaped. `at` is NULL if there is no such attribute. */
static struct span attribute(const xmlChar **attributes, int count, const char *name,
                             struct buffer *scratch)
{
    for (; count > 0; count--, attributes += 5) {
        if (strcmp((const char *)attributes[0], name) != 0)
            continue;
        struct span value = {(const char *)attributes[3], (size_t)(attributes[4] - attributes[3])};
        if (!memchr(value.at, '&', value.size))
            return value;
        for (scratch->size = 0; value.size;) {
            buffer_add_char(scratch, value.at[0]);
            if (!span_take(&value, "&#38;"))
                value = span_from(value, 1);
        }
        return buffer_span(scratch);
    }
    return (struct span){0};
}

static void on_start(void *context, const xmlChar *tag, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int count, int defaulted,
                     const xmlChar **attributes)
{
    (void)prefix, (void)uri, (void)namespace_count, (void)namespaces;
    struct xml_reader *reader = context;
    if (reader->failed)
        return;
    struct span element = span_of((const char *)tag);
    count -= defaulted; /* Those would come from a DTD. */
    struct span name = attribute(attributes, count, "name", &reader->name);
    bool ok = true;
    if (reader->depth++ == 0) {
        ok = span_is(element, "trace") ||
             fail(reader->err, "expected <trace>, found <%.*s>", SPAN_QUOTED(element));
    } else if (span_is(element, "event")) {
        ok = reader->in_event
                 ? fail(reader->err, "an event starts inside another")
                 : trace_event_begin(&reader->event, name,
                                     attribute(attributes, count, "timestamp", &reader->value),
                                     reader->err);
        reader->in_event = true;
    } else if (reader->in_event && span_is(element, "field")) {
        ok = trace_event_add_field(&reader->event, name,
                                   attribute(attributes, count, "value", &reader->value),
                                   reader->err);
    }
    if (!ok)
        stop_on_error(reader);
}

static void on_end(void *context, const xmlChar *tag, const xmlChar *prefix, const xmlChar *uri)
{
    (void)prefix, (void)uri;
    struct xml_reader *reader = context;
    if (reader->failed)
        return;
    reader->root_closed = --reader->depth == 0;
    if (reader->in_event && strcmp((const char *)tag, "event") == 0) {
        reader->in_event = false;
        if (!trace_event_end(&reader->event, reader->err))
            stop_on_error(reader);
    }
}

// NOLINTBEGIN(readability-non-const-parameter): libxml2 fixes the signature.
static void on_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *content)
{
    (void)type, (void)public_id, (void)system_id, (void)content;
    struct xml_reader *reader = context;
    error_set(reader->err, "the entity '%s' is declared, and entities are never expanded",
              (const char *)name);
    stop_on_error(reader);
}

// NOLINTEND(readability-non-const-parameter)

/* Newer libxml2 passes the error as const, which only the cast at the point of use can bridge. */
static void on_error(void *context, const xmlError *problem)
{
    struct xml_reader *reader = context;
    bool is_fatal = problem->level == XML_ERR_FATAL || problem->code == XML_WAR_UNDECLARED_ENTITY;
    if (!is_fatal || reader->failed || reader->root_closed)
        return;
    struct span message = span_of(problem->message ? problem->message : "not well-formed XML");
    message = span_split(&message, '\n');
    error_set(reader->err, "line %zu: %.*s",
              (size_t)problem->line + reader->reading->first_line - 1, (int)message.size,
              message.at);
    reader->failed = true;
}

/* A declared UTF-16 was undone before the text came here. Any other encoding is libxml2's job. */
static bool declares_legacy_encoding(struct span text)
{
    struct span declaration = span_split(&text, '>');
    return span_starts(declaration, "<?xml") && span_has(declaration, "encoding") &&
           !span_has(declaration, "UTF-") && !span_has(declaration, "utf-");
}

/* Takes whole characters up to the chunk size. Stray Latin-1 bytes, which would end the parse,
 * are made UTF-8 in `scratch`. */
static struct span take_chunk(struct span *text, bool mend, struct buffer *scratch)
{
    size_t size = text->size < CHUNK ? text->size : CHUNK;
    uint8_t high_bits = 0;
    for (size_t i = 0; i < size; i++)
        high_bits |= (uint8_t)text->at[i];
    struct span chunk = span_head(*text, size);
    if (!mend || high_bits < 0x80) {
        *text = span_from(*text, size);
        return chunk;
    }
    for (scratch->size = 0; text->size && scratch->size < CHUNK;)
        utf8_add(scratch, utf8_take(text));
    return buffer_span(scratch);
}

static bool check_what_follows(struct xml_reader *reader)
{
    struct span text = reader->reading->bytes;
    const char *end = memmem(text.at, text.size, "</trace>", strlen("</trace>"));
    struct span rest =
        end ? span_trim(span_from(text, (size_t)(end - text.at) + strlen("</trace>")))
            : span_of("");
    while (skip_markup(&rest, "<!--", "-->"))
        continue;
    if (span_has(rest, "<event"))
        return fail(reader->err, "line %zu: more events follow the end of the trace",
                    current_line(reader));
    if (rest.size)
        collector_note(reader->reading->collector, span_trim(span_split(&rest, '\n')),
                       "ignored the text after the trace, starting with");
    return true;
}

static bool parse(struct xml_reader *reader)
{
    struct span text = reader->reading->bytes;
    bool legacy = declares_legacy_encoding(text);
    xmlCtxtUseOptions(reader->parser, XML_PARSE_NONET | (legacy ? 0 : XML_PARSE_IGNORE_ENC));
    struct buffer scratch = {0};
    size_t released = 0;
    while (text.size && !reader->failed && !reader->root_closed) {
        struct span chunk = take_chunk(&text, !legacy, &scratch);
        xmlParseChunk(reader->parser, chunk.at, (int)chunk.size, false);
        reading_release(reader->reading->file, text.at, &released);
    }
    buffer_free(&scratch);
    if (reader->failed)
        return false;
    /* What fails only once the parser is told that no more will come is a text that was cut. */
    xmlParseChunk(reader->parser, NULL, 0, true);
    if (reader->root_closed)
        return (reader->parser->wellFormed && !text.size) || check_what_follows(reader);
    if (!reader->depth || span_ends(span_trim(reader->reading->bytes), "</trace>"))
        return reader->failed ? false
                              : fail(reader->err, "line %zu: the trace is not well-formed",
                                     current_line(reader));
    collector_cut_short(reader->reading->collector, "it ends on line %zu, before </trace>",
                        current_line(reader));
    return true;
}

bool trace_xml_read(struct reading *reading, struct error *err)
{
    xmlSAXHandler handlers = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .entityDecl = on_entity,
        .serror = (xmlStructuredErrorFunc)on_error,
    };
    struct record_log log = {0};
    struct xml_reader reader = {
        .reading = reading, .err = err, .event = {.profile = reading->profile, .log = &log}};
    reader.parser = xmlCreatePushParserCtxt(&handlers, &reader, NULL, 0, NULL);
    if (!reader.parser)
        alloc_failed();
    bool ok = parse(&reader) && record_log_replay(&log, reading, err);
    xmlFreeDoc(reader.parser->myDoc);
    xmlFreeParserCtxt(reader.parser);
    record_log_discard(&log);
    trace_event_free(&reader.event);
    buffer_free(&reader.name);
    buffer_free(&reader.value);
    return ok;
}
