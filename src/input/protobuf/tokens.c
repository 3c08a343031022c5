#include "src/input/protobuf/tokens.h"

#include "aggregate/base/utf8.h"

struct tokens tokens_of(struct span text, size_t first_line)
{
    struct tokens tokens = {.rest = text, .line = first_line};
    tokens_advance(&tokens);
    return tokens;
}

static bool is_in_word(char c)
{
    return is_word(c) || c == '-' || c == '+' || c == '.';
}

/* A string stops after its closing quote or, lacking one, at the end of its line. */
static size_t string_size(struct span text)
{
    size_t size = 1;
    while (size < text.size && text.at[size] != text.at[0] && text.at[size] != '\n')
        size += text.at[size] == '\\' && size + 1 < text.size && text.at[size + 1] != '\n' ? 2 : 1;
    return size + (size < text.size && text.at[size] != '\n');
}

void tokens_advance(struct tokens *tokens)
{
    struct span rest = tokens->rest;
    while (rest.size && (is_space(rest.at[0]) || rest.at[0] == '#')) {
        tokens->line += rest.at[0] == '\n' || rest.at[0] == '#';
        if (rest.at[0] == '#')
            span_split(&rest, '\n');
        else
            rest = span_from(rest, 1);
    }
    size_t size = 0;
    while (size < rest.size && is_in_word(rest.at[size]))
        size++;
    if (size || !rest.size) {
        tokens->kind = size ? TOKEN_WORD : TOKEN_END;
    } else {
        tokens->kind = rest.at[0] == '"' || rest.at[0] == '\'' ? TOKEN_STRING : TOKEN_SIGN;
        size = tokens->kind == TOKEN_STRING ? string_size(rest) : 1;
    }
    tokens->text = span_head(rest, size);
    tokens->rest = span_from(rest, size);
}

char tokens_accept(struct tokens *tokens, const char *signs)
{
    if (tokens->kind != TOKEN_SIGN || !span_only(tokens->text, signs))
        return 0;
    char sign = tokens->text.at[0];
    tokens_advance(tokens);
    return sign;
}

static bool take_digits(struct span *text, unsigned base, size_t least, size_t most,
                        uint64_t *value)
{
    struct span digits = span_head(*text, text->size < most ? text->size : most);
    size_t offered = digits.size;
    if (!span_take_number(&digits, base, value) || offered - digits.size < least)
        return false;
    *text = span_from(*text, offered - digits.size);
    return true;
}

static bool take_unicode(struct span *text, size_t digits, struct buffer *out)
{
    uint64_t code, low;
    if (!take_digits(text, 16, digits, digits, &code))
        return false;
    if (code >> 10 == 0x36 && span_take(text, "\\u") && take_digits(text, 16, 4, 4, &low))
        code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
    utf8_add(out, (uint32_t)code);
    return true;
}

static bool take_escape(struct span *text, struct buffer *out)
{
    static const char letters[] = "abfnrtv\\'\"?", meanings[] = "\a\b\f\n\r\t\v\\'\"?";
    uint64_t value;
    if (span_take(text, "u"))
        return take_unicode(text, 4, out);
    if (span_take(text, "U"))
        return take_unicode(text, 8, out);
    if (text->size && span_only(span_head(*text, 1), letters)) {
        value = (uint8_t)meanings[strchr(letters, text->at[0]) - letters];
        *text = span_from(*text, 1);
    } else if (span_take(text, "x") ? !take_digits(text, 16, 1, 2, &value)
                                    : !take_digits(text, 8, 1, 3, &value)) {
        return false;
    }
    buffer_add_char(out, (char)value);
    return true;
}

bool tokens_unquote(struct span token, struct buffer *out, struct error *err)
{
    for (struct span rest = span_from(token, 1); rest.size;) {
        char c = rest.at[0];
        rest = span_from(rest, 1);
        if (c == token.at[0])
            return true;
        if (c != '\\')
            buffer_add_char(out, c);
        else if (!take_escape(&rest, out))
            return fail(err, "the string %.*s has a bad escape", SPAN_QUOTED(token));
    }
    return fail(err, "the string %.*s is not closed", SPAN_QUOTED(token));
}
