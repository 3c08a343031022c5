#include "src/input/foreign.h"

#include <strings.h>

#include "aggregate/base/alloc.h"
#include "aggregate/base/utf8.h"

enum { SEARCHED_BYTES = 4096, TAR_MARK_AT = 257 };

static const struct {
    const char *mark;
    bool anywhere; /* Else it starts the file, in either case and after any white space. */
    const char *what;
} KINDS[] = {
    {"\177ELF", false, "this is an ELF binary, not a profile; record it with perf"},
    {"PERFFILE", false, "this is a perf.data from before Linux 3.2, which is too old to read"},
    {"\211PNG", false, "this is a PNG image, not a profile"},
    {"%PDF", false, "this is a PDF, not a profile"},
    {"PK\3\4", false, "this is a zip archive; unpack it first"},
    {"\3757zXZ", false, "this is compressed with xz; undo that first"},
    {"BZh9", false, "this is compressed with bzip2; undo that first"},
    {"version https://git-lfs", false,
     "this is a Git LFS pointer, not the file that it stands for"},
    {"<!DOCTYPE html", false, "this is an HTML page, not a profile"},
    {"<html", false, "this is an HTML page, not a profile"},
    {DIFFERENTIAL_MARK, true, "this is a differential graph, which holds no profile"},
    {"<svg", true, "this is an SVG image with no frames of a flame graph"},
    {"<?xml", false, "this is XML, but not a trace"},
    {"{\"", false, "this is JSON, which is not read as a profile"},
    {"{\n", false, "this is JSON, which is not read as a profile"},
    {"{\r", false, "this is JSON, which is not read as a profile"},
    {"{ ", false, "this is JSON, which is not read as a profile"},
    {"{}", false, "this is JSON, which is not read as a profile"},
    {"[{", false, "this is JSON, which is not read as a profile"},
    {"[\n", false, "this is JSON, which is not read as a profile"},
    {"Performance counter stats", true,
     "this is the output of perf stat, which has totals but no stacks; use perf record"},
    {"# Overhead", true,
     "this is the output of perf report; give the perf.data, or what perf script prints"},
    {"# Children", true,
     "this is the output of perf report; give the perf.data, or what perf script prints"},
    {"# tracer:", false, "this is ftrace text; record the same events with perf"},
};

const char *foreign_describe(struct span bytes)
{
    struct span text = span_trim(utf8_skip_mark(bytes));
    if (!text.size)
        return "the file is empty";
    if (bytes.size > TAR_MARK_AT && span_starts(span_from(bytes, TAR_MARK_AT), "ustar"))
        return "this is a tar archive; unpack it first";
    struct span head = span_head(text, text.size < SEARCHED_BYTES ? text.size : SEARCHED_BYTES);
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        size_t size = strlen(KINDS[i].mark);
        if (KINDS[i].anywhere ? span_has(head, KINDS[i].mark)
                              : head.size >= size && strncasecmp(head.at, KINDS[i].mark, size) == 0)
            return KINDS[i].what;
    }
    return NULL;
}
