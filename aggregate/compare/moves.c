/* Cost moves in three ways: from a callee to its caller, as by inlining; from a caller to its
 * callee; or from a function that is gone to a new one with the same caller, as by a rename. The
 * caller here is the *host*: the nearest one that both sides have. */
#include "aggregate/compare/blame.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/compare/matching.h"

/* Each new function is tried against each that is gone, so the smallest are left out. */
static const double LEAST_RENAMED_SHARE = 0.001;

/* What is charged to `guest` below `host`. */
struct charge {
    struct row *host, *guest; /* The key. `host` is NULL where no own code is above. */
    double before, after;
};

/* A way in which cost may have moved. */
struct passage {
    struct row *giver, *taker;
    double amount;   /* At first the most that could have, then what is taken to have. */
    double mismatch; /* Of the giver's loss and the taker's growth. */
    size_t order;
};

struct passages {
    struct passage *items;
    size_t count, capacity;
};

static bool is_new(struct change change)
{
    return is_negligible(change.before, change.after);
}

static bool is_gone(struct change change)
{
    return is_negligible(change.after, change.before);
}

static struct registry list_charges(const struct blame *blame)
{
    const struct tree *tree = &blame->changes->table->view.tree;
    const struct node_charge *nodes = blame->changes->nodes;
    struct registry charges = {0};
    struct row **hosts = alloc_zeroed(tree->count, sizeof *hosts);
    for (node_id id = 1; id < tree->count; id++) {
        node_id parent = tree->nodes[id].parent;
        struct row *above = blame_row_at(blame, parent);
        bool hosts_it = parent && above != blame_row_at(blame, id) &&
                        nodes[parent].owner == parent && !is_new(above->tested->total) &&
                        !is_gone(above->tested->total) && above->function->kind != FRAME_GROUP;
        hosts[id] = hosts_it ? above : hosts[parent];
        struct charge key = {hosts[nodes[id].owner], blame_row_at(blame, nodes[id].owner), 0, 0};
        if (key.host && key.guest->function->own && !key.host->function->own)
            key.host = NULL;
        struct charge *charge =
            registry_intern(&charges, &key, offsetof(struct charge, before), sizeof key);
        charge->before += nodes[id].before;
        charge->after += nodes[id].after;
    }
    free(hosts);
    return charges;
}

/* The growth must be significant. The loss is then a second witness, or the whole of a function. */
static void add_passage(struct passages *passages, struct row *giver, struct row *taker,
                        double most)
{
    if (!giver || !taker || !(most > 0))
        return;
    struct change lost = giver->tested->charged, gained = taker->tested->charged;
    if (has_grown(gained) && (leans(lost, -1) || (growth(lost) < 0 && is_gone(lost))))
        ARRAY_PUSH(*passages,
                   (struct passage){giver, taker, most, fabs(log(-growth(lost) / growth(gained))),
                                    passages->count});
}

static struct passages list_passages(const struct blame *blame)
{
    struct registry charges = list_charges(blame);
    struct passages passages = {0};
    ARRAY(const struct charge *) large = {0};
    for (size_t i = 0; i < charges.count; i++) {
        const struct charge *charge = charges.items[i];
        add_passage(&passages, charge->host, charge->guest, charge->after - charge->before);
        add_passage(&passages, charge->guest, charge->host, charge->before - charge->after);
        if (charge->before + charge->after >
            LEAST_RENAMED_SHARE * (blame->changes->scaled.before + blame->changes->scaled.after) /
                2)
            ARRAY_PUSH(large, charge);
    }
    for (size_t i = 0; i < large.count * large.count; i++) {
        const struct charge *from = large.items[i / large.count],
                            *to = large.items[i % large.count];
        if (from->host == to->host && is_gone(from->guest->tested->charged) &&
            is_new(to->guest->tested->charged))
            add_passage(&passages, from->guest, to->guest, fmin(from->before, to->after));
    }
    free(large.items);
    registry_free(&charges);
    return passages;
}

static int compare_passages(const void *left, const void *right)
{
    const struct passage *a = left, *b = right;
    return a->mismatch != b->mismatch ? COMPARE(a->mismatch, b->mismatch)
                                      : COMPARE(a->order, b->order);
}

/* The best matches go first, so that a really new function does not take a renamed one's loss. */
static void pass_cost(const struct blame *blame, struct passages *passages, double *given)
{
    ARRAY_SORT(*passages, compare_passages);
    for (size_t i = 0; i < passages->count; i++) {
        struct passage *at = &passages->items[i];
        double lost = -growth(at->giver->tested->charged) - given[at->giver - blame->rows];
        double wanted = growth(at->taker->tested->charged) - at->taker->moved_in;
        at->amount = fmin(at->amount, fmin(lost, wanted));
        given[at->giver - blame->rows] += at->amount;
        at->taker->moved_in += at->amount;
    }
}

/* A move must explain half of a change, and is the whole story if the rest would not count. */
static bool is_all_moved(const struct blame *blame, struct change change, double moved,
                         double more_noise)
{
    double left = fabs(growth(change)) - moved;
    return moved > 0 && moved >= left &&
           left < fmax(hypot(change.noise, more_noise), blame->changes->threshold);
}

/* A function whose growth is under half of what its partner saved is excused, but that is no move.
 */
static void settle(const struct blame *blame, const struct passage *passage, double given)
{
    struct row *giver = passage->giver, *taker = passage->taker;
    struct change gained = taker->tested->charged, lost = giver->tested->charged;
    if (taker->moved_in < growth(gained) / 2)
        taker->moved_in = 0;
    if (!(passage->amount > 0 && taker->moved_in > 0))
        return;
    if (given >= -growth(lost) / 2 && !giver->partner) {
        giver->partner = taker;
        if (is_all_moved(blame, lost, given, gained.noise))
            giver->status = STATUS_MOVED;
        else
            giver->moved_out = given;
    }
    if (taker->partner || taker->excused)
        return;
    taker->excused = is_all_moved(blame, gained, taker->moved_in, 0);
    if (giver->status == STATUS_MOVED || giver->moved_out > 0 || !taker->excused) {
        taker->status = taker->excused ? STATUS_MOVED : STATUS_SLOWER;
        taker->partner = giver;
    }
}

/* Where several losses match a growth to within its noise, which of them it took is a guess. */
static void forget_guesses(const struct passages *passages)
{
    for (size_t i = 0; i < passages->count; i++) {
        const struct passage *at = &passages->items[i];
        struct change gained = at->taker->tested->charged;
        const struct row *partner = at->taker->partner;
        if (at->taker->excused && partner && partner != at->giver &&
            fabs(growth(gained) + growth(at->giver->tested->charged)) <
                fmin(gained.noise, growth(gained) / 2))
            at->taker->partner = NULL;
    }
    for (size_t i = 0; i < passages->count; i++) {
        const struct passage *at = &passages->items[i];
        if (at->giver->partner == at->taker && !at->taker->partner)
            at->giver->partner = NULL;
    }
}

void blame_moves(struct blame *blame)
{
    struct passages passages = list_passages(blame);
    double *given = alloc_zeroed(blame_row_count(blame), sizeof *given);
    pass_cost(blame, &passages, given);
    for (size_t i = 0; i < passages.count; i++)
        settle(blame, &passages.items[i], given[passages.items[i].giver - blame->rows]);
    forget_guesses(&passages);
    free(given);
    free(passages.items);
}
