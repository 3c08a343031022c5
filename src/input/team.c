/* Divides a listing among threads, and takes their results in the listing's order. */
#include <libxml/parser.h>
#include <math.h>

#include "aggregate/base/task.h"
#include "aggregate/model/merge.h"
#include "src/input/input.h"

/* Each holds a profile of its own, so memory grows with their number. */
enum { MOST_READERS = 8 };

static void list_files_read(const struct listing *listing, const struct input_options *options)
{
    struct stat status;
    for (size_t i = 0; options->files_read && i < listing->count; i++)
        if (listing->items[i].was_read && stat(listing->items[i].path, &status) == 0)
            ARRAY_PUSH(*options->files_read, (struct file_id){status.st_dev, status.st_ino});
}

/* What the threads that read one listing share. */
struct team {
    struct listing listing;
    const struct input_options *options;
    size_t readers;
    uint64_t bytes;
    atomic_bool has_failed;

    /* The rest is for the one whose turn it is. */
    struct task_turns turns;
    struct listing_walk walk;
    struct error *err;
};

static void count_readers(struct team *team)
{
    const struct collect_options *options = &team->options->collect;
    size_t files = 0;
    bool has_pipe = false;
    for (size_t i = 0; i < team->listing.count; i++) {
        const struct entry *entry = &team->listing.items[i];
        files += entry->size > 0;
        team->bytes += entry->size;
        has_pipe |= entry->kind == ENTRY_NAMED && !entry->is_regular;
    }
    size_t readers = options->jobs < MOST_READERS ? options->jobs : MOST_READERS;
    readers = files < readers ? files : readers;
    team->readers = readers > 1 && !has_pipe && !options->keep_inventory ? readers : 1;
    if (team->readers > 1)
        xmlInitParser(); /* It must not first be called by several threads at once. */
}

/* A reader gets a share of the jobs that goes by its bytes. */
static struct input_options options_for_reader(const struct team *team, uint64_t bytes)
{
    struct input_options options = *team->options;
    if (team->readers > 1) {
        double share = fmax((double)bytes / (double)team->bytes, 1.0 / (double)team->readers);
        options.collect.jobs = (size_t)lround((double)options.collect.jobs * share);
    }
    return options;
}

/* A merge gives each reader one stretch of the listing, so that few profiles have to be joined. */
struct merging {
    struct team team;
    struct profile *profile;
    size_t starts[MOST_READERS + 1];
};

static void divide(struct merging *merging)
{
    const struct team *team = &merging->team;
    size_t at = 0;
    uint64_t passed = 0;
    for (size_t reader = 1; reader < team->readers; reader++) {
        uint64_t due = team->bytes / team->readers * reader;
        for (; at < team->listing.count && passed + team->listing.items[at].size / 2 <= due; at++)
            passed += team->listing.items[at].size;
        merging->starts[reader] = at;
    }
    merging->starts[team->readers] = team->listing.count;
}

static bool read_stretch(struct merging *merging, size_t reader, struct listing_walk *walk,
                         struct profile *profile, struct error *err)
{
    struct team *team = &merging->team;
    struct entry *first = team->listing.items + merging->starts[reader],
                 *end = team->listing.items + merging->starts[reader + 1];
    uint64_t bytes = 0;
    for (const struct entry *entry = first; entry < end; entry++)
        bytes += entry->size;
    struct input_options options = options_for_reader(team, bytes);
    if (profile != merging->profile)
        options.collect.position = NULL;
    for (struct entry *entry = first; entry < end; entry++) {
        if (team->has_failed)
            return false;
        enum entry_outcome outcome = listing_wants(walk, entry)
                                         ? input_read_entry(entry, &options, profile, err)
                                         : ENTRY_SKIPPED;
        if (!listing_conclude(walk, entry, outcome, err))
            return false;
    }
    return true;
}

static bool is_in_directory(const struct entry *entry)
{
    return entry->kind == ENTRY_FOUND || entry->kind == ENTRY_SPARE;
}

/* A later stretch is read into a profile of its own, on the guess that a directory in which it
 * starts has had a profile. If it fails or cannot be merged, it is read again in its turn, and so
 * has the same result or error as with one reader. */
static void merge_stretch(void *context, size_t reader)
{
    struct merging *merging = context;
    struct team *team = &merging->team;
    size_t start = merging->starts[reader];
    bool guess = start && is_in_directory(&team->listing.items[start - 1]);
    struct profile own;
    profile_init(&own);
    struct listing_walk walk = {&own.notes, guess};
    struct error ignored;
    bool is_read = reader && read_stretch(merging, reader, &walk, &own, &ignored);

    task_wait_for_turn(&team->turns, reader);
    if (is_read && !team->has_failed && team->walk.has_profile == guess &&
        profile_merge(merging->profile, &own))
        team->walk.has_profile = walk.has_profile;
    else if (!read_stretch(merging, reader, &team->walk, merging->profile, team->err))
        team->has_failed = true;
    task_end_turn(&team->turns);
    profile_free(&own);
}

bool input_read_all(struct profile *profile, const char *const *paths, size_t count,
                    const struct input_options *options, struct error *err)
{
    struct merging merging = {
        {.options = options, .turns = TASK_TURNS_INIT, .walk.notes = &profile->notes, .err = err},
        .profile = profile};
    struct team *team = &merging.team;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = listing_add(&team->listing, paths[i], 0, err);
    if (ok) {
        count_readers(team);
        divide(&merging);
        task_for_each(team->readers, team->readers, merge_stretch, &merging);
        list_files_read(&team->listing, options);
    }
    listing_free(&team->listing);
    return ok && !team->has_failed && input_finish_profile(profile, options, err);
}

struct visiting {
    struct team team;
    const struct input_visitor *visitor;
};

static enum entry_outcome read_alone(const struct team *team, const struct entry *entry,
                                     struct profile *profile, struct error *err)
{
    struct input_options options = options_for_reader(team, entry->size);
    if (team->readers > 1)
        options.collect.position = NULL;
    enum entry_outcome outcome = input_read_entry(entry, &options, profile, err);
    return outcome != ENTRY_READ || input_finish_profile(profile, &options, err) ? outcome
                                                                                 : ENTRY_FAILED;
}

/* Several readers have no one place in a file, so progress goes by the entries. */
static void show_progress(const struct team *team, size_t index)
{
    struct reading_position *position = team->options->collect.position;
    if (!position || team->readers == 1)
        return;
    atomic_fetch_add(&position->inputs, team->listing.items[index].was_read);
    atomic_store(&position->done, index + 1);
    atomic_store(&position->size, team->listing.count);
}

bool input_await_turn(const struct input_visit *visit)
{
    if (!visit->team)
        return true;
    task_wait_for_turn(&visit->team->turns, visit->index);
    return !visit->team->has_failed;
}

static void visit_entry(void *context, size_t index)
{
    struct visiting *visiting = context;
    struct team *team = &visiting->team;
    const struct input_visitor *visitor = visiting->visitor;
    struct entry *entry = &team->listing.items[index];
    struct profile profile;
    profile_init(&profile);
    struct input_visit visit = {&profile, entry->group, team, index};
    struct error err;
    enum entry_outcome outcome = ENTRY_SKIPPED;
    bool is_surely_wanted = entry->is_regular && entry->kind != ENTRY_SPARE;
    if (is_surely_wanted ? !team->has_failed
                         : input_await_turn(&visit) && listing_wants(&team->walk, entry))
        outcome = read_alone(team, entry, &profile, &err);
    if (outcome == ENTRY_READ && !visitor->visit(visitor->context, &visit, &err))
        outcome = ENTRY_FAILED;

    if (input_await_turn(&visit) && !listing_conclude(&team->walk, entry, outcome, &err)) {
        *team->err = err;
        team->has_failed = true;
    }
    show_progress(team, index);
    task_end_turn(&team->turns);
    profile_free(&profile);
}

bool input_read_each(struct notes *notes, const struct text_list *groups, size_t count,
                     const struct input_options *options, const struct input_visitor *visitor,
                     struct error *err)
{
    struct visiting visiting = {{.listing.reads_waits = true,
                                 .options = options,
                                 .turns = TASK_TURNS_INIT,
                                 .walk.notes = notes,
                                 .err = err},
                                visitor};
    struct team *team = &visiting.team;
    bool ok = true;
    for (size_t group = 0; group < count; group++)
        for (size_t i = 0; ok && i < groups[group].count; i++)
            ok = listing_add(&team->listing, groups[group].items[i], group, err);
    if (ok) {
        count_readers(team);
        task_for_each(team->readers, team->listing.count, visit_entry, &visiting);
        list_files_read(&team->listing, options);
    }
    listing_free(&team->listing);
    return ok && !team->has_failed;
}
