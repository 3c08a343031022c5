#include "src/input/json/cpuprofile.h"

#include <inttypes.h>
#include <stdlib.h>

#include "aggregate/base/limits.h"
#include "src/input/json/stream.h"
#include "src/input/json/v8_profile.h"

/* What is worked out for one of V8's nodes. */
struct node_state {
    node_id node; /* In the profile's tree; 0 until a sample needs it. */
    uint32_t depth;
    uint64_t samples;
    uint64_t ticks;      /* Of all its lines, and of its hits that have none. */
    uint64_t turn, step; /* Which of its samples is dealt next, and how far on the one after is. */
};

struct cpuprofile_reader {
    struct collector *collector;
    struct v8_profile v8;
    struct node_state *states;
    uint64_t *ticks_through; /* By line: its own, and those of its node's earlier lines. */
    struct sample_origin origin;
    ARRAY(size_t) unplaced;
    uint64_t idle;
};

/* V8's own entries have no script. */
static bool is_entry(const struct v8_node *node, const char *name)
{
    return !node->function.file && strcmp(node->function.name, name) == 0;
}

/* A sample lasts until the next. The last is taken to be as long as the one before it. */
static uint64_t duration_of(const struct v8_profile *v8, size_t sample)
{
    const uint64_t *times = v8->times.items;
    if (sample + 1 < v8->times.count)
        return times[sample + 1] - times[sample];
    return times[sample] - (sample ? times[sample - 1] : 0);
}

static node_id caller_of(struct cpuprofile_reader *reader, const struct v8_node *node)
{
    return node->parent == V8_NO_NODE ? collector_root(reader->collector, &reader->origin)
                                      : reader->states[node->parent].node;
}

/* The caller must have its place in the tree already. */
static node_id node_at_line(struct cpuprofile_reader *reader, const struct v8_node *node,
                            uint32_t line)
{
    struct profile *profile = reader->collector->profile;
    node_id caller = caller_of(reader, node);
    if (node->parent == V8_NO_NODE && is_entry(node, "(root)"))
        return caller;
    struct location location = {.file = line ? node->function.file : NULL, .line = line};
    return tree_child(&profile->tree, caller,
                      profile_location_in(profile, &node->function, location));
}

/* Gives the node, and those of its callers that have none, a place in the profile's tree. */
static bool place_callers(struct cpuprofile_reader *reader, size_t index, struct error *err)
{
    const struct v8_node *nodes = reader->v8.nodes.items;
    for (; index != V8_NO_NODE && !reader->states[index].node; index = nodes[index].parent) {
        if (reader->unplaced.count == reader->v8.nodes.count)
            return fail(err, "node %" PRId64 " is among its own callers", nodes[index].id);
        ARRAY_PUSH(reader->unplaced, index);
    }
    uint32_t depth = index == V8_NO_NODE ? 0 : reader->states[index].depth;
    while (reader->unplaced.count) {
        index = reader->unplaced.items[--reader->unplaced.count];
        reader->states[index].node = node_at_line(reader, &nodes[index], 0);
        reader->states[index].depth = ++depth;
    }
    /* The depth counts (root), and so makes up for the sampled function. */
    reader->collector->too_deep |= depth > DEEPEST_STACK;
    return true;
}

/* `amount` times `part` of `whole`, where the product could overflow. */
static uint64_t share_of(uint64_t amount, uint64_t part, uint64_t whole)
{
    return part == whole ? amount : json_round((long double)amount * part / whole);
}

/* The file says how often a node was in each line, but not in which samples. So its samples go to
 * the lines in those proportions, shuffled so that any part of the time has about the same. */
static uint32_t deal_to_line(struct cpuprofile_reader *reader, size_t index)
{
    const struct v8_node *node = &reader->v8.nodes.items[index];
    struct node_state *state = &reader->states[index];
    size_t low = node->first_line, end = low + node->line_count;
    for (size_t high = end; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (state->turn < share_of(state->samples, reader->ticks_through[middle], state->ticks))
            high = middle;
        else
            low = middle + 1;
    }
    state->turn = (state->turn + state->step) % state->samples;
    return low < end ? reader->v8.lines.items[low].number : 0;
}

/* Steps of the golden section spread evenly, and they reach every turn if they share no divisor
 * with the count. */
static uint64_t shuffling_step(uint64_t count)
{
    for (uint64_t step = (uint64_t)(0.618 * (double)count) + 1;; step++) {
        uint64_t a = count, b = step;
        while (b) {
            uint64_t rest = a % b;
            a = b;
            b = rest;
        }
        if (a == 1)
            return step;
    }
}

static void prepare_lines(struct cpuprofile_reader *reader)
{
    const struct v8_profile *v8 = &reader->v8;
    reader->ticks_through = alloc_zeroed(v8->lines.count, sizeof *reader->ticks_through);
    for (size_t i = 0; i < v8->samples.count; i++)
        reader->states[v8->samples.items[i]].samples++;
    for (size_t i = 0; i < v8->nodes.count; i++) {
        const struct v8_node *node = &v8->nodes.items[i];
        uint64_t ticks = 0;
        for (size_t line = node->first_line; line < node->first_line + node->line_count; line++)
            reader->ticks_through[line] = ticks += v8->lines.items[line].ticks;
        if (ticks && node->function.file)
            reader->states[i].ticks = ticks > node->hit_count ? ticks : node->hit_count;
        reader->states[i].step = shuffling_step(reader->states[i].samples);
    }
}

static bool add_sample(struct cpuprofile_reader *reader, size_t sample, struct error *err)
{
    size_t index = (size_t)reader->v8.samples.items[sample];
    const struct v8_node *node = &reader->v8.nodes.items[index];
    struct sample_origin *origin = &reader->origin;
    origin->time = reader->v8.times.items[sample];
    origin->tally = (struct tally){1, duration_of(&reader->v8, sample)};
    if (!collector_selects(reader->collector, origin->time, NO_ID))
        return true;
    if (is_entry(node, "(idle)")) {
        reader->idle++;
        return true;
    }
    if (!place_callers(reader, node->parent, err))
        return false;
    uint32_t line = reader->states[index].ticks ? deal_to_line(reader, index) : 0;
    collector_add_at(reader->collector, origin, node_at_line(reader, node, line));
    return true;
}

static bool add_samples(struct cpuprofile_reader *reader, struct error *err)
{
    struct collector *collector = reader->collector;
    struct profile *profile = collector->profile;
    reader->states = alloc_zeroed(reader->v8.nodes.count, sizeof *reader->states);
    reader->origin = collector_origin_of(
        profile_event(profile, profile_text(profile, span_of("cpu")), UNIT_NANOSECONDS));
    reader->origin.is_interval = true;
    /* The lines' counts are of the whole recording, and would be wrong for a part of it. */
    if (collector->options->keep_lines && !collector->options->by_time)
        prepare_lines(reader);
    collector_note_time(collector, 0);
    for (size_t i = 0; i < reader->v8.samples.count; i++)
        if (!add_sample(reader, i, err))
            return false;
    if (reader->idle)
        collector_note(collector, NO_QUOTE, "left out %" PRIu64 " idle sample%s", reader->idle,
                       reader->idle == 1 ? "" : "s");
    return true;
}

bool cpuprofile_probe(struct span head)
{
    return v8_profile_probe(head);
}

bool cpuprofile_read(struct reading *reading, struct error *err)
{
    struct cpuprofile_reader reader = {.collector = reading->collector};
    bool ok = v8_profile_parse(&reader.v8, reading, err) && add_samples(&reader, err);
    v8_profile_free(&reader.v8);
    free(reader.states);
    free(reader.ticks_through);
    free(reader.unplaced.items);
    return ok;
}
