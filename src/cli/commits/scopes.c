#include "src/cli/commits/scopes.h"

#include "src/cli/options.h"
#include "src/cli/record_runs.h"

enum scope scope_of(const char *option)
{
    static const char *const of_command_line[] = {"output", "output-format", "json", "config",
                                                  "build",  "bench",         "only", "merge",
                                                  "keep",   "parts",         NULL};
    static const char *const of_suite[] = {"base-label", "head-label", "source-url",
                                           "max-length", "title",      "templates",
                                           "redact",     "limit",      NULL};
    if (span_is_any(span_of(option), of_command_line))
        return SCOPE_COMMAND_LINE;
    return span_is_any(span_of(option), of_suite) ? SCOPE_SUITE : SCOPE_BENCHMARK;
}

bool scope_is_portable(const char *option)
{
    return scope_of(option) != SCOPE_COMMAND_LINE &&
           !options_describe(&BENCHMARK_COMMAND, option).takes_path;
}

void scope_add_options(struct option_values *to, const struct option_values *from)
{
    for (size_t i = 0; i < from->count; i++)
        if (scope_of(from->items[i].name) != SCOPE_COMMAND_LINE)
            ARRAY_PUSH(*to, from->items[i]);
}

static void set_defaults(struct settings *settings)
{
    settings->view.mark_truncated = true;
    settings->record.together = true;
    settings->record.runtime_flags = true;
}

/* The number of runs and the time may come from different places, so they cannot conflict. */
static bool check_arguments(const struct command *command, struct settings *settings,
                            struct error *err)
{
    (void)command;
    struct record_options *record = &settings->record;
    record->is_auto |= !record->runs;
    if (!record->is_auto)
        record->max_time_ns = 0;
    return recording_check_options(settings, err) && runs_settle(record, false, err);
}

const struct command BENCHMARK_COMMAND = {
    .name = "compare",
    .option_sets = COMPARE_OPTIONS,
    .needs = NEEDED_TO_SAVE,
    .default_output = "-",
    .formats = {OUTPUT_MARKDOWN},
    .set_defaults = set_defaults,
    .check_arguments = check_arguments,
};
