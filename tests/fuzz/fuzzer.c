/* The libFuzzer targets. $FUZZ_TARGET picks one: the name of an input format, or one of TARGETS. It
 * runs from the top of the checkout, so that the fixtures' binaries are at hand. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "aggregate/names/demangle.h"
#include "aggregate/names/stable_name.h"
#include "aggregate/view/redact.h"
#include "render/commits/history.h"
#include "render/diff/diff.h"
#include "render/graph/svg.h"
#include "render/page/explorer.h"
#include "render/report/report.h"
#include "render/show/show.h"
#include "render/store/kept_line.h"
#include "render/store/manifest.h"
#include "render/store/pprof.h"
#include "src/cli/commits/config.h"
#include "src/git/changed_lines.h"
#include "src/input/input.h"
#include "src/symbolize/android/apk.h"
#include "src/symbolize/android/proguard.h"
#include "src/symbolize/binaries/binary.h"
#include "src/symbolize/elf/compression.h"
#include "src/symbolize/jit/jit_code.h"
#include "src/symbolize/unwind/rule.h"

static const char *file_of(struct span bytes)
{
    static char path[32];
    static int fd = -1;
    if (fd < 0)
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd = memfd_create("input", 0));
    if (ftruncate(fd, 0) != 0 || pwrite(fd, bytes.at, bytes.size, 0) != (ssize_t)bytes.size)
        abort();
    return path;
}

static bool read_file(struct profile *profile, const char *path, const struct format *format)
{
    struct input_options options = {.format = format,
                                    .collect = {.keep_lines = true,
                                                .keep_times = true,
                                                .keep_offsets = true,
                                                .keep_inventory = true,
                                                .keep_all_labels = true},
                                    .symbols = {.cache = symbol_cache_new(),
                                                .no_debuginfod = true,
                                                .symfs = "fixtures/root",
                                                .kallsyms = "tests/fuzz/kallsyms"}};
    struct error err;
    profile_init(profile);
    bool ok = input_read_all(profile, &path, 1, &options, &err);
    symbol_cache_free(options.symbols.cache);
    return ok;
}

static const struct view_options VIEW = {.groups = {{{.by = GROUP_POOL}}, 1},
                                         .mark_truncated = true,
                                         .charges_lines = true,
                                         .keeps_places = true};
static const struct report_options REPORT = {.rows = 5, .max_length = 65536};

static void compare_with_itself(const struct view *view, const struct templates *templates,
                                struct buffer *out)
{
    struct run_set run_set;
    struct comparison comparison;
    struct compare_options options = {.threshold = 1, .gate_total = 25};
    struct graph_options graph = graph_default_options();
    struct checks checks = {0};
    struct error err;
    const struct notes *notes = &view->profile->notes;
    run_set_init(&run_set);
    run_set.labels[BASE] = run_set.labels[HEAD] = "same";
    if (!run_set_add(&run_set, BASE, view, notes, &err) ||
        !run_set_add(&run_set, HEAD, view, notes, &err))
        abort();
    comparison_build(&comparison, &run_set, NULL, &options);
    if (comparison.verdict.outcome == OUTCOME_REGRESSION ||
        comparison.verdict.outcome == OUTCOME_IMPROVEMENT)
        abort();
    struct document document = diff_document(&comparison, &checks, notes, &REPORT, templates);
    document_write_markdown(&document, NULL, out, &err);
    if (comparison.table.view.total.weight)
        svg_write_comparison(&comparison, &graph, templates, &(struct svg){.bytes = out}, &err);
    comparison_free(&comparison);
    run_set_free(&run_set);
}

static void explore(const struct view *view, const struct templates *templates, struct buffer *out)
{
    struct graph_options graph = graph_default_options();
    graph.max_size = 100000;
    explorer_write(&(struct explorer){.options = &graph, .templates = templates, .out = out}, &view,
                   1);
    if (!view->frames.functions.count)
        return;
    struct portrait portrait;
    portrait_build(&portrait, view, view->frames.functions.items[view->frames.functions.count / 2]);
    show_write_text(&portrait, (struct source_text){0}, REPORT.rows, out);
    portrait_free(&portrait);
}

/* What was read must also be safe to show. */
static void render(const struct profile *profile, const struct templates *templates)
{
    struct view view;
    struct report report;
    struct graph_options graph = graph_default_options();
    struct buffer out = {0};
    struct error err;
    if (!view_build(&view, profile, &VIEW, &err))
        return;
    report_build(&report, &view, &REPORT, &(struct check_options){0}, templates);
    struct document document = report_document(&report, &profile->notes);
    document_write_html(&document, span_of(""), &out, &err);
    if (view.total.weight) {
        svg_write(&view, &graph, templates, &(struct svg){.bytes = &out}, &err);
        explore(&view, templates, &out);
    }
    pprof_write(&view, &profile->notes, &out, &err);
    compare_with_itself(&view, templates, &out);
    buffer_free(&out);
    report_free(&report);
    view_free(&view);
}

static void fuzz_format(struct span bytes, const struct format *format)
{
    struct profile profile;
    /* Rendering takes far longer than reading, so most inputs go without. */
    if (read_file(&profile, file_of(bytes), format) && bytes.size % 8 == 0) {
        if (bytes.size % 16 == 0)
            profile_redact(&profile, &VIEW);
        render(&profile, &(struct templates){0});
    }
    profile_free(&profile);
}

/* Compression, encodings, pasted debris, and the probes of all formats. */
static void fuzz_detection(struct span bytes)
{
    fuzz_format(bytes, NULL);
}

static void fuzz_templates(struct span bytes)
{
    static const char *const names[] = {"report.md", "diff.md", "page.html"};
    struct template_file file = {names[bytes.size % COUNT_OF(names)], bytes, "template"};
    struct profile profile;
    if (!read_file(&profile, "fixtures/probe.folded", NULL))
        abort();
    render(&profile, &(struct templates){&file, 1, 1});
    profile_free(&profile);
}

static void unwind_from(struct image *image, uint64_t address, struct span stack,
                        struct arena *arena)
{
    const struct architecture *architecture =
        architecture_find(image->file.header.e_machine == EM_AARCH64 ? "aarch64" : "x86_64", 0);
    struct machine machine = {.architecture = architecture, .stack_start = 0x1000, .stack = stack};
    for (unsigned i = 0; i < architecture->registers; i++)
        machine_set(&machine, i, 0x1000 + 8 * i);
    const struct unwind_rule *rule = rule_find(image, architecture, address, arena);
    if (rule)
        rule_apply(rule, &machine);
}

/* Symbols, PLT stubs, a module's layout, debug information and call frame information. */
static void fuzz_elf(struct span bytes)
{
    struct profile profile;
    profile_init(&profile);
    struct images images = {0};
    struct image *image = images_open(&images, file_of(bytes));
    const struct symbol_table *symbols = image->problem ? NULL : image_symbols(image);
    for (size_t i = 0; symbols && i < symbols->count && i < 64; i++) {
        uint64_t address = symbols->items[i].start / 2 + symbols->items[i].end / 2;
        struct debug_info *info = image_debug_info(image);
        const struct scope *scope = info ? debug_info_scope(info, address) : NULL;
        if (scope) {
            debug_info_start_line(info, scope);
            debug_info_line(info, address);
            debug_info_call_line(info, scope);
        }
        unwind_from(image, address, bytes, &profile.arena);
    }
    struct go_frames frames = {0};
    struct buffer plain = {0};
    if (symbols)
        go_table_locate(image_go_table(image), image->file.header.e_entry, &frames);
    compression_undo(bytes, &plain);
    buffer_free(&plain);
    free(frames.items);
    images_free(&images);
    profile_free(&profile);
}

/* The bytes are a Go program's table. They serve as its inlined calls too. */
static void fuzz_go_table(struct span bytes)
{
    struct go_table table = go_table_read(cursor_little_endian(bytes));
    struct go_frames frames = {0};
    table.function_data = cursor_little_endian(bytes);
    for (uint64_t offset = 0; offset < 4096; offset += 29)
        go_table_locate(&table, table.text + offset, &frames);
    free(frames.items);
}

/* The bytes replace the registers and stacks of a DWARF recording, and are run as an expression. */
static void fuzz_unwinder(struct span bytes)
{
    struct mapped_file recording;
    struct error err;
    if (!mapped_file_open(&recording, "fixtures/probe.data", &err))
        abort();
    struct cursor cursor = cursor_little_endian(bytes);
    char *changed = alloc_copy(recording.bytes.at, recording.bytes.size);
    for (struct cursor changes = cursor; changes.rest.size >= 3;) {
        size_t at = cursor_u16(&changes) % recording.bytes.size;
        changed[at] = (char)cursor_u8(&changes);
    }
    fuzz_format((struct span){changed, recording.bytes.size - 1}, NULL);
    free(changed);
    mapped_file_close(&recording);

    Dwarf_Op operations[64];
    size_t count = 0;
    for (; count < COUNT_OF(operations) && cursor.rest.size; count++) {
        operations[count] = (Dwarf_Op){.atom = cursor_u8(&cursor), .offset = count};
        operations[count].number = cursor_varint(&cursor);
        operations[count].number2 = cursor_u8(&cursor);
    }
    struct machine machine = {.known = 0xffff, .stack = bytes};
    uint64_t result;
    expression_evaluate((struct expression){operations, count}, &machine, 0, &result);
}

static void fuzz_jit(struct span bytes, bool is_dump)
{
    char directory[] = "/tmp/flamefold-fuzz-XXXXXX", path[64];
    struct profile profile;
    struct collector collector;
    struct collect_options all = {0};
    struct symbol_options options = {.symfs = directory};
    if (!mkdtemp(directory))
        abort();
    snprintf(path, sizeof path, "%s/perf-7.map", directory);
    if (symlink(file_of(bytes), path) != 0)
        abort();
    profile_init(&profile);
    collector_init(&collector, &profile, &all, "input");
    struct held_files no_files = {0};
    struct symbol_context context = {.options = &options,
                                     .profile = &profile,
                                     .collector = &collector,
                                     .directory = directory,
                                     .held_files = &no_files,
                                     .monotonic_clock = bytes.size % 2};
    struct jit_code code = {.pid = bytes.size % 3 ? 7 : 8,
                            .inner_pid = NO_ID,
                            .dump_path =
                                is_dump ? profile_text(&profile, span_of("/perf-7.map")) : NULL};
    jit_code_advance(&code, &context, 1000);
    struct mapping anonymous = {.start = 0x1000, .end = 0x2000, .binary = &(struct binary){0}};
    jit_code_name(&code, &context, &anonymous, 0x1000, &(struct module *){0});
    jit_code_free(&code);
    collector_free(&collector);
    profile_free(&profile);
    unlink(path);
    rmdir(directory);
}

/* Every other source of names: kallsyms, a ProGuard mapping, an APK, a runtime's lists,
 * one name. */
static void fuzz_symbols(struct span bytes)
{
    struct kallsyms kallsyms = {0};
    kallsyms_parse(&kallsyms, bytes);
    kallsyms_free(&kallsyms);

    struct profile profile;
    struct error err;
    profile_init(&profile);
    profile_plain_location(&profile,
                           &(struct function){.name = profile_text(&profile, span_of("a.b.c")),
                                              .kind = FRAME_INTERPRETED},
                           0);
    proguard_apply(&profile, bytes, &err);

    struct apk_entry entry;
    apk_find_by_name(bytes, span_of("lib/arm64-v8a/liba.so"), &entry);
    apk_find_by_offset(bytes, 64, &entry);
    fuzz_jit(bytes, false);
    fuzz_jit(bytes, true);

    struct buffer name = {0};
    struct span line = bytes;
    const char *raw = profile_text(&profile, span_split(&line, '\n'));
    demangle_name(raw, bytes.size % 2 ? NAMES_FULL : NAMES_SHORT, &name);
    stable_name(span_of(raw), &name);
    buffer_free(&name);
    profile_free(&profile);
}

/* What comes from a repository or another job: flamefold.ini, a manifest, a kept line, a patch. */
static void fuzz_commits(struct span bytes)
{
    struct error err;
    struct config config = {0};
    config_parse(&config, bytes, "fixtures", &err);
    config_free(&config);

    struct suite suite = {0};
    struct changed_lines lines = {0};
    manifest_read(bytes, &suite, &err);
    changed_lines_parse(bytes, &suite.texts, &lines);
    changed_lines_free(&lines);

    struct kept_measurement kept = {.commit = "HEAD"};
    struct commit commits[] = {{"BASE", "", ""}, {"HEAD", "", ""}};
    struct history history = {.commits = commits, .count = COUNT_OF(commits)};
    struct templates templates = {0};
    struct buffer out = {0};
    if (kept_line_read(span_split(&bytes, '\n'), &suite.texts, &kept.measurement, &err)) {
        history_build(&history, &kept, 1);
        struct document document = history_document(&history, &REPORT, &templates);
        document_write_html(&document, span_of(""), &out, &err);
    }
    buffer_free(&out);
    history_free(&history);
    suite_free(&suite);
}

static const struct {
    const char *name;
    void (*run)(struct span bytes);
} TARGETS[] = {
    {"detection", fuzz_detection}, {"templates", fuzz_templates}, {"elf", fuzz_elf},
    {"go-table", fuzz_go_table},   {"unwinder", fuzz_unwinder},   {"symbols", fuzz_symbols},
    {"commits", fuzz_commits}};

/* With no target named, lists them. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *name = getenv("FUZZ_TARGET");
    struct span bytes = {(const char *)data, size};
    for (size_t i = 0; name && i < COUNT_OF(TARGETS); i++)
        if (strcmp(name, TARGETS[i].name) == 0)
            return TARGETS[i].run(bytes), 0;
    if (name && formats_find(name))
        return fuzz_format(bytes, formats_find(name)), 0;
    for (size_t i = 0; formats_at(i); i++)
        puts(formats_at(i)->name);
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++)
        puts(TARGETS[i].name);
    fflush(stdout);
    _exit(name != NULL);
}
