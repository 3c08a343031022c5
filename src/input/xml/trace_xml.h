/* The reader for Trace Compass's XML traces: <trace>, <event name timestamp>, <field name value>.
 * It expands no entity and reads no DTD, so it never opens another file or the network. */
#ifndef FLAMEFOLD_INPUT_XML_TRACE_XML_H
#define FLAMEFOLD_INPUT_XML_TRACE_XML_H

#include "src/input/reading.h"

bool trace_xml_probe(struct span head);
bool trace_xml_read(struct reading *reading, struct error *err);

#endif
