#include "src/symbolize/android/java_frames.h"

#include <stdlib.h>

enum role { ROLE_UNKNOWN, ROLE_OTHER, ROLE_JAVA, ROLE_RUNTIME, ROLE_TRAMPOLINE };

struct java_frame {
    enum role role;
    location_id shown_as; /* For a compiled method, the same method in its dex file; else itself. */
};

static enum role role_of(const struct function *function)
{
    struct span path = span_of(function->module ? function->module->path : "");
    if (function->kind == FRAME_INTERPRETED || span_starts(path, "[JIT "))
        return ROLE_JAVA;
    if (function->name && span_ends(span_of(function->name), "jni_trampoline"))
        return ROLE_TRAMPOLINE;
    return span_ends(path, "/libart.so") || span_ends(path, "/libartd.so") ? ROLE_RUNTIME
                                                                           : ROLE_OTHER;
}

static void list_dex_methods(struct java_frames *java)
{
    struct profile *profile = java->resolver->context.profile;
    java->dex_listed = true;
    for (size_t i = 0; i < java->resolver->binaries.embedded.count; i++) {
        const struct embedded_file *file = java->resolver->binaries.embedded.items[i];
        for (size_t at = 0; file->type == EMBEDDED_DEX && at < file->symbols.count; at++) {
            struct function method = {
                .name = file->symbols.items[at].name,
                .module = module_for_path(profile, span_of(file->path), NULL),
                .kind = FRAME_INTERPRETED,
            };
            if (!flat_table_get(&java->dex_methods, registry_index(method.name)))
                flat_table_put(&java->dex_methods, registry_index(method.name),
                               profile_plain_location(profile, &method, 0) + 1);
        }
    }
}

struct span java_method_name(struct span signature)
{
    struct span name = span_split(&signature, '('), result_type;
    span_split_last(name, " ", &result_type, &name);
    return name;
}

/* Some versions of the JIT name a method "void a.B.run(int)", where the dex file has "a.B.run". */
static location_id dex_twin(struct java_frames *java, location_id id)
{
    struct profile *profile = java->resolver->context.profile;
    struct span name = java_method_name(span_of(profile_function_at(profile, id)->name));
    if (!java->dex_listed)
        list_dex_methods(java);
    uint32_t twin = flat_table_get(&java->dex_methods, registry_index(profile_text(profile, name)));
    return twin ? twin - 1 : id;
}

/* Only on demand, since the profile may also hold the locations of earlier inputs. */
static struct java_frame describe(struct java_frames *java, location_id id)
{
    while (java->known.count <= id)
        ARRAY_PUSH(java->known, (struct java_frame){ROLE_UNKNOWN, 0});
    struct java_frame *known = &java->known.items[id];
    if (known->role == ROLE_UNKNOWN) {
        const struct function *function = profile_function_at(java->resolver->context.profile, id);
        *known = (struct java_frame){role_of(function), id};
        if (known->role == ROLE_JAVA && function->kind == FRAME_JIT && function->name)
            known->shown_as = dex_twin(java, id);
    }
    return *known;
}

/* Drops each run of the runtime's frames that touches a Java frame. Runs that touch none are the
 * runtime's own work, such as garbage collection; what a trampoline calls is a native method. */
static size_t drop_interpreter(struct java_frames *java, location_id *frames, size_t depth)
{
    size_t kept = 0;
    bool after_java = false;
    for (size_t at = 0; at < depth;) {
        size_t end = at;
        while (end < depth && describe(java, frames[end]).role >= ROLE_RUNTIME)
            end++;
        bool before_java = end < depth && describe(java, frames[end]).role == ROLE_JAVA;
        for (; at < end; at++)
            if (!(after_java || before_java) ||
                (at + 1 < end && describe(java, frames[at + 1]).role == ROLE_TRAMPOLINE))
                frames[kept++] = frames[at];
        if (at < depth)
            frames[kept++] = frames[at++];
        after_java = before_java;
    }
    return kept;
}

/* The interpreter enters a method's compiled code from that method's own frame, which would read
 * as a recursion. */
static size_t merge_compiled_methods(struct java_frames *java, location_id *frames, size_t depth)
{
    size_t kept = 0;
    for (size_t at = 0; at < depth; at++) {
        location_id shown_as = describe(java, frames[at]).shown_as;
        if (shown_as == frames[at] || at + 1 == depth || frames[at + 1] != shown_as)
            frames[kept++] = shown_as;
    }
    return kept;
}

static bool has_java(struct java_frames *java, const location_id *frames, size_t depth)
{
    for (size_t at = 0; at < depth; at++) {
        location_id id = frames[at];
        bool is_other = id < java->known.count && java->known.items[id].role == ROLE_OTHER;
        if (!is_other && describe(java, id).role == ROLE_JAVA)
            return true;
    }
    return false;
}

size_t java_frames_tidy(struct java_frames *java, location_id *frames, size_t depth)
{
    if (!has_java(java, frames, depth))
        return depth;
    if (!java->resolver->context.options->art_frames)
        depth = drop_interpreter(java, frames, depth);
    return merge_compiled_methods(java, frames, depth);
}

void java_frames_free(struct java_frames *java)
{
    free(java->known.items);
    flat_table_free(&java->dex_methods);
}
