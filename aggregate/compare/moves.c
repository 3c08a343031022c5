/* Cost moves in three ways. A callee is inlined, and its caller grows by what it lost. A callee is
 * no longer inlined, and grows by what its caller lost. Or a function is renamed, and a new one
 * takes the place of one that is gone. In each, the two meet at a *host*: the nearest caller
 * that both sides have. */
#include "aggregate/compare/steps.h"

#include <math.h>
#include <stdlib.h>

/* What is charged to `guest` below `host`. */
struct charge {
    struct row *host, *guest; /* The key. `host` is NULL where no own code is above. */
    double before, after;
};

/* Weight that one function lost, and that another may have taken. */
struct loss {
    struct row *from;      /* NULL for the stacks with no own frame. */
    struct charge *charge; /* Where it lost it, if that is known. */
    double amount, noise;
};

struct claim {
    struct row *row;
    double mismatch;
};

struct mover {
    struct comparison *comparison;
    struct registry charges;
    /* By function, and last for the stacks with no own frame: how much of its loss has been taken,
     * and how much is in `losses`. */
    struct loss_account {
        double given, offered;
    } * loss_accounts;
    ARRAY(struct loss) losses;
};

/* A name that was renamed in one build still has stray samples if some library has it too. */
static bool is_one_sided(double lesser, double greater)
{
    return lesser <= greater / 20;
}

static bool is_on_both_sides(const struct row *row)
{
    return !is_one_sided(fmin(row->total.before, row->total.after),
                         fmax(row->total.before, row->total.after));
}

static void list_charges(struct mover *mover)
{
    const struct comparison *comparison = mover->comparison;
    const struct tree *tree = &comparison->run_set->view.tree;
    struct row **hosts = alloc_zeroed(tree->count, sizeof *hosts);
    for (node_id id = 1; id < tree->count; id++) {
        node_id parent = tree->nodes[id].parent;
        struct row *above = comparison_row_at(comparison, parent);
        bool hosts_it = parent && above != comparison_row_at(comparison, id) &&
                        is_on_both_sides(above) &&
                        comparison->node_charges[parent].owner == parent &&
                        above->function->kind != FRAME_GROUP;
        hosts[id] = hosts_it ? above : hosts[parent];

        struct node_charge node_charge = comparison->node_charges[id];
        struct charge key = {hosts[node_charge.owner],
                             comparison_row_at(comparison, node_charge.owner), 0, 0};
        if (key.host && key.guest->function->own && !key.host->function->own)
            key.host = NULL;
        if (!(node_charge.before > 0 || node_charge.after > 0))
            continue;
        struct charge *charge =
            registry_intern(&mover->charges, &key, offsetof(struct charge, before), sizeof key);
        charge->before += node_charge.before;
        charge->after += node_charge.after;
    }
    free(hosts);
}

static struct loss_account *loss_account_of(const struct mover *mover, const struct row *row)
{
    return &mover->loss_accounts[row ? (size_t)(row - mover->comparison->rows)
                                     : run_set_function_count(mover->comparison->run_set)];
}

/* The taker's growth has been shown already, so the loss needs less proof than a change alone. */
static void offer(struct mover *mover, struct row *from, struct charge *charge)
{
    struct change change = from ? from->charged : mover->comparison->outside;
    bool vanished = charge && is_one_sided(charge->after, charge->before);
    double lost = -growth(change), amount = lost - loss_account_of(mover, from)->given -
                                            loss_account_of(mover, from)->offered;
    amount = charge ? fmin(amount, charge->before - charge->after) : amount;
    if (amount > 0 && (vanished || lost > change.noise * 0.4)) {
        ARRAY_PUSH(mover->losses,
                   (struct loss){from, charge, amount,
                                 change.noise * amount / fmax(change.before, amount)});
        loss_account_of(mover, from)->offered += amount;
    }
}

static void list_losses(struct mover *mover, struct row *taker)
{
    struct charge **charges = (struct charge **)mover->charges.items;
    struct flat_table hosts = {0}; /* Below which the taker is new. */
    struct change charged = taker->charged;
    bool is_new = is_one_sided(charged.before, charged.after), is_own = taker->function->own;
    while (mover->losses.count)
        loss_account_of(mover, mover->losses.items[--mover->losses.count].from)->offered = 0;
    for (size_t i = 0; i < mover->charges.count; i++) {
        if (charges[i]->guest != taker ||
            charges[i]->after - charges[i]->before < growth(charged) / 20)
            continue;
        if (charges[i]->host || (is_new && is_own))
            offer(mover, charges[i]->host, NULL);
        if (is_new)
            flat_table_put(&hosts, (uintptr_t)charges[i]->host, 1);
    }
    for (size_t i = 0; i < mover->charges.count; i++) {
        struct row *guest = charges[i]->guest;
        bool was_replaced = flat_table_get(&hosts, (uintptr_t)charges[i]->host) &&
                            is_one_sided(guest->charged.after, guest->charged.before);
        if (guest != taker && (charges[i]->host == taker || was_replaced))
            offer(mover, guest, charges[i]);
    }
    flat_table_free(&hosts);
}

/* There must be some. */
static struct loss *closest_loss(struct mover *mover, double wanted)
{
    struct loss *best = mover->losses.items;
    for (struct loss *loss = mover->losses.items; loss < mover->losses.items + mover->losses.count;
         loss++)
        if (fabs(loss->amount - wanted) < fabs(best->amount - wanted))
            best = loss;
    return best;
}

/* It is a move only if losses explain half the growth. It is excused if what is left would not fail
 * the gate. */
static bool losses_explain(const struct mover *mover, struct row *taker)
{
    double left = growth(taker->charged), noise = taker->charged.noise;
    for (size_t i = 0; i < mover->losses.count; i++) {
        left -= mover->losses.items[i].amount;
        noise += mover->losses.items[i].noise;
    }
    if (left > growth(taker->charged) / 2)
        return false;
    taker->excused = left < noise || left < mover->comparison->noise_model.threshold;
    taker->status = taker->excused ? STATUS_MOVED : STATUS_SLOWER;
    return true;
}

static void take_losses(struct mover *mover, struct row *taker)
{
    double wanted = growth(taker->charged);
    struct loss *closest = closest_loss(mover, wanted), first = *closest;
    *closest = mover->losses.items[0];
    mover->losses.items[0] = first;
    for (size_t i = 0; i < mover->losses.count && wanted > growth(taker->charged) / 10; i++) {
        const struct loss *loss = &mover->losses.items[i];
        double taken = fmin(loss->amount, wanted);
        wanted -= taken;
        taker->moved_in += taken;
        loss_account_of(mover, loss->from)->given += taken;
        if (loss->charge)
            loss->charge->before -= taken;
        if (loss->from && !loss->from->partner)
            loss->from->partner = taker;
        taker->partner = taker->partner ? taker->partner : loss->from;
    }
}

/* A function that lost much more than others took was improved on, not moved. */
static void settle_givers(struct mover *mover)
{
    struct comparison *comparison = mover->comparison;
    size_t count = run_set_function_count(comparison->run_set);
    for (struct row *row = comparison->rows; row < comparison->rows + count; row++) {
        double given = loss_account_of(mover, row)->given, left = -growth(row->charged) - given;
        if (given > 0 &&
            (left < row->charged.noise * 1.5 || left < comparison->noise_model.threshold))
            row->status = given > left ? STATUS_MOVED : row->status;
    }
    for (struct row *row = comparison->rows; row < comparison->rows + count; row++)
        if (row->excused && row->partner && row->partner->status == STATUS_GONE)
            row->status = status_of(row, row->charged);
}

static int compare_claims(const void *left, const void *right)
{
    const struct claim *a = left, *b = right;
    int order = COMPARE(a->mismatch, b->mismatch);
    return order ? order : shown_function_compare(a->row->function, b->row->function);
}

void moves_find(struct comparison *comparison)
{
    size_t count = run_set_function_count(comparison->run_set);
    struct mover mover = {.comparison = comparison,
                          .loss_accounts = alloc_zeroed(count + 1, sizeof(struct loss_account))};
    list_charges(&mover);
    /* The best matches go first, so that a really new function does not take a renamed
     * one's loss. */
    ARRAY(struct claim) claims = {0};
    struct rows changed = comparison_rank(comparison, RANK_BY_CHANGE);
    for (size_t i = 0, examined = 0; i < changed.count; i++) {
        struct row *row = &comparison->rows[changed.items[i] - comparison->rows];
        if (!has_grown(row->charged))
            continue;
        if (++examined > MOST_EXAMINED) {
            comparison->too_many_changes = true;
            break;
        }
        list_losses(&mover, row);
        double wanted = growth(row->charged);
        if (mover.losses.count)
            ARRAY_PUSH(claims, (struct claim){
                                   row, fabs(log(closest_loss(&mover, wanted)->amount / wanted))});
    }
    ARRAY_SORT(claims, compare_claims);
    for (size_t i = 0; i < claims.count; i++) {
        list_losses(&mover, claims.items[i].row);
        if (losses_explain(&mover, claims.items[i].row))
            take_losses(&mover, claims.items[i].row);
    }
    settle_givers(&mover);
    free(changed.items);
    free(claims.items);
    free(mover.losses.items);
    free(mover.loss_accounts);
    registry_free(&mover.charges);
}
