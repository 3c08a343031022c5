#include "src/input/script/layout.h"

#include "src/input/script/frames.h"
#include "src/input/script/perf_script.h"

enum { PROBED_LINES = 400, LONGEST_COMM = 15 };

/* A tab marks a frame, unless the whole text was indented with them. */
size_t layout_margin(struct span text)
{
    struct heading heading;
    struct span first = span_split(&text, '\n');
    size_t tabs = 0;
    while (tabs < first.size && first.at[tabs] == '\t')
        tabs++;
    first = span_trim(first);
    return span_starts(first, "#") || (heading_parse(first, &heading) && heading.is_sure) ? tabs
                                                                                          : 0;
}

/* The next that is neither blank nor a comment; its text is empty at the end. */
static struct line next_content(struct span *text, size_t margin, bool *after_blank)
{
    struct line line = {0};
    while (text->size &&
           (!(line = take_line(text, margin)).text.size || span_starts(line.text, "#"))) {
        *after_blank |= !line.text.size;
        line.text.size = 0;
    }
    return line;
}

bool line_is_sure_heading(struct line line, struct heading *heading)
{
    return !line.tabbed && heading_parse(line.spaced, heading) && heading->is_sure;
}

/* A sample with no call chain, whose frame perf pads to a column. */
static bool has_address_column(struct line line)
{
    struct span rest = line.spaced;
    return heading_find_address(&rest) && (span_word(&rest), rest.size);
}

bool perf_script_probe(struct span head)
{
    bool blank = false;
    struct heading heading = {0}, ignored;
    struct span start = span_trim(head);
    if (span_starts(start, "#") && !span_starts(start, "# ====") &&
        !span_starts(start, "# captured on"))
        return false;
    size_t margin = layout_margin(head);
    struct line first = next_content(&head, margin, &blank);
    blank = false;
    struct line second = next_content(&head, margin, &blank);
    bool frame_follows = script_is_frame(second.text, second.tabbed);
    if (line_is_sure_heading(first, &heading))
        return frame_follows || (heading.event.size && heading.time != NO_TIME) ||
               line_is_sure_heading(second, &ignored) ||
               script_is_frame(span_trim(heading.rest), false);
    if (script_is_frame(first.text, false) ||
        (has_address_column(first) && (!second.text.size || has_address_column(second))))
        return true;
    return frame_follows && (!blank || script_is_frame(first.text, first.tabbed)) &&
           !span_starts(first.text, "$ ") && !span_starts(first.text, "```");
}

/* perf right-aligns a thread's name in 16 columns, so a line number before it leaves a gap. */
static bool is_plain_comm(struct span comm)
{
    return comm.size <= LONGEST_COMM && !span_has(comm, "  ");
}

bool perf_script_is_as_written(struct span text, struct span line, bool after_blank)
{
    struct span spaced = line;
    while (spaced.at > text.at && spaced.at[-1] != '\n')
        spaced = (struct span){spaced.at - 1, spaced.size + 1};
    struct heading heading;
    if (span_starts(line, "#") || (span_starts(spaced, "\t") && script_is_frame(line, true)))
        return true;
    if (span_has(line, "\t") || !heading_parse(spaced, &heading) || !is_plain_comm(heading.comm))
        return false;
    if (heading.is_sure)
        return true;
    if (!heading.rest.size)
        return after_blank;
    /* Before an address stand only whole fields, and "12:" is none. */
    return !heading.event.size &&
           (heading.tid != NO_ID || heading.has_period || !heading.comm.size ||
            is_word(heading.comm.at[heading.comm.size - 1]));
}

enum layout layout_of(struct span text, size_t margin)
{
    bool blank = false, tabbed = false;
    struct heading heading;
    struct line first = next_content(&text, margin, &blank), line = first;
    blank = false;
    for (size_t i = 0; i < PROBED_LINES && line.text.size; i++) {
        if (line_is_sure_heading(line, &heading))
            return SURE_HEADINGS;
        bool gap = false;
        tabbed |= line.tabbed;
        line = next_content(&text, margin, &gap);
        blank |= gap && line.text.size;
    }
    if (tabbed)
        return first.tabbed ? NO_HEADINGS : PLAIN_HEADINGS;
    heading_parse(first.spaced, &heading);
    if (heading.rest.size || !script_is_frame(first.text, heading_find_address(&first.spaced)))
        return PLAIN_HEADINGS;
    return blank ? NO_HEADINGS : LONE_FRAMES;
}
