#include "src/input/json/stream.h"

#include <math.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>

#include "src/input/text/lines.h"

static const struct json_rule DOCUMENT = {.type = JSON_OBJECT, .field = JSON_TOP};

/* An open object or array that has a rule. */
struct container {
    const struct json_rule *rule;
    const struct json_rule *next; /* Of its items, or of the value of its last key. May be NULL. */
};

struct json_stream {
    const struct json_rule *rules;
    struct json_handlers handlers; /* A probe has none. */
    void *context;
    struct error *err;

    struct span text;
    const struct mapped_file *file;
    size_t released;
    yajl_handle parser;
    ARRAY(struct container) open;
    size_t unwanted_depth; /* How many containers are open in a value that has no rule. */
    bool identified;
};

static const struct json_rule *find_rule(const struct json_stream *stream, int parent,
                                         struct span key)
{
    for (const struct json_rule *rule = stream->rules; rule->field; rule++)
        if (rule->parent == parent && (!rule->key || span_is(key, rule->key)))
            return rule;
    return NULL;
}

/* The rule of the value that comes now, or NULL. */
static const struct json_rule *current_rule(const struct json_stream *stream)
{
    if (stream->unwanted_depth)
        return NULL;
    return stream->open.count ? stream->open.items[stream->open.count - 1].next : &DOCUMENT;
}

static bool fail_for_type(const struct json_stream *stream, const struct json_rule *rule)
{
    static const char *const types[] = {"an object", "a list", "text", "a whole number",
                                        "a number below 1e30"};
    if (rule->key)
        return fail(stream->err, "'%s' is not %s", rule->key, types[rule->type]);
    for (size_t i = stream->open.count; i-- > 0;)
        if (stream->open.items[i].rule->key)
            return fail(stream->err, "an item in '%s' is not %s", stream->open.items[i].rule->key,
                        types[rule->type]);
    return fail(stream->err, "the document is not %s", types[rule->type]);
}

/* Like all of yajl's callbacks, it returns false to stop the parser. */
static bool deliver(struct json_stream *stream, const struct json_rule *rule,
                    struct json_value value)
{
    if (!stream->handlers.value)
        return true;
    reading_release(stream->file, stream->text.at + yajl_get_bytes_consumed(stream->parser),
                    &stream->released);
    value.field = rule->field;
    return stream->handlers.value(stream->context, &value, stream->err);
}

static int on_null(void *stream)
{
    const struct json_rule *rule = current_rule(stream);
    return !rule || rule->key || fail_for_type(stream, rule);
}

static int on_boolean(void *stream, int value)
{
    (void)value;
    const struct json_rule *rule = current_rule(stream);
    return !rule || fail_for_type(stream, rule);
}

static bool parse_real(struct span text, long double *real)
{
    char copy[512], *end;
    uint64_t whole;
    if (span_to_decimal(text, &whole)) {
        *real = (long double)whole;
        return true;
    }
    if (!text.size || text.size >= sizeof copy)
        return false;
    memcpy(copy, text.at, text.size);
    copy[text.size] = '\0';
    *real = strtold(copy, &end);
    return end == copy + text.size && fabsl(*real) < 1e30L;
}

static int on_number(void *stream, const char *text, size_t size)
{
    const struct json_rule *rule = current_rule(stream);
    long double real;
    if (!rule)
        return true;
    if (!parse_real((struct span){text, size}, &real))
        return fail_for_type(stream, rule);
    if (rule->type == JSON_REAL)
        return deliver(stream, rule, (struct json_value){.real = real});
    if (rule->type != JSON_INTEGER || fabsl(real) > 0x1p62L || real != (long double)(int64_t)real)
        return fail_for_type(stream, rule);
    return deliver(stream, rule, (struct json_value){.integer = (int64_t)real});
}

static int on_string(void *stream, const unsigned char *text, size_t size)
{
    const struct json_rule *rule = current_rule(stream);
    /* Some releases of dotnet-trace put quotes around a profile's start. */
    if (rule && rule->type == JSON_REAL)
        return on_number(stream, (const char *)text, size);
    if (rule && rule->type != JSON_STRING)
        return fail_for_type(stream, rule);
    return !rule || deliver(stream, rule, (struct json_value){.text = {(const char *)text, size}});
}

static bool open_container(struct json_stream *stream, enum json_type type)
{
    const struct json_rule *rule = current_rule(stream);
    if (!rule) {
        stream->unwanted_depth++;
        return true;
    }
    if (rule->type != type)
        return fail_for_type(stream, rule);
    ARRAY_PUSH(stream->open, (struct container){rule, find_rule(stream, rule->field, span_of(""))});
    return deliver(stream, rule, (struct json_value){0});
}

static int on_object(void *stream)
{
    return open_container(stream, JSON_OBJECT);
}

static int on_array(void *stream)
{
    return open_container(stream, JSON_ARRAY);
}

static int on_key(void *context, const unsigned char *key, size_t size)
{
    struct json_stream *stream = context;
    struct container *object = &stream->open.items[stream->open.count - 1];
    if (stream->unwanted_depth)
        return true;
    object->next = find_rule(stream, object->rule->field, (struct span){(const char *)key, size});
    /* The key is enough for a probe, so that the reader can say what is wrong with its value. */
    stream->identified = !stream->handlers.value && object->next && object->next->identifies;
    return !stream->identified;
}

static int on_close(void *context)
{
    struct json_stream *stream = context;
    if (stream->unwanted_depth) {
        stream->unwanted_depth--;
        return true;
    }
    int field = stream->open.items[--stream->open.count].rule->field;
    return !stream->handlers.close || stream->handlers.close(stream->context, field, stream->err);
}

/* yajl gets the text in one piece, since it would scan a long token again with each further one. */
static yajl_status parse(struct json_stream *stream)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_array,
        .yajl_end_array = on_close,
    };
    stream->parser = yajl_alloc(&callbacks, NULL, stream);
    if (!stream->parser)
        alloc_failed();
    /* Names may be in Latin-1, as in any other text. */
    yajl_config(stream->parser, yajl_dont_validate_strings, 1);
    return yajl_parse(stream->parser, (const unsigned char *)stream->text.at, stream->text.size);
}

static void close_stream(struct json_stream *stream)
{
    yajl_free(stream->parser);
    free(stream->open.items);
}

bool json_stream_probe(struct span head, const struct json_rule *rules)
{
    if (!span_starts(head, "{"))
        return false;
    struct error ignored;
    struct json_stream stream = {
        .rules = rules,
        .err = &ignored,
        .text = span_head(head, head.size < PROBED_BYTES ? head.size : PROBED_BYTES)};
    parse(&stream);
    close_stream(&stream);
    return stream.identified;
}

static void describe_syntax_error(const struct json_stream *stream)
{
    unsigned char *message = yajl_get_error(stream->parser, false, NULL, 0);
    if (!message)
        alloc_failed();
    struct span cause = span_trim(span_of((const char *)message));
    error_set(stream->err, "it is not valid JSON (%.*s)", (int)cause.size, cause.at);
    yajl_free_error(stream->parser, message);
}

/* Most files are one long line, so the column matters as much. It counts bytes. */
static bool fail_after(const struct reading *reading, size_t consumed, struct error *err)
{
    struct span rest = span_head(reading->bytes, consumed), line = span_split(&rest, '\n');
    size_t number = reading->first_line;
    for (; rest.size; number++)
        line = span_split(&rest, '\n');
    return fail_within(err, "line %zu, column %zu", number, line.size);
}

bool json_stream_read(const struct reading *reading, const struct json_rule *rules,
                      struct json_handlers handlers, void *context, struct error *err)
{
    struct json_stream stream = {.rules = rules,
                                 .handlers = handlers,
                                 .context = context,
                                 .err = err,
                                 .text = reading->bytes,
                                 .file = reading->file};
    yajl_status status = parse(&stream);
    size_t consumed = yajl_get_bytes_consumed(stream.parser);
    if (status == yajl_status_error)
        describe_syntax_error(&stream);
    bool ok = status == yajl_status_ok &&
              (yajl_complete_parse(stream.parser) == yajl_status_ok ||
               fail(err, "the JSON is cut short, and a part of it is no profile"));
    close_stream(&stream);
    return ok ||
           fail_after(reading, consumed < stream.text.size ? consumed : stream.text.size, err);
}

uint64_t json_round(long double real)
{
    if (real >= 0x1p63L)
        return UINT64_MAX;
    return real > 0 ? (uint64_t)llroundl(real) : 0;
}
