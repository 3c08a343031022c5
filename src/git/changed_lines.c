#include "src/git/changed_lines.h"

#include <stdlib.h>

/* One side of the hunk that is being read. */
struct position {
    const char *path;
    uint64_t line, left;
};

/* git quotes an unusual path as C would. */
static void unquote(struct span text, struct buffer *out)
{
    static const char letters[] = "abtnvfr";
    while (text.size && !span_take(&text, "\"")) {
        bool is_escaped = text.size > 1 && span_take(&text, "\\");
        struct span digits = span_head(text, text.size < 3 ? text.size : 3);
        const char *letter = is_escaped && text.at[0] ? strchr(letters, text.at[0]) : NULL;
        uint64_t code = letter ? '\a' + (uint64_t)(letter - letters) : (uint8_t)text.at[0];
        bool is_octal = is_escaped && span_take_number(&digits, 8, &code);
        buffer_add_char(out, (char)code);
        text = span_from(text, is_octal ? (size_t)(digits.at - text.at) : 1);
    }
}

/* From "a/src/main.c". A tab follows a path that has a space. */
static const char *read_path(struct span text, struct registry *texts)
{
    struct buffer unquoted = {0};
    span_take_suffix(&text, "\t");
    if (span_take(&text, "\"")) {
        unquote(text, &unquoted);
        text = buffer_span(&unquoted);
    }
    span_split(&text, '/');
    const char *path = registry_text(texts, text);
    buffer_free(&unquoted);
    return path;
}

/* From "-12,3", or "+12" for one line. */
static void read_position(struct span word, struct position *position)
{
    position->left = 1;
    word = span_from(word, word.size > 0);
    if (span_take_number(&word, 10, &position->line) && span_take(&word, ","))
        span_take_number(&word, 10, &position->left);
}

/* `ranges` is NULL for a line that both sides have. */
static void pass_line(struct position *position, struct line_ranges *ranges)
{
    uint32_t line = (uint32_t)position->line++;
    position->left -= position->left > 0;
    if (!ranges)
        return;
    struct line_range *last = ranges->count ? &ranges->items[ranges->count - 1] : NULL;
    if (last && last->path == position->path && last->last + 1 == line)
        last->last = line;
    else
        ARRAY_PUSH(*ranges, (struct line_range){position->path, line, line});
}

/* The lines of a hunk are counted, since one that is removed may itself start with "--". */
void changed_lines_parse(struct span patch, struct registry *texts, struct changed_lines *lines)
{
    struct position base = {0}, head = {0};
    while (patch.size) {
        struct span line = span_split(&patch, '\n');
        if (base.left && span_starts(line, "-")) {
            pass_line(&base, &lines->removed);
        } else if (head.left && span_starts(line, "+")) {
            pass_line(&head, &lines->added);
        } else if ((base.left || head.left) && !span_starts(line, "\\")) {
            pass_line(&base, NULL);
            pass_line(&head, NULL);
        } else if (span_take(&line, "--- ")) {
            base.path = read_path(line, texts);
        } else if (span_take(&line, "+++ ")) {
            head.path = read_path(line, texts);
        } else if (span_take(&line, "@@ ")) {
            read_position(span_word(&line), &base);
            read_position(span_word(&line), &head);
        }
    }
}

/* A snapshot has no commit, so it is compared by its files. */
bool changed_lines_find(const struct git *source, const char *base, const struct checkout *head,
                        struct changed_lines *lines, struct error *err)
{
    struct git git = git_in(source, head->directory);
    struct buffer patch = {0};
    bool ok =
        git_run(&git,
                WORDS(head->is_snapshot ? "diff-index" : "diff-tree", "--patch", "--text",
                      "--unified=0", "--find-renames", "--submodule=diff",
                      "--ignore-submodules=none", base, head->is_snapshot ? "--" : head->commit),
                &patch, err);
    changed_lines_parse(buffer_span(&patch), git.texts, lines);
    buffer_free(&patch);
    return ok;
}

void changed_lines_free(struct changed_lines *lines)
{
    free(lines->removed.items);
    free(lines->added.items);
}
