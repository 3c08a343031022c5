/* A small file in each format, cut at every offset. Each has three stacks of two frames, which
 * weigh 100, 20 and 3 in that order. */
#include <stdio.h>
#include <unistd.h>

#include "src/input/input.h"
#include "tests/support/recorder.h"

SHELL_SUITE(cuts);

static const unsigned WEIGHTS[] = {100, 20, 3};
enum { WHOLE = 123, DEPTH = 2 };

struct kept {
    bool readable, marked, has_partial_stack;
    uint64_t weight;
};

static struct kept read_cut(struct span bytes)
{
    const char *path = "cut";
    struct profile profile;
    struct error err;
    FILE *file = fopen(path, "w");
    cr_assert(file && fwrite(bytes.at, 1, bytes.size, file) == bytes.size && fclose(file) == 0);
    profile_init(&profile);
    struct input_options options = {.symbols.cache = symbol_cache_new()};
    struct kept kept = {input_read_all(&profile, &path, 1, &options, &err)};
    symbol_cache_free(options.symbols.cache);
    struct input sum = profile_sum_of_inputs(&profile);
    kept.marked = sum.incomplete || sum.skipped;
    for (node_id node = 0; kept.readable && node < profile.tree.count; node++) {
        size_t depth = 0;
        const struct root *root = NULL;
        for (node_id at = node; at; at = profile.tree.nodes[at].parent, depth++)
            if (profile.tree.nodes[at].parent == TREE_TOP)
                root = profile.roots.items[profile.tree.nodes[at].key];
        if (!root || root->truncated) /* Such a stack is shown as lacking its callers. */
            continue;
        kept.weight += tree_self(&profile.tree, node).weight;
        kept.has_partial_stack |= tree_self(&profile.tree, node).weight && depth != DEPTH + 1;
    }
    profile_free(&profile);
    return kept;
}

/* Whether a file of the format could end at the offset with nothing to show that more was meant. */
typedef bool could_end(struct span whole, size_t offset);

static bool never(struct span whole, size_t offset)
{
    (void)whole, (void)offset;
    return false;
}

/* After a line, or just before its line end. */
static bool at_a_line(struct span whole, size_t offset)
{
    return whole.at[offset] == '\n' || whole.at[offset - 1] == '\n';
}

/* Only the first frame tells which fields were printed. */
static bool at_a_line_or_before_a_frame(struct span whole, size_t offset)
{
    return at_a_line(whole, offset) || !span_has(span_head(whole, offset), ")");
}

/* Nothing says how many digits the last number had. */
static bool at_a_line_or_digit(struct span whole, size_t offset)
{
    return at_a_line(whole, offset) ||
           (is_digit(whole.at[offset]) && is_digit(whole.at[offset - 1]));
}

static bool at_a_piped_record(struct span whole, size_t offset)
{
    size_t at = 16;
    while (at < offset)
        at += (uint8_t)whole.at[at + 6] + 256U * (uint8_t)whole.at[at + 7];
    return at == offset;
}

/* The fields here have tags and lengths of one byte. */
static bool at_a_field(struct span whole, size_t offset)
{
    size_t at = 0;
    while (at < offset)
        at += 2U + (uint8_t)whole.at[at + 1];
    return at == offset;
}

/* `streams` says that the samples before a cut can be used without what follows it. */
static void cut_everywhere(const char *path, could_end *is_ambiguous, bool streams)
{
    struct span whole = read_bytes(path);
    struct kept all = read_cut(whole);
    cr_assert(all.readable && !all.marked && !all.has_partial_stack && all.weight == WHOLE, "%s",
              path);
    uint64_t most = 0;
    bool saw_two = false;
    for (size_t offset = 1; offset < whole.size; offset++) {
        struct kept kept = read_cut(span_head(whole, offset));
        const char *where = text("%s cut at %zu, after '%.*s', weighs %lu", path, offset,
                                 offset > 20 ? 20 : (int)offset,
                                 whole.at + (offset > 20 ? offset - 20 : 0), kept.weight);
        if (is_ambiguous(whole, offset) && (!kept.marked || !most))
            continue;
        cr_expect(!streams || kept.weight >= most, "a whole record is lost: %s", where);
        if (!kept.readable)
            continue;
        cr_expect(kept.marked || kept.weight == WHOLE, "passed off as complete: %s", where);
        cr_expect(!kept.has_partial_stack && (kept.weight == 0 || kept.weight == 100 ||
                                              kept.weight == 120 || kept.weight == WHOLE),
                  "half a record is used: %s", where);
        most = kept.weight > most ? kept.weight : most;
        saw_two |= kept.weight == 120;
    }
    cr_expect(!streams || saw_two, "%s", path);
}

/* The middle is repeated with each weight in place of its "@". */
static const char *write_text(const char *path, const char *start, const char *middle,
                              const char *end)
{
    struct buffer out = {0};
    buffer_add_text(&out, start);
    for (size_t i = 0; i < COUNT_OF(WEIGHTS); i++)
        for (const char *c = middle; *c; c++)
            *c == '@' ? buffer_printf(&out, "%u", WEIGHTS[i]) : buffer_add_char(&out, *c);
    buffer_add_text(&out, end);
    write_bytes(path, buffer_span(&out));
    buffer_free(&out);
    return path;
}

static void add_samples(struct recorder *r)
{
    add_mmap(r, 1, 10, 0x1000, 0x1000, 0, "/none/a", 0);
    for (size_t i = 0; i < COUNT_OF(WEIGHTS); i++)
        add_sample(r, 5 + i, .period = WEIGHTS[i], .chain = USER_CHAIN(0x1010, 0x1020));
}

Test(cuts, perf_data)
{
    struct recorder file = {0}, pipe = {.pipe = true}, packed = {0}, android = {0};
    add_samples(&file);
    save_recording(&file, "file");
    cut_everywhere("file", never, true);
    add_samples(&pipe);
    save_recording(&pipe, "pipe");
    cut_everywhere("pipe", at_a_piped_record, true);
    add_samples(&packed);
    compress_records(&packed, PERF_COMPRESSED, 40);
    save_recording(&packed, "packed");
    cut_everywhere("packed", never, false);
    add_samples(&android);
    buffer_add(add_feature(&android, FEATURE_META_INFO), "android_version\0002", 18);
    save_recording(&android, "simpleperf");
    cut_everywhere("simpleperf", never, true);
}

Test(cuts, quipper)
{
    write_text("text", "file_attrs { attr { type: 0 } }\n",
               "events { sample_event { pid: 1 tid: 1 period: @ callchain: [18446744073709551104, "
               "16, 32] } }\n",
               "");
    cut_everywhere("text", at_a_line, true);
    must_run(
        "protoc -I $ROOT/src/input/quipper quipper.proto --encode quipper.Recording <text >binary");
    cut_everywhere("binary", at_a_field, true);
}

Test(cuts, simpleperf_reports)
{
    must_run(
        "printf 'SIMPLEPERF\\1\\0' >proto; add() { echo \"$1\" | protoc -I "
        "$ROOT/src/input/simpleperf "
        "simpleperf.proto --encode simpleperf.Item >item; printf \"\\\\$(printf %o $(wc -c "
        "<item))\\0\\0\\0\" | cat - item >>proto; };"
        "add \"facts { events: 'cycles' }\"; for w in 100 20 3; do add \"sample { tid: 8 weight: "
        "$w "
        "frames { file: 0 symbol: 0 } frames { file: 0 symbol: 1 } }\"; done;"
        "add \"file { id: 0 path: '/a' demangled: ['f', 'g'] }\"; printf '\\0\\0\\0\\0' >>proto");
    cut_everywhere("proto", never, true);
    write_stacks("text", "t;a;b 100\nt;a;c 20\nt;a;d 3\n");
    cut_everywhere("text", never, true);
    write_text("dump", "magic: PERFILE2\nfeature: meta_info\n",
               "record sample: type 9, misc 0x2, size 80\n  sample_type: 0x167\n  ip 0x1010\n  pid "
               "7, tid 7\n  time 9\n"
               "  period @\n  callchain nr=3\n    0xfffffffffffffe00\n    0x1010\n    0x1020\n  "
               "callchain:\n"
               "    f (/a[+10])\n    g (/a[+20])\n",
               "feature section for meta_info: offset 1, size 1\n");
    cut_everywhere("dump", never, true);
}

Test(cuts, xml)
{
    write_text("trace", "<trace>\n",
               "<event timestamp='1' name='cycles'><field name='perf_period' value='@'/>"
               "<field name='perf_callchain' value='0,16,32'/></event>\n",
               "</trace>\n");
    cut_everywhere("trace", never, true);
    write_file(
        "flamegraph",
        "<svg>\n"
        "<g><title>b (100 samples, 81%)</title><rect x='0' y='0' width='100' height='15'/></g>\n"
        "<g><title>c (20 samples, 16%)</title><rect x='100' y='0' width='20' height='15'/></g>\n"
        "<g><title>d (3 samples, 2%)</title><rect x='120' y='0' width='3' height='15'/></g>\n"
        "<g><title>a (123 samples, 100%)</title><rect x='0' y='16' width='123' height='15'/></g>\n"
        "<g><title>all (123 samples, 100%)</title><rect x='0' y='32' width='123' "
        "height='15'/></g>\n</svg>\n");
    cut_everywhere("flamegraph", never, false);
}

#define SCRIPT_SAMPLE "app 7 1.000001: @ cycles:\n\t10 f+0x1 (/a)\n\t20 g+0x1 (/a)\n\n"

Test(cuts, lines_of_text)
{
    cut_everywhere(write_text("script", "", SCRIPT_SAMPLE, ""), at_a_line_or_before_a_frame, true);
    cut_everywhere(write_text("folded", "", "main;f@x @\n", ""), at_a_line_or_digit, true);
}

Test(cuts, what_flamefold_stores_and_what_is_compressed)
{
    write_text("in", "", "main;f@x @\n", "");
    must_run("flamefold save in -o saved.pb.gz && gzip -dk saved.pb.gz && mkdir t && (cd t && "
             "touch graph.js stacks.js graph.css) &&"
             "flamefold graph in --templates t && gzip -k in && zstd -q in");
    const char *paths[] = {"saved.pb.gz", "saved.pb", "flame.svg", "in.gz", "in.zst", "script.gz"};
    must_run(text("gzip %s", write_text("script", "", SCRIPT_SAMPLE, "")));
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        cut_everywhere(paths[i], never, false);
}

Test(cuts, strict_refuses_what_would_be_a_warning)
{
    struct recorder r = {0};
    add_samples(&r);
    save_recording(&r, "in");
    must_run("head -c -10 in >cut; printf 'a;b 1\\na;c 1\\n???\\na;d 1\\na;e 1\\n' >stray");
    const char *commands[] = {"fold", "graph",           "report", "top",
                              "info", "save -o p.pb.gz", "diff in"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        must_run(text("flamefold %s cut", commands[i]));
        expect_refusal(text("flamefold %s cut --strict", commands[i]),
                       "cut: --strict refuses damaged input");
    }
    must_run("flamefold fold in --strict && flamefold fold stray");
    expect_refusal("flamefold fold stray --strict", "--strict");
    must_run("flamefold save stray -o saved.pb.gz");
    expect_refusal("flamefold fold saved.pb.gz --strict", "--strict");
}
