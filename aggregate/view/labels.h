/* What a view calls each frame. A frame is named when first asked for, so a symbol is demangled
 * at most once, and never if the view leaves it out. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_LABELS_H
#define FLAMEFOLD_AGGREGATE_VIEW_LABELS_H

#include "aggregate/view/options.h"

/* Frames that are shown alike: all addresses and lines in a function, and its inlined copies. */
struct function {
    const char *name, *module; /* With `kind`, the key. `module` is a display name, or NULL. */
    uint32_t kind;             /* enum frame_kind */
    bool named;                /* False if `name` only stands in for a missing symbol. */
    bool own;                  /* The user's code, as against libraries' and the kernel's. */
    const char *raw_name;      /* Of the first frame that was given this label. */
};

/* A function's index, doubled, plus 1 where it is inlined. */
typedef uint32_t label_id;

struct labels {
    struct profile *profile;
    const struct view_options *options;
    struct registry functions;
    label_id *of_frame;        /* Plus 1; 0 until asked for. */
    struct flat_table spelled; /* From the index of a raw name to that of its spelling, plus 1. */
};

void labels_init(struct labels *labels, struct profile *profile,
                 const struct view_options *options);
void labels_free(struct labels *labels);

/* The slow half of labels_of_frame(). */
label_id labels_of_new_frame(struct labels *labels, frame_id id);

static inline label_id labels_of_frame(struct labels *labels, frame_id id)
{
    return labels->of_frame[id] ? labels->of_frame[id] - 1 : labels_of_new_frame(labels, id);
}

/* The label of a thread, process or CPU. `name` must be interned. */
label_id labels_of_group(struct labels *labels, const char *name);

static inline const struct function *labels_function(const struct labels *labels, label_id label)
{
    return labels->functions.items[label / 2];
}

static inline bool label_is_inlined(label_id label)
{
    return label % 2;
}

/* By label: its place when all are sorted by name. There are 2 * functions.count of them. The
 * caller frees the array. */
uint32_t *labels_ranks(const struct labels *labels);

/* An order of functions that depends on nothing but their keys. */
int function_compare(const struct function *a, const struct function *b);

#endif
