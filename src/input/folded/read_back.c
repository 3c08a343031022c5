#include "src/input/folded/read_back.h"

#include "aggregate/base/utf8.h"
#include "src/input/folded/folded.h"
#include "src/input/folded/frames.h"
#include "src/input/text/pasted.h"

bool folded_head_reads_back(struct span head)
{
    const struct format *format = pasted_text_whole_stacks(head, NULL);
    return format && format->read == folded_read && !formats_probe(head, FORMAT_BINARY, NULL);
}

bool folded_head_reads_back_if_named(struct span head)
{
    return pasted_text_whole_stacks(head, formats_find("folded"));
}

bool folded_frame_reads_back(struct span name, bool is_root, bool is_leaf)
{
    if (is_root && (span_starts(name, " ") || span_starts(name, UTF8_MARK)))
        return false;
    if (is_root && is_leaf && span_starts(name, "#"))
        return false;
    return !named_frame_has_mark(name) && !(is_leaf && span_ends(name, " "));
}
