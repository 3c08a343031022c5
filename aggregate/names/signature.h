/* The syntax that the signatures of C++, Rust and Java have in common. */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_SIGNATURE_H
#define FLAMEFOLD_AGGREGATE_NAMES_SIGNATURE_H

#include "aggregate/base/buffer.h"

/* Appends a signature without its return type, argument list or template arguments:
 * "int foo<void (A&)>::bar(int) const" gives "foo<>::bar".
 *
 * Brackets that are part of a name stay: (anonymous namespace), operator(), operator<<,
 * {lambda(int)#2}, <T as Trait>::f and Foo.<init>. A name whose brackets do not pair up is no
 * signature, and is appended as it is. */
void signature_shorten(struct span name, struct buffer *out);

#endif
