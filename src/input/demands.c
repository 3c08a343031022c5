#include "src/input/demands.h"

#include <inttypes.h>

/* An option that needs a field fails if no sample has it, and warns if only some do. */
static bool require(struct collector *collector, uint64_t lacking, const char *option,
                    const char *field, struct error *err)
{
    if (lacking && lacking == collector->seen)
        return fail(err, "%s cannot be used: the samples carry no %s", option, field);
    if (lacking)
        collector_warn(collector, NO_QUOTE, "%s leaves out %" PRIu64 " samples that carry no %s",
                       option, lacking, field);
    return true;
}

/* The input's first warning, else its last note. */
static const char *describe_damage(const struct collector *collector)
{
    const struct notes *notes = &collector->profile->notes;
    const char *damage = "parts of it were skipped before it was saved";
    for (size_t i = 0; i < notes->count; i++) {
        const struct note *note = &notes->items[i];
        if (!note->subject || strcmp(note->subject, collector->input.path) != 0)
            continue;
        if (note->is_warning)
            return note->text;
        damage = note->text;
    }
    return damage;
}

bool demands_are_met(struct collector *collector, struct error *err)
{
    const struct collect_options *options = collector->options;
    const struct input *input = &collector->input;
    if (options->strict && (input->incomplete || input->damaged || input->skipped))
        return fail(err, "--strict refuses damaged input: %s", describe_damage(collector));
    if (options->by_time && !require(collector, collector->without_time, "--time", "time", err))
        return false;
    if (options->cpus.count &&
        !require(collector, collector->without_cpu, "--cpu", "CPU (perf's --sample-cpu)", err))
        return false;
    if (options->group_by_cpu && collector->seen && collector->without_cpu == collector->seen)
        return fail(err,
                    "--group cpu cannot be used: the samples carry no CPU (perf's --sample-cpu)");
    return true;
}
