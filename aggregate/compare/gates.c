#include "aggregate/compare/gates.h"

#include <math.h>

#include "aggregate/compare/likeness.h"

static enum gate gate_of(struct change change, double suspect, double limit)
{
    if (!(growth(change) > 0) || growth(change) < suspect)
        return GATE_PASSED;
    return has_grown(change) && growth(change) >= limit ? GATE_FAILED : GATE_OPEN;
}

/* The percentage points that the machine may add to the total's limit. One that the user chose
 * holds. */
static double doubt_about_machine(const struct changes *changes)
{
    bool holds = changes->table->experiment != RUNS_APART || !isnan(changes->options->gate_total);
    return holds ? 0 : (100 + changes->total_limit) * (changes->noise_model.swing - 1);
}

static void judge_total(struct gates *gates, const struct blame *blame)
{
    const struct changes *changes = blame->changes;
    const struct compare_options *options = changes->options;
    struct change gated = blame->gated;
    bool is_chosen = !isnan(options->gate_total), is_alike = likeness_of_recorders(changes->table);
    double limit = changes->total_limit, suspect = is_chosen ? limit : options->threshold;
    double doubt = doubt_about_machine(changes);
    /* A total with no stacks stands for its one function, whose test allows for the machine. It
     * does not allow for the cost of sampling only one side, so then any growth leaves a doubt. */
    if (changes->table->totals_only && !is_alike) {
        suspect = fmin(limit, options->threshold);
    } else if (changes->table->totals_only && has_grown(changes->scaled)) {
        limit = suspect;
        doubt = 0;
    }
    gates->total_limit = limit;
    gates->machine_doubt = doubt;
    gates->total = gate_of(gated, changes->whole.before * suspect / 100,
                           changes->whole.before * (limit + doubt) / 100);
}

/* Other jobs make the wall time noisy, by keeping its threads from their CPUs. Without that time it
 * is steady, and so decides what the wall time itself leaves in doubt. It decides no more than
 * that, since threads also keep each other waiting. But between runs that are not pairs other jobs
 * may have met only one side, so there the wall time does not fail alone. */
static enum gate gate_of_wall(struct change wall, struct change unqueued, double part,
                              bool is_paired)
{
    double limit = wall.before * part, steady_limit = unqueued.before * part;
    enum gate plain = gate_of(wall, limit, limit),
              steady = gate_of(unqueued, steady_limit, steady_limit);
    if (plain != GATE_PASSED && steady == GATE_FAILED)
        return GATE_FAILED;
    if (plain == GATE_FAILED)
        return is_paired ? GATE_FAILED : GATE_OPEN;
    /* What is significant without the queue is overruled only by what is significant with it. */
    double margin = steady == GATE_FAILED ? wall.noise : wall.noise / 2;
    bool may_be_over = plain == GATE_OPEN || growth(wall) + margin >= limit;
    return steady != GATE_PASSED && may_be_over ? GATE_OPEN : GATE_PASSED;
}

/* The growth of CPU time that the gate leaves out, as accepted or filtered, is left out of the wall
 * time too. So is all of it between runs that are not pairs, where it may be the machine's. */
static void judge_resources(struct gates *gates, const struct blame *blame,
                            const struct resource_change *resources, double accepted_wait)
{
    const struct changes *changes = blame->changes;
    const struct compare_options *options = changes->options;
    struct change cpu = resources[RESOURCE_CPU].change, wall = resources[RESOURCE_WALL].change,
                  unqueued = resources[RESOURCE_UNQUEUED].change,
                  memory = resources[RESOURCE_MEMORY].change,
                  alone = resources[RESOURCE_CPU_ALONE].change;
    if (!isnan(options->gate_memory))
        gates->memory = gate_of(memory, memory.before * options->gate_memory / 100, 0);
    if (!(unqueued.before > 0 && cpu.before > 0 && alone.before > 0))
        return;
    bool is_paired = changes->table->experiment != RUNS_APART;
    double gated =
        changes->table->view.unit == UNIT_NANOSECONDS ? growth(blame->gated) : growth(cpu);
    double left_out = fmax(growth(cpu) - (is_paired ? gated : 0), 0) / cpu.before,
           part = options->gate_wall / 100;
    bool is_waiting = growth(alone) / alone.before < growth(wall) / wall.before / 2;
    wall.after -= accepted_wait + wall.before * left_out;
    unqueued.after -= accepted_wait + unqueued.before * left_out;
    gates->wall = gate_of_wall(wall, unqueued, part, is_paired);
    gates->is_waiting = is_waiting && gates->wall != GATE_PASSED;
    gates->is_wall_near_limit = growth(unqueued) + unqueued.error >= unqueued.before * part &&
                                growth(wall) + wall.noise / 2 >= wall.before * part;
}

struct gates gates_judge(const struct blame *blame,
                         const struct resource_change resources[RESOURCES], double accepted_wait)
{
    struct gates gates = {0};
    judge_total(&gates, blame);
    judge_resources(&gates, blame, resources, accepted_wait);
    return gates;
}
