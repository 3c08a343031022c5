/* The shape of a perf script text: its lines, its margin, and how its samples are told apart. */
#ifndef FLAMEFOLD_INPUT_SCRIPT_LAYOUT_H
#define FLAMEFOLD_INPUT_SCRIPT_LAYOUT_H

#include "aggregate/base/utf8.h"
#include "src/input/script/heading.h"

/* How samples are told apart, which follows from the fields that were printed. */
enum layout {
    SURE_HEADINGS,
    PLAIN_HEADINGS, /* The line after a blank one, whatever it looks like. */
    NO_HEADINGS,    /* Only blank lines. */
    LONE_FRAMES,    /* Each line is a sample. */
};

struct line {
    struct span text;   /* Trimmed. */
    struct span spaced; /* With the spaces before it, whose number tells some fields apart. */
    bool tabbed;
};

static inline struct line take_line(struct span *text, size_t margin)
{
    struct span raw = span_split(text, '\n'), line = span_trim(raw);
    span_take(&line, UTF8_MARK);
    if (!line.size)
        return (struct line){line, line, false};
    struct span spaced = span_head(raw, (size_t)(line.at - raw.at) + line.size);
    return (struct line){line, spaced, raw.size > margin && raw.at[margin] == '\t'};
}

/* How many tabs the whole text was indented with. */
size_t layout_margin(struct span text);

enum layout layout_of(struct span text, size_t margin);

bool line_is_sure_heading(struct line line, struct heading *heading);

#endif
