#include "src/cli/commits/config.h"

#include <ctype.h>
#include <ini.h>
#include <stdlib.h>

#include "src/cli/commits/scopes.h"
#include "src/cli/options.h"
#include "src/input/text/encoding.h"

/* inih cuts off the name of a section without a word, at one byte more than this. */
enum { LONGEST_HEADING = 48, LONGEST_FILE = 1 << 20 };

/* inih reports only keys, so each heading is followed by this one, which no file would have. */
#define HEADING_KEY "\x01"

enum section { SECTION_DEFAULTS, SECTION_BUILD, SECTION_BENCHMARK };

struct parser {
    struct config *config;
    const char *directory;
    struct span rest, line;
    size_t line_number, heading_number;
    bool is_after_heading;
    enum section section;
    struct error *err;
    bool has_failed;
};

const struct config_benchmark *config_find(const struct config *config, const char *name)
{
    for (size_t i = 0; i < config->benchmarks.count; i++)
        if (strcmp(config->benchmarks.items[i].name, name) == 0)
            return &config->benchmarks.items[i];
    return NULL;
}

static struct config_benchmark *open_benchmark(const struct parser *parser)
{
    struct config *config = parser->config;
    return parser->section == SECTION_BENCHMARK
               ? &config->benchmarks.items[config->benchmarks.count - 1]
               : NULL;
}

static struct option_values *open_options(const struct parser *parser)
{
    struct config_benchmark *benchmark = open_benchmark(parser);
    return benchmark ? &benchmark->options : &parser->config->options;
}

static bool close_section(struct parser *parser)
{
    const struct config_benchmark *benchmark = open_benchmark(parser);
    if (!benchmark || benchmark->command)
        return true;
    parser->line_number = parser->heading_number;
    return fail(parser->err, "[bench %s] has no command", benchmark->name);
}

static const char *in_lower_case(struct span text, struct registry *texts)
{
    struct buffer lower = {0};
    for (size_t i = 0; i < text.size; i++)
        buffer_add_char(&lower, (char)tolower((unsigned char)text.at[i]));
    const char *interned = registry_text(texts, buffer_span(&lower));
    buffer_free(&lower);
    return interned;
}

static bool add_benchmark(struct parser *parser, struct span name)
{
    struct config *config = parser->config;
    struct config_benchmark benchmark = {.name = registry_text(&config->texts, name)};
    if (!name.size)
        return fail(parser->err, "a benchmark needs a name, as in [bench parse]");
    if (config_find(config, benchmark.name))
        return fail(parser->err, "there is a [bench %s] already", benchmark.name);
    ARRAY_PUSH(config->benchmarks, benchmark);
    parser->section = SECTION_BENCHMARK;
    return true;
}

static bool open_section(struct parser *parser, struct span heading)
{
    if (!close_section(parser))
        return false;
    if (heading.size > LONGEST_HEADING)
        return fail(parser->err, "a heading can have at most %d bytes", LONGEST_HEADING);
    parser->heading_number = parser->line_number;
    heading = span_trim(heading);
    struct span name = heading,
                kind = span_of(in_lower_case(span_word(&name), &parser->config->texts));
    if (span_is(kind, "bench"))
        return add_benchmark(parser, span_trim(name));
    parser->section = span_is(kind, "build") ? SECTION_BUILD : SECTION_DEFAULTS;
    if (!name.size && (span_is(kind, "build") || span_is(kind, "defaults")))
        return true;
    return fail(parser->err,
                "unknown section [%.*s]; there are [build], [defaults] and [bench NAME]",
                SPAN_QUOTED(heading));
}

static bool set_command(struct parser *parser, const char *value)
{
    struct config_benchmark *benchmark = open_benchmark(parser);
    const char **command = benchmark ? &benchmark->command : &parser->config->build;
    if (parser->section == SECTION_DEFAULTS)
        return fail(parser->err, "a command belongs under [build] or [bench NAME]");
    if (*command)
        return fail(parser->err, "there is a command already; join the two with &&");
    *command = value;
    return value[0] || fail(parser->err, "the command is empty");
}

static bool check_key(struct parser *parser, const char *key)
{
    if (!options_describe(&BENCHMARK_COMMAND, key).exists) {
        struct suggestion suggestion = {.typed = span_of(key)};
        suggestion_consider(&suggestion, "command");
        if (parser->section != SECTION_BUILD)
            options_suggest(&BENCHMARK_COMMAND, &suggestion);
        return fail(parser->err, "unknown key '%s'%s", key, suggestion_phrase(&suggestion, ""));
    }
    if (scope_of(key) == SCOPE_COMMAND_LINE)
        return fail(parser->err, "'%s' is only for the command line, as --%s", key, key);
    if (parser->section == SECTION_BUILD)
        return fail(parser->err, "[build] has only a command; put '%s' under [defaults]", key);
    return parser->section == SECTION_DEFAULTS || scope_of(key) == SCOPE_BENCHMARK ||
           fail(parser->err, "'%s' is for the whole suite; put it under [defaults]", key);
}

/* The value is tried out now, while its line is known. */
static bool add_option(struct parser *parser, struct option_value option)
{
    struct config *config = parser->config;
    struct option_values *options = open_options(parser);
    struct option_traits traits = options_describe(&BENCHMARK_COMMAND, option.name);
    for (size_t i = 0; !traits.adds && i < options->count; i++)
        if (options->items[i].name == option.name)
            return fail(parser->err, "'%s' is set already", option.name);
    if (!option.value[0])
        return fail(parser->err, "'%s' has no value", option.name);
    if (traits.takes_path && option.value[0] != '/')
        option.value = registry_format(&config->texts, "%s/%s", parser->directory, option.value);
    ARRAY_PUSH(*options, option);
    struct settings trial;
    bool ok = options_apply(&BENCHMARK_COMMAND, &option, 1, &trial, parser->err);
    options_free(&trial);
    if (!ok && strpbrk(option.value, "#;"))
        error_prefix(parser->err, "a comment needs a line of its own");
    return ok;
}

static int take_key(void *context, const char *section, const char *key, const char *value)
{
    struct parser *parser = context;
    struct registry *texts = &parser->config->texts;
    key = in_lower_case(span_of(key), texts);
    struct option_value option = {key, registry_text(texts, span_of(value))};
    bool ok = true;
    if (strcmp(key, HEADING_KEY) == 0)
        ok = open_section(parser, span_of(section));
    else if (strcmp(key, "command") == 0)
        ok = set_command(parser, option.value);
    else if (parser->directory)
        ok = check_key(parser, key) && add_option(parser, option);
    else
        ARRAY_PUSH(*open_options(parser), option);
    parser->has_failed = !ok;
    return ok;
}

/* `out` has room for the whole file. */
static char *next_line(char *out, int size, void *context)
{
    struct parser *parser = context;
    struct span line = span_of(HEADING_KEY "=");
    if (!parser->is_after_heading) {
        if (!parser->rest.size)
            return NULL;
        line = parser->line = span_trim(span_split(&parser->rest, '\n'));
        parser->line_number++;
    }
    parser->is_after_heading = span_starts(line, "[");
    snprintf(out, (size_t)size, "%.*s", (int)line.size, line.at);
    return out;
}

/* A ';' or '#' within a line is the shell's, and an indented line is a line like any other. */
static bool parse_lines(struct parser *parser)
{
    span_take(&parser->rest, "\xef\xbb\xbf");
    if (parser->rest.size > LONGEST_FILE ||
        (parser->rest.size && memchr(parser->rest.at, 0, parser->rest.size)))
        return fail(parser->err, "this is no text file of settings");
    ini_allow_multiline = ini_allow_inline_comments = ini_use_stack = false;
    ini_stop_on_first_error = true;
    ini_initial_alloc = ini_max_line = (int)parser->rest.size + (int)sizeof HEADING_KEY "=\n";
    bool is_parsed = ini_parse_stream(next_line, parser, take_key, parser) == 0;
    if (is_parsed && close_section(parser))
        return true;
    if (!is_parsed && !parser->has_failed)
        error_set(parser->err, "'%.*s' is neither a [heading] nor 'key = value'",
                  SPAN_QUOTED(parser->line));
    return fail_within(parser->err, "line %zu", parser->line_number);
}

bool config_parse(struct config *config, struct span text, const char *directory, struct error *err)
{
    struct parser parser = {.config = config, .directory = directory, .rest = text, .err = err};
    if (!encoding_needs_converting(text))
        return parse_lines(&parser);
    struct spool spool = {0};
    struct mapped_file converted = {0};
    bool ok = encoding_convert(text, &spool, err) && spool_finish(&spool, &converted, err);
    parser.rest = converted.bytes;
    ok = ok && parse_lines(&parser);
    mapped_file_close(&converted);
    return ok;
}

void config_free(struct config *config)
{
    for (size_t i = 0; i < config->benchmarks.count; i++)
        free(config->benchmarks.items[i].options.items);
    free(config->benchmarks.items);
    free(config->options.items);
    registry_free(&config->texts);
    *config = (struct config){0};
}

bool config_read(struct config *config, const char *path, const char *directory, struct error *err)
{
    struct mapped_file file = {0};
    bool ok =
        mapped_file_open(&file, path, err) && config_parse(config, file.bytes, directory, err);
    mapped_file_close(&file);
    return ok;
}
