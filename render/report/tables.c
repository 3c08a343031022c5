/* The sections that are tables. */
#include <inttypes.h>
#include <stdlib.h>

#include "aggregate/names/script.h"
#include "render/common/escape.h"
#include "render/report/sections.h"

enum { BAR_CELLS = 10, PARTS_IN_A_CELL = 3, MOST_IN_PAGE_TABLE = 2000, MOST_WITH_CALLERS = 10 };

static void add_name(const struct section_context *section, struct table *table, const char *name)
{
    table_add(table, name ? section_fit_name(section, name) : NULL);
}

static void add_share(const struct section_context *section, struct table *table,
                      struct tally tally)
{
    table_add(table, section_share(section, tally).text);
}

/* A share, and a bar that is full for the weight of the table's first row. */
static void add_share_and_bar(const struct section_context *section, struct table *table,
                              struct tally tally, struct tally longest)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    size_t length =
        longest.weight
            ? (size_t)((double)tally.weight / (double)longest.weight * BAR_CELLS * 8 + 0.5)
            : 0;
    struct buffer bar = {0};
    buffer_repeat(&bar, "█", length / 8);
    add_share(section, table, tally);
    table_printf(table, "%s%s", buffer_text(&bar), eighths[length % 8]);
    buffer_free(&bar);
}

/* The heaviest parts of one function's weight; `otherwise` names the part with no
 * other function. */
static void add_parts(const struct section_context *section, struct table *table,
                      const struct parts *parts, const struct shown_function *function,
                      const char *otherwise)
{
    struct buffer cell = {0};
    for (size_t i = 0, listed = 0; i < parts->count && listed < PARTS_IN_A_CELL; i++) {
        const struct part *part = &parts->items[i];
        if (part->function != function ||
            (listed && part->tally.weight < section->report->view->total.weight / 1000))
            continue;
        buffer_add_text(&cell, listed++ ? ", " : "");
        if (part->other)
            section_write_name(section, part->other->name, true, &cell);
        buffer_printf(&cell, "%s ", part->other ? "" : otherwise);
        escape_xml(&cell, span_of(section_share(section, part->tally).text));
    }
    table_add(table, buffer_text(&cell));
    buffer_free(&cell);
}

void section_own_code(void *context, struct buffer *out)
{
    static const struct column columns[] = {{"Share", COLUMN_NUMBER},
                                            {"", COLUMN_BAR},
                                            {"Function", COLUMN_NAME},
                                            {"Spent in", COLUMN_MARKUP},
                                            {0}};
    const struct section_context *section = context;
    const struct attribution *attribution = &section->report->attribution;
    if (!attribution->own.count) {
        buffer_add_text(out, "No frame was recognized as your code. `--own REGEX` says which are.");
        return;
    }
    buffer_add_text(out,
                    "Each sample is charged to the nearest function of yours on its stack.\n\n");
    struct table table = {.columns = columns};
    for (size_t i = 0; i < attribution->own.count && i < section->rows; i++) {
        const struct part *own = &attribution->own.items[i];
        add_share_and_bar(section, &table, own->tally, attribution->own.items[0].tally);
        add_name(section, &table, own->function->name);
        add_parts(section, &table, &attribution->own_calls, own->function, "itself");
    }
    section_finish_table(section, &table, attribution->own.count, "more function", out);
}

static void write_functions(const struct section_context *section, const struct summary *summary,
                            bool by_total, struct buffer *out)
{
    const struct column columns[] = {{by_total ? "Total" : "Self", COLUMN_NUMBER},
                                     {"", COLUMN_BAR},
                                     {by_total ? "Self" : "Total", COLUMN_NUMBER},
                                     {"Function", COLUMN_NAME},
                                     {"Module", COLUMN_NAME},
                                     {0}};
    struct table table = {.columns = columns};
    const struct function_total *rows = summary->functions.items;
    size_t count = 0;
    while (count < summary->functions.count && (by_total || !tally_is_empty(rows[count].self)))
        count++;
    for (size_t i = 0; i < count && i < section->rows; i++) {
        add_share_and_bar(section, &table, by_total ? rows[i].total : rows[i].self,
                          by_total ? rows[0].total : rows[0].self);
        add_share(section, &table, by_total ? rows[i].self : rows[i].total);
        add_name(section, &table, rows[i].function->name);
        add_name(section, &table, rows[i].function->module);
    }
    section_finish_table(section, &table, count, "more function", out);
}

/* The explorer's script takes such a table away, as its own has the same and more. */
static void mark_as_repeated(const struct section_context *section, bool is_start,
                             struct buffer *out)
{
    if (section->html && section->document->has_explorer)
        buffer_add_text(out, is_start ? "<div class=\"repeats-explorer\">\n\n" : "\n\n</div>");
}

void section_functions(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    mark_as_repeated(section, true, out);
    write_functions(section, &section->report->summary, false, out);
    mark_as_repeated(section, false, out);
}

/* Only the functions of the result are set; free(functions.items) releases it. */
static struct summary sorted_by_total(const struct summary *summary)
{
    struct summary copy = {.functions = summary->functions};
    copy.functions.items =
        alloc_copy(copy.functions.items, copy.functions.count * sizeof *copy.functions.items);
    summary_sort_by_total(&copy);
    return copy;
}

/* Returns how many it removed. */
static size_t remove_relays(const bool *is_relay, struct summary *summary)
{
    size_t count = summary->functions.count, kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!is_relay[registry_index(summary->functions.items[i].function)])
            summary->functions.items[kept++] = summary->functions.items[i];
    summary->functions.count = kept;
    return count - kept;
}

/* Where rows are short, one chain of start-up frames must not take them all. */
void section_functions_by_total(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    struct summary sorted = sorted_by_total(&section->report->summary);
    mark_as_repeated(section, true, out);
    if (sorted.functions.count > section->rows && remove_relays(section->report->is_relay, &sorted))
        buffer_add_text(out, "A function that hands all its weight to one callee is left out.\n\n");
    write_functions(section, &sorted, true, out);
    mark_as_repeated(section, false, out);
    free(sorted.functions.items);
}

static void add_sortable(struct table *table, uint64_t value, struct figure shown)
{
    struct buffer text = {0};
    escape_xml(&text, span_of(shown.text));
    table_printf(table, "<data value=\"%" PRIu64 "\">%s</data>", value, buffer_text(&text));
    buffer_free(&text);
}

static void add_long_name(struct table *table, const char *name)
{
    struct buffer text = {0};
    add_shortened(&text, span_of(name ? name : ""));
    table_add(table, buffer_text(&text));
    buffer_free(&text);
}

/* Only for a page. Any real name is whole, as a row searches the graph for its name. After the
 * hottest functions come as many again of their heavy callers, at most. */
void section_all_functions(void *context, struct buffer *out)
{
    static const struct column columns[] = {{"Self", COLUMN_NUMBER_MARKUP},
                                            {"Total", COLUMN_NUMBER_MARKUP},
                                            {"Self weight", COLUMN_NUMBER_MARKUP},
                                            {"Function", COLUMN_NAME},
                                            {"Module", COLUMN_NAME},
                                            {0}};
    const struct section_context *section = context;
    const struct view *view = section->report->view;
    const struct summary *summary = &section->report->summary;
    struct table table = {.columns = columns};
    size_t hottest = section_rows_or(section, MOST_IN_PAGE_TABLE),
           room = section_rows_or(section, (size_t)2 * MOST_IN_PAGE_TABLE);
    for (size_t i = 0; i < summary->functions.count && room; i++) {
        const struct function_total *row = &summary->functions.items[i];
        if (i >= hottest && row->total.weight < view->total.weight / 200)
            continue;
        room--;
        add_sortable(&table, row->self.weight, section_share(section, row->self));
        add_sortable(&table, row->total.weight, section_share(section, row->total));
        add_sortable(&table, row->self.weight, figure_weight(row->self.weight, view->unit));
        add_long_name(&table, row->function->name);
        add_long_name(&table, row->function->module);
    }
    section_finish_table(section, &table, summary->functions.count, "lighter function", out);
}

void section_callers(void *context, struct buffer *out)
{
    static const struct column columns[] = {
        {"Self", COLUMN_NUMBER}, {"Function", COLUMN_NAME}, {"Called from", COLUMN_MARKUP}, {0}};
    const struct section_context *section = context;
    const struct summary *summary = &section->report->summary;
    struct table table = {.columns = columns};
    for (size_t i = 0; i < summary->functions.count && i < section->rows && i < MOST_WITH_CALLERS &&
                       summary->functions.items[i].self.weight;
         i++) {
        const struct function_total *row = &summary->functions.items[i];
        add_share(section, &table, row->self);
        add_name(section, &table, row->function->name);
        add_parts(section, &table, &section->report->attribution.callers, row->function,
                  "no recorded caller");
    }
    section_finish_table(section, &table, 0, "", out);
}

/* Only a file below the source root, or own code with a relative path, is in the
 * user's repository. */
static void add_source_line(const struct section_context *section, struct table *table,
                            const struct line_total *row)
{
    const struct report_options *options = section->report->options;
    struct span path = span_of(row->file),
                root = span_of(options->source_root ? options->source_root : "");
    span_take_suffix(&root, "/");
    bool in_root = root.size && path.size > root.size &&
                   span_equal(span_head(path, root.size), root) && path.at[root.size] == '/';
    if (in_root)
        path = span_from(path, root.size + 1);
    span_take(&path, "./");
    /* JFR gives a class in place of a file. */
    bool is_file = !row->function->script || is_script_file(path) || span_has(path, "/");
    bool linked =
        options->source_url && is_file &&
        (in_root || (row->function->own && row->path_is_whole && !span_starts(path, "/")));
    /* Only a link gets the relative path: otherwise a report must not depend on where it
     * is made. */
    struct buffer cell = {0};
    section_write_source_line(
        section,
        (struct source_link){linked ? path.at : row->file, linked ? path.at : NULL, row->line},
        true, &cell);
    table_add(table, buffer_text(&cell));
    buffer_free(&cell);
}

void section_lines(void *context, struct buffer *out)
{
    static const struct column columns[] = {{"Self", COLUMN_NUMBER}, {"", COLUMN_BAR},
                                            {"Line", COLUMN_MARKUP}, {"Function", COLUMN_NAME},
                                            {"Source", COLUMN_NAME}, {0}};
    const struct section_context *section = context;
    const struct attribution *attribution = &section->report->attribution;
    struct table table = {.columns = columns};
    for (size_t i = 0; i < attribution->lines.count && i < section->rows; i++) {
        const struct line_total *row = &attribution->lines.items[i];
        add_share_and_bar(section, &table, row->self, attribution->lines.items[0].self);
        add_source_line(section, &table, row);
        add_name(section, &table, row->function->name);
        add_name(section, &table,
                 source_text_at(section->report->options->source, row->file, row->line));
    }
    section_finish_table(section, &table, attribution->lines.count, "more line", out);
}

void section_modules(void *context, struct buffer *out)
{
    static const struct column columns[] = {{"Self", COLUMN_NUMBER},
                                            {"", COLUMN_BAR},
                                            {"Total", COLUMN_NUMBER},
                                            {"Module", COLUMN_NAME},
                                            {0}};
    const struct section_context *section = context;
    const struct summary *summary = &section->report->summary;
    struct table table = {.columns = columns};
    for (size_t i = 0; i < summary->modules.count && i < section->rows; i++) {
        const struct module_total *row = &summary->modules.items[i];
        add_share_and_bar(section, &table, row->self, summary->modules.items[0].self);
        add_share(section, &table, row->total);
        add_name(section, &table, row->name);
    }
    section_finish_table(section, &table, summary->modules.count, "more module", out);
}

void section_threads(void *context, struct buffer *out)
{
    static const struct column columns[] = {{"Share", COLUMN_NUMBER},
                                            {"", COLUMN_BAR},
                                            {"Thread", COLUMN_NAME},
                                            {"Pid", COLUMN_NUMBER},
                                            {"Tid", COLUMN_NUMBER},
                                            {"Samples", COLUMN_NUMBER},
                                            {0}};
    const struct section_context *section = context;
    const struct summary *summary = &section->report->summary;
    struct table table = {.columns = columns};
    for (size_t i = 0; i < summary->threads.count && i < section->rows; i++) {
        const struct thread_total *row = &summary->threads.items[i];
        add_share_and_bar(section, &table, row->total, summary->threads.items[0].total);
        add_name(section, &table, row->name);
        table_add_id(&table, row->pid);
        table_add_id(&table, row->tid);
        table_add(&table, figure_count(row->total.samples).text);
    }
    section_finish_table(section, &table, summary->threads.count, "more thread", out);
}
