#include "src/input/jfr/value.h"

#include "src/input/jfr/encoding.h"

bool jfr_value_of(const struct jfr_chunk *chunk, const struct jfr_event *event,
                  struct jfr_value *value, struct error *err)
{
    struct cursor whole = event->body;
    *value = (struct jfr_value){.chunk = chunk, .type = event->type, .at = event->body};
    return jfr_skip_value(&whole, event->type) ||
           fail(err, "event at byte %zu: it does not hold the fields of %.80s", event->offset,
                event->type->name);
}

/* The key 0 stands for null, unless a constant has it. */
static struct jfr_value find_constant(const struct jfr_chunk *chunk, const struct jfr_type *type,
                                      uint64_t key)
{
    uint32_t offset = type ? flat_table_get(&type->constants, key) : 0;
    if (!offset)
        return (struct jfr_value){.is_dangling = key != 0};
    return (struct jfr_value){.chunk = chunk,
                              .type = type,
                              .at = cursor_little_endian(span_from(chunk->bytes, offset)),
                              .constant = offset};
}

static struct jfr_value value_at(const struct jfr_chunk *chunk, const struct jfr_field *field,
                                 struct cursor at)
{
    if (field->is_pooled)
        return find_constant(chunk, field->type, jfr_take_integer(&at));
    return (struct jfr_value){.chunk = chunk, .type = field->type, .at = at};
}

/* Moves the value's cursor to the field. NULL if it has none of this name. */
static const struct jfr_field *seek_field(struct jfr_value *value, const char *name)
{
    const struct jfr_type *type = value->type;
    for (size_t i = 0; type && type->layout == JFR_FIELDS && i < type->fields.count; i++) {
        if (strcmp(type->fields.items[i].name, name) == 0)
            return &type->fields.items[i];
        if (!jfr_skip_field(&value->at, &type->fields.items[i]))
            break;
    }
    return NULL;
}

struct jfr_value jfr_get(struct jfr_value value, const char *name)
{
    const struct jfr_field *field = seek_field(&value, name);
    if (!field || field->is_array)
        return (struct jfr_value){0};
    return value_at(value.chunk, field, value.at);
}

uint64_t jfr_get_integer(struct jfr_value value, const char *name)
{
    value = jfr_get(value, name);
    if (value.type && value.type->layout == JFR_BYTE)
        return cursor_u8(&value.at);
    return value.type && value.type->layout == JFR_INTEGER ? jfr_take_integer(&value.at) : 0;
}

struct span jfr_text(struct jfr_value value, struct buffer *scratch)
{
    uint64_t key;
    scratch->size = 0;
    if (value.type && value.type->layout == JFR_FIELDS && value.type->fields.count == 1)
        value = jfr_get(value, value.type->fields.items[0].name);
    if (value.type && value.type->layout == JFR_STRING &&
        jfr_take_string(&value.at, scratch, &key)) {
        value = find_constant(value.chunk, value.chunk->string_type, key);
        if (value.type)
            jfr_take_string(&value.at, scratch, &key);
    }
    return buffer_span(scratch);
}

struct jfr_items jfr_get_items(struct jfr_value value, const char *name)
{
    const struct jfr_field *field = seek_field(&value, name);
    if (!field || !field->is_array)
        return (struct jfr_items){0};
    struct jfr_items items = {.chunk = value.chunk, .item = *field, .at = value.at};
    items.item.is_array = false;
    items.left = jfr_take_integer(&items.at);
    return items;
}

bool jfr_items_next(struct jfr_items *items, struct jfr_value *item)
{
    if (!items->left)
        return false;
    items->left--;
    *item = value_at(items->chunk, &items->item, items->at);
    return jfr_skip_field(&items->at, &items->item);
}
