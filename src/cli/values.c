#include "src/cli/values.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "aggregate/base/suggestion.h"
#include "aggregate/view/name_patterns.h"
#include "src/cli/settings.h"
#include "src/record/recorder.h"

enum { WIDEST_ID_RANGE = 4096 };

static char *copy_text(struct span text)
{
    return memcpy(alloc_zeroed(text.size + 1, 1), text.at, text.size);
}

bool parse_flag(void *field, const char *value, struct error *err)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(value ? value : "yes", words[i]) == 0) {
            *(bool *)field = i % 2;
            return true;
        }
    }
    return fail(err, "'%s' is neither yes nor no", value);
}

bool parse_opposite_flag(void *field, const char *value, struct error *err)
{
    bool is_set = false, ok = parse_flag(&is_set, value, err);
    *(bool *)field = !is_set;
    return ok;
}

bool parse_text(void *field, const char *value, struct error *err)
{
    *(const char **)field = value;
    return value[0] || fail(err, "the value is empty");
}

bool parse_more_text(void *field, const char *value, struct error *err)
{
    (void)err;
    ARRAY_PUSH(*(struct text_list *)field, value);
    return true;
}

static bool check_path(const char *path, bool directory, struct error *err)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return fail(err, "%s: %s", path, strerror(errno));
    return (directory ? S_ISDIR(status.st_mode) : S_ISREG(status.st_mode)) ||
           fail(err, "%s is not a %s", path, directory ? "directory" : "regular file");
}

bool parse_file(void *field, const char *value, struct error *err)
{
    return check_path(value, false, err) && parse_text(field, value, err);
}

bool parse_directory(void *field, const char *value, struct error *err)
{
    return check_path(value, true, err) && parse_text(field, value, err);
}

bool parse_directories(void *field, const char *value, struct error *err)
{
    return check_path(value, true, err) && parse_more_text(field, value, err);
}

bool parse_limit(void *field, const char *value, struct error *err)
{
    struct span text = span_of(value);
    uint64_t limit;
    if (!span_take_number(&text, 10, &limit) || text.size)
        return fail(err, "'%s' is not a whole number", value);
    *(size_t *)field = limit && limit < SIZE_MAX ? (size_t)limit : SIZE_MAX;
    return true;
}

bool parse_runs(void *field, const char *value, struct error *err)
{
    struct record_options *options = field;
    options->is_auto = strcmp(value, "auto") == 0;
    return options->is_auto || parse_limit(&options->runs, value, err) ||
           fail(err, "'%s' is neither a whole number nor auto", value);
}

/* The program never calls setlocale(), so the decimal point is a point. */
static bool take_decimal(const char *value, double *number, const char **rest)
{
    char *end;
    *number = strtod(value, &end);
    *rest = end;
    return (is_digit(value[0]) || value[0] == '.') && end > value && *number < 1e15;
}

bool parse_size(void *field, const char *value, struct error *err)
{
    static const struct {
        const char *name;
        double bytes;
    } units[] = {{"", 1},          {"B", 1},   {"K", 1e3},  {"KB", 1e3},
                 {"KiB", 1 << 10}, {"M", 1e6}, {"MB", 1e6}, {"MiB", 1 << 20}};
    double number;
    const char *unit;
    for (size_t i = 0; take_decimal(value, &number, &unit) && i < COUNT_OF(units); i++) {
        if (strcasecmp(unit + strspn(unit, " "), units[i].name) == 0) {
            double bytes = number * units[i].bytes;
            *(size_t *)field =
                bytes > 0 && bytes < (double)(SIZE_MAX / 2) ? (size_t)bytes : SIZE_MAX;
            return true;
        }
    }
    return fail(err, "'%s' is not a size such as 500KB or 2MB", value);
}

bool parse_width(void *field, const char *value, struct error *err)
{
    return parse_limit(field, value, err) &&
           ((*(size_t *)field >= 200 && *(size_t *)field <= 30000) ||
            fail(err, "the width must be from 200 to 30000 pixels"));
}

bool parse_fraction(void *field, const char *value, struct error *err)
{
    const char *rest;
    return (take_decimal(value, field, &rest) && !rest[0]) ||
           fail(err, "'%s' is not a number such as 0.5", value);
}

bool parse_percent(void *field, const char *value, struct error *err)
{
    const char *rest;
    return (take_decimal(value + strspn(value, " "), field, &rest) &&
            (!rest[0] || span_is(span_trim(span_of(rest)), "%"))) ||
           fail(err, "'%s' is not a percentage such as 2.5", value);
}

bool parse_budget(void *field, const char *value, struct error *err)
{
    struct check_options *options = field;
    struct span expression, percent;
    if (!span_split_last(span_of(value), "<=", &expression, &percent) ||
        !span_trim(expression).size)
        return fail(err, "'%s' is not of the form 'REGEX<=PERCENT'", value);
    expression = span_trim(expression);
    ARRAY_PUSH(options->budgets, (struct budget){.expression = copy_text(expression)});
    struct budget *budget = &options->budgets.items[options->budgets.count - 1];
    return parse_percent(&budget->percent, percent.at, err) &&
           name_patterns_add(&budget->pattern, budget->expression, err);
}

bool parse_most_unnamed(void *field, const char *value, struct error *err)
{
    struct check_options *options = field;
    options->limits_unnamed = true;
    return parse_percent(&options->most_unnamed, value, err);
}

bool parse_templates(void *field, const char *value, struct error *err)
{
    struct templates *templates = field;
    bool ok = check_path(value, true, err);
    for (const struct template_file *known = BUILT_IN_TEMPLATES; ok && known->name; known++) {
        struct buffer path = {0};
        struct mapped_file file = {0};
        buffer_printf(&path, "%s/%s", value, known->name);
        if (access(buffer_text(&path), F_OK) == 0 &&
            (ok = mapped_file_open(&file, path.bytes, err) || fail_within(err, "%s", path.bytes)))
            ARRAY_PUSH(*templates,
                       (struct template_file){
                           known->name,
                           {alloc_copy(file.bytes.at, file.bytes.size), file.bytes.size},
                           alloc_copy(path.bytes, path.size + 1)});
        mapped_file_close(&file);
        buffer_free(&path);
    }
    return ok && (templates->count || fail(err, "%s holds no template, such as report.md", value));
}

bool parse_ids(void *field, const char *value, struct error *err)
{
    struct span list = span_of(value);
    do {
        uint64_t first = 0;
        bool valid = span_take_number(&list, 10, &first);
        uint64_t last = first;
        if (span_take(&list, "-"))
            valid = valid && span_take_number(&list, 10, &last);
        if (!valid || last > INT32_MAX || last - first > WIDEST_ID_RANGE ||
            (list.size && list.at[0] != ','))
            return fail(err, "'%s' is not a list of numbers such as 3 or 0,2,8-11", value);
        for (uint64_t id = first; id <= last; id++)
            ARRAY_PUSH(*(struct id_list *)field, (int32_t)id);
    } while (span_take(&list, ","));
    return true;
}

bool parse_pattern(void *field, const char *value, struct error *err)
{
    return name_patterns_add(field, value, err);
}

bool parse_label_filter(void *field, const char *value, struct error *err)
{
    struct label_filters *filters = field;
    const char *equals = strchr(value, '=');
    if (!equals || equals == value)
        return fail(err, "'%s' is not of the form KEY=REGEX", value);
    struct span key = {value, (size_t)(equals - value)};
    size_t index = 0;
    while (index < filters->count && !span_is(key, filters->items[index].key))
        index++;
    if (index == filters->count)
        ARRAY_PUSH(*filters, (struct label_filter){.key = copy_text(key)});
    return name_patterns_add(&filters->items[index].values, equals + 1, err);
}

/* In integers, so that "0.3s" is exactly 300,000,000 ns. */
static bool parse_time(struct span text, uint64_t *ns)
{
    static const struct {
        const char *name;
        uint64_t ns;
    } units[] = {{"ns", 1},       {"us", 1000},      {"µs", 1000},
                 {"ms", 1000000}, {"s", 1000000000}, {"min", 60000000000}};
    if (span_is(text, "0")) {
        *ns = 0;
        return true;
    }
    size_t unit = 0;
    while (unit < COUNT_OF(units) && !span_take_suffix(&text, units[unit].name))
        unit++;
    uint64_t whole = 0;
    bool has_digits = span_take_number(&text, 10, &whole);
    if (unit == COUNT_OF(units) || __builtin_mul_overflow(whole, units[unit].ns, ns) ||
        *ns > INT64_MAX)
        return false;
    if (text.size && (!span_take(&text, ".") || !span_only(text, "0123456789")))
        return false;
    uint64_t place = units[unit].ns;
    for (size_t i = 0; i < text.size; i++)
        *ns += digit_value(text.at[i]) * (place /= 10);
    return has_digits || text.size;
}

bool parse_time_range(void *field, const char *value, struct error *err)
{
    struct collect_options *options = field;
    struct span from, to;
    options->by_time = true;
    options->from_ns = 0;
    options->to_ns = UINT64_MAX;
    if (!span_split_last(span_of(value), "..", &from, &to) ||
        (from.size && !parse_time(from, &options->from_ns)) ||
        (to.size && !parse_time(to, &options->to_ns)))
        return fail(err,
                    "'%s' is not a range such as 1.5s..2s, 200ms.. or ..1min (the units are ns, "
                    "us, ms, s, min)",
                    value);
    return options->from_ns < options->to_ns || fail(err, "the range '%s' is empty", value);
}

bool parse_duration(void *field, const char *value, struct error *err)
{
    struct buffer text = {0};
    buffer_printf(&text, "%s%s", value, span_only(span_of(value), "0123456789.") ? "s" : "");
    bool ok = parse_time(buffer_span(&text), field) && *(uint64_t *)field;
    buffer_free(&text);
    return ok || fail(err, "'%s' is not a length of time such as 500ms, 10s or 2min", value);
}

bool parse_pid(void *field, const char *value, struct error *err)
{
    uint64_t pid;
    if (!span_to_decimal(span_of(value), &pid) || !pid || pid > INT32_MAX)
        return fail(err, "'%s' is not the id of one process", value);
    *(int32_t *)field = (int32_t)pid;
    return true;
}

bool parse_expression(void *field, const char *value, struct error *err)
{
    struct patterns trial = {0};
    bool ok = parse_text(field, value, err) && patterns_add(&trial, value, err);
    patterns_free(&trial);
    return ok;
}

static bool choose(struct span value, const char *const *choices, unsigned *index,
                   struct error *err)
{
    struct buffer list = {0};
    struct suggestion suggestion = {.typed = value};
    for (*index = 0; choices[*index] && !span_is(value, choices[*index]); ++*index) {
        buffer_printf(&list, "%s%s", *index ? ", " : "", choices[*index]);
        suggestion_consider(&suggestion, choices[*index]);
    }
    bool ok = choices[*index] || fail(err, "'%.*s' is not one of %s%s", SPAN_QUOTED(value),
                                      buffer_text(&list), suggestion_phrase(&suggestion, ""));
    buffer_free(&list);
    return ok;
}

static bool add_group(struct group_list *groups, enum grouping by, struct span key,
                      struct error *err)
{
    if (groups->count == MOST_GROUPS)
        return fail(err, "there can be at most %d groups", MOST_GROUPS);
    groups->items[groups->count++] = (struct group){by, by == GROUP_LABEL ? copy_text(key) : NULL};
    return true;
}

static bool parse_group(struct group_list *groups, struct span name, struct error *err)
{
    static const char *const names[] = {"comm", "pool",      "process", "pid", "tid",
                                        "cpu",  "label:KEY", "none",    NULL};
    struct span key = name;
    if (span_take(&key, "label:"))
        return key.size ? add_group(groups, GROUP_LABEL, key, err)
                        : fail(err, "'label:' needs a key, as in label:tenant");
    unsigned index;
    return choose(name, names, &index, err) &&
           (index > GROUP_LABEL || add_group(groups, index, key, err));
}

static bool list_has(struct span list, struct span item)
{
    while (list.size)
        if (span_equal(span_split(&list, ','), item))
            return true;
    return false;
}

bool parse_groups(void *field, const char *value, struct error *err)
{
    struct group_list *groups = field;
    struct span list = span_of(value);
    group_list_clear(groups);
    do {
        struct span name = span_split(&list, ',');
        if (!parse_group(groups, name, err))
            return false;
        if (list_has(list, name))
            return fail(err, "'%.*s' is given twice", SPAN_QUOTED(name));
    } while (list.size);
    return !(groups->count && list_has(span_of(value), span_of("none"))) ||
           fail(err, "'none' cannot be combined with anything");
}

bool parse_palette(void *field, const char *value, struct error *err)
{
    struct text_list names = {0};
    for (const struct palette *palette; (palette = palette_at(names.count));)
        ARRAY_PUSH(names, palette->name);
    ARRAY_PUSH(names, NULL);
    unsigned index;
    bool ok = choose(span_of(value), names.items, &index, err);
    *(const struct palette **)field = palette_at(index);
    free(names.items);
    return ok;
}

bool parse_names(void *field, const char *value, struct error *err)
{
    unsigned index;
    bool ok =
        choose(span_of(value), (const char *const[]){"short", "full", "raw", NULL}, &index, err);
    *(enum name_style *)field = index;
    return ok;
}

static bool parse_either(void *field, const char *value, const char *off, const char *on,
                         struct error *err)
{
    unsigned index;
    bool ok = choose(span_of(value), (const char *const[]){off, on, NULL}, &index, err);
    *(bool *)field = index == 1;
    return ok;
}

bool parse_weight(void *field, const char *value, struct error *err)
{
    return parse_either(field, value, "period", "samples", err);
}

bool parse_sort(void *field, const char *value, struct error *err)
{
    return parse_either(field, value, "self", "total", err);
}

bool parse_input_format(void *field, const char *value, struct error *err)
{
    struct text_list names = {0};
    for (const struct format *format; (format = formats_at(names.count));)
        ARRAY_PUSH(names, format->name);
    ARRAY_PUSH(names, NULL);
    unsigned index;
    bool ok = choose(span_of(value), names.items, &index, err);
    *(const struct format **)field = formats_at(index);
    free(names.items);
    return ok;
}

bool parse_recorder(void *field, const char *value, struct error *err)
{
    struct text_list names = {0};
    for (const struct recorder *recorder; (recorder = recorder_at(names.count));)
        ARRAY_PUSH(names, recorder->name);
    ARRAY_PUSH(names, "auto");
    ARRAY_PUSH(names, NULL);
    unsigned index;
    bool ok = choose(span_of(value), names.items, &index, err);
    *(const struct recorder **)field = recorder_at(index);
    free(names.items);
    return ok;
}

bool value_parser_takes_path(value_parser *parse)
{
    return parse == parse_file || parse == parse_directory || parse == parse_directories ||
           parse == parse_templates;
}

bool value_parser_adds(value_parser *parse)
{
    return parse == parse_more_text || parse == parse_directories || parse == parse_budget ||
           parse == parse_templates || parse == parse_ids || parse == parse_pattern ||
           parse == parse_label_filter;
}
