#include "render/common/table.h"

#include <stdlib.h>

#include "aggregate/base/utf8.h"
#include "aggregate/model/profile.h"
#include "render/common/escape.h"
#include "render/common/figures.h"

enum { MOST_COLUMNS = 12 };

/* A longer cell pushes its own row out, rather than every row. */
enum { WIDEST_PADDED = 60 };

struct shape {
    size_t columns, rows;
    size_t last;                 /* The last column that has text. */
    size_t widths[MOST_COLUMNS]; /* 0 for a column with none. */
};

void table_add(struct table *table, const char *text)
{
    ARRAY_PUSH(table->cells, text ? arena_text(&table->arena, text, strlen(text)) : "");
}

void table_printf(struct table *table, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    table_add(table, buffer_text(&text));
    buffer_free(&text);
}

void table_add_id(struct table *table, int32_t id)
{
    if (id == NO_ID)
        table_add(table, NULL);
    else
        table_printf(table, "%d", id);
}

/* Row 0 holds the titles. */
static struct span cell(const struct table *table, const struct shape *shape, size_t row,
                        size_t column)
{
    return span_of(row ? table->cells.items[(row - 1) * shape->columns + column]
                       : table->columns[column].title);
}

static struct shape measure(const struct table *table)
{
    struct shape shape = {.columns = 1};
    while (table->columns[shape.columns].title)
        shape.columns++;
    shape.rows = table->cells.count ? table->cells.count / shape.columns + 1 : 0;
    for (size_t column = 0; column < shape.columns; column++) {
        size_t *widest = &shape.widths[column];
        for (size_t row = shape.rows; row-- > 0 && (row || *widest);) {
            size_t width = utf8_width(cell(table, &shape, row, column));
            if (width > *widest)
                *widest = width < WIDEST_PADDED ? width : WIDEST_PADDED;
        }
        if (*widest)
            shape.last = column;
    }
    return shape;
}

size_t table_rows(const struct table *table)
{
    return table->cells.count ? measure(table).rows - 1 : 0;
}

static void table_free(struct table *table)
{
    free(table->cells.items);
    arena_free(&table->arena);
}

static void write_markdown_row(const struct table *table, const struct shape *shape, size_t row,
                               struct buffer *out)
{
    for (size_t column = 0; column < shape->columns; column++) {
        if (!shape->widths[column])
            continue;
        buffer_add_text(out, "| ");
        if (row && table->columns[column].kind == COLUMN_NAME)
            escape_markdown(out, cell(table, shape, row, column), true);
        else
            buffer_add_span(out, cell(table, shape, row, column));
        buffer_add_char(out, ' ');
    }
    buffer_add_text(out, "|\n");
}

static bool is_number(enum column_kind kind)
{
    return kind == COLUMN_NUMBER || kind == COLUMN_NUMBER_MARKUP;
}

void table_finish_markdown(struct table *table, struct buffer *out)
{
    struct shape shape = measure(table);
    for (size_t row = 0; row < shape.rows; row++) {
        write_markdown_row(table, &shape, row, out);
        for (size_t column = 0; row == 0 && column <= shape.last; column++)
            if (shape.widths[column])
                buffer_printf(out, "| --%c %s", is_number(table->columns[column].kind) ? ':' : '-',
                              column == shape.last ? "|\n" : "");
    }
    table_free(table);
}

void table_write_html_name(struct buffer *out, struct span name)
{
    buffer_add_text(out, "<code>");
    escape_xml(out, name);
    buffer_add_text(out, "</code>");
}

static const char *class_attribute(enum column_kind kind)
{
    if (is_number(kind))
        return " class=\"number\"";
    return kind == COLUMN_BAR ? " class=\"bar\"" : "";
}

static void write_html_cell(struct span text, enum column_kind kind, bool is_title,
                            struct buffer *out)
{
    buffer_printf(out, "<t%c%s>", is_title ? 'h' : 'd', class_attribute(kind));
    if (!is_title && kind == COLUMN_NAME)
        table_write_html_name(out, text);
    else if (kind == COLUMN_MARKUP || kind == COLUMN_NUMBER_MARKUP)
        buffer_add_span(out, text);
    else
        escape_xml(out, text);
    buffer_printf(out, "</t%c>", is_title ? 'h' : 'd');
}

/* With no blank line, so that Markdown takes it as one block of HTML. */
void table_finish_html(struct table *table, struct buffer *out)
{
    struct shape shape = measure(table);
    for (size_t row = 0; row < shape.rows; row++) {
        buffer_add_text(out, row ? "<tr>" : "<table>\n<thead><tr>");
        for (size_t column = 0; column < shape.columns; column++)
            if (shape.widths[column])
                write_html_cell(cell(table, &shape, row, column), table->columns[column].kind,
                                row == 0, out);
        buffer_add_text(out, row ? "</tr>\n" : "</tr></thead><tbody>\n");
    }
    buffer_repeat(out, "</tbody></table>\n", shape.rows > 0);
    table_free(table);
}

static void write_terminal_row(const struct table *table, const struct shape *shape, size_t row,
                               struct buffer *out)
{
    size_t owed = 0; /* Spaces are written only when text follows them. */
    for (size_t column = 0; column < shape->columns; column++) {
        if (!shape->widths[column])
            continue;
        struct span text = cell(table, shape, row, column);
        size_t width = utf8_width(text),
               padding = width < shape->widths[column] ? shape->widths[column] - width : 0;
        bool right = table->columns[column].kind == COLUMN_NUMBER;
        owed += right ? padding : 0;
        if (text.size) {
            buffer_repeat(out, " ", owed);
            escape_terminal(out, text);
            owed = 0;
        }
        owed += (right ? 0 : padding) + 2;
    }
    buffer_add_char(out, '\n');
}

void table_finish_terminal(struct table *table, const char *indent, struct buffer *out)
{
    struct shape shape = measure(table);
    for (size_t row = 0; row < shape.rows; row++) {
        buffer_add_text(out, indent);
        write_terminal_row(table, &shape, row, out);
    }
    table_free(table);
}

void table_write_left_out(size_t count, size_t rows, const char *noun, const char *indent,
                          struct buffer *out)
{
    if (count > rows)
        buffer_printf(out, "%sand %s; --limit 0 lists them all\n", indent,
                      figure_of(count - rows, noun).text);
}
