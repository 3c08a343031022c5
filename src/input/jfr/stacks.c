#include "src/input/jfr/stacks.h"

#include <stdlib.h>

#include "aggregate/base/limits.h"
#include "aggregate/names/module_path.h"

/* The key of both is where the value lies in the chunk. */
struct known_thread {
    const char *at;
    const char *name;
    int32_t tid;
};

struct known_method {
    const char *at;
    const struct function *function;
    const char *class_name; /* NULL if it is not Java's. */
};

static struct span text_of(struct jfr_stacks *stacks, struct jfr_value value, const char *field)
{
    return jfr_text(jfr_get(value, field), &stacks->scratch);
}

static const char *name_of(struct jfr_stacks *stacks, struct jfr_value value, const char *field)
{
    struct span name = text_of(stacks, value, field);
    return name.size ? profile_text(stacks->collector->profile, name) : NULL;
}

/* A virtual thread has the tid 0, and the JVM's own threads have no name in Java. */
static const struct known_thread *find_thread(struct jfr_stacks *stacks, struct jfr_value value)
{
    const char *at = value.at.rest.at;
    struct known_thread *thread = registry_intern(&stacks->threads, &at, sizeof at, sizeof *thread);
    if (thread->tid)
        return thread;
    uint64_t tid = jfr_get_integer(value, "osThreadId");
    thread->tid = tid && tid <= INT32_MAX ? (int32_t)tid : NO_ID;
    thread->name = name_of(stacks, value, "javaName");
    if (!thread->name)
        thread->name = name_of(stacks, value, "osName");
    return thread;
}

/* async-profiler marks what is not Java by descriptors that no Java method can have. The type of a
 * frame does not tell, as "Native" is also the JDK's word for Java's native methods. */
static enum frame_kind kind_of(struct span descriptor)
{
    if (span_is(descriptor, "(Lk;)L;"))
        return FRAME_KERNEL;
    return span_is(descriptor, "()L;") ? FRAME_NATIVE : FRAME_JIT;
}

/* Gives "java.util.Map.get" for the class java/util/Map. A name is whole, or there is none. */
static void name_java_method(struct jfr_stacks *stacks, struct span class_name,
                             struct function *function, struct known_method *method)
{
    struct profile *profile = stacks->collector->profile;
    struct buffer *name = &stacks->name;
    if (!class_name.size || !function->name) {
        function->name = NULL;
        return;
    }
    name->size = 0;
    for (size_t i = 0; i < class_name.size; i++)
        buffer_add_char(name, (char)(class_name.at[i] == '/' ? '.' : class_name.at[i]));
    method->class_name = profile_text(profile, buffer_span(name));
    buffer_printf(name, ".%s", function->name);
    function->name = profile_text(profile, buffer_span(name));
}

static const struct known_method *find_method(struct jfr_stacks *stacks, struct jfr_value value)
{
    struct profile *profile = stacks->collector->profile;
    const char *at = value.at.rest.at;
    struct known_method *method = registry_intern(&stacks->methods, &at, sizeof at, sizeof *method);
    if (method->function)
        return method;
    struct function function = {.kind = (uint16_t)kind_of(text_of(stacks, value, "descriptor"))};
    function.name = name_of(stacks, value, "name");
    /* Outside Java, the class is the library. */
    struct span class_name = text_of(stacks, jfr_get(value, "type"), "name");
    if (function.kind == FRAME_JIT)
        name_java_method(stacks, class_name, &function, method);
    else if (function.kind == FRAME_NATIVE && class_name.size)
        function.module = module_for_path(profile, class_name, NULL);
    method->function = profile_function(profile, &function);
    return method;
}

/* JFR names no source files, and a class need not be in the file of its name. So a line is given
 * as that of its class. */
static location_id locate(struct jfr_stacks *stacks, struct jfr_value frame)
{
    const struct known_method *method = find_method(stacks, jfr_get(frame, "method"));
    struct location location = {.function = method->function};
    if (stacks->collector->options->keep_lines && method->class_name) {
        int32_t line = (int32_t)jfr_get_integer(frame, "lineNumber");
        location.line = line > 0 ? (uint32_t)line : 0;
        location.file = line > 0 ? method->class_name : NULL;
    }
    return profile_location(stacks->collector->profile, &location);
}

static node_id descend(struct jfr_stacks *stacks, node_id root, struct jfr_value trace)
{
    struct jfr_items frames = jfr_get_items(trace, "frames");
    stacks->collector->too_deep |= frames.left > DEEPEST_STACK;
    stacks->frames.count = 0;
    for (struct jfr_value frame; !stacks->collector->too_deep && jfr_items_next(&frames, &frame);)
        ARRAY_PUSH(stacks->frames, locate(stacks, frame));
    return collector_descend(stacks->collector, root, stacks->frames.items, stacks->frames.count);
}

void jfr_stacks_add(struct jfr_stacks *stacks, struct sample_origin *origin,
                    struct jfr_value thread, struct jfr_value trace)
{
    const struct known_thread *known = find_thread(stacks, thread);
    origin->thread = known->name;
    origin->tid = known->tid;
    origin->truncated = jfr_get_integer(trace, "truncated") != 0;
    node_id root = collector_root(stacks->collector, origin);
    uint64_t key = (uint64_t)root << 32 | trace.constant;
    node_id node = flat_table_get(&stacks->nodes, key);
    if (!node)
        node = descend(stacks, root, trace);
    if (trace.constant)
        flat_table_put(&stacks->nodes, key, node);
    collector_add_at(stacks->collector, origin, node);
}

void jfr_stacks_free(struct jfr_stacks *stacks)
{
    registry_free(&stacks->threads);
    registry_free(&stacks->methods);
    flat_table_free(&stacks->nodes);
    free(stacks->frames.items);
    buffer_free(&stacks->name);
    buffer_free(&stacks->scratch);
}
