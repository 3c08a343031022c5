#include "src/input/jfr/types.h"

#include <stdlib.h>

#include "src/input/jfr/encoding.h"

/* Values nest two deep in real files. A type can hold itself, and would then have no end. */
enum { DEEPEST_VALUE = 32 };

struct metadata_reader {
    struct jfr_types *types;
    struct cursor cursor;
    struct text_list strings;
    struct jfr_type *last_class;
};

/* Of the metadata's tree, with the attributes that matter here. */
struct element {
    const char *tag, *name;
    uint64_t id, class_id;
    bool is_array, is_pooled;
};

static void read_strings(struct metadata_reader *reader)
{
    struct cursor *cursor = &reader->cursor;
    struct buffer text = {0};
    uint64_t key;
    for (uint64_t left = jfr_take_integer(cursor); left && !cursor->overrun; left--) {
        text.size = 0;
        jfr_take_string(cursor, &text, &key);
        ARRAY_PUSH(reader->strings, registry_text(&reader->types->texts, buffer_span(&text)));
    }
    buffer_free(&text);
}

static const char *take_indexed_string(struct metadata_reader *reader)
{
    uint64_t index = jfr_take_integer(&reader->cursor);
    if (index < reader->strings.count)
        return reader->strings.items[index];
    cursor_skip(&reader->cursor, UINT64_MAX);
    return "";
}

static uint64_t parse_id(const char *text)
{
    const size_t longest = 21;
    uint64_t id;
    return span_to_integer((struct span){text, strnlen(text, longest)}, &id) ? id : 0;
}

static struct element take_element(struct metadata_reader *reader)
{
    struct cursor *cursor = &reader->cursor;
    struct element element = {.tag = take_indexed_string(reader), .name = ""};
    for (uint64_t left = jfr_take_integer(cursor); left && !cursor->overrun; left--) {
        const char *key = take_indexed_string(reader);
        const char *value = take_indexed_string(reader);
        if (strcmp(key, "name") == 0)
            element.name = value;
        else if (strcmp(key, "id") == 0)
            element.id = parse_id(value);
        else if (strcmp(key, "class") == 0)
            element.class_id = parse_id(value);
        else if (strcmp(key, "dimension") == 0)
            element.is_array = strcmp(value, "0") != 0;
        else if (strcmp(key, "constantPool") == 0)
            element.is_pooled = strcmp(value, "false") != 0;
    }
    return element;
}

static enum jfr_layout layout_of(const char *name)
{
    static const struct {
        const char *name;
        enum jfr_layout layout;
    } primitives[] = {
        {"long", JFR_INTEGER}, {"int", JFR_INTEGER},   {"short", JFR_INTEGER},
        {"char", JFR_INTEGER}, {"byte", JFR_BYTE},     {"boolean", JFR_BYTE},
        {"float", JFR_FLOAT},  {"double", JFR_DOUBLE}, {"java.lang.String", JFR_STRING},
    };
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (strcmp(name, primitives[i].name) == 0)
            return primitives[i].layout;
    return JFR_FIELDS;
}

/* A field may mention a type before it is declared. */
static struct jfr_type *intern_type(struct jfr_types *types, uint64_t id)
{
    struct jfr_type *type = registry_intern(&types->by_id, &id, sizeof id, sizeof *type);
    type->name = type->name ? type->name : "";
    return type;
}

static void add_element(struct metadata_reader *reader, struct element element)
{
    if (strcmp(element.tag, "class") == 0) {
        struct jfr_type *type = reader->last_class = intern_type(reader->types, element.id);
        type->name = element.name;
        type->layout = layout_of(element.name);
        type->fields.count = 0;
    } else if (strcmp(element.tag, "field") == 0 && reader->last_class) {
        struct jfr_field field = {element.name, intern_type(reader->types, element.class_id),
                                  element.is_array, element.is_pooled};
        ARRAY_PUSH(reader->last_class->fields, field);
    }
}

bool jfr_types_read(struct jfr_types *types, struct cursor body, struct error *err)
{
    struct metadata_reader reader = {.types = types, .cursor = body};
    jfr_take_integer(&reader.cursor); /* Its time, */
    jfr_take_integer(&reader.cursor); /* duration */
    jfr_take_integer(&reader.cursor); /* and serial number. */
    read_strings(&reader);
    /* Each element comes before its children, so a field belongs to the last class. */
    for (uint64_t left = 1; left && !reader.cursor.overrun; left--) {
        add_element(&reader, take_element(&reader));
        left += (uint32_t)jfr_take_integer(&reader.cursor);
    }
    free(reader.strings.items);
    return !reader.cursor.overrun || fail(err, "the description of its types is damaged");
}

struct jfr_type *jfr_types_find(const struct jfr_types *types, uint64_t id)
{
    struct jfr_type *type = registry_find(&types->by_id, &id, sizeof id);
    return type && type->name[0] ? type : NULL;
}

/* Returns false, and leaves the cursor alone, if the field's items have fields of their own. */
static bool skip_primitive(struct cursor *cursor, const struct jfr_field *field)
{
    uint64_t key;
    switch (field->is_pooled ? JFR_INTEGER : field->type->layout) {
    case JFR_INTEGER:
        jfr_take_integer(cursor);
        return true;
    case JFR_STRING:
        jfr_take_string(cursor, NULL, &key);
        return true;
    case JFR_BYTE:
        cursor_u8(cursor);
        return true;
    case JFR_FLOAT:
        cursor_u32(cursor);
        return true;
    case JFR_DOUBLE:
        cursor_u64(cursor);
        return true;
    default:
        return false;
    }
}

/* A run of fields that is being passed over, and how many items the first of them has left. */
struct open_value {
    const struct jfr_field *field, *end;
    uint64_t items;
};

static uint64_t take_item_count(struct cursor *cursor, const struct jfr_field *field)
{
    return field->is_array ? jfr_take_integer(cursor) : 1;
}

/* A type with no fields is refused, so each item uses up bytes, and a count cannot outlast them. */
static bool skip_fields(struct cursor *cursor, const struct jfr_field *fields, size_t count)
{
    struct open_value open[DEEPEST_VALUE];
    size_t depth = 0;
    open[depth++] = (struct open_value){fields, fields + count, take_item_count(cursor, fields)};
    while (depth && !cursor->overrun) {
        struct open_value *value = &open[depth - 1];
        if (!value->items) {
            if (++value->field == value->end)
                depth--;
            else
                value->items = take_item_count(cursor, value->field);
            continue;
        }
        value->items--;
        if (skip_primitive(cursor, value->field))
            continue;
        fields = value->field->type->fields.items;
        count = value->field->type->fields.count;
        if (!count || depth == DEEPEST_VALUE)
            return false;
        open[depth++] =
            (struct open_value){fields, fields + count, take_item_count(cursor, fields)};
    }
    return !cursor->overrun;
}

bool jfr_skip_field(struct cursor *cursor, const struct jfr_field *field)
{
    if (!field->is_array && skip_primitive(cursor, field))
        return !cursor->overrun;
    return skip_fields(cursor, field, 1);
}

bool jfr_skip_value(struct cursor *cursor, const struct jfr_type *type)
{
    return jfr_skip_field(cursor, &(struct jfr_field){.type = type});
}

void jfr_types_free(struct jfr_types *types)
{
    for (size_t i = 0; i < types->by_id.count; i++) {
        struct jfr_type *type = types->by_id.items[i];
        free(type->fields.items);
        flat_table_free(&type->constants);
    }
    registry_free(&types->by_id);
    registry_free(&types->texts);
}
