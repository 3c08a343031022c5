/* The graph's styles and script, put together from the templates. */
#ifndef FLAMEFOLD_RENDER_GRAPH_SCRIPT_H
#define FLAMEFOLD_RENDER_GRAPH_SCRIPT_H

#include "render/common/template.h"

/* Appends the <style> and <script> elements. The script is stacks.js, the templates that graph.js
 * names in lines of the form `/// <reference path="NAME" />`, and graph.js. A user's files are
 * copied as they are; the built-in ones lose their indentation and their lines of comment. */
void script_write(const struct templates *templates, struct buffer *out);

/* Appends the bare text of another such script, from its `entry` in the place of graph.js. */
void script_write_modules(const struct templates *templates, const char *entry, struct buffer *out);

#endif
