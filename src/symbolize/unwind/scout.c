#include "src/symbolize/unwind/scout.h"

#include <stdlib.h>

struct scout {
    const struct processes *processes;
    struct unwinder unwinder;
    struct arena stacks;
};

struct scout *scout_for(struct unwinder *leader, const struct processes *processes)
{
    struct scout *scout = alloc_zeroed(1, sizeof *scout);
    scout->processes = processes;
    scout->unwinder = (struct unwinder){.resolver = leader->resolver, .leader = leader};
    return scout;
}

void scout_free(struct scout *scout)
{
    scout_return(scout);
    free(scout->unwinder.frames.items);
    free(scout);
}

const struct unwound_stack *scout_unwind(struct scout *scout, const struct record *sample)
{
    struct unwinder *unwinder = &scout->unwinder;
    const struct thread *thread = processes_find_thread(scout->processes, sample->pid, sample->tid);
    struct machine machine;
    if (!thread || !sample->sample.user.has_stack ||
        !unwinder_load(unwinder, &sample->sample.user, &machine))
        return NULL;
    unwinder->gave_up = false;
    struct unwound_stack stack = unwinder_run(unwinder, &machine, &thread->process->maps);
    if (unwinder->gave_up)
        return NULL;
    struct unwound_frame *frames = arena_alloc(&scout->stacks, stack.depth * sizeof *frames);
    for (size_t i = 0; i < stack.depth; i++)
        frames[i] = stack.frames[i];
    stack.frames = frames;
    return memcpy(arena_alloc(&scout->stacks, sizeof stack), &stack, sizeof stack);
}

void scout_return(struct scout *scout)
{
    unwinder_hand_over_rules(&scout->unwinder);
    arena_free(&scout->stacks);
}
