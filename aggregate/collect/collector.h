/* Where the stacks of one input enter the profile, whatever its format. It applies the options
 * that must act while reading, and keeps the input's facts and health. */
#ifndef FLAMEFOLD_AGGREGATE_COLLECT_COLLECTOR_H
#define FLAMEFOLD_AGGREGATE_COLLECT_COLLECTOR_H

#include <stdatomic.h>

#include "aggregate/base/id_list.h"
#include "aggregate/collect/stack_inserter.h"
#include "aggregate/model/profile.h"

/* Which weight to read from a difffolded file, whose lines have two. */
enum column_choice { ONLY_COLUMN, BASE_COLUMN, HEAD_COLUMN };

/* How far reading has come, for another thread to show. */
struct reading_position {
    atomic_size_t inputs, done, size; /* The last two in bytes of the present input. */
};

struct collect_options {
    struct reading_position *position; /* May be NULL. */
    enum column_choice column;
    bool by_time; /* Keep from_ns <= t < to_ns, counted from the start of the recording. */
    uint64_t from_ns, to_ns;
    struct id_list cpus;
    bool group_by_cpu;
    bool strict; /* An input that is damaged, or cut short, is refused. */
    size_t jobs; /* How many threads may work at once; 0 is as 1. */

    /* What a command does not use is not collected, since it multiplies the distinct stacks. */
    bool keep_offsets;       /* Of code with no name. */
    bool keep_lines;         /* Of leaves and of calls. */
    bool keep_library_files; /* The source files of functions in system libraries and runtimes. */
    bool skip_debug_info;    /* No inlined frames and no source files. */
    bool names_suffice;      /* Threads of one name may share a root, as no ids are shown. */
    bool keep_inventory;     /* Processes and mappings. */
    bool keep_times;
    bool keep_all_labels;
    struct text_list label_keys; /* Of the labels that are kept otherwise. */
};

/* Names the later record that has a sample's user frames. The cookie is 0 if there is none. */
struct deferral {
    int32_t tid;
    uint64_t cookie;
};

/* All about a sample but its frames. */
struct sample_origin {
    struct event *event;
    const char *thread, *process;
    const struct label_set *labels; /* Only those that collector_selects_label() keeps. */
    int32_t pid, tid, cpu;
    uint64_t time; /* In ns on the recording's clock, or NO_TIME. */
    struct tally tally;
    bool truncated;
    bool is_interval;         /* Its weight is the nanoseconds for which it lasted from `time`. */
    struct deferral deferral; /* See deferred.h. */
};

enum { RECENT_ROOTS = 64 };

struct collector {
    struct profile *profile;
    const struct collect_options *options;
    struct input input;

    uint64_t start_time, end_time;
    uint64_t enabled_time; /* By when its events were enabled, which can be well after the start. */
    uint64_t seen, without_time, without_cpu;
    uint64_t stored_bucket_ns; /* If the input is a stored profile with times. */
    bool overflowed, too_deep;
    struct {
        struct root root;
        uint32_t index;
    } recent[RECENT_ROOTS];
    struct stack_inserter inserter;
};

/* The collector must not move afterwards. Until collector_root() or collector_free(), the profile's
 * tree may be in use by another thread. */
void collector_init(struct collector *collector, struct profile *profile,
                    const struct collect_options *options, const char *path);
void collector_free(struct collector *collector);

/* The origin of a stack that comes with no thread or time; and with no event or unit either. Its
 * tally is empty. */
struct sample_origin collector_origin_of(struct event *event);
struct sample_origin collector_plain_origin(struct collector *collector);

/* Tells of a record's time. The earliest must be told before the first sample is selected. */
void collector_note_time(struct collector *collector, uint64_t time);

/* Tells of a sample or switch, or anything else that shows that the events were enabled. */
void collector_note_enabled(struct collector *collector, uint64_t time);

/* Tells that the recording lasted until this time, though no sample says so. */
void collector_note_end(struct collector *collector, uint64_t time);

/* How long after the start of the recording a time is. */
uint64_t collector_elapsed(const struct collector *collector, uint64_t time);

/* What --time keeps, on the recording's clock. */
uint64_t collector_window_start(const struct collector *collector);
uint64_t collector_window_end(const struct collector *collector);

/* Whether the options keep this sample. Ask once for each, before working out its stack. */
bool collector_selects(struct collector *collector, uint64_t time, int32_t cpu);

/* The same for this many that a stored profile holds as one. */
bool collector_selects_many(struct collector *collector, uint64_t time, int32_t cpu,
                            uint64_t samples);

/* Tells that a sample has a label with this key, and returns whether the options keep it. */
bool collector_selects_label(struct collector *collector, const char *key);

/* Adds a selected sample. `frames` run leaf first. */
void collector_add(struct collector *collector, const struct sample_origin *origin,
                   const location_id *frames, size_t depth);

/* The same in two steps, for an input that is a tree already: the node that an origin's stacks hang
 * from, and the adding of a sample at a node below it. */
node_id collector_root(struct collector *collector, const struct sample_origin *origin);
void collector_add_at(struct collector *collector, const struct sample_origin *origin,
                      node_id node);

/* Adds what a stored profile has in one bucket of time, unless --time leaves out the bucket's
 * middle. The origin's time is set from `bucket`, which counts from the start of the recording. */
void collector_add_bucket(struct collector *collector, struct sample_origin origin, node_id node,
                          struct time_span bucket);

/* Whether a stored profile's buckets matter to the options. */
static inline bool collector_wants_times(const struct collector *collector)
{
    return collector->options->keep_times || collector->options->by_time;
}

/* The node that these frames, leaf first, lead to from another. */
static inline node_id collector_descend(struct collector *collector, node_id node,
                                        const location_id *frames, size_t depth)
{
    while (depth-- > 0)
        node = tree_child(&collector->profile->tree, node, frames[depth]);
    return node;
}

/* Marks the input as incomplete or pruned, where a stored profile says that it was. */
void collector_restore_marks(struct collector *collector, bool incomplete, bool pruned);

/* An empty value changes nothing. */
void collector_set_fact(struct collector *collector, enum fact fact, struct span value);

void collector_set_recorder(struct collector *collector, const char *tool, struct span version);

/* Notes about this input. The formatted text must hold none of the input's words: pass those as
 * `quote`, which need not be interned and may be empty. */
PRINTF_LIKE(3)
void collector_note(struct collector *collector, struct span quote, const char *format, ...);
PRINTF_LIKE(3)
void collector_warn(struct collector *collector, struct span quote, const char *format, ...);
#define NO_QUOTE ((struct span){0})

/* Says why so many stacks, if any, were truncated, and what would help. */
void collector_note_truncated(struct collector *collector, uint64_t count, const char *cause);
#define AT_DEPTH_LIMIT "at the kernel's limit on depth, which kernel.perf_event_max_stack sets"

/* Marks the input incomplete and says how that shows, unless it has been said already. */
PRINTF_LIKE(2) void collector_cut_short(struct collector *collector, const char *format, ...);

/* Adds the input to the profile's list. Fails if it passed a limit. */
bool collector_finish(struct collector *collector, struct error *err);

#endif
