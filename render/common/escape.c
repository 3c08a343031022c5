#include "render/common/escape.h"

#include "aggregate/base/utf8.h"
#include "render/common/figures.h"

enum { CONTROL_PICTURES = 0x2400, DELETE_PICTURE = 0x2421 };
enum { LONGEST_WHOLE = 4096, KEPT_AT_EACH_END = 500 }; /* In bytes. */

/* C1 controls, line separators, the marks that reorder text, and what XML forbids. */
static bool is_unsafe(uint32_t code)
{
    return (code >= 0x80 && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

static uint32_t visible(uint32_t code)
{
    if (code < 0x20)
        return CONTROL_PICTURES + code;
    if (code == 0x7f)
        return DELETE_PICTURE;
    return is_unsafe(code) ? UTF8_REPLACEMENT : code;
}

/* Copies text, with each character of `special` replaced by the string at the same index. */
static void escape(struct buffer *out, struct span text, const char *special,
                   const char *const *replacements)
{
    while (text.size) {
        size_t plain = 0;
        while (plain < text.size && text.at[plain] >= ' ' && text.at[plain] <= '~' &&
               (is_word(text.at[plain]) || !strchr(special, text.at[plain])))
            plain++;
        buffer_add(out, text.at, plain);
        text = span_from(text, plain);
        if (!text.size)
            break;
        uint32_t code = visible(utf8_take(&text));
        const char *found = code < 0x80 ? strchr(special, (int)code) : NULL;
        if (found)
            buffer_add_text(out, replacements[found - special]);
        else
            utf8_add(out, code);
    }
}

/* Where the character that holds this byte starts. */
static size_t character_start(struct span text, size_t at)
{
    for (int i = 0; i < 3 && ((uint8_t)text.at[at] & 0xc0) == 0x80; i++)
        at--;
    return at;
}

void add_shortened(struct buffer *out, struct span text)
{
    if (text.size <= LONGEST_WHOLE) {
        buffer_add_span(out, text);
        return;
    }
    size_t from = character_start(text, KEPT_AT_EACH_END),
           to = character_start(text, text.size - KEPT_AT_EACH_END);
    buffer_add_span(out, span_head(text, from));
    buffer_printf(out, "…[%s]…", figure_of(to - from, "more byte").text);
    buffer_add_span(out, span_from(text, to));
}

void escape_terminal(struct buffer *out, struct span text)
{
    struct buffer shortened = {0};
    add_shortened(&shortened, text);
    escape(out, buffer_span(&shortened), "", (const char *const[]){""});
    buffer_free(&shortened);
}

void escape_xml(struct buffer *out, struct span text)
{
    escape(out, text, "&<>\"", (const char *const[]){"&amp;", "&lt;", "&gt;", "&quot;"});
}

void escape_folded(struct buffer *out, struct span text)
{
    escape(out, text, ";", (const char *const[]){":"});
}

void escape_workflow(struct buffer *out, struct span text, bool in_property)
{
    escape(out, text, in_property ? "%:," : "%", (const char *const[]){"%25", "%3A", "%2C"});
}

void escape_markdown(struct buffer *out, struct span text, bool in_table)
{
    if (!text.size)
        return;
    size_t longest_run = 0;
    for (size_t i = 0, run = 0; i < text.size; i++) {
        run = text.at[i] == '`' ? run + 1 : 0;
        longest_run = run > longest_run ? run : longest_run;
    }
    /* A parser removes one space from each end if both have one, unless there is nothing else. */
    bool padded = (longest_run || text.at[0] == ' ') && !span_only(text, " ");
    buffer_repeat(out, "`", longest_run + 1);
    buffer_repeat(out, " ", padded);
    escape(out, text, in_table ? "|" : "", (const char *const[]){"\\|"});
    buffer_repeat(out, " ", padded);
    buffer_repeat(out, "`", longest_run + 1);
}

void escape_url(struct buffer *out, struct span text, const char *kept)
{
    for (size_t i = 0; i < text.size; i++) {
        struct span one = {text.at + i, 1};
        if (is_word(*one.at) || span_only(one, "-.~") || span_only(one, kept))
            buffer_add_span(out, one);
        else
            buffer_printf(out, "%%%02X", (uint8_t)*one.at);
    }
}

void escape_json(struct buffer *out, struct span text)
{
    buffer_add_char(out, '"');
    while (text.size) {
        uint32_t code = utf8_take(&text);
        if (code == '"' || code == '\\')
            buffer_add_char(out, '\\');
        if (visible(code) != code || code == '<' || code == '>' || code == '&')
            buffer_printf(out, "\\u%04x", (unsigned)code);
        else
            utf8_add(out, code);
    }
    buffer_add_char(out, '"');
}
