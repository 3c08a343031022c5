#include "render/common/json.h"

#include <inttypes.h>
#include <math.h>

#include "aggregate/model/profile.h"
#include "render/common/escape.h"

static void new_line(struct json *json)
{
    if (json->compact)
        return;
    buffer_add_char(json->out, '\n');
    buffer_repeat(json->out, "  ", json->depth);
}

static struct buffer *begin_value(struct json *json, const char *key)
{
    if (json->has_items)
        buffer_add_char(json->out, ',');
    if (json->depth)
        new_line(json);
    if (key)
        buffer_printf(json->out, "\"%s\":%s", key, json->compact ? "" : " ");
    json->has_items = true;
    return json->out;
}

void json_open(struct json *json, const char *key, char bracket)
{
    buffer_add_char(begin_value(json, key), bracket);
    json->depth++;
    json->has_items = false;
}

void json_close(struct json *json, char bracket)
{
    json->depth--;
    if (json->has_items)
        new_line(json);
    buffer_add_char(json->out, bracket);
    json->has_items = true;
    if (!json->depth)
        new_line(json);
}

void json_text(struct json *json, const char *key, const char *text)
{
    if (text)
        escape_json(begin_value(json, key), span_of(text));
    else
        buffer_add_text(begin_value(json, key), "null");
}

void json_id(struct json *json, const char *key, int32_t id)
{
    if (id == NO_ID)
        json_text(json, key, NULL);
    else
        buffer_printf(begin_value(json, key), "%d", id);
}

void json_number(struct json *json, const char *key, uint64_t number)
{
    buffer_printf(begin_value(json, key), "%" PRIu64, number);
}

void json_signed(struct json *json, const char *key, int64_t number)
{
    buffer_printf(begin_value(json, key), "%" PRId64, number);
}

void json_real(struct json *json, const char *key, double number)
{
    if (isfinite(number))
        buffer_printf(begin_value(json, key), "%.12g", number + 0.0);
    else
        json_text(json, key, NULL);
}

void json_ratio(struct json *json, const char *key, double part, double whole)
{
    json_real(json, key, whole > 0 ? part / whole : NAN);
}

void json_bool(struct json *json, const char *key, bool value)
{
    buffer_add_text(begin_value(json, key), value ? "true" : "false");
}

void json_address(struct json *json, const char *key, uint64_t address)
{
    buffer_printf(begin_value(json, key), "\"0x%" PRIx64 "\"", address);
}
