/* A caller that makes all its callees do more has no more charged to it than before, and shows only
 * in its total. But so does every caller of a function that really changed. So totals are looked at
 * from the smallest up, and a caller is blamed only for what nothing below it explains. */
#include "aggregate/compare/blame.h"

#include <math.h>
#include <stdlib.h>

/* Examining a caller takes a pass over the whole tree. */
enum { MOST_EXAMINED = 300 };

/* The stacks through one caller, split by function. */
struct share {
    struct change charged; /* Those that are charged to it, and that nothing explains yet. */
    struct change owned;   /* All that are charged to it. */
    struct change entered; /* Those that go on from the caller into it. */
    bool blamed;           /* It is blamed already for some of them. */
};

struct inquiry {
    struct blame *blame;
    struct row *caller;
    double direction; /* 1 if it grew, -1 if it shrank. */
    struct share *shares;
};

struct suspect {
    struct row *row;
    node_id first_node;
};

static double toward(const struct inquiry *inquiry, struct change change)
{
    return inquiry->direction * growth(change);
}

static bool is_blamed(const struct inquiry *inquiry, const struct row *row)
{
    return row->status != STATUS_UNCHANGED && row->status != STATUS_MOVED && !row->excused &&
           toward(inquiry, row_change(row)) >= inquiry->blame->changes->threshold;
}

static void add_charge(struct change *change, struct node_charge node_charge)
{
    change->before += node_charge.before;
    change->after += node_charge.after;
}

static void split_total(struct inquiry *inquiry)
{
    const struct blame *blame = inquiry->blame;
    const struct tree *tree = &blame->changes->table->view.tree;
    struct descent {
        const struct row *entered; /* NULL outside the caller. */
        bool explained;
    } *descents = alloc_zeroed(tree->count, sizeof *descents);
    for (node_id id = 1; id < tree->count; id++) {
        const struct row *row = blame_row_at(blame, id);
        struct node_charge node_charge = blame->changes->nodes[id];
        struct descent at = descents[tree->nodes[id].parent];
        if (row == inquiry->caller || (at.entered == inquiry->caller && node_charge.owner == id))
            at.entered = row;
        bool blamed_whole = at.entered && row->by_total && is_blamed(inquiry, row);
        at.explained |= blamed_whole;
        descents[id] = at;
        const struct row *owner = blame_row_at(blame, node_charge.owner);
        /* A library function does not answer for what is charged to own code. */
        if (!at.entered || (owner->function->own && !inquiry->caller->function->own))
            continue;
        struct share *share = &inquiry->shares[owner - blame->rows];
        inquiry->shares[row - blame->rows].blamed |= blamed_whole;
        share->blamed |= is_blamed(inquiry, owner);
        add_charge(&share->owned, node_charge);
        add_charge(&inquiry->shares[at.entered - blame->rows].entered, node_charge);
        if (!at.explained && !share->blamed && owner->status != STATUS_MOVED && !owner->excused &&
            !owner->accepted)
            add_charge(&share->charged, node_charge);
    }
    free(descents);
}

/* That all its callees changed alike is no news of such a function. */
static bool holds_whole_program(const struct blame *blame, const struct row *row)
{
    return row->tested->total.before > 0.9 * blame->changes->scaled.before;
}

static bool is_alike(struct change part, struct change total)
{
    return part.before > 0 && part.after > 0 &&
           fabs(log(part.after / part.before) / log(total.after / total.before) - 1) <= 0.5;
}

/* A noisy callee has the caller's ratio by chance, and shows nothing then. */
static bool is_witness(const struct inquiry *inquiry, const struct row *callee)
{
    return toward(inquiry, callee->tested->total) > callee->tested->total.noise / 2;
}

/* Whether nearly all of it changed by about the same ratio, in two callees or more. They also do if
 * each calls one function that changed, but that function then stands out, by its ratio or its
 * size. */
static bool all_callees_changed(const struct inquiry *inquiry)
{
    const struct blame *blame = inquiry->blame;
    struct change total = inquiry->caller->tested->total;
    if (!(total.before > 0 && total.after > 0) || holds_whole_program(blame, inquiry->caller))
        return false;
    double alike = 0, largest = 0, standing_out = 0;
    size_t callees = 0;
    for (size_t i = 0; i < blame_row_count(blame); i++) {
        struct change entered = inquiry->shares[i].entered, owned = inquiry->shares[i].owned;
        if (inquiry->shares[i].blamed && &blame->rows[i] != inquiry->caller &&
            (!is_alike(owned, total) || toward(inquiry, owned) > 0.85 * toward(inquiry, total)))
            standing_out += toward(inquiry, owned);
        if (!is_alike(entered, total))
            continue;
        alike += entered.before;
        largest = fmax(largest, entered.before);
        callees += &blame->rows[i] != inquiry->caller && is_witness(inquiry, &blame->rows[i]);
    }
    return callees >= 2 && alike >= 0.8 * total.before && largest <= 0.85 * alike &&
           standing_out < toward(inquiry, total) / 2;
}

/* The function to blame for what is unexplained, or NULL. A callee's part counts only as far as
 * that callee changed overall, or a call that moved from one caller to another would be
 * a change. */
static struct row *find_culprit(const struct inquiry *inquiry)
{
    const struct blame *blame = inquiry->blame;
    double unexplained = 0, confirmed = 0,
           changed = toward(inquiry, inquiry->caller->tested->total);
    struct row *culprit = inquiry->caller;
    for (size_t i = 0; i < blame_row_count(blame); i++) {
        struct row *row = &blame->rows[i];
        struct change part = inquiry->shares[i].charged;
        unexplained += toward(inquiry, part);
        confirmed += fmin(toward(inquiry, part), fmax(toward(inquiry, row->tested->charged), 0));
        /* A callee that holds nearly all the change, and has no other caller to speak of. */
        if (toward(inquiry, part) > 0.8 * changed &&
            toward(inquiry, row->tested->charged) >= blame->changes->threshold &&
            part.before + part.after >
                0.8 * (row->tested->charged.before + row->tested->charged.after))
            culprit = row;
    }
    bool counts = unexplained >= blame->changes->threshold &&
                  unexplained > inquiry->caller->tested->total.noise && confirmed >= changed / 2;
    return counts ? culprit : NULL;
}

static void blame_caller(const struct inquiry *inquiry)
{
    struct row *caller = inquiry->caller;
    caller->by_total = true;
    caller->status = row_status_for(caller, caller->tested->total);
    for (size_t i = 0; i < blame_row_count(inquiry->blame); i++) {
        struct row *row = &inquiry->blame->rows[i];
        /* One that changed by more than the whole caller, or mostly elsewhere, has other reasons.
         */
        double changed = toward(inquiry, row_change(row));
        if (inquiry->shares[i].blamed && row != caller && !row->cause &&
            changed < toward(inquiry, caller->tested->total) &&
            (row->by_total || toward(inquiry, inquiry->shares[i].owned) > changed / 2))
            row->cause = caller;
    }
}

static void inquire(struct blame *blame, struct row *caller)
{
    struct inquiry inquiry = {blame, caller, growth(caller->tested->total) > 0 ? 1 : -1,
                              alloc_zeroed(blame_row_count(blame), sizeof(struct share))};
    split_total(&inquiry);
    bool has_blamed_callees = false;
    for (size_t i = 0; i < blame_row_count(blame); i++)
        has_blamed_callees |= inquiry.shares[i].blamed;
    struct row *culprit = find_culprit(&inquiry);
    if (has_blamed_callees && all_callees_changed(&inquiry)) {
        blame_caller(&inquiry);
    } else if (culprit) {
        culprit->by_total |= culprit == caller;
        culprit->status = row_status_for(culprit, culprit == caller ? caller->tested->total
                                                                    : culprit->tested->charged);
    }
    free(inquiry.shares);
}

/* Of callers with the same total, the innermost comes first: its node is the later. */
static int compare_suspects(const void *left, const void *right)
{
    const struct suspect *a = left, *b = right;
    int order = COMPARE(a->row->tested->total.before + a->row->tested->total.after,
                        b->row->tested->total.before + b->row->tested->total.after);
    return order ? order : COMPARE(b->first_node, a->first_node);
}

void blame_callers(struct blame *blame)
{
    const struct tree *tree = &blame->changes->table->view.tree;
    bool *seen = alloc_zeroed(blame_row_count(blame), sizeof *seen);
    ARRAY(struct suspect) suspects = {0};
    for (node_id id = 1; id < tree->count; id++) {
        struct row *row = blame_row_at(blame, id);
        double size = fabs(growth(row->tested->total));
        if (seen[row - blame->rows] || blame->changes->nodes[id].owner != id)
            continue;
        seen[row - blame->rows] = true;
        if (size > row->tested->total.noise && size >= blame->changes->threshold &&
            row->status != STATUS_MOVED && !row->excused && row->function->kind != FRAME_GROUP &&
            !(holds_whole_program(blame, row) && changes_are_alike(blame->changes)))
            ARRAY_PUSH(suspects, (struct suspect){row, id});
    }
    ARRAY_SORT(suspects, compare_suspects);
    for (size_t i = 0, examined = 0; i < suspects.count && examined < MOST_EXAMINED; i++) {
        struct change total = suspects.items[i].row->tested->total,
                      inner = suspects.items[i ? i - 1 : 0].row->tested->total;
        /* One that only passes its stacks on has nothing more to answer for than its callee. */
        if (i && total.before == inner.before && total.after == inner.after &&
            tree->nodes[suspects.items[i - 1].first_node].parent == suspects.items[i].first_node)
            continue;
        inquire(blame, suspects.items[i].row);
        examined++;
    }
    free(suspects.items);
    free(seen);
}
