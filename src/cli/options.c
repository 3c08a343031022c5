#include "src/cli/options.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/base/task.h"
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
    OPTION(SUITE, "config", "FILE", parse_file, suite.config, "the file that lists them (flamefold.ini)"),
    OPTION(SUITE, "build", "CMD", parse_text, suite.build, "the shell command that builds a commit"),
    OPTION(SUITE, "bench", "NAME=CMD", parse_more_text, suite.benchmarks,
           "a benchmark, in place of the file's; may be repeated"),
    OPTION(SUITE, "only", "LIST", parse_more_text, suite.only, "run only these benchmarks"),
    OPTION(RESULTS, "merge", NULL, parse_flag, suite.merges, "make one result from the folders of shards"),
    OPTION(RESULTS, "keep", NULL, parse_flag, suite.keeps, "store a summary in git notes, for history"),
    OPTION(BISECT, "parts", "N", parse_limit, suite.parts,
           "look at this many stretches even if the ends agree (4); 0 for every commit"),

    HEADING("What to record"),
    OPTION(RUNS, "runs", "N|auto", parse_runs, record,
           "of each command, after a warm-up (5, or auto for commits); auto goes on until it is settled"),
    OPTION(RUNS, "max-time", "TIME", parse_duration, record.max_time_ns, "that --runs auto may take (2min)"),
    OPTION(RUNS, "together", NULL, parse_flag, record.together,
           "run each pair at once on one CPU, which cancels the machine's noise"),
    OPTION(SUITE, "in-turn", NULL, parse_opposite_flag, record.together,
           "let the two sides take turns, as they must if they share a port or a file"),
    OPTION(COMMANDS, "base-cmd", "CMD", parse_text, record.commands[BASE], "the shell command before the change"),
    OPTION(COMMANDS, "head-cmd", "CMD", parse_text, record.commands[HEAD], "the shell command after it"),
    OPTION(ATTACH, "attach", "PID", parse_pid, record.attach, "a running process, in place of a command"),
    OPTION(ATTACH, "duration", "TIME", parse_duration, record.duration_ns,
           "for how long to attach, as in 10s (until Ctrl-C)"),
    OPTION(SAMPLING, "timeout", "TIME", parse_duration, record.timeout_ns,
           "end a command that takes longer, and exit 3"),
    OPTION(SAMPLING, "work", "REGEX", parse_expression, record.work,
           "the work done, from the command's output, as in 'rounds: ([0-9]+)'"),
    OPTION(SAMPLING, "recorder", "auto|builtin|ptrace|timing|perf", parse_recorder, record.recorder,
           "how to record (the first that works)"),
    OPTION(SAMPLING, "call-graph", "METHOD", parse_text, record.call_graph,
           "fp, dwarf,BYTES or lbr (chosen to give whole stacks)"),
    OPTION(SAMPLING, "frequency", "HZ", parse_limit, record.frequency,
           "samples a second (997, or 199 by ptrace; record aims at 5,000 a run)"),

    HEADING("Comparing and gates"),
    OPTION(SIDES, "base", "FILE...", parse_more_text, sides[BASE], "the runs before the change"),
    OPTION(SIDES, "head", "FILE...", parse_more_text, sides[HEAD], "the runs after it"),
    OPTION(REVIEW, "base-label", "TEXT", parse_text, labels[BASE], "what to call the base, such as its commit"),
    OPTION(REVIEW, "head-label", "TEXT", parse_text, labels[HEAD], "what to call the head"),
    OPTION(GATES, "gate", NULL, parse_flag, gate, "exit 1 on a significant regression"),
    OPTION(GATES, "threshold", "PERCENT", parse_percent, compare.threshold,
           "the least change that counts, of the base's total (1)"),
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
           "exit 1 if more is in stacks through a match; may be repeated"),
    OPTION(CHECKS, "max-unnamed", "PERCENT", parse_most_unnamed, checks, "exit 1 if more has no function name"),

    HEADING("Output"),
    OPTION(OUTPUT, "output", "FILE", parse_text, output,
           "where to write: a file, whose ending picks the format; DIR/; or - for stdout"),
    OPTION(OUTPUT, "output-format", "NAME", output_parse_format, format,
           "the format, whatever the ending"),
    OPTION(JSON, "json", NULL, parse_json_flag, format, "the same as --output-format json"),
    OPTION(ROWS, "limit", "N", parse_limit, limit, "rows in each table; 0 for all"),
    OPTION(TOP, "sort", "self|total", parse_sort, by_total, "the weight to sort by (self)"),
    OPTION(INFO, "maps", NULL, parse_flag, maps, "list every mapping too"),

    OPTION(OUTPUT, "redact", NULL, parse_flag, redact,
           "leave out host and user names, directories and command lines"),
    OPTION(LENGTH, "max-length", "N", parse_limit, report.max_length,
           "characters of Markdown at most (65536); 0 for no limit"),
    OPTION(LINKS, "source-url", "URL", parse_text, report.source_url,
           "link source lines: a base, or a pattern with {path} and {line}"),
    OPTION(SOURCE_ROOT, "source-root", "DIR", parse_text, report.source_root,
           "where the sources lay when they were built (this directory)"),
    OPTION(PAGE, "templates", "DIR", parse_templates, templates,
           "use the files in DIR in place of the built-in templates"),

    HEADING("The graph"),
    OPTION(PAGE, "title", "TEXT", parse_text, graph.title, "the heading"),
    OPTION(DRAWING, "subtitle", "TEXT", parse_text, graph.subtitle, "a line below it"),
    OPTION(DRAWING, "width", "PIXELS", parse_width, graph.width, "where no script fits it to the window (1200)"),
    OPTION(DRAWING, "max-height", "PIXELS", parse_limit, graph.max_height,
           "simplify a graph that would be taller (900); 0 for no limit"),
    OPTION(DRAWING, "min-width", "PIXELS", parse_fraction, graph.min_width,
           "draw narrower frames only on zooming (1)"),
    OPTION(DRAWING, "max-size", "SIZE", parse_size, graph.max_size,
           "merge the smallest frames to fit (2MB); 0 for no limit"),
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
    OPTION(VIEW, "comm", "LIST", parse_more_text, view.comms, "only threads with these names"),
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
    OPTION(STACKS, "reverse", NULL, parse_flag, graph.reverse, "turn stacks leaf first"),
    OPTION(VIEW, "fold-recursion", NULL, parse_flag, view.fold_recursion,
           "merge recursion, cycles of several functions included"),
    OPTION(VIEW, "no-inline", NULL, parse_flag, view.no_inline, "show no inlined frames"),
    OPTION(VIEW, "collapse-libs", NULL, parse_flag, view.collapse_libs,
           "show a run of library frames as the one it was entered by"),
    OPTION(VIEW, "own", "REGEX", parse_pattern, view.own,
           "your code, by function name, module path or source path"),
    OPTION(VIEW, "art-frames", NULL, parse_flag, input.symbols.art_frames,
           "keep the frames of Android's Java interpreter"),
    OPTION(VIEW, "names", "short|full|raw", parse_names, view.names,
           "no arguments, all of the name, or not demangled (short)"),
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
               fail(err, "%s has no option --%s; see 'flamefold %s --help'", command->name,
                    (*found)->name, command->name);
    struct suggestion suggestion = {.typed = name};
    options_suggest(command, &suggestion);
    return fail(err, "unknown option --%.*s%s; see 'flamefold %s --help'", SPAN_QUOTED(name),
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
    settings->graph.jobs = settings->input.collect.jobs;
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
        .view = {.groups = {{{.by = GROUP_POOL}}, 1}},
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

void options_write_help(const struct command *command, struct buffer *out)
{
    const int help_column = 28;
    const char *heading = NULL;
    for (const struct option *option = OPTIONS; option < OPTIONS + COUNT_OF(OPTIONS); option++) {
        if (option->heading)
            heading = option->heading;
        if (!(option->set & command->option_sets))
            continue;
        if (heading)
            buffer_printf(out, "\n%s:\n", heading);
        heading = NULL;
        size_t start = out->size;
        buffer_printf(out, "  %s--%s %s", strcmp(option->name, "output") ? "" : "-o, ",
                      option->name, option->value ? option->value : "");
        int used = (int)(out->size - start);
        buffer_printf(out, "%*s%s\n", used + 2 < help_column ? help_column - used : 2, "",
                      option->help);
    }
}
