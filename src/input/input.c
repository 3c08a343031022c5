#include "src/input/input.h"

#include <limits.h>

#include "aggregate/names/script.h"
#include "aggregate/view/redact.h"
#include "src/input/demands.h"
#include "src/input/file.h"

bool input_finish_profile(struct profile *profile, const struct input_options *options,
                          struct error *err)
{
    if (!symbolizer_restore_names(profile, &options->symbols, err))
        return false;
    profile_read_script_names(profile);
    if (options->redaction)
        profile_redact(profile, options->redaction);
    times_settle(&profile->times);
    return true;
}

/* Opens the file unless it is open already. */
static bool collect(struct input_file *input, const char *name, const struct input_options *options,
                    struct profile *profile, struct error *err)
{
    struct collector collector;
    collector_init(&collector, profile, &options->collect, name);
    bool ok = (input->format || input_file_open(input, &collector, err)) &&
              input_file_read(input, &collector, &options->symbols, err);
    ok = input_file_is_intact(input, err) && ok;
    collector_free(&collector);
    return ok;
}

enum entry_outcome input_read_entry(const struct entry *entry, const struct input_options *options,
                                    struct profile *profile, struct error *err)
{
    struct input_file input = {
        .path = entry->path, .directory = entry->directory, .named = options->format};
    bool ok = collect(&input, entry_name(entry), options, profile, err);
    input_file_close(&input);
    if (ok)
        return ENTRY_READ;
    return input.unrecognized ? ENTRY_UNRECOGNIZED : ENTRY_FAILED;
}

bool input_read_source(struct profile *profile, const struct input_source *source,
                       const struct input_options *options, struct error *err)
{
    const struct timespec not_yet_ended = {.tv_sec = LONG_MAX};
    struct collector collector;
    collector_init(&collector, profile, &options->collect, source->name);
    collector.input.format = source->format;
    struct reading reading = {
        .profile = profile,
        .collector = &collector,
        .symbolizer = symbolizer_new(&collector, &options->symbols, not_yet_ended, NULL)};
    bool ok = source->read(source->context, &reading, err);
    symbolizer_finish(reading.symbolizer);
    ok = ok && demands_are_met(&collector, err) && collector_finish(&collector, err);
    collector_free(&collector);
    return ok && input_finish_profile(profile, options, err);
}

bool input_read_columns(const char *path, const struct input_options *options,
                        const struct input_visitor *visitor, struct error *err)
{
    const enum column_choice columns[] = {BASE_COLUMN, HEAD_COLUMN};
    const char *name = entry_name(&(struct entry){.path = path});
    struct input_file input = {.path = path, .named = options->format};
    struct input_options column = *options;
    struct stat status;
    bool ok = stat(path, &status) != 0 || !S_ISDIR(status.st_mode) ||
              fail(err, "diff needs a second input");
    for (size_t i = 0; ok && i < COUNT_OF(columns); i++) {
        struct profile profile;
        profile_init(&profile);
        column.collect.column = columns[i];
        ok = collect(&input, name, &column, &profile, err) &&
             input_finish_profile(&profile, options, err) &&
             visitor->visit(visitor->context, &(struct input_visit){&profile, .group = i}, err);
        profile_free(&profile);
    }
    input_file_close(&input);
    return ok || fail_within(err, "%s", name);
}
