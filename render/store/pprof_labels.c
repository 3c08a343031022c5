#include "render/store/pprof_labels.h"

#include <inttypes.h>
#include <stdlib.h>

/* The keys are perf_data_converter's, but for "thread name", which is Datadog's. */
static bool take_text(struct span key, const char *text, struct sample_origin *origin)
{
    if (span_is(key, "thread_comm") || span_is(key, "thread name"))
        origin->thread = text;
    else if (span_is(key, "comm"))
        origin->process = text;
    else if (span_is(key, "truncated") && strcmp(text, "true") == 0)
        origin->truncated = true;
    else
        return false;
    return true;
}

static bool take_number(struct span key, int64_t number, struct sample_origin *origin)
{
    if (span_is(key, "pid"))
        origin->pid = (int32_t)number;
    else if (span_is(key, "tid"))
        origin->tid = (int32_t)number;
    else if (span_is(key, "cpu"))
        origin->cpu = (int32_t)number;
    else
        return false;
    return true;
}

static struct label number_label(struct pprof_tables *tables, const char *key,
                                 const Pprof__Label *label)
{
    struct profile *profile = tables->collector->profile;
    const char *unit = pprof_string(tables, label->unit);
    return (struct label){key, profile_format(profile, "%" PRId64, label->number),
                          unit ? unit : profile_text(profile, span_of(""))};
}

void pprof_labels_read(struct pprof_tables *tables, const Pprof__Sample *sample,
                       struct arena *scratch, struct sample_origin *origin)
{
    struct label *others = arena_alloc(scratch, sample->n_labels * sizeof *others);
    size_t count = 0;
    for (size_t i = 0; i < sample->n_labels; i++) {
        const Pprof__Label *label = sample->labels[i];
        const char *key = pprof_string(tables, label->key);
        const char *text =
            profile_name(tables->collector->profile, pprof_string(tables, label->text));
        if (!key || (text ? take_text(span_of(key), text, origin)
                          : take_number(span_of(key), label->number, origin)))
            continue;
        bool has_value = text || label->number || label->unit; /* As pprof sees it. */
        if (has_value && collector_selects_label(tables->collector, key))
            others[count++] =
                text ? (struct label){key, text, NULL} : number_label(tables, key, label);
    }
    origin->labels = label_set_intern(&tables->collector->profile->label_sets, others, count);
}

struct label_writer {
    struct registry *strings;
    struct arena *arena;
    Pprof__Sample *sample;
};

static Pprof__Label *add_label(struct label_writer *writer, const char *key)
{
    Pprof__Label *label = arena_alloc(writer->arena, sizeof *label);
    *label = (Pprof__Label)PPROF__LABEL__INIT;
    WIRE_SET(*label, key, pprof_add_string(writer->strings, key));
    return writer->sample->labels[writer->sample->n_labels++] = label;
}

static void add_text(struct label_writer *writer, const char *key, const char *text)
{
    if (!text)
        return;
    Pprof__Label *label = add_label(writer, key);
    WIRE_SET(*label, text, pprof_add_string(writer->strings, text));
}

static void add_number(struct label_writer *writer, const char *key, int64_t number,
                       const char *unit)
{
    Pprof__Label *label = add_label(writer, key);
    WIRE_SET(*label, number, number);
    WIRE_SET(*label, unit, pprof_add_string(writer->strings, unit));
}

/* pprof drops a number that is 0 unless it has a unit. */
static void add_id(struct label_writer *writer, const char *key, int32_t id)
{
    if (id != NO_ID)
        add_number(writer, key, id, "id");
}

void pprof_labels_write(const struct root *root, const struct label_set *others,
                        struct registry *strings, struct arena *arena, Pprof__Sample *sample)
{
    const size_t of_root = 6, other_count = others ? others->count : 0;
    struct label_writer writer = {strings, arena, sample};
    sample->labels = arena_alloc(arena, (of_root + other_count) * sizeof *sample->labels);
    sample->n_labels = 0;
    add_text(&writer, "thread_comm", root->thread);
    add_text(&writer, "comm", root->process);
    add_id(&writer, "pid", root->pid);
    add_id(&writer, "tid", root->tid);
    add_id(&writer, "cpu", root->cpu);
    add_text(&writer, "truncated", root->truncated ? "true" : NULL);
    for (size_t i = 0; i < other_count; i++) {
        const struct label *label = &others->items[i];
        if (label->unit)
            add_number(&writer, label->key, strtoll(label->value, NULL, 10), label->unit);
        else
            add_text(&writer, label->key, label->value);
    }
}
