/* A Markdown template with its slots filled, as Markdown or as one HTML page. Every report,
 * comparison, history and bisection is one. */
#ifndef FLAMEFOLD_RENDER_REPORT_DOCUMENT_H
#define FLAMEFOLD_RENDER_REPORT_DOCUMENT_H

#include "aggregate/model/source_text.h"
#include "aggregate/totals/checks.h"
#include "render/common/table.h"
#include "render/common/template.h"

struct report_options {
    const char *title;       /* NULL for the default. */
    const char *source_url;  /* NULL, or an address with {path} and {line}, or the start of one. */
    const char *source_root; /* The directory that {path} is relative to. */
    struct source_text source;
    size_t rows;       /* In each table, at most. */
    bool is_limited;   /* The user chose `rows`. */
    size_t max_length; /* Of the Markdown, in characters. */
    bool lacks_tables; /* No document is written, so only the headline and JSON may be. */
};

struct document {
    const struct templates *templates;
    const char *template_name, *default_title;
    const struct slot *slots; /* Each is given a struct section_context. */
    const struct report_options *options;
    const struct profile *profile;
    const struct notes *notes;
    const struct checks *checks;
    bool has_explorer;        /* As a page; else it has an SVG. */
    bool lists_all_functions; /* In a table below its SVG. */
    /* What it is about: one of these. */
    const struct report *report;
    const struct comparison *comparison;
    const struct suite *suite;
    const struct history *history;
    const struct bisection *bisection;
};

/* `graph_file` is the SVG beside the document, or NULL. Tables and names are shortened as far as it
 * takes to stay within `max_length`, and the document then says so. */
bool document_write_markdown(const struct document *document, const char *graph_file,
                             struct buffer *out, struct error *err);

/* `graph`, the explorer or an SVG, goes into the page. It is empty if there is nothing to draw. */
bool document_write_html(const struct document *document, struct span graph, struct buffer *out,
                         struct error *err);

/* What each section is given. A document that comes out too long is filled again, with
 * less room. */
struct section_context {
    const struct document *document;
    const struct report *report; /* The document's. */
    bool html;
    size_t rows, name_length; /* The most that there is room for. */
    bool is_cramped;          /* This is the last try to make it fit. */
    const char *graph_file;
    struct registry *texts; /* For what a section puts together. They last until it is filled. */
};

/* With all the room that the options give, and no `texts` yet. */
struct section_context document_context(const struct document *document);

/* Gives Markdown. Tables are the exception: CommonMark has none, so for a page they are HTML. */
typedef void section_writer(void *context, struct buffer *out);

section_writer section_title, section_recording, section_notes, section_checks;

/* For a document whose heading is its verdict: the user's title, if any, as the next paragraph. */
section_writer section_given_title;

/* Stands for the explorer or the SVG while a page is Markdown. No name can forge it, as their '<'
 * is escaped. */
#define GRAPH_MARK "<figure></figure>"

/* The name, or its start and end if it is too long. */
const char *section_fit_name(const struct section_context *section, const char *name);

/* A name as code, in a paragraph or in a cell. */
void section_write_name(const struct section_context *section, const char *name, bool in_table,
                        struct buffer *out);

struct source_link {
    const char *shown; /* What the file is called. */
    const char *path;  /* In the user's repository; NULL if it is not there, and gets no link. */
    uint64_t line;
};

/* "file:line" as code, which is a link if the options have an address. */
void section_write_source_line(const struct section_context *section, struct source_link link,
                               bool in_table, struct buffer *out);

/* Writes and frees the table, and says how many of the `available` rows it lacks. */
void section_finish_table(const struct section_context *section, struct table *table,
                          size_t available, const char *noun, struct buffer *out);

/* Ends a list of bullets by saying how many of the `available` ones were past `most`, if any. */
void section_finish_list(size_t available, size_t most, const char *noun, struct buffer *out);

/* The rows of a table that has more than the others, unless the user gave a limit for all. */
size_t section_rows_or(const struct section_context *section, size_t usual);

#endif
