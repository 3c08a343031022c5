#include "render/common/json.h"

#include <inttypes.h>
#include <math.h>

#include "aggregate/model/profile.h"
#include "render/common/escape.h"
#include "render/common/figures.h"

static void new_line(struct json *json)
{
    if (json->compact)
        return;
    buffer_add_char(json->out, '\n');
    buffer_repeat(json->out, "  ", json->depth);
}

/* False if the value is omitted. */
static bool begin_value(struct json *json, const char *key)
{
    struct json_level *level = &json->levels[json->depth];
    if (json->omitted_depth)
        return false;
    if (level->list_key && level->items == json->limit) {
        level->omitted++;
        return false;
    }
    if (json->stream)
        buffer_spill(json->out, json->stream);
    if (level->items++)
        buffer_add_char(json->out, ',');
    if (json->depth)
        new_line(json);
    if (key) {
        buffer_add_char(json->out, '"');
        buffer_add_text(json->out, key);
        buffer_add_text(json->out, json->compact ? "\":" : "\": ");
    }
    return true;
}

PRINTF_LIKE(3) static void write_value(struct json *json, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (begin_value(json, key))
        buffer_vprintf(json->out, format, arguments);
    va_end(arguments);
}

void json_open(struct json *json, const char *key, char bracket)
{
    if (!begin_value(json, key)) {
        json->omitted_depth++;
        return;
    }
    buffer_add_char(json->out, bracket);
    json->levels[++json->depth] = (struct json_level){0};
}

void json_close(struct json *json, char bracket)
{
    if (json->omitted_depth) {
        json->omitted_depth--;
        return;
    }
    struct json_level level = json->levels[json->depth--];
    if (level.items)
        new_line(json);
    buffer_add_char(json->out, bracket);
    if (level.omitted)
        json_number(json, figure_format("%s_omitted", level.list_key).text, level.omitted);
    if (!json->depth)
        new_line(json);
}

void json_open_list(struct json *json, const char *key)
{
    json_open(json, key, '[');
    if (json->limit && !json->omitted_depth)
        json->levels[json->depth].list_key = key;
}

size_t json_room(const struct json *json, size_t count)
{
    return json->limit && json->limit < count ? json->limit : count;
}

size_t json_omit_excess(struct json *json, size_t count)
{
    size_t excess = count - json_room(json, count);
    if (!json->omitted_depth)
        json->levels[json->depth].omitted += excess;
    return excess;
}

void json_text(struct json *json, const char *key, const char *text)
{
    if (!text)
        write_value(json, key, "null");
    else if (begin_value(json, key))
        escape_json(json->out, span_of(text));
}

void json_id(struct json *json, const char *key, int32_t id)
{
    if (id == NO_ID)
        json_text(json, key, NULL);
    else
        write_value(json, key, "%d", id);
}

void json_number(struct json *json, const char *key, uint64_t number)
{
    write_value(json, key, "%" PRIu64, number);
}

void json_number_if(struct json *json, const char *key, bool is_known, uint64_t number)
{
    if (is_known)
        json_number(json, key, number);
    else
        json_text(json, key, NULL);
}

void json_signed(struct json *json, const char *key, int64_t number)
{
    write_value(json, key, "%" PRId64, number);
}

void json_real(struct json *json, const char *key, double number)
{
    if (isfinite(number))
        write_value(json, key, "%.12g", number + 0.0);
    else
        json_text(json, key, NULL);
}

void json_ratio(struct json *json, const char *key, double part, double whole)
{
    json_real(json, key, whole > 0 ? part / whole : NAN);
}

void json_bool(struct json *json, const char *key, bool value)
{
    write_value(json, key, "%s", value ? "true" : "false");
}

void json_address(struct json *json, const char *key, uint64_t address)
{
    write_value(json, key, "\"0x%" PRIx64 "\"", address);
}
