/* The model that every reader fills and every output starts from. Only reading changes a profile;
 * all that comes after takes it as const.
 *
 * All text in it is interned with profile_text(): equal texts are one pointer, and last as long as
 * the profile. NULL stands for "not known". */
#ifndef FLAMEFOLD_AGGREGATE_MODEL_PROFILE_H
#define FLAMEFOLD_AGGREGATE_MODEL_PROFILE_H

#include "aggregate/base/error.h"
#include "aggregate/base/registry.h"
#include "aggregate/model/activity.h"
#include "aggregate/model/labels.h"
#include "aggregate/model/measures.h"
#include "aggregate/model/notes.h"
#include "aggregate/model/times.h"
#include "aggregate/model/unit.h"

/* A pid, tid or CPU that the input does not give. -1 is taken: perf uses it for dying tasks. */
#define NO_ID INT32_MIN

/* Saved profiles and SVGs hold the values of enum frame_kind, ownership and fact. Add to
 * their ends, and change nothing else. */

/* The event of an input that does not say what it sampled. */
#define UNNAMED_EVENT "unknown"

/* The stack that marks folded text as incomplete. Its weight of 0 lets other tools read past it. */
#define INCOMPLETE_STACK "[incomplete recording]"

/* Likewise the first stack of folded text that must be read to the letter. */
#define EXACT_STACKS "[folded stacks]"

struct event {
    const char *name; /* The key. */
    enum unit unit;   /* Of the weight. */
    /* The same, unless it was given another unit when it had weights already. */
    enum unit earlier_unit;
    bool had_other_unit; /* It was given different units, even if those could be reconciled. */
    unsigned decimals;   /* The input's weights were multiplied by ten this often, to be whole. */
    struct tally total;
    struct tally credited; /* The part of that whose inputs are among the profile's `sources`. */
};

/* An input that has samples of an event. */
struct event_source {
    const struct event *event;
    size_t input;
};

enum frame_kind {
    FRAME_NATIVE,
    FRAME_KERNEL,
    FRAME_JIT,
    FRAME_INTERPRETED,
    FRAME_ADDRESS, /* From an input with no mappings, where the address is all there is to show. */
    FRAME_GROUP,   /* Only in views: a thread, process, CPU or label. */
};

/* A file that was tried for a module's symbols, and why it gave none. */
struct attempt {
    const char *path, *verdict;
    struct attempt *next;
};

/* A module's `symbols`, if the input came with its names. */
#define SYMBOLS_OF_RECORDING "the recording"

struct module {
    const char *path, *build_id; /* The key. The build id is in hex. */
    const char *name;            /* For display: "libc.so.6", "[vdso]". */
    const char *symbols;         /* Where its names came from; NULL if it has none. */
    struct attempt *attempts;
    bool is_stripped; /* Its file names only what it exports. */
    bool superseded;  /* By a redacted copy. */
};

/* Whether a function is own code is normally left to the view. It is fixed where the paths that
 * tell are gone: in an SVG, and after redaction. */
enum ownership { OWNERSHIP_UNDECIDED, OWNERSHIP_OWN, OWNERSHIP_LIBRARY };

/* The whole struct is its key. All code in a module that has no name is one function. */
struct function {
    const char *name;            /* As in the symbol table or the input. */
    const struct module *module; /* NULL outside every mapping. */
    const char *file;            /* With the line, where its source starts. */
    uint32_t start_line;         /* 0 if it is not known. */
    uint16_t kind;               /* enum frame_kind */
    uint16_t ownership;
};

typedef uint32_t location_id;

/* Where a stack is in a function: at the sampled instruction, or at a call. The whole struct is its
 * key. Lines and offsets are there only if they were asked for. */
struct location {
    const struct function *function;
    const char *file; /* Of the line. A macro or #include can make it differ from the function's. */
    uint64_t offset;  /* Of code with no name, within its module. */
    uint32_t line;    /* 0 if it is not known. */
    uint32_t inlined; /* Into the location of its caller, which is its parent in the tree. */
};

/* All that is known of a stack besides its frames. Stacks with equal roots share a subtree. The
 * whole struct is its key. */
struct root {
    const struct event *event;
    const char *thread, *process;   /* Their names when the sample was taken. */
    const struct label_set *labels; /* Those that were asked for; NULL if there are none. */
    int32_t pid, tid;
    int32_t cpu;        /* NO_ID unless samples are grouped by CPU. */
    uint32_t truncated; /* The outermost callers are missing. */
};

enum fact {
    FACT_COMMAND,
    FACT_APP,
    FACT_HOST,
    FACT_DEVICE,
    FACT_SYSTEM,
    FACT_KERNEL,
    FACT_ARCHITECTURE,
    FACT_CPU,
    FACT_RECORDER,
    FACT_COUNT,
};

/* One file that was read. */
struct input {
    const char *path, *format;
    const char *facts[FACT_COUNT];
    uint64_t duration_ns; /* From its first timed record to its last sample. */
    uint64_t lost;        /* Records that the recorder had to drop. */
    uint64_t skipped;     /* Records or lines that could not be used; a note says why. */
    uint64_t unselected;  /* Samples that --time or --cpu left out. */
    uint64_t unit_factor; /* By which the weights that it gives were converted, or 0. */
    struct measures measures;
    struct pairing pairing;
    unsigned blind_spots; /* Of enum blind_spot. */
    bool incomplete;      /* It was cut short. */
    bool damaged;         /* A part that is not its samples could not be read. */
    bool pruned;          /* Its smallest frames were merged into their callers. */
    bool filtered;        /* It was stored without some of its threads' stacks. */
};

/* Whether flamefold recorded it, so that advice must be about our options and not perf's. */
static inline bool input_is_own_recording(const struct input *input)
{
    return input->measures.runs > 0;
}

/* One name that a process had: there is an entry for each fork and for each change of name. */
struct process_entry {
    int32_t pid, parent;
    const char *name;
    bool by_exec;
};

struct mapping_entry {
    int32_t pid;
    uint64_t time, start, size, offset;
    const char *path;
    const char *replaces; /* The path of a mapping that it covered, wholly or in part. */
    bool kernel, executable;
};

struct profile {
    /* The keys of the top's children index `roots`; those of all other nodes index `locations`. */
    struct tree tree;
    struct times times; /* Of the stacks that have them, if they were asked for. */
    struct registry texts, events, modules, functions, locations, roots, label_sets;
    struct registry label_keys; /* Texts: every key that was met, whether or not it was kept. */
    ARRAY(struct input) inputs;
    ARRAY(struct event_source) sources; /* In the order of the inputs. */
    struct notes notes;                 /* On the reading. */
    const char *overlong_text; /* The start of one that passed the limit, and was cut to it. */
    ARRAY(struct process_entry) processes; /* Only if asked for, as are the mappings. */
    ARRAY(struct mapping_entry) mappings;
    struct activity activity;
    bool redacted;
    struct arena arena;
};

void profile_init(struct profile *profile);
void profile_free(struct profile *profile);

const char *profile_text(struct profile *profile, struct span text);

/* An interned name, or NULL, as UTF-8. Its Latin-1 spelling is then the same name. A path that is
 * to be opened must keep its bytes. */
const char *profile_name(struct profile *profile, const char *name);

const char *profile_copy_text(struct profile *profile, const char *text); /* NULL stays NULL. */
PRINTF_LIKE(2) const char *profile_format(struct profile *profile, const char *format, ...);

/* Each finds or adds. Texts among the arguments must be interned already. */
struct event *profile_event(struct profile *profile, const char *name, enum unit unit);
struct module *profile_module(struct profile *profile, const char *path, const char *build_id);
const struct function *profile_function(struct profile *profile, const struct function *function);
location_id profile_location(struct profile *profile, const struct location *location);

/* The same, with `function` found or added first and put in place of the location's. */
location_id profile_location_in(struct profile *profile, const struct function *function,
                                struct location location);

/* The location of a function for which there is no line, and that is not inlined. */
location_id profile_plain_location(struct profile *profile, const struct function *function,
                                   uint64_t offset);

static inline const struct location *profile_location_at(const struct profile *profile,
                                                         location_id id)
{
    return profile->locations.items[id];
}

static inline const struct function *profile_function_at(const struct profile *profile,
                                                         location_id id)
{
    return profile_location_at(profile, id)->function;
}

/* The root of a child of the tree's top. */
static inline const struct root *profile_root_at(const struct profile *profile, uint32_t key)
{
    return profile->roots.items[key];
}

/* Puts `replacements[id]` in place of each location of the tree, which are all below `count`. No
 * reading may be under way. */
void profile_replace_locations(struct profile *profile, const location_id *replacements,
                               size_t count);

void profile_add_attempt(struct profile *profile, struct module *module, const char *path,
                         const char *verdict);

/* The inputs' durations, counts and measures added up, and their marks but `damaged` combined. It
 * has no path, format or facts, and several inputs have no pairing or unit factor. */
struct input profile_sum_of_inputs(const struct profile *profile);

static inline bool profile_is_incomplete(const struct profile *profile)
{
    return profile_sum_of_inputs(profile).incomplete;
}

static inline bool profile_is_pruned(const struct profile *profile)
{
    return profile_sum_of_inputs(profile).pruned;
}

#endif
