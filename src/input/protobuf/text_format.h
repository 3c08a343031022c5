/* Turns the text format into the wire format, so that one reader serves both. */
#ifndef FLAMEFOLD_INPUT_PROTOBUF_TEXT_FORMAT_H
#define FLAMEFOLD_INPUT_PROTOBUF_TEXT_FORMAT_H

#include <protobuf-c/protobuf-c.h>

#include "src/input/reading.h"

/* Whether the text starts with a field of this message. */
bool text_format_probe(const ProtobufCMessageDescriptor *descriptor, struct span head);

/* Encodes `reading->bytes`. Fields that the descriptors lack are skipped by their shape. A text
 * that stops inside a field keeps the top-level fields before it, and is marked incomplete. The
 * descriptors may hold unsigned integers, bools, bytes and messages. */
bool text_format_encode(const ProtobufCMessageDescriptor *descriptor, struct reading *reading,
                        struct mapped_file *encoded, struct error *err);

#endif
