/* Reads whatever the user names into a profile. Several files are read side by side, with the same
 * result as one after the other. */
#ifndef FLAMEFOLD_INPUT_INPUT_H
#define FLAMEFOLD_INPUT_INPUT_H

#include "aggregate/collect/collector.h"
#include "aggregate/view/options.h"
#include "src/input/formats.h"
#include "src/input/listing.h"

struct file_id {
    dev_t device;
    ino_t inode;
};

struct file_ids {
    struct file_id *items;
    size_t count, capacity;
};

struct input_options {
    struct file_ids *files_read; /* If not NULL, gets each, so that none need be overwritten. */
    const struct format *format; /* NULL finds each input's format from its content. */
    struct collect_options collect;
    struct symbol_options symbols;
    /* If not NULL the profile is redacted, once these have told which code is own. */
    const struct view_options *redaction;
};

/* A path is a file, "-", a perf recording that is a directory, or a directory of profiles. An error
 * names the file, the place and the cause; the profile is then good only for freeing. */
bool input_read_all(struct profile *profile, const char *const *paths, size_t count,
                    const struct input_options *options, struct error *err);

struct input_visit {
    const struct profile *profile;
    size_t group;
    struct team *team; /* With the next, for input_await_turn(). */
    size_t index;
};

/* Several visits may be under way at once, on different threads. */
struct input_visitor {
    bool (*visit)(void *context, const struct input_visit *visit, struct error *err);
    void *context;
};

/* Waits until all earlier visits are over. No later one gets past this until the caller's is. False
 * if an earlier input failed, and the visit's result is then ignored. */
bool input_await_turn(const struct input_visit *visit);

/* As input_read_all() for some groups of paths, but each file is read into a profile of its own,
 * which lasts for one visit. `notes` gets only the notes on files that were skipped. */
bool input_read_each(struct notes *notes, const struct text_list *groups, size_t count,
                     const struct input_options *options, const struct input_visitor *visitor,
                     struct error *err);

/* An input that is no file, such as a run that is being recorded. */
struct input_source {
    const char *name, *format;
    bool (*read)(void *context, struct reading *reading, struct error *err);
    void *context;
};

/* As input_read_all(), but the error does not name the source. */
bool input_read_source(struct profile *profile, const struct input_source *source,
                       const struct input_options *options, struct error *err);

/* Visits the two columns of a difffolded file, as groups 0 and 1. */
bool input_read_columns(const char *path, const struct input_options *options,
                        const struct input_visitor *visitor, struct error *err);

/* For team.c, which divides the files among threads. Reads one of them. */
enum entry_outcome input_read_entry(const struct entry *entry, const struct input_options *options,
                                    struct profile *profile, struct error *err);

/* Also for team.c: the steps that need all of the profile. Nothing changes it after them. */
bool input_finish_profile(struct profile *profile, const struct input_options *options,
                          struct error *err);

#endif
