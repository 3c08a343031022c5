#include "src/input/protobuf/text_format.h"

#include "src/input/protobuf/tokens.h"
#include "src/input/spool.h"

enum { MOST_NESTING = 64, LENGTH_BYTES = 5 };

/* An open message or list. */
struct level {
    const ProtobufCMessageDescriptor *message; /* NULL if its contents are skipped. */
    const ProtobufCFieldDescriptor *field;     /* Of a list; NULL if its items are skipped. */
    char closer;
    size_t start; /* Of a message's contents in the output. */
};

struct encoder {
    struct tokens tokens;
    struct level levels[MOST_NESTING];
    size_t depth;
    struct buffer out; /* The top-level field in progress. */
};

static const ProtobufCFieldDescriptor *find_field(const ProtobufCMessageDescriptor *message,
                                                  struct span name)
{
    for (unsigned i = 0; message && i < message->n_fields; i++)
        if (message->fields[i].name[0] == name.at[0] && span_is(name, message->fields[i].name))
            return &message->fields[i];
    return NULL;
}

bool text_format_probe(const ProtobufCMessageDescriptor *descriptor, struct span head)
{
    struct tokens tokens = tokens_of(head, 1);
    if (tokens.kind != TOKEN_WORD || !find_field(descriptor, tokens.text))
        return false;
    tokens_advance(&tokens);
    if (tokens_accept(&tokens, ":"))
        tokens_accept(&tokens, "[");
    return tokens_accept(&tokens, "{<");
}

static bool fail_expecting(const struct encoder *encoder, const char *wanted, struct error *err)
{
    return fail(err, "expected %s, found '%.*s'", wanted, SPAN_QUOTED(encoder->tokens.text));
}

/* A length is written once its contents are, into room kept for it; a varint may be padded. */
static size_t begin_bytes(struct encoder *encoder, const ProtobufCFieldDescriptor *field)
{
    buffer_add_varint(&encoder->out, field->id << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
    buffer_extend(&encoder->out, LENGTH_BYTES);
    return encoder->out.size;
}

static void end_bytes(struct encoder *encoder, size_t start)
{
    size_t size = encoder->out.size - start;
    char *length = encoder->out.bytes + start - LENGTH_BYTES;
    for (size_t i = 0; i < LENGTH_BYTES; i++, size >>= 7)
        length[i] = (char)((size & 0x7f) | (i + 1 < LENGTH_BYTES ? 0x80 : 0));
}

static bool open_level(struct encoder *encoder, struct level level, struct error *err)
{
    if (encoder->depth + 1 == MOST_NESTING)
        return fail(err, "messages are nested more than %d deep", MOST_NESTING);
    encoder->levels[++encoder->depth] = level;
    return true;
}

static bool encode_string(struct encoder *encoder, const ProtobufCFieldDescriptor *field,
                          struct error *err)
{
    size_t before = encoder->out.size, start = field ? begin_bytes(encoder, field) : 0;
    for (; encoder->tokens.kind == TOKEN_STRING; tokens_advance(&encoder->tokens))
        if (!tokens_unquote(encoder->tokens.text, &encoder->out, err))
            return false;
    if (field)
        end_bytes(encoder, start);
    else
        encoder->out.size = before;
    return true;
}

static bool parse_number(struct span word, ProtobufCType type, uint64_t *value)
{
    static const char *const yes[] = {"true", "True", "t", "1", NULL}, *const no[] = {"false",
                                                                                      "False", "f",
                                                                                      "0", NULL};
    if (type == PROTOBUF_C_TYPE_BOOL) {
        *value = span_is_any(word, yes);
        return *value || span_is_any(word, no);
    }
    unsigned base = 10;
    if (span_take(&word, "0x") || span_take(&word, "0X"))
        base = 16;
    else if (word.at[0] == '0')
        base = 8;
    return span_take_number(&word, base, value) && !word.size &&
           (type == PROTOBUF_C_TYPE_UINT64 || *value <= UINT32_MAX);
}

static bool encode_word(struct encoder *encoder, const ProtobufCFieldDescriptor *field,
                        struct error *err)
{
    uint64_t value;
    if (field && !parse_number(encoder->tokens.text, field->type, &value))
        return fail(err, "'%.*s' is not a valid value for %s", SPAN_QUOTED(encoder->tokens.text),
                    field->name);
    if (field) {
        buffer_add_varint(&encoder->out, field->id << 3 | PROTOBUF_C_WIRE_TYPE_VARINT);
        buffer_add_varint(&encoder->out, value);
    }
    tokens_advance(&encoder->tokens);
    return true;
}

static bool encode_value(struct encoder *encoder, const ProtobufCFieldDescriptor *field,
                         struct error *err)
{
    bool wants_message = field && field->type == PROTOBUF_C_TYPE_MESSAGE;
    bool wants_string = field && field->type == PROTOBUF_C_TYPE_BYTES;
    char opener = tokens_accept(&encoder->tokens, !field || wants_message ? "{<" : "");
    if (opener) {
        struct level level = {.message = field ? field->descriptor : NULL,
                              .closer = opener == '{' ? '}' : '>'};
        level.start = field ? begin_bytes(encoder, field) : 0;
        return open_level(encoder, level, err);
    }
    if (encoder->tokens.kind == TOKEN_STRING && (!field || wants_string))
        return encode_string(encoder, field, err);
    if (encoder->tokens.kind == TOKEN_WORD && !wants_message && !wants_string)
        return encode_word(encoder, field, err);
    if (wants_message)
        return fail_expecting(encoder, "'{'", err);
    return fail_expecting(encoder, wants_string ? "a string" : "a value", err);
}

static bool encode_field(struct encoder *encoder, const struct level *level, struct error *err)
{
    struct tokens *tokens = &encoder->tokens;
    if (tokens->kind != TOKEN_WORD || !is_word(tokens->text.at[0]))
        return fail_expecting(encoder, "a field name", err);
    const ProtobufCFieldDescriptor *field = find_field(level->message, tokens->text);
    tokens_advance(tokens);
    if (!tokens_accept(tokens, ":") && tokens->kind != TOKEN_SIGN)
        return fail_expecting(encoder, "':' or '{'", err);
    if (tokens_accept(tokens, "["))
        return open_level(encoder, (struct level){.field = field, .closer = ']'}, err);
    return encode_value(encoder, field, err);
}

static bool encode_step(struct encoder *encoder, struct error *err)
{
    const struct level *level = &encoder->levels[encoder->depth];
    bool ok = true;
    if (encoder->depth && tokens_accept(&encoder->tokens, (char[]){level->closer, '\0'})) {
        if (level->message)
            end_bytes(encoder, level->start);
        encoder->depth--;
    } else {
        ok = level->closer == ']' ? encode_value(encoder, level->field, err)
                                  : encode_field(encoder, level, err);
    }
    if (ok)
        tokens_accept(&encoder->tokens, ",;");
    return ok;
}

/* Decides what a failure in the top-level field that began at `start` means. */
static bool explain_failure(struct encoder *encoder, const struct tokens *start,
                            struct reading *reading, struct error *err)
{
    struct span tail = {start->text.at, start->text.size + start->rest.size};
    bool is_known =
        start->kind == TOKEN_WORD && find_field(encoder->levels[0].message, start->text);
    if (!span_trim(encoder->tokens.rest).size &&
        (encoder->depth || is_known || !span_has(span_trim(tail), " "))) {
        collector_cut_short(reading->collector, "it ends inside the field that starts on line %zu",
                            start->line);
        return true;
    }
    if (!encoder->depth && start->text.at != reading->bytes.at && !span_has(tail, "{") &&
        !span_has(tail, "}")) {
        collector_note(reading->collector, span_trim(span_split(&tail, '\n')),
                       "ignored the text from line %zu on, starting with", start->line);
        return true;
    }
    return fail_within(err, "line %zu", encoder->tokens.line);
}

bool text_format_encode(const ProtobufCMessageDescriptor *descriptor, struct reading *reading,
                        struct mapped_file *encoded, struct error *err)
{
    struct encoder encoder = {.tokens = tokens_of(reading->bytes, reading->first_line),
                              .levels[0].message = descriptor};
    struct spool spool = {0};
    size_t released = 0;
    bool ok = true;
    while (encoder.tokens.kind != TOKEN_END) {
        struct tokens start = encoder.tokens;
        encoder.out.size = 0;
        while ((ok = encode_step(&encoder, err)) && encoder.depth)
            continue;
        if (!ok) {
            ok = explain_failure(&encoder, &start, reading, err);
            break;
        }
        spool_add(&spool, encoder.out.bytes, encoder.out.size);
        reading_release(reading->file, start.text.at, &released);
    }
    buffer_free(&encoder.out);
    ok = ok && spool_finish(&spool, encoded, err);
    spool_discard(&spool);
    return ok;
}
