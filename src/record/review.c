#include "src/record/review.h"

#include <inttypes.h>
#include <stdlib.h>

#include "aggregate/model/event_name.h"
#include "src/record/clock.h"

/* Less than one part in this many of the samples does not matter. */
enum { NEGLIGIBLE_PART = 100, FEWEST_TRUNCATED = 12 };

uint64_t review_truncated(const struct profile *run, const struct event *event)
{
    struct tally *totals = tree_totals(&run->tree);
    uint64_t samples = 0;
    for (node_id id = 1; id < run->tree.count; id++) {
        struct node node = run->tree.nodes[id];
        const struct root *root = node.parent == TREE_TOP ? run->roots.items[node.key] : NULL;
        samples += root && root->event == event && root->truncated ? totals[id].samples : 0;
    }
    free(totals);
    return samples >= FEWEST_TRUNCATED && samples > event->total.samples / NEGLIGIBLE_PART ? samples
                                                                                           : 0;
}

bool review_lost_many(const struct profile *run)
{
    const struct event *event = run->events.count ? run->events.items[0] : NULL;
    return event && profile_sum_of_inputs(run).lost > event->total.samples / NEGLIGIBLE_PART;
}

static void add_note(struct profile *run, bool is_warning, const char *text)
{
    notes_add(&run->notes, (struct note){.text = text, .is_warning = is_warning});
}

static void note_truncated(struct profile *run, const struct event *event, size_t stack_bytes)
{
    uint64_t truncated = review_truncated(run, event);
    if (!truncated)
        return;
    const char *remedy = stack_bytes < MOST_STACK_BYTES
                             ? "--call-graph dwarf,65528 reaches furthest"
                             : "they are too deep, or could not be read or unwound";
    add_note(run, false,
             profile_format(run, "%.0f%% of the stacks lack their outermost callers; %s",
                            100 * (double)truncated / (double)event->total.samples, remedy));
}

/* A clock's samples should add up to the CPU time, give or take a few of them. */
static void note_unsampled_time(struct profile *run, const struct event *event, size_t frequency)
{
    const struct input *input = &run->inputs.items[0];
    double cpu_ns = (double)input->measures.cpu_ns, missing = cpu_ns - (double)event->total.weight;
    double chance = 20 * (double)NS_A_MS + 10 * (double)NS_A_SECOND / (double)frequency;
    if (input->unselected || missing < cpu_ns / 10 || missing < chance)
        return;
    const char *cause =
        input->blind_spots & BLIND_TO_KERNEL_TIME
            ? "the kernel's share is seen only by root, or with kernel.perf_event_paranoid=1"
            : "threads and processes that end soon after they start are missed, less so at a "
              "higher --frequency";
    add_note(run, false,
             profile_format(run, "%.0f%% of the CPU time is in no sample; %s",
                            100 * missing / cpu_ns, cause));
}

void review_run(struct profile *run, const struct sampling *sampling, size_t stack_bytes)
{
    if (!run->events.count)
        return;
    struct input *input = &run->inputs.items[0];
    const struct event *event = run->events.items[0];
    struct event_name name = event_name_parse(span_of(event->name));
    bool is_clock = event_unit(span_of(event->name)) == UNIT_NANOSECONDS;
    if (span_has(name.modifiers, "u") && !span_has(name.modifiers, "k"))
        input->blind_spots |= BLIND_TO_KERNEL_TIME;
    if (is_clock && span_has(span_of(sampling->event), "cycles") &&
        !span_has(span_of(sampling->event), "-clock"))
        add_note(run, true,
                 "cycles cannot be sampled here, so this run holds a clock's CPU time instead");
    if (review_lost_many(run))
        add_note(
            run, true,
            profile_format(
                run,
                "the recorder lost %" PRIu64
                " records, so busy moments count for too little; a lower --frequency avoids that",
                input->lost));
    note_truncated(run, event, stack_bytes);
    if (is_clock && sampling->frequency && !span_is(name.modifiers, "k"))
        note_unsampled_time(run, event, sampling->frequency);
}
