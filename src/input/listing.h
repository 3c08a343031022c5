/* Turns the paths that the user names into the list of files to try, and keeps the rules for those
 * that a directory holds. */
#ifndef FLAMEFOLD_INPUT_LISTING_H
#define FLAMEFOLD_INPUT_LISTING_H

#include "aggregate/model/notes.h"

/* Beside the runs that `record` saves, the one that shows where the command waits. */
#define WAITS_FILE "waits.pb.gz"

enum entry_kind {
    ENTRY_NAMED,         /* By the user, so it must be a profile. */
    ENTRY_FOUND,         /* In a directory, where it may be anything. */
    ENTRY_SPARE,         /* In a directory, and read only if nothing else there is a profile. */
    ENTRY_DIRECTORY_END, /* No file. Its path is the directory's. */
};

struct entry {
    enum entry_kind kind;
    const char *path;      /* "-" is stdin. */
    const char *directory; /* That the file stands for, or NULL. */
    struct note skipped;   /* What to say if it is not read. Its text may be NULL. */
    size_t group;          /* The caller's, such as a side of a comparison. */
    bool is_regular;       /* So it can be read early, and again. */
    uint64_t size;
    bool was_read;
};

/* All zeros is an empty one. */
struct listing {
    struct entry *items;
    size_t count, capacity;
    struct registry paths;
    bool reads_waits; /* WAITS_FILE is a profile like the others. */
};

/* Fails only if a directory cannot be listed. */
bool listing_add(struct listing *listing, const char *path, size_t group, struct error *err);
void listing_free(struct listing *listing);

/* The name by which messages know an entry. */
const char *entry_name(const struct entry *entry);

enum entry_outcome { ENTRY_SKIPPED, ENTRY_READ, ENTRY_UNRECOGNIZED, ENTRY_FAILED };

/* Goes through entries in their order. For each, ask whether to read it, and tell the outcome. */
struct listing_walk {
    struct notes *notes;
    bool has_profile; /* The directory that it is in has had one. */
};

bool listing_wants(const struct listing_walk *walk, const struct entry *entry);

/* `err` holds the cause if the entry was not recognized or failed. */
bool listing_conclude(struct listing_walk *walk, struct entry *entry, enum entry_outcome outcome,
                      struct error *err);

#endif
