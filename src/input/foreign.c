#include "src/input/foreign.h"

#include <strings.h>

#include "aggregate/base/alloc.h"
#include "aggregate/base/utf8.h"

enum { SEARCHED_BYTES = 4096, TAR_MARK_AT = 257 };

enum place {
    AT_START, /* In either case, and after any white space. */
    AT_LINE_START,
    ANYWHERE,
};

static const char CALLGRIND[] =
    "this is the output of callgrind or cachegrind, which keep no whole stacks to convert; open it "
    "in KCachegrind, or record the program with 'flamefold run'";
static const char MASSIF[] = "this is a heap profile from massif; ms_print shows it";
static const char CPROFILE[] =
    "this is from Python's cProfile, which keeps no whole stacks; 'flameprof --format=log' guesses "
    "them from its binary file, and 'py-spy record -f raw' records true ones";
static const char FIREFOX[] =
    "this is the Firefox Profiler's JSON, which is not read; if samply made it from a perf.data, "
    "give that";
static const char CHROME_TRACE[] =
    "this is JSON of trace events, as from Chrome's Performance panel, which is not read; open it "
    "in speedscope and give what that exports";
static const char OTHER_JSON[] = "this is JSON, but neither a .cpuprofile nor speedscope's";
static const char LEGACY_PPROF[] =
    "this is a profile from gperftools or an old or textual one from Go; convert it with 'pprof "
    "-proto PROGRAM FILE'";
static const char GPROF[] =
    "this is from gprof, which keeps no whole stacks; record the program with 'flamefold run'";

static const struct {
    const char *mark;
    enum place place;
    const char *what;
} KINDS[] = {
    {"\177ELF", AT_START, "this is an ELF binary, not a profile; record it with perf"},
    {"PERFFILE", AT_START, "this is a perf.data from before Linux 3.2, which is too old to read"},
    {"\211PNG", AT_START, "this is a PNG image, not a profile"},
    {"%PDF", AT_START, "this is a PDF, not a profile"},
    {"PK\3\4", AT_START, "this is a zip archive; unpack it first"},
    {"\3757zXZ", AT_START, "this is compressed with xz; undo that first"},
    {"BZh9", AT_START, "this is compressed with bzip2; undo that first"},
    {"version https://git-lfs", AT_START,
     "this is a Git LFS pointer, not the file that it stands for"},
    {"<!DOCTYPE html", AT_START, "this is an HTML page, not a profile"},
    {"<html", AT_START, "this is an HTML page, not a profile"},
    {DIFFERENTIAL_MARK, ANYWHERE, "this is a differential graph, which holds no profile"},
    {"<svg", ANYWHERE, "this is an SVG image with no frames of a flame graph"},
    {"<?xml", AT_START, "this is XML, but not a trace"},
    {"\"preprocessedProfileVersion\"", ANYWHERE, FIREFOX},
    {"\"markerSchema\"", ANYWHERE, FIREFOX},
    {"\"stackwalk\"", ANYWHERE, FIREFOX},
    {"\"stackTable\"", ANYWHERE, FIREFOX},
    {"{\"meta\":{\"", AT_START, FIREFOX},
    {"\"traceEvents\"", ANYWHERE, CHROME_TRACE},
    {"\"ph\":", ANYWHERE, CHROME_TRACE},
    {"\"selfSize\"", ANYWHERE, "this is a heap profile from V8, of which only .cpuprofile is read"},
    {"{\"", AT_START, OTHER_JSON},
    {"{\n", AT_START, OTHER_JSON},
    {"{\r", AT_START, OTHER_JSON},
    {"{ ", AT_START, OTHER_JSON},
    {"{}", AT_START, OTHER_JSON},
    {"[{", AT_START, OTHER_JSON},
    {"[\n", AT_START, OTHER_JSON},
    {"Performance counter stats", ANYWHERE,
     "this is the output of perf stat, which has totals but no stacks; use perf record"},
    {"# Overhead", ANYWHERE,
     "this is the output of perf report; give the perf.data, or what perf script prints"},
    {"# Children", ANYWHERE,
     "this is the output of perf report; give the perf.data, or what perf script prints"},
    {"# tracer:", AT_START, "this is ftrace text; record the same events with perf"},
    {"time_unit: ", AT_LINE_START, MASSIF},
    {"mem_heap_B=", AT_LINE_START, MASSIF},
    {"# callgrind format", AT_LINE_START, CALLGRIND},
    {"creator: callgrind", AT_LINE_START, CALLGRIND},
    {"events: ", AT_LINE_START, CALLGRIND},
    {"fn=", AT_LINE_START, CALLGRIND},
    {"ncalls  tottime", ANYWHERE, CPROFILE},
    /* Python's marshal format: a dictionary, whose first key is a tuple of three. */
    {"\373\251\3", AT_START, CPROFILE},
    {"\373)\3", AT_START, CPROFILE},
    {"{(\3", AT_START, CPROFILE},
    {"heap_v2/", AT_START,
     "this is a heap profile from jemalloc; convert it with 'jeprof --collapsed PROGRAM FILE'"},
    {"heap profile:", AT_START, LEGACY_PPROF},
    {"goroutine profile:", AT_START, LEGACY_PPROF},
    {"--- contention", AT_START, LEGACY_PPROF},
    {"--- mutex", AT_START, LEGACY_PPROF},
    {"Flat profile:", AT_LINE_START, GPROF},
    {"gmon\1", AT_START, GPROF},
};

/* gperftools starts a CPU profile with the words 0, 3 and 0. */
static bool is_gperftools(struct span bytes)
{
    static const char start[24] = {[8] = 3};
    return bytes.size >= sizeof start && memcmp(bytes.at, start, sizeof start) == 0;
}

static bool has_mark(struct span head, const char *mark, enum place place)
{
    if (place == ANYWHERE)
        return span_has(head, mark);
    if (place == AT_START)
        return head.size >= strlen(mark) && strncasecmp(head.at, mark, strlen(mark)) == 0;
    while (head.size)
        if (span_starts(span_split(&head, '\n'), mark))
            return true;
    return false;
}

const char *foreign_describe(struct span bytes)
{
    struct span text = span_trim(utf8_skip_mark(bytes));
    if (!text.size)
        return "the file is empty";
    if (bytes.size > TAR_MARK_AT && span_starts(span_from(bytes, TAR_MARK_AT), "ustar"))
        return "this is a tar archive; unpack it first";
    struct span head = span_head(text, text.size < SEARCHED_BYTES ? text.size : SEARCHED_BYTES);
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (has_mark(head, KINDS[i].mark, KINDS[i].place))
            return KINDS[i].what;
    return is_gperftools(bytes) ? LEGACY_PPROF : NULL;
}
