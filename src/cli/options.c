#include "src/cli/options.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/base/task.h"
#include "aggregate/view/name_patterns.h"
#include "src/cli/needs.h"
#include "src/cli/output.h"
#include "src/cli/values.h"

enum { GITHUB_COMMENT_LIMIT = 65536 };

struct option {
    const char *heading; /* Starts a part of the help; such a row is no option. */
    const char *name, *value, *help;
    enum option_set set;
    value_parser *parse;
    size_t offset;
};

#define HEADING(text)                                                                              \
    {                                                                                              \
        .heading = (text)                                                                          \
    }
#define OPTION(set, name, value, parse, field, help)                                               \
    {                                                                                              \
        NULL, name, value, help, OPTIONS_##set, parse, offsetof(struct settings, field)            \
    }

static bool parse_json_flag(void *field, const char *value, struct error *err)
{
    (void)value;
    return output_parse_format(field, "json", err);
}

// clang-format off
static const struct option OPTIONS[] = {
    HEADING("Builds and benchmarks"),
    OPTION(SUITE, "config", "FILE", parse_file, suite.config,
           "the file that lists the build and the benchmarks (flamefold.ini)"),
    OPTION(SUITE, "build", "CMD", parse_text, suite.build,
           "the shell command that builds a commit, in place of the file's"),
    OPTION(SUITE, "bench", "NAME=CMD", parse_more_text, suite.benchmarks,
           "a benchmark, in place of the file's; may be repeated"),
    OPTION(SUITE, "only", "LIST", parse_more_text, suite.only,
           "run only these benchmarks, with commas between their names"),
    OPTION(RESULTS, "merge", NULL, parse_flag, suite.merges, "make one result from the folders of shards"),
    OPTION(RESULTS, "keep", NULL, parse_flag, suite.keeps, "store a summary in git notes, for history"),
    OPTION(BISECT, "parts", "N", parse_limit, suite.parts,
           "split the range into this many parts at least (4); 0 for every commit"),

    HEADING("Recording"),
    OPTION(RUNS, "runs", "N|auto", parse_runs, record,
           "how many runs, or auto to stop when it is clear (record: 5, else auto)"),
    OPTION(RUNS, "max-time", "TIME", parse_duration, record.max_time_ns,
           "how long --runs auto may take for one comparison (2min)"),
    OPTION(RUNS, "together", NULL, parse_flag, record.together,
           "run both sides at once on one CPU, which cancels the machine's noise"),
    OPTION(SUITE, "in-turn", NULL, parse_opposite_flag, record.together,
           "let the sides take turns, as they must if they share a port or a file"),
    OPTION(COMMANDS, "base-cmd", "CMD", parse_text, record.commands[BASE], "the shell command before the change"),
    OPTION(COMMANDS, "head-cmd", "CMD", parse_text, record.commands[HEAD], "the shell command after it"),
    OPTION(ATTACH, "attach", "PID", parse_pid, record.attach,
           "record a process that is already running, in place of a command"),
    OPTION(ATTACH, "duration", "TIME", parse_duration, record.duration_ns,
           "how long to stay attached, as in 10s (until Ctrl-C)"),
    OPTION(SAMPLING, "timeout", "TIME", parse_duration, record.timeout_ns,
           "end a command that takes longer, and exit 3"),
    OPTION(SAMPLING, "work", "REGEX", parse_expression, record.work,
           "read the work done from the command's output, as in 'rounds: ([0-9]+)'"),
    OPTION(SAMPLING, "recorder", "auto|builtin|ptrace|timing|perf", parse_recorder, record.recorder,
           "how to record (the first that works)"),
    OPTION(SAMPLING, "call-graph", "METHOD", parse_text, record.call_graph,
           "fp, dwarf,BYTES or lbr (chosen to give whole stacks)"),
    OPTION(SAMPLING, "frequency", "HZ", parse_limit, record.frequency,
           "samples a second (997, or 199 by ptrace; record aims at 5,000 a run)"),
    OPTION(SAMPLING, "runtime-flags", NULL, parse_flag, record.runtime_flags,
           "have node, Python and the JVM name their functions (on, but for record)"),
    OPTION(SAMPLING, "no-runtime-flags", NULL, parse_opposite_flag, record.runtime_flags,
           "leave the command's environment as it is"),

    HEADING("Comparing and gates"),
    OPTION(SIDES, "base", "FILE...", parse_more_text, sides[BASE], "the runs before the change"),
    OPTION(SIDES, "head", "FILE...", parse_more_text, sides[HEAD], "the runs after it"),
    OPTION(REVIEW, "base-label", "TEXT", parse_text, labels[BASE], "what to call the base, such as its commit"),
    OPTION(REVIEW, "head-label", "TEXT", parse_text, labels[HEAD], "what to call the head"),
    OPTION(GATES, "gate", NULL, parse_flag, gate,
           "exit 1 if the head is slower by more than noise explains"),
    OPTION(GATES, "threshold", "PERCENT", parse_percent, compare.threshold,
           "the smallest change that counts, as a share of the base's total (1)"),
    OPTION(GATES, "gate-total", "PERCENT", parse_percent, compare.gate_total,
           "how much the total may grow (the threshold for pairs, else 25 or more)"),
    OPTION(GATES, "gate-wall", "PERCENT", parse_percent, compare.gate_wall, "how much wall time may grow (20)"),
    OPTION(GATES, "gate-memory", "PERCENT", parse_percent, compare.gate_memory,
           "how much peak memory may grow (any amount)"),
    OPTION(REVIEW, "gate-each", NULL, parse_flag, compare.gate_each,
           "as --gate, and also if a function grew while the total fell"),
    OPTION(REVIEW, "accept", "REGEX", parse_pattern, compare.accepted,
           "let matching functions get slower; may be repeated"),
    OPTION(GATES, "shares", NULL, parse_flag, compare.shares, "compare shares of the total, and ignore the totals"),
    OPTION(CHECKS, "budget", "REGEX<=PERCENT", parse_budget, checks,
           "exit 1 if matching functions take a larger share; may be repeated"),
    OPTION(CHECKS, "max-unnamed", "PERCENT", parse_most_unnamed, checks,
           "exit 1 if a larger share of the profile has no function name"),

    HEADING("Output"),
    OPTION(OUTPUT, "output", "FILE", parse_text, output, NULL), /* Each command has its own help. */
    OPTION(OUTPUT, "output-format", "NAME", output_parse_format, format,
           "the format to write, whatever the ending of -o; -o - is stdout"),
    OPTION(JSON, "json", NULL, parse_json_flag, format, "the same as --output-format json"),
    OPTION(ROWS, "limit", "N", parse_limit, limit, "how many rows a table has, or items a list in JSON; 0 for all"),
    OPTION(TOP, "sort", "self|total", parse_sort, by_total,
           "sort by a function's own weight, or with what it calls (self)"),
    OPTION(INFO, "maps", NULL, parse_flag, maps, "list every mapping too"),

    OPTION(OUTPUT, "redact", NULL, parse_flag, redact,
           "leave out host and user names, directories and command lines"),
    OPTION(LENGTH, "max-length", "N", parse_limit, report.max_length,
           "the most characters of Markdown to write (65536); 0 for no limit"),
    OPTION(LINKS, "source-url", "URL", parse_text, report.source_url,
           "link source lines: a base, or a pattern with {path} and {line}"),
    OPTION(SOURCE_ROOT, "source-root", "DIR", parse_text, report.source_root,
           "where the sources lay when they were built (this directory)"),
    OPTION(SOURCE_TEXT, "with-source", NULL, parse_flag, with_source,
           "show the text of source lines, from files below --source-root"),
    OPTION(PAGE, "templates", "DIR", parse_templates, templates,
           "use the files in DIR in place of the built-in templates"),

    HEADING("The graph"),
    OPTION(PAGE, "title", "TEXT", parse_text, graph.title,
           "the heading of the graph or the report"),
    OPTION(DRAWING, "subtitle", "TEXT", parse_text, graph.subtitle, "a line below the heading"),
    OPTION(DRAWING, "width", "PIXELS", parse_width, graph.width,
           "the width where no script fits the graph to the window (1200)"),
    OPTION(DRAWING, "max-height", "PIXELS", parse_limit, graph.max_height,
           "simplify a graph that would be taller (900); 0 for no limit"),
    OPTION(DRAWING, "min-width", "PIXELS", parse_fraction, graph.min_width,
           "draw narrower frames only on zooming (1)"),
    OPTION(DRAWING, "max-size", "SIZE", parse_size, graph.max_size,
           "merge the smallest frames to fit (2MB, a page 10MB); 0 for no limit"),
    OPTION(DRAWING, "palette", "default|warm|grey", parse_palette, graph.palette, "the colours"),
    OPTION(DRAWING, "icicle", NULL, parse_flag, graph.icicle, "roots at the top"),
    OPTION(DRAWING, "no-embed", NULL, parse_flag, graph.no_embed, "leave the profile out of the SVG"),

    HEADING("Which samples"),
    OPTION(VIEW, "event", "NAME", parse_text, view.event,
           "the event to show (the first that has samples)"),
    OPTION(VIEW, "weight", "period|samples", parse_weight, view.weigh_samples,
           "what a sample counts for (period)"),
    OPTION(VIEW, "pid", "LIST", parse_ids, view.pids, "only these processes"),
    OPTION(VIEW, "tid", "LIST", parse_ids, view.tids, "only these threads"),
    OPTION(VIEW, "comm", "LIST", parse_more_text, view.comms,
           "only threads with these names, with commas between them"),
    OPTION(VIEW, "cpu", "LIST", parse_ids, input.collect.cpus, "only these CPUs, as in 0,2,8-11"),
    OPTION(VIEW, "time", "FROM..TO", parse_time_range, input.collect,
           "only this part of the recording, as in 1.5s..2s"),
    OPTION(VIEW, "label", "KEY=REGEX", parse_label_filter, view.labels,
           "only samples with a matching pprof label; may be repeated"),
    OPTION(VIEW, "focus", "REGEX", parse_pattern, view.focus,
           "only stacks through a matching function"),
    OPTION(VIEW, "ignore", "REGEX", parse_pattern, view.ignore,
           "no stacks through a matching function"),

    HEADING("Which frames"),
    OPTION(VIEW, "group", "LIST", parse_groups, view.groups,
           "root frames: comm, pool, process, pid, tid, cpu, label:KEY; or none"),
    OPTION(VIEW, "root", "REGEX", parse_pattern, view.root, "start stacks at a matching function"),
    OPTION(VIEW, "hide", "REGEX", parse_pattern, view.hide, "remove matching frames"),
    OPTION(STACKS, "reverse", NULL, parse_flag, graph.reverse,
           "turn stacks around, so that they start from the innermost function"),
    OPTION(VIEW, "fold-recursion", NULL, parse_flag, view.fold_recursion,
           "merge recursion, cycles of several functions included"),
    OPTION(VIEW, "no-inline", NULL, parse_flag, view.no_inline, "show no inlined frames"),
    OPTION(VIEW, "collapse-libs", NULL, parse_flag, view.collapse_libs,
           "show a run of library frames as the one it was entered by"),
    OPTION(VIEW, "own", "REGEX", parse_pattern, view.own,
           "which code is yours, by function name, module path or source path"),
    OPTION(VIEW, "runtime-frames", NULL, parse_opposite_flag, view.hides_runtime,
           "keep the interpreter's own frames in JavaScript, Python and Java"),
    OPTION(VIEW, "art-frames", NULL, parse_flag, input.symbols.art_frames,
           "keep the frames of Android's Java interpreter"),
    OPTION(VIEW, "names", "short|full|raw", parse_names, view.names,
           "names without arguments, in full, or not demangled (short)"),
    OPTION(VIEW, "addresses", NULL, parse_flag, view.addresses,
           "show unnamed frames as libfoo.so+0x1a2b"),

    HEADING("Input and symbols"),
    OPTION(INPUT, "input-format", "NAME", parse_input_format, input.format,
           "the format, where the content does not tell"),
    OPTION(INPUT, "strict", NULL, parse_flag, input.collect.strict,
           "exit 2 on damaged input, and 1 if a comparison is inconclusive"),
    OPTION(INPUT, "jobs", "N", parse_limit, input.collect.jobs, "threads to use at most (one for each CPU)"),
    OPTION(INPUT, "symfs", "DIR", parse_directory, input.symbols.symfs,
           "look for binaries below DIR instead of /"),
    OPTION(INPUT, "symbol-dir", "DIR", parse_directories, input.symbols.symbol_dirs,
           "also look for binaries in DIR; may be repeated"),
    OPTION(INPUT, "no-debuginfod", NULL, parse_flag, input.symbols.no_debuginfod,
           "do not ask the servers in $DEBUGINFOD_URLS for missing symbols"),
    OPTION(INPUT, "kallsyms", "FILE", parse_file, input.symbols.kallsyms,
           "the recorded kernel's /proc/kallsyms"),
    OPTION(INPUT, "vmlinux", "FILE", parse_file, input.symbols.vmlinux,
           "the recorded kernel's image, with its symbols"),
    OPTION(INPUT, "proguard", "FILE", parse_file, input.symbols.proguard,
           "the mapping.txt of an app shrunk by ProGuard or R8"),
};
// clang-format on

static const struct option *option_named(struct span name)
{
    for (const struct option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++)
        if (option->name && span_is(name, option->name))
            return option;
    return NULL;
}

struct option_traits options_describe(const struct command *command, const char *name)
{
    const struct option *option = option_named(span_of(name));
    if (!option || !(option->set & command->option_sets))
        return (struct option_traits){0};
    return (struct option_traits){true, value_parser_adds(option->parse),
                                  value_parser_takes_path(option->parse)};
}

void options_suggest(const struct command *command, struct suggestion *suggestion)
{
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        if (OPTIONS[i].set & command->option_sets)
            suggestion_consider(suggestion, OPTIONS[i].name);
}

static bool find_option(const struct command *command, struct span name,
                        const struct option **found, struct error *err)
{
    if ((*found = option_named(name)))
        return ((*found)->set & command->option_sets) ||
               fail(err, "%s has no option --%s; see 'flamefold %s --help-all'", command->name,
                    (*found)->name, command->name);
    struct suggestion suggestion = {.typed = name};
    options_suggest(command, &suggestion);
    return fail(err, "unknown option --%.*s%s; see 'flamefold %s --help-all'", SPAN_QUOTED(name),
                suggestion_phrase(&suggestion, "--"), command->name);
}

struct parser {
    const struct command *command;
    struct settings *settings;
    const char *values[COUNT_OF(OPTIONS)]; /* The last that each option was given. */
    struct text_list *side; /* After --base or --head, where the inputs that follow belong. */
};

/* Scripts may rely on the last value winning, so that is only warned of.
 * But a second thing to record would seem to be measured, and would not be. */
static bool check_repetition(struct parser *parser, const struct option *option, const char *value,
                             struct error *err)
{
    static const char *const refused[] = {"base-cmd", "head-cmd", "attach", "work", NULL};
    const char *earlier = parser->values[option - OPTIONS];
    parser->values[option - OPTIONS] = value;
    if (!earlier || strcmp(earlier, value) == 0 || value_parser_adds(option->parse))
        return true;
    if (span_is_any(span_of(option->name), refused))
        return fail(err, "--%s can be given only once", option->name);
    ARRAY_PUSH(parser->settings->repeated, option->name);
    return true;
}

/* Parses the option at `**next`, and leaves `*next` at the last argument that it used. */
static bool parse_option(struct parser *parser, char *const **next, struct error *err)
{
    const struct command *command = parser->command;
    const char *argument = **next, *value = NULL;
    struct span name = span_of(argument);
    if (span_take(&name, "--")) {
        value = strchr(argument, '=');
        name.size -= value ? strlen(value++) : 0;
    } else if (span_take(&name, "-o")) {
        value = name.size ? name.at : NULL;
        name = span_of("output");
    } else {
        return fail(err, "unknown option %s; see 'flamefold %s --help'", argument, command->name);
    }
    const struct option *option;
    if (!find_option(command, name, &option, err))
        return false;
    if (!option->value && value)
        return fail(err, "--%s takes no value", option->name);
    if (option->value && !value && !(value = *++*next))
        return fail(err, "--%s needs a value: %s", option->name, option->value);
    if (value && !check_repetition(parser, option, value, err))
        return false;
    ARRAY_PUSH(parser->settings->given, (struct option_value){option->name, value});
    return option->parse((char *)parser->settings + option->offset, value, err) ||
           fail_within(err, "--%s", option->name);
}

bool command_require_inputs(const struct command *command, struct settings *settings,
                            struct error *err)
{
    return settings->inputs.count || fail(err, "%s needs an input, as in 'flamefold %s perf.data'",
                                          command->name, command->name);
}

/* Fills in what follows from the options given. */
static bool complete(const struct command *command, struct settings *settings, struct error *err)
{
    if (!command->check_arguments(command, settings, err) || !output_settle(command, settings, err))
        return false;
    needs_apply(command, settings);
    settings->graph.jobs = settings->view.jobs = settings->input.collect.jobs;
    for (size_t i = 0; i < settings->checks.budgets.count; i++)
        if (!name_patterns_add(&settings->view.measured,
                               settings->checks.budgets.items[i].expression, err))
            return false;
    /* --own is about paths that redaction removes, so it is applied then and not afterwards. */
    if (settings->redact) {
        struct view_options *view = &settings->view;
        settings->redaction = (struct view_options){
            .names = view->names, .addresses = view->addresses, .own = view->own};
        settings->input.redaction = &settings->redaction;
        view->own = (struct patterns){0};
    }
    return true;
}

static void add_input(struct settings *settings, struct text_list *side, const char *path)
{
    ARRAY_PUSH(settings->inputs, path);
    if (side)
        ARRAY_PUSH(*side, path);
}

static bool parse_any_option(struct parser *parser, char *const **next, struct error *err)
{
    struct settings *settings = parser->settings;
    size_t counts[SIDES] = {settings->sides[BASE].count, settings->sides[HEAD].count};
    if (!parse_option(parser, next, err))
        return false;
    for (size_t i = BASE; i < SIDES; i++) {
        if (settings->sides[i].count > counts[i]) {
            parser->side = &settings->sides[i];
            add_input(settings, NULL, parser->side->items[counts[i]]);
        }
    }
    return true;
}

static void start_settings(const struct command *command, struct settings *settings)
{
    *settings = (struct settings){
        .output = command->default_output,
        .graph = graph_default_options(),
        .report.max_length = GITHUB_COMMENT_LIMIT,
        .input.collect.jobs = usable_cpus(),
        .compare = {.threshold = 1, .gate_total = NAN, .gate_wall = 20, .gate_memory = NAN},
        .view = {.groups = {{{.by = GROUP_POOL}}, 1}, .hides_runtime = true},
    };
    settings->input.files_read = &settings->files_read;
    if (command->set_defaults)
        command->set_defaults(settings);
}

bool options_parse(const struct command *command, char *const *arguments, struct settings *settings,
                   struct error *err)
{
    start_settings(command, settings);
    bool only_inputs = false;
    struct parser parser = {.command = command, .settings = settings};
    for (; *arguments && !settings->help; arguments++) {
        struct span argument = span_of(*arguments);
        if (only_inputs || !span_starts(argument, "-") || span_is(argument, "-"))
            add_input(settings, parser.side, *arguments);
        else if (span_is(argument, "--"))
            only_inputs = true;
        else if (span_is(argument, "--help") || span_is(argument, "-h"))
            settings->help = true;
        else if (span_is(argument, "--help-all"))
            settings->help = settings->help_all = true;
        else if (!parse_any_option(&parser, &arguments, err))
            return false;
    }
    return settings->help || complete(command, settings, err);
}

bool options_apply(const struct command *command, const struct option_value *options, size_t count,
                   struct settings *settings, struct error *err)
{
    start_settings(command, settings);
    for (const struct option_value *given = options; given < options + count; given++) {
        const struct option *option;
        if (!find_option(command, span_of(given->name), &option, err))
            return false;
        if (option->value && !given->value)
            return fail(err, "%s needs a value", option->name);
        if (!option->parse((char *)settings + option->offset, given->value, err))
            return fail_within(err, "%s", option->name);
        ARRAY_PUSH(settings->given, (struct option_value){option->name, given->value});
    }
    return complete(command, settings, err);
}

void options_free(struct settings *settings)
{
    for (size_t i = 0; i < settings->templates.count; i++) {
        free((void *)settings->templates.items[i].text.at);
        free((void *)settings->templates.items[i].path);
    }
    free(settings->templates.items);
    free(settings->inputs.items);
    free(settings->repeated.items);
    free(settings->given.items);
    free(settings->suite.benchmarks.items);
    free(settings->suite.only.items);
    free(settings->files_read.items);
    free(settings->sides[BASE].items);
    free(settings->sides[HEAD].items);
    patterns_free(&settings->compare.accepted);
    check_options_free(&settings->checks);
    free(settings->input.collect.cpus.items);
    free(settings->input.collect.label_keys.items);
    free(settings->input.symbols.symbol_dirs.items);
    view_options_free(&settings->view);
    view_options_free(&settings->redaction);
}

static void write_option_help(const struct command *command, const struct option *option,
                              struct buffer *out)
{
    const int help_column = 28;
    bool is_output = strcmp(option->name, "output") == 0;
    struct option_help help =
        is_output ? command->output_help : (struct option_help){option->value, option->help};
    size_t start = out->size;
    buffer_printf(out, "  %s--%s %s", is_output ? "-o, " : "", option->name,
                  help.value ? help.value : "");
    int used = (int)(out->size - start);
    buffer_printf(out, "%*s%s\n", used + 2 < help_column ? help_column - used : 2, "", help.text);
}

/* `is_written` has a flag for each row of the table. */
static void write_group_help(const struct command *command, const struct option_group *group,
                             bool *is_written, struct buffer *out)
{
    buffer_printf(out, "\n%s:\n", group->heading);
    for (struct span names = span_of(group->names); names.size;) {
        const struct option *option = option_named(span_split(&names, ' '));
        write_option_help(command, option, out);
        is_written[option - OPTIONS] = true;
    }
}

static void write_remaining_help(const struct command *command, const bool *is_written,
                                 struct buffer *out)
{
    const char *heading = NULL;
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++) {
        if (OPTIONS[i].heading)
            heading = OPTIONS[i].heading;
        if (!(OPTIONS[i].set & command->option_sets) || is_written[i])
            continue;
        if (heading)
            buffer_printf(out, "\n%s:\n", heading);
        heading = NULL;
        write_option_help(command, &OPTIONS[i], out);
    }
}

void options_write_help(const struct command *command, bool all, struct buffer *out)
{
    bool is_written[COUNT_OF(OPTIONS)] = {0};
    for (size_t i = 0; i < MAIN_OPTION_GROUPS && command->main_options[i].heading; i++)
        write_group_help(command, &command->main_options[i], is_written, out);
    if (all)
        write_remaining_help(command, is_written, out);
}
