/* libxml2 as a stream of elements. No entity is expanded and no DTD read. */
#ifndef FLAMEFOLD_INPUT_XML_STREAM_H
#define FLAMEFOLD_INPUT_XML_STREAM_H

#include <libxml/parser.h>

#include "aggregate/base/buffer.h"
#include "src/input/reading.h"

struct xml_element {
    struct span name;
    const xmlChar **attributes;
    int count;
};

/* Set the first five, and leave the rest zero. */
struct xml_stream {
    struct reading *reading;
    struct error *err;
    void *context;
    /* Each stops the parse by failing, and the line is then put before its error. */
    bool (*start)(struct xml_stream *stream, const struct xml_element *element);
    bool (*end)(struct xml_stream *stream, struct span name);

    struct buffer *text; /* While a handler has it set, character data is added to it. */
    size_t depth;        /* 0 at the root element. */
    xmlParserCtxt *parser;
    /* After a parse that succeeded, `failed` tells that `err` says why the root was not closed. */
    bool failed, root_closed, nothing_follows;
    size_t last_line;
};

/* Parses up to the end of the root element, or of a text that was cut. */
bool xml_parse(struct xml_stream *stream);

/* Of the element being handled. */
size_t xml_line(const struct xml_stream *stream);

/* The value, perhaps in `scratch`. `at` is NULL if there is no such attribute. */
struct span xml_attribute(const struct xml_element *element, const char *prefix, const char *name,
                          struct buffer *scratch);

/* Removes a comment, declaration or processing instruction from the front of the text. */
bool xml_skip_markup(struct span *text, const char *opener, const char *closer);

#endif
