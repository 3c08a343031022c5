/* Real C++ names pass 1,000 characters. This cuts one down to what identifies the function. */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_SHORT_NAME_H
#define FLAMEFOLD_AGGREGATE_NAMES_SHORT_NAME_H

#include "aggregate/base/buffer.h"

/* Appends a demangled name without its return type, argument list, template arguments or Rust
 * hash: "int foo<void (A&)>::bar(int) const" gives "foo<>::bar".
 *
 * Brackets that are part of a name stay: (anonymous namespace), operator(), operator<<,
 * {lambda(int)#2}, <T as Trait>::f, main.(*T).Method, <module> and Foo.<init>. A name whose
 * brackets do not pair up is no signature, and is appended as it is. */
void short_name(struct span name, struct buffer *out);

#endif
