/* Reads whatever the user names into a profile. */
#ifndef FLAMEFOLD_INPUT_INPUT_H
#define FLAMEFOLD_INPUT_INPUT_H

#include "aggregate/collect/collector.h"
#include "aggregate/view/options.h"
#include "src/input/formats.h"

/* Beside the runs that `record` saves, the one that shows where the command waits. */
#define WAITS_FILE "waits.pb.gz"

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

struct input_visitor {
    bool (*visit)(void *context, const struct profile *profile, struct error *err);
    void *context;
};

/* The same, but each file is read into a profile of its own, which lasts for one visit. `notes`
 * gets only the notes on files that were skipped. */
bool input_read_each(struct notes *notes, const struct text_list *paths,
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

/* Visits the two columns of a difffolded file, the base first. */
bool input_read_columns(const char *path, const struct input_options *options,
                        const struct input_visitor *visitor, struct error *err);

#endif
