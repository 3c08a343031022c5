#include "aggregate/view/labels.h"

#include <inttypes.h>
#include <stdlib.h>

#include "aggregate/names/own_code.h"

void labels_init(struct labels *labels, struct profile *profile, const struct view_options *options)
{
    *labels = (struct labels){.profile = profile, .options = options};
    labels->of_frame = alloc_zeroed(profile->frames.count, sizeof *labels->of_frame);
}

void labels_free(struct labels *labels)
{
    registry_free(&labels->functions);
    flat_table_free(&labels->spelled);
    free(labels->of_frame);
}

/* In the style asked for; shortened where that is RAW, since namespaces tell own code. */
static const char *spell(struct labels *labels, const char *raw)
{
    const struct view_options *options = labels->options;
    uint32_t known = flat_table_get(&labels->spelled, registry_index(raw));
    if (known)
        return labels->profile->texts.items[known - 1];
    struct buffer text = {0};
    demangle_name(raw, options->names == NAMES_FULL ? NAMES_FULL : NAMES_SHORT, &text);
    const char *name = text.size ? profile_text(labels->profile, buffer_span(&text)) : raw;
    buffer_free(&text);
    flat_table_put(&labels->spelled, registry_index(raw), registry_index(name) + 1);
    return name;
}

static const char *stand_in_name(struct labels *labels, const struct frame *frame)
{
    struct profile *profile = labels->profile;
    bool addresses = labels->options->addresses;
    if (frame->kind == FRAME_ADDRESS || (addresses && !frame->module))
        return profile_format(profile, "0x%" PRIx64, frame->offset);
    if (!frame->module)
        return profile_text(profile, span_of("[unknown]"));
    const char *module = frame->module->name;
    if (addresses)
        return profile_format(profile, "%s+0x%" PRIx64, module, frame->offset);
    return module[0] == '[' ? module : profile_format(profile, "[%s]", module);
}

static struct function *intern_function(struct labels *labels, struct function key)
{
    return registry_intern(&labels->functions, &key, offsetof(struct function, named), sizeof key);
}

static label_id label_frame(struct labels *labels, const struct frame *frame)
{
    const char *spelled = frame->name ? spell(labels, frame->name) : stand_in_name(labels, frame);
    struct function *function = intern_function(
        labels,
        (struct function){
            .name = frame->name && labels->options->names == NAMES_RAW ? frame->name : spelled,
            .module = frame->module ? frame->module->name : NULL,
            .kind = frame->kind,
        });
    if (!function->raw_name) {
        function->raw_name = frame->name ? frame->name : function->name;
        function->named = frame->name != NULL;
        function->own = frame_is_own(frame, spelled, &labels->options->own);
    }
    return registry_index(function) * 2 + (frame->inlined != 0);
}

label_id labels_of_new_frame(struct labels *labels, frame_id id)
{
    labels->of_frame[id] = label_frame(labels, profile_frame_at(labels->profile, id)) + 1;
    return labels->of_frame[id] - 1;
}

label_id labels_of_group(struct labels *labels, const char *name)
{
    struct function *group =
        intern_function(labels, (struct function){.name = name, .kind = FRAME_GROUP});
    group->raw_name = name;
    group->named = true;
    return registry_index(group) * 2;
}

int function_compare(const struct function *a, const struct function *b)
{
    int order = strcmp(a->name, b->name);
    if (!order)
        order = strcmp(a->module ? a->module : "", b->module ? b->module : "");
    return order ? order : COMPARE(a->kind, b->kind);
}

static int compare_function_pointers(const void *a, const void *b)
{
    return function_compare(*(void *const *)a, *(void *const *)b);
}

uint32_t *labels_ranks(const struct labels *labels)
{
    size_t count = labels->functions.count;
    void **sorted = alloc_copy(labels->functions.items, count * sizeof *sorted);
    sort_items(sorted, count, sizeof *sorted, compare_function_pointers);
    uint32_t *ranks = alloc_zeroed(count * 2, sizeof *ranks);
    for (uint32_t i = 0; i < count; i++) {
        label_id label = registry_index(sorted[i]) * 2;
        ranks[label] = i * 2;
        ranks[label + 1] = i * 2 + 1;
    }
    free(sorted);
    return ranks;
}
