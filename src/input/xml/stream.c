#include "src/input/xml/stream.h"

#include <libxml/SAX2.h>

#include "aggregate/base/utf8.h"

enum { MOST_NESTING = 256, CHUNK = 1 << 16 };

bool xml_skip_markup(struct span *text, const char *opener, const char *closer)
{
    const char *end =
        span_starts(*text, opener) ? memmem(text->at, text->size, closer, strlen(closer)) : NULL;
    if (end)
        *text = span_trim(span_from(*text, (size_t)(end - text->at) + strlen(closer)));
    return end;
}

size_t xml_line(const struct xml_stream *stream)
{
    return (size_t)xmlSAX2GetLineNumber(stream->parser) + stream->reading->first_line - 1;
}

static void stop_on_error(struct xml_stream *stream)
{
    error_prefix(stream->err, "line %zu", xml_line(stream));
    stream->failed = true;
    xmlStopParser(stream->parser);
}

/* libxml2 gives five pointers for each attribute: name, prefix, namespace, value and its end. As
 * entities are off, it leaves an ampersand escaped. */
struct span xml_attribute(const struct xml_element *element, const char *prefix, const char *name,
                          struct buffer *scratch)
{
    const xmlChar **attributes = element->attributes;
    for (int count = element->count; count > 0; count--, attributes += 5) {
        if (strcmp((const char *)attributes[0], name) != 0 || !prefix != !attributes[1] ||
            (prefix && strcmp((const char *)attributes[1], prefix) != 0))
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
    struct xml_stream *stream = context;
    /* The defaulted attributes would come from a DTD. */
    struct xml_element element = {span_of((const char *)tag), attributes, count - defaulted};
    if (!stream->failed &&
        !(stream->depth < MOST_NESTING
              ? stream->start(stream, &element)
              : fail(stream->err, "elements are nested more than %d deep", MOST_NESTING)))
        stop_on_error(stream);
    stream->depth++;
}

static void on_end(void *context, const xmlChar *tag, const xmlChar *prefix, const xmlChar *uri)
{
    (void)prefix, (void)uri;
    struct xml_stream *stream = context;
    if (stream->failed)
        return;
    stream->root_closed = --stream->depth == 0;
    if (!stream->end(stream, span_of((const char *)tag)))
        stop_on_error(stream);
}

static void on_text(void *context, const xmlChar *text, int size)
{
    struct xml_stream *stream = context;
    if (stream->text)
        buffer_add(stream->text, text, (size_t)size);
}

// NOLINTBEGIN(readability-non-const-parameter): libxml2 fixes the signature.
static void on_entity(void *context, const xmlChar *name, int type, const xmlChar *public_id,
                      const xmlChar *system_id, xmlChar *content)
{
    (void)type, (void)public_id, (void)system_id, (void)content;
    struct xml_stream *stream = context;
    error_set(stream->err, "the entity '%s' is declared, and entities are never expanded",
              (const char *)name);
    stop_on_error(stream);
}

// NOLINTEND(readability-non-const-parameter)

/* Newer libxml2 passes the error as const, which only the cast at the point of use can bridge. */
static void on_error(void *context, const xmlError *problem)
{
    struct xml_stream *stream = context;
    bool is_fatal = problem->level == XML_ERR_FATAL || problem->code == XML_WAR_UNDECLARED_ENTITY;
    if (!is_fatal || stream->failed || stream->root_closed)
        return;
    struct span message = span_of(problem->message ? problem->message : "not well-formed XML");
    message = span_split(&message, '\n');
    error_set(stream->err, "line %zu: %.*s",
              (size_t)problem->line + stream->reading->first_line - 1, (int)message.size,
              message.at);
    stream->failed = true;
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
    struct span chunk = span_head(*text, size);
    if (!mend || utf8_is_ascii(chunk)) {
        *text = span_from(*text, size);
        return chunk;
    }
    for (scratch->size = 0; text->size && scratch->size < CHUNK;)
        utf8_add(scratch, utf8_take(text));
    return buffer_span(scratch);
}

static bool feed(struct xml_stream *stream)
{
    struct span text = stream->reading->bytes;
    bool legacy = declares_legacy_encoding(text);
    xmlCtxtUseOptions(stream->parser, XML_PARSE_NONET | (legacy ? 0 : XML_PARSE_IGNORE_ENC));
    struct buffer scratch = {0};
    size_t released = 0;
    while (text.size && !stream->failed && !stream->root_closed) {
        struct span chunk = take_chunk(&text, !legacy, &scratch);
        xmlParseChunk(stream->parser, chunk.at, (int)chunk.size, false);
        reading_release(stream->reading->file, text.at, &released);
    }
    buffer_free(&scratch);
    if (stream->failed)
        return false;
    /* What fails only once the parser is told that no more will come is a text that was cut. */
    xmlParseChunk(stream->parser, NULL, 0, true);
    stream->nothing_follows = stream->parser->wellFormed && !text.size;
    stream->last_line = xml_line(stream);
    return true;
}

bool xml_parse(struct xml_stream *stream)
{
    xmlSAXHandler handlers = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .entityDecl = on_entity,
        .serror = (xmlStructuredErrorFunc)on_error,
    };
    stream->parser = xmlCreatePushParserCtxt(&handlers, stream, NULL, 0, NULL);
    if (!stream->parser)
        alloc_failed();
    bool ok = feed(stream);
    xmlFreeDoc(stream->parser->myDoc);
    xmlFreeParserCtxt(stream->parser);
    return ok;
}
