/* What a view calls each location. A frame is a function as it is shown, and whether it is inlined.
 * All lines and addresses in a function give one frame, and each name is demangled once. */
#ifndef FLAMEFOLD_AGGREGATE_VIEW_FRAMES_H
#define FLAMEFOLD_AGGREGATE_VIEW_FRAMES_H

#include "aggregate/names/runtime_code.h"
#include "aggregate/view/options.h"

/* The functions of a profile that are shown as one, such as the instances of a template. */
struct shown_function {
    const char *name, *module; /* With `kind`, the key. `module` is a display name, or NULL. */
    uint32_t kind;             /* enum frame_kind */
    bool named;                /* False if `name` only stands in for a missing symbol. */
    bool own;                  /* The user's code, as against the libraries' and the kernel's. */
    /* `name` without the file and line that tell it from another function of that name. */
    const char *bare_name;
    const char *script;   /* Its file, if it is a script's function; else NULL. */
    uint32_t script_line; /* Where it starts in that, or 0. */
    bool needs_directory; /* A namesake is in another file of the same name. */
    enum runtime_role role;
};

/* A name in the input, and the function that it is shown as. The whole struct is its key. */
struct shown_symbol {
    const char *raw;
    size_t function;
};

/* The keys of a view's tree. Its two parts are packed, so that it can index an array. */
typedef uint32_t frame_id;

/* Stands for the frame of a location that no stack passes through. */
#define NO_FRAME UINT32_MAX

static inline frame_id frame_of(uint32_t function_index, bool inlined)
{
    return function_index * 2 + inlined;
}

static inline uint32_t frame_function_index(frame_id frame)
{
    return frame / 2;
}

static inline bool frame_is_inlined(frame_id frame)
{
    return frame % 2;
}

/* All zeros is an empty table. */
struct frames {
    struct registry functions; /* Of struct shown_function. */
    struct registry names;
    struct registry symbols; /* Of struct shown_symbol. Empty unless the names are short. */
    frame_id *of_location;
    size_t locations;
    bool has_stable_names; /* They are those of a comparison. */
};

/* Names every location that is on a stack of the profile, which must outlive the result. */
void frames_build(struct frames *frames, const struct profile *profile,
                  const struct view_options *options);
void frames_free(struct frames *frames);

/* `raw` must be interned, and outlive the table. */
void frames_add_symbol(struct frames *frames, const char *raw, size_t function);

/* Finds or adds the frame of a thread, process or other group. */
frame_id frames_add_group(struct frames *frames, const char *name);

/* Every frame_id is below this. */
static inline size_t frames_count(const struct frames *frames)
{
    return frames->functions.count * 2;
}

static inline const struct shown_function *frames_function(const struct frames *frames,
                                                           frame_id frame)
{
    return frames->functions.items[frame_function_index(frame)];
}

static inline const struct shown_function *frames_function_at(const struct frames *frames,
                                                              location_id location)
{
    return frames_function(frames, frames->of_location[location]);
}

/* By frame: the id that it would have if the functions were sorted by name. The caller frees the
 * array. */
uint32_t *frames_ranks(const struct frames *frames);

/* An order of functions that depends on nothing but their keys. NULL comes first. */
int shown_function_compare(const struct shown_function *a, const struct shown_function *b);

#endif
