#include "aggregate/collect/collector.h"

#include <inttypes.h>

#include "aggregate/base/buffer.h"
#include "aggregate/base/limits.h"

enum { LONGEST_QUOTE = 80 };

void collector_init(struct collector *collector, struct profile *profile,
                    const struct collect_options *options, const char *path)
{
    *collector = (struct collector){
        .profile = profile,
        .options = options,
        .input.path = profile_text(profile, span_of(path)),
        .start_time = NO_TIME,
        .enabled_time = NO_TIME,
        .inserter = {.tree = &profile->tree,
                     .times = &profile->times,
                     .may_use_thread = options->jobs > 1},
    };
}

void collector_free(struct collector *collector)
{
    stack_inserter_free(&collector->inserter);
}

struct sample_origin collector_origin_of(struct event *event)
{
    return (struct sample_origin){
        .event = event, .pid = NO_ID, .tid = NO_ID, .cpu = NO_ID, .time = NO_TIME};
}

struct sample_origin collector_plain_origin(struct collector *collector)
{
    struct profile *profile = collector->profile;
    return collector_origin_of(
        profile_event(profile, profile_text(profile, span_of(UNNAMED_EVENT)), UNIT_UNKNOWN));
}

void collector_note_time(struct collector *collector, uint64_t time)
{
    if (time < collector->start_time)
        collector->start_time = time;
}

void collector_note_enabled(struct collector *collector, uint64_t time)
{
    if (time < collector->enabled_time)
        collector->enabled_time = time;
}

void collector_note_end(struct collector *collector, uint64_t time)
{
    if (time != NO_TIME && time > collector->end_time)
        collector->end_time = time;
}

static uint64_t after_start(const struct collector *collector, uint64_t ns)
{
    return ns < UINT64_MAX - collector->start_time ? collector->start_time + ns : UINT64_MAX;
}

uint64_t collector_window_start(const struct collector *collector)
{
    return after_start(collector, collector->options->by_time ? collector->options->from_ns : 0);
}

uint64_t collector_window_end(const struct collector *collector)
{
    return after_start(collector,
                       collector->options->by_time ? collector->options->to_ns : UINT64_MAX);
}

bool collector_selects(struct collector *collector, uint64_t time, int32_t cpu)
{
    return collector_selects_many(collector, time, cpu, 1);
}

bool collector_selects_many(struct collector *collector, uint64_t time, int32_t cpu,
                            uint64_t samples)
{
    const struct collect_options *options = collector->options;
    samples += !samples; /* A weight with no count must not go unmentioned. */
    collector->seen += samples;
    collector->without_time += time == NO_TIME ? samples : 0;
    collector->without_cpu += cpu == NO_ID ? samples : 0;
    collector_note_time(collector, time);
    collector_note_enabled(collector, time);
    collector_note_end(collector, time);

    uint64_t elapsed = time - collector->start_time;
    bool in_time = !options->by_time ||
                   (time != NO_TIME && elapsed >= options->from_ns && elapsed < options->to_ns);
    bool selected = in_time && id_list_allows(&options->cpus, cpu);
    collector->input.unselected += selected ? 0 : samples;
    return selected;
}

bool collector_selects_label(struct collector *collector, const char *key)
{
    const struct collect_options *options = collector->options;
    registry_text(&collector->profile->label_keys, span_of(key));
    for (size_t i = 0; i < options->label_keys.count; i++)
        if (strcmp(key, options->label_keys.items[i]) == 0)
            return true;
    return options->keep_all_labels;
}

/* A thread whose name has a digit may belong to a thread pool. Those are found within a process, so
 * its pid stays. */
static void forget_ids(struct root *root)
{
    root->tid = NO_ID;
    root->process = NULL;
    if (!strpbrk(root->thread, "0123456789"))
        root->pid = NO_ID;
}

static uint32_t root_index(struct collector *collector, const struct sample_origin *origin)
{
    struct root root = {
        .event = origin->event,
        .thread = origin->thread,
        .process = origin->process,
        .labels = origin->labels,
        .pid = origin->pid,
        .tid = origin->tid,
        .cpu = collector->options->group_by_cpu ? origin->cpu : NO_ID,
        .truncated = origin->truncated,
    };
    /* A small cache by thread saves hashing the root of almost every sample. */
    size_t slot = ((uint32_t)root.tid * 2 + root.truncated) % RECENT_ROOTS;
    if (memcmp(&collector->recent[slot].root, &root, sizeof root) != 0) {
        collector->recent[slot].root = root;
        root.thread = profile_name(collector->profile, root.thread);
        root.process = profile_name(collector->profile, root.process);
        if (collector->options->names_suffice && root.thread)
            forget_ids(&root);
        collector->recent[slot].index = registry_index(
            registry_intern(&collector->profile->roots, &root, sizeof root, sizeof root));
    }
    return collector->recent[slot].index;
}

node_id collector_root(struct collector *collector, const struct sample_origin *origin)
{
    stack_inserter_wait(&collector->inserter);
    return tree_child(&collector->profile->tree, TREE_TOP, root_index(collector, origin));
}

/* While every event's total fits in 63 bits, no sum made later can overflow. */
static bool add_to_event(struct collector *collector, const struct sample_origin *origin)
{
    struct tally *total = &origin->event->total;
    if (origin->tally.weight > INT64_MAX - total->weight ||
        origin->tally.samples > INT64_MAX - total->samples) {
        collector->overflowed = true;
        return false;
    }
    tally_add(total, origin->tally);
    return true;
}

uint64_t collector_elapsed(const struct collector *collector, uint64_t time)
{
    return time > collector->start_time ? time - collector->start_time : 0;
}

static struct time_span span_of_sample(const struct collector *collector,
                                       const struct sample_origin *origin)
{
    if (!collector->options->keep_times || origin->time == NO_TIME)
        return (struct time_span){NO_TIME, 0};
    return (struct time_span){collector_elapsed(collector, origin->time),
                              origin->is_interval ? origin->tally.weight : 0};
}

void collector_add_at(struct collector *collector, const struct sample_origin *origin, node_id node)
{
    if (!add_to_event(collector, origin))
        return;
    tree_count(&collector->profile->tree, node, origin->tally);
    times_add(&collector->profile->times, node, span_of_sample(collector, origin), origin->tally);
}

void collector_add_bucket(struct collector *collector, struct sample_origin origin, node_id node,
                          struct time_span bucket)
{
    collector->stored_bucket_ns = bucket.length;
    times_widen_to(&collector->profile->times, bucket.length);
    collector_note_time(collector, 0);
    origin.time = bucket.from + bucket.length / 2;
    if (collector_selects_many(collector, origin.time, origin.cpu, origin.tally.samples))
        collector_add_at(collector, &origin, node);
}

void collector_add(struct collector *collector, const struct sample_origin *origin,
                   const location_id *frames, size_t depth)
{
    collector->too_deep |= depth > DEEPEST_STACK;
    if (!collector->too_deep && add_to_event(collector, origin))
        stack_inserter_add(&collector->inserter, root_index(collector, origin), frames, depth,
                           origin->tally, span_of_sample(collector, origin));
}

void collector_restore_marks(struct collector *collector, bool incomplete, bool pruned)
{
    if (incomplete)
        collector_cut_short(collector, "it was made from one that was cut short");
    collector->input.pruned |= pruned;
    if (pruned)
        collector_warn(collector, NO_QUOTE,
                       "pruned profile: its smallest frames were merged into their callers to fit "
                       "a size limit");
}

void collector_set_fact(struct collector *collector, enum fact fact, struct span value)
{
    value = span_trim(value);
    if (value.size)
        collector->input.facts[fact] = profile_text(collector->profile, value);
}

void collector_set_recorder(struct collector *collector, const char *tool, struct span version)
{
    collector_set_fact(
        collector, FACT_RECORDER,
        span_of(profile_format(collector->profile, "%s %.*s", tool, SPAN_QUOTED(version))));
}

__attribute__((format(printf, 4, 0))) static void add_note(struct collector *collector,
                                                           bool is_warning, struct span quote,
                                                           const char *format, va_list arguments)
{
    struct buffer text = {0};
    buffer_vprintf(&text, format, arguments);
    if (quote.size > LONGEST_QUOTE)
        quote.size = LONGEST_QUOTE;
    const char *quoted = quote.size ? profile_text(collector->profile, quote) : NULL;
    notes_add(&collector->profile->notes,
              (struct note){collector->input.path, buffer_text(&text), quoted, is_warning});
    buffer_free(&text);
}

void collector_note(struct collector *collector, struct span quote, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_note(collector, false, quote, format, arguments);
    va_end(arguments);
}

void collector_note_truncated(struct collector *collector, uint64_t count, const char *cause)
{
    /* Our own recorders have other options, and so give the advice themselves. */
    if (count && !input_is_own_recording(&collector->input))
        collector_note(collector, NO_QUOTE, "truncated stacks: %" PRIu64 " %s", count, cause);
}

void collector_warn(struct collector *collector, struct span quote, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_note(collector, true, quote, format, arguments);
    va_end(arguments);
}

void collector_cut_short(struct collector *collector, const char *format, ...)
{
    if (collector->input.incomplete)
        return;
    collector->input.incomplete = true;
    struct buffer sign = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&sign, format, arguments);
    va_end(arguments);
    collector_warn(collector, NO_QUOTE, "incomplete recording: %s; its whole records were kept",
                   buffer_text(&sign));
    buffer_free(&sign);
}

static bool check_limits(const struct collector *collector, struct error *err)
{
    const struct profile *profile = collector->profile;
    if (collector->overflowed)
        return fail(err, "the weights add up to more than 2^63");
    if (collector->too_deep)
        return fail(err, "a stack is deeper than the limit of %d frames", DEEPEST_STACK);
    if (profile->overlong_text)
        return fail(err, "the name that starts '%s' is longer than the limit of %d bytes",
                    profile->overlong_text, LONGEST_TEXT);
    for (size_t i = 0; i < profile->events.count; i++) {
        const struct event *event = profile->events.items[i];
        if (event->unit != event->earlier_unit)
            return fail(
                err,
                "its weights for %s are in another unit (%s) than an earlier input's (%s), so they "
                "cannot be added",
                event->name, unit_name(event->unit), unit_name(event->earlier_unit));
    }
    return events_are_within_limit(profile->events.count, err);
}

static void list_as_source(struct profile *profile)
{
    for (size_t i = 0; i < profile->events.count; i++) {
        struct event *event = profile->events.items[i];
        if (event->total.weight != event->credited.weight ||
            event->total.samples != event->credited.samples)
            ARRAY_PUSH(profile->sources, (struct event_source){event, profile->inputs.count});
        event->credited = event->total;
    }
}

bool collector_finish(struct collector *collector, struct error *err)
{
    if (!check_limits(collector, err))
        return false;
    struct input *input = &collector->input;
    if (collector->stored_bucket_ns && collector->options->by_time)
        collector_note(collector, NO_QUOTE,
                       "its times are known to %" PRIu64 " ms, and --time was rounded to that",
                       collector->stored_bucket_ns / 1000000);
    if (collector->end_time > collector->start_time &&
        !(collector->stored_bucket_ns && input->duration_ns))
        input->duration_ns = collector->end_time - collector->start_time;
    if (input->lost && !input_is_own_recording(input))
        collector_warn(collector, NO_QUOTE,
                       "the recorder lost %" PRIu64 " records; a lower rate or a larger buffer "
                       "(-m) avoids that",
                       input->lost);
    list_as_source(collector->profile);
    ARRAY_PUSH(collector->profile->inputs, *input);
    return true;
}
