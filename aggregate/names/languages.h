/* What is known of each language's names. Each language has a file of its own.
 *
 * A *_shorten() function appends the short form of a demangled name and returns true, or returns
 * false if the name is not spelled as its language's are. A *_split() function likewise takes apart
 * a name that holds a source file. An *_is_library() function goes by a short name. */
#ifndef FLAMEFOLD_AGGREGATE_NAMES_LANGUAGES_H
#define FLAMEFOLD_AGGREGATE_NAMES_LANGUAGES_H

#include "aggregate/base/buffer.h"

/* A name such as "JS:*parse /srv/app.js:10:4" or "parse (app.py:12)". The spans borrow from it. */
struct script_name {
    struct span function, file; /* The file is empty if the runtime knows none. */
    uint32_t start_line;        /* Where the function starts, or 0. */
    uint32_t line;              /* Where it was sampled, or 0. */
};

/* What a function with no name of its own is called. */
#define ANONYMOUS_FUNCTION "(anonymous)"

bool cpp_shorten(struct span name, struct buffer *out);
bool cpp_is_library(struct span name);
/* For inputs with no modules, where only its name tells that a function is the C library's. */
bool c_is_library(struct span name);
/* "f" for "f.isra.0.part.1", which is a copy of f that the compiler made. */
struct span c_without_clone_numbers(struct span name);

bool rust_shorten(struct span name, struct buffer *out);
bool rust_is_library(struct span name);
/* Whether a name, mangled or not, is surely Rust's. */
bool rust_is_symbol(struct span name);
struct span rust_without_hash(struct span name);

bool go_shorten(struct span name, struct buffer *out);
bool go_is_library(struct span name);
/* Whether it is in one of the two packages that every Go program has. */
bool go_is_symbol(struct span name);
/* Whether the function starts a goroutine or a thread, or moves to another stack. What lies beyond
 * its frame in memory is no caller. */
bool go_starts_stack(struct span name);

bool java_shorten(struct span name, struct buffer *out);
bool java_is_library(struct span name);
/* Whether it is code that HotSpot generates for itself, such as "vtable chunks". */
bool java_is_stub(struct span name);
/* Whether a method is in the packages of an Android app's makers. */
bool java_is_of_app(struct span name, struct span app);

/* Removes V8's kind of code, such as "JS:", from the start of `*name`, or returns false. */
bool javascript_take_kind(struct span *name);
bool javascript_split(struct span name, struct script_name *parts);
bool javascript_shorten(struct span name, struct buffer *out);
bool javascript_is_library(struct span name);
/* Whether a short name is one of JavaScript's standard functions, such as "JSON.parse". */
bool javascript_is_builtin(struct span name);

bool python_split(struct span name, struct script_name *parts);
bool python_is_library(struct span name);
/* py-spy gives paths from where a module was imported, so "json/encoder.py" is all there is. */
bool python_is_library_path(struct span path);

bool ruby_split(struct span name, struct script_name *parts);
bool ruby_is_library(struct span name);

bool dotnet_shorten(struct span name, struct buffer *out);
bool dotnet_is_library(struct span name);

bool swift_shorten(struct span name, struct buffer *out);

bool ocaml_shorten(struct span name, struct buffer *out);
bool ocaml_is_symbol(struct span name);
bool ocaml_is_library(struct span name);

#endif
