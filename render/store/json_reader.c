#include "render/store/json_reader.h"

#include <math.h>

#include "aggregate/base/buffer.h"

/* yajl frees a tree by recursion. */
enum { DEEPEST = 64 };

static bool is_too_deep(struct span text)
{
    size_t depth = 0;
    bool is_in_string = false;
    for (size_t i = 0; i < text.size && depth <= DEEPEST; i++) {
        char c = text.at[i];
        i += is_in_string && c == '\\';
        is_in_string ^= c == '"';
        if (!is_in_string && (c == '[' || c == '{'))
            depth++;
        else if (!is_in_string && depth && (c == ']' || c == '}'))
            depth--;
        else if (!is_in_string && c == '/') /* yajl allows comments, which could hide a quote. */
            return true;
    }
    return depth > DEEPEST;
}

void json_reader_open(struct json_reader *reader, struct span text, unsigned newest)
{
    struct buffer copy = {0};
    buffer_add_span(&copy, text);
    reader->top = is_too_deep(text) ? NULL : yajl_tree_parse(buffer_text(&copy), NULL, 0);
    buffer_free(&copy);
    if (!YAJL_IS_OBJECT(reader->top)) {
        reader->has_failed = !fail(reader->err, "it is not a whole JSON object");
        return;
    }
    uint64_t version = json_read_number(reader, reader->top, "version");
    if (version > newest)
        reader->has_failed =
            !fail(reader->err, "it is of version %llu, which needs a newer flamefold",
                  (unsigned long long)version);
    else if (!version)
        json_reader_refuse(reader, "version", "a version");
}

bool json_reader_close(struct json_reader *reader)
{
    yajl_tree_free(reader->top);
    return !reader->has_failed;
}

void json_reader_refuse(struct json_reader *reader, const char *key, const char *wanted)
{
    if (!reader->has_failed)
        error_set(reader->err, "'%s' is missing, or is not %s", key, wanted);
    reader->has_failed = true;
}

static yajl_val find(yajl_val object, const char *key)
{
    return yajl_tree_get(object, (const char *[]){key, NULL}, yajl_t_any);
}

bool json_has(yajl_val object, const char *key)
{
    yajl_val value = find(object, key);
    return value && !YAJL_IS_NULL(value);
}

static yajl_val require(struct json_reader *reader, yajl_val object, const char *key,
                        yajl_type type, const char *wanted)
{
    yajl_val value = find(object, key);
    if (!value || value->type != type)
        json_reader_refuse(reader, key, wanted);
    return reader->has_failed ? NULL : value;
}

const char *json_read_text(struct json_reader *reader, yajl_val object, const char *key)
{
    yajl_val value = require(reader, object, key, yajl_t_string, "text");
    return value ? registry_text(reader->texts, span_of(value->u.string)) : "";
}

const char *json_read_optional_text(struct json_reader *reader, yajl_val object, const char *key)
{
    return json_has(object, key) ? json_read_text(reader, object, key) : NULL;
}

unsigned json_read_choice(struct json_reader *reader, yajl_val object, const char *key,
                          const char *const *names, size_t count)
{
    const char *text = json_read_text(reader, object, key);
    for (unsigned i = 0; i < count; i++)
        if (strcmp(text, names[i]) == 0)
            return i;
    json_reader_refuse(reader, key, "one of its choices");
    return 0;
}

bool json_read_bool(struct json_reader *reader, yajl_val object, const char *key)
{
    yajl_val value = find(object, key);
    if (!YAJL_IS_TRUE(value) && !YAJL_IS_FALSE(value))
        json_reader_refuse(reader, key, "true or false");
    return YAJL_IS_TRUE(value);
}

/* The limit keeps sums and squares finite. */
double json_read_real(struct json_reader *reader, yajl_val object, const char *key)
{
    yajl_val value = find(object, key);
    if (!YAJL_IS_DOUBLE(value) || !(fabs(value->u.number.d) < 1e30))
        json_reader_refuse(reader, key, "a number");
    return reader->has_failed || !value ? 0 : value->u.number.d;
}

uint64_t json_read_number(struct json_reader *reader, yajl_val object, const char *key)
{
    yajl_val value = find(object, key);
    if (!YAJL_IS_INTEGER(value) || value->u.number.i < 0)
        json_reader_refuse(reader, key, "a whole number");
    return reader->has_failed || !value ? 0 : (uint64_t)value->u.number.i;
}

yajl_val json_read_object(struct json_reader *reader, yajl_val object, const char *key)
{
    return require(reader, object, key, yajl_t_object, "an object");
}

yajl_val json_read_item(struct json_reader *reader, yajl_val object, const char *key, size_t index)
{
    yajl_val array = require(reader, object, key, yajl_t_array, "a list");
    return array && index < array->u.array.len ? array->u.array.values[index] : NULL;
}
