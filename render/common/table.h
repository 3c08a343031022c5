/* A table that is filled once and written as Markdown, as HTML or for a terminal. */
#ifndef FLAMEFOLD_RENDER_COMMON_TABLE_H
#define FLAMEFOLD_RENDER_COMMON_TABLE_H

#include "aggregate/base/alloc.h"
#include "aggregate/base/arena.h"
#include "aggregate/base/buffer.h"

enum column_kind {
    COLUMN_WORDS,  /* Our own words. */
    COLUMN_NUMBER, /* Also ours; aligned right. */
    COLUMN_NAME,   /* The user's text. */
    COLUMN_BAR,
    COLUMN_MARKUP, /* Ready for the format that the table will be written in. */
    COLUMN_NUMBER_MARKUP,
};

struct column {
    const char *title; /* NULL ends a list of columns. */
    enum column_kind kind;
};

/* Set `columns`, and leave the rest zero. */
struct table {
    const struct column *columns;
    ARRAY(const char *) cells; /* Row by row. */
    struct arena arena;
};

/* Each adds the next cell. The text is copied; NULL is an empty cell. */
void table_add(struct table *table, const char *text);
PRINTF_LIKE(2) void table_printf(struct table *table, const char *format, ...);

/* A pid, tid or CPU; empty for NO_ID. */
void table_add_id(struct table *table, int32_t id);

size_t table_rows(const struct table *table);

/* A name as a cell of an HTML table shows it. */
void table_write_html_name(struct buffer *out, struct span name);

/* Each writes the table, unless it has no rows, and frees it. Columns with no text are left out. */
void table_finish_markdown(struct table *table, struct buffer *out);
void table_finish_html(struct table *table, struct buffer *out);
void table_finish_terminal(struct table *table, const char *indent, struct buffer *out);

/* For a terminal: says how many of `count` rows were past --limit, if any were. */
void table_write_left_out(size_t count, size_t rows, const char *noun, const char *indent,
                          struct buffer *out);

#endif
