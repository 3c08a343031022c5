#include "src/record/plan.h"

#include <math.h>
#include <stdlib.h>

#include "src/record/review.h"

enum {
    WARM_UP_FREQUENCY = 499,
    WANTED_SAMPLES = 5000,
    MOST_WANTED_SAMPLES = 20000,
    USUAL_MOST_FREQUENCY = 7993,
    FEWEST_TO_JUDGE = 50,
    BYTES_A_SECOND = 270000000
};

/* Primes, so that none keeps step with a program's timers. */
static const size_t FREQUENCIES[] = {97, 199, 499, 997, 1999, 4999, 7993, 9973, 15791};

/* A walk by frame pointers ends this near the thread's entry at best. */
enum { ENTRY_DEPTH = 3 };

struct call {
    /* Each is a name and a module. The caller of a thread's entry point is zeros. */
    const void *caller[2], *callee[2];
};

struct path {
    const struct root *root;
    const struct function *last; /* In user space, and not inlined. */
    uint32_t depth;
    bool has_unknown_call; /* It made a call that the unwound stacks do not have. */
};

static struct call call_of(const struct function *caller, const struct function *callee)
{
    return (struct call){{caller ? caller->name : NULL, caller ? caller->module : NULL},
                         {callee->name, callee->module}};
}

/* Walks the stacks of one event. Without `checking` it adds their calls to `calls`. With it, it
 * returns how many samples make no call that is missing from `calls`. */
static uint64_t walk_calls(const struct profile *profile, const struct event *event,
                           struct registry *calls, bool checking)
{
    const struct tree *tree = &profile->tree;
    struct path *paths = alloc_zeroed(tree->count, sizeof *paths);
    uint64_t agreeing = 0;
    for (node_id id = 1; id < tree->count; id++) {
        struct node node = tree->nodes[id];
        struct path path = node.parent ? paths[node.parent]
                                       : (struct path){.root = profile->roots.items[node.key]};
        const struct function *function =
            node.parent ? profile_function_at(profile, node.key) : NULL;
        if (function && path.root->event == event && function->module &&
            function->kind != FRAME_KERNEL && !profile_location_at(profile, node.key)->inlined) {
            struct call call = call_of(path.last, function), entry = call_of(NULL, function);
            if (checking)
                path.has_unknown_call |= !registry_find(calls, &call, sizeof call);
            else if (path.last)
                registry_intern(calls, &call, sizeof call, sizeof call);
            if (!checking && !path.root->truncated && path.depth++ < ENTRY_DEPTH)
                registry_intern(calls, &entry, sizeof entry, sizeof entry);
            path.last = function;
        }
        paths[id] = path;
        if (path.root->event == event && !path.has_unknown_call && !path.root->truncated)
            agreeing += tree_self(tree, id).samples;
    }
    free(paths);
    return agreeing;
}

/* Reaching the entry is not enough: a function that keeps no frame pointer hides its caller. */
static bool frame_pointers_suffice(const struct profile *warm_up)
{
    if (warm_up->events.count < 2)
        return false;
    const struct event *walked = warm_up->events.items[1];
    struct registry calls = {0};
    walk_calls(warm_up, warm_up->events.items[0], &calls, false);
    uint64_t agreeing = walk_calls(warm_up, walked, &calls, true);
    registry_free(&calls);
    return walked->total.samples >= FEWEST_TO_JUDGE && agreeing * 100 >= walked->total.samples * 98;
}

struct plan plan_for(const struct recorder *recorder, double threshold, bool is_timed)
{
    double wanted = fmin(WANTED_SAMPLES / sqrt(fmin(threshold, 1)), MOST_WANTED_SAMPLES);
    size_t most_frequency = (size_t)fmax(USUAL_MOST_FREQUENCY, wanted);
    return (struct plan){.stack_bytes = recorder->always_copies_stacks ? MOST_STACK_BYTES : 0,
                         .most_frequency =
                             recorder->most_frequency ? recorder->most_frequency : most_frequency,
                         .wanted_samples = is_timed && threshold < 1 ? INFINITY : wanted};
}

struct sampling plan_warm_up(void)
{
    _Static_assert(FIRST_STACK_BYTES == 16384, "it is spelled out below");
    return (struct sampling){"cpu-clock", "dwarf,16384", WARM_UP_FREQUENCY,
                             .adds_frame_pointers = true};
}

struct sampling plan_waits(const char *call_graph)
{
    return (struct sampling){"context-switches", call_graph, .adds_switches = true};
}

static void choose_frequency(struct plan *plan)
{
    size_t i = 0;
    while (i + 1 < COUNT_OF(FREQUENCIES) &&
           (double)FREQUENCIES[i] * plan->seconds < plan->wanted_samples &&
           FREQUENCIES[i + 1] <= plan->most_frequency &&
           FREQUENCIES[i + 1] * plan->stack_bytes <= BYTES_A_SECOND)
        i++;
    plan->frequency = FREQUENCIES[i];
}

void plan_learn(struct plan *plan, const struct profile *warm_up)
{
    const struct event *event = warm_up->events.count ? warm_up->events.items[0] : NULL;
    double seconds = event ? (double)event->total.weight / 1e9 : 0;
    plan->seconds = plan->frequency && plan->seconds < seconds ? plan->seconds : seconds;
    if (!frame_pointers_suffice(warm_up)) {
        plan->stack_bytes = plan->stack_bytes ? plan->stack_bytes : FIRST_STACK_BYTES;
        plan_enlarge_stack(plan, warm_up);
    }
    choose_frequency(plan);
}

bool plan_enlarge_stack(struct plan *plan, const struct profile *run)
{
    const struct event *event = run->events.count ? run->events.items[0] : NULL;
    if (!event || plan->stack_bytes == MOST_STACK_BYTES || !review_truncated(run, event))
        return false;
    plan->stack_bytes = MOST_STACK_BYTES;
    choose_frequency(plan);
    return true;
}

bool plan_lower_frequency(struct plan *plan, const struct profile *run)
{
    if (!review_lost_many(run))
        return false;
    for (size_t i = COUNT_OF(FREQUENCIES); i-- > 0;) {
        if (FREQUENCIES[i] < plan->frequency) {
            plan->frequency = FREQUENCIES[i];
            return true;
        }
    }
    return false;
}
