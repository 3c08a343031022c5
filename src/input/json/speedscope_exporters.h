/* What a speedscope file's frames and names mean, which depends on the program that wrote it. */
#ifndef FLAMEFOLD_INPUT_JSON_SPEEDSCOPE_EXPORTERS_H
#define FLAMEFOLD_INPUT_JSON_SPEEDSCOPE_EXPORTERS_H

#include "aggregate/collect/collector.h"
#include "src/input/folded/frames.h"

enum exporter {
    EXPORTER_OTHER,
    EXPORTER_FLAMEFOLD, /* A frame's "file" is its module, and a profile's name is its event. */
    EXPORTER_SPY,       /* py-spy or rbspy: "line" is the sampled one, and no samples are merged. */
};

/* Its texts are the profile's. */
struct speedscope_frame {
    const char *name, *file;
    uint32_t line;
};

enum exporter exporter_named(struct span name);

/* `stand_ins` must be exact. It reads our own names for code that has none. */
location_id exporter_locate(enum exporter exporter, const struct speedscope_frame *frame,
                            struct named_frames *stand_ins, const struct collect_options *options);

/* Sets the thread of `origin` from a profile's name, which is interned. That of a file's only
 * profile is mostly a title, and is then left out. */
void exporter_set_thread(enum exporter exporter, const char *name, bool is_only_profile,
                         struct profile *profile, struct sample_origin *origin);

#endif
