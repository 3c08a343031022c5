#include "aggregate/view/groups.h"

/* Threads of one process whose names differ only in a number. */
struct thread_pool {
    const char *pattern; /* With `pid`, the key. */
    intptr_t pid;
    const char *first_name;
    bool has_several;
};

/* "worker-*" for "worker-3", or NULL. The number is the last one, and must end the name or stand
 * apart, so that the JVM's "C1 Compiler" and "C2 Compiler" are no pool. With no pid to show that
 * they are of one process, it must stand apart. */
static const char *pool_pattern(struct groups *groups, const char *name, bool has_pid)
{
    size_t size = strlen(name), end = size;
    while (end > 0 && !is_digit(name[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && is_digit(name[start - 1]))
        start--;
    bool stands_apart = start == 0 || !is_word(name[start - 1]) || name[start - 1] == '_';
    if (start == end || ((end < size || !has_pid) && !stands_apart))
        return NULL;
    return registry_format(&groups->names, "%.*s*%s", (int)start, name, name + end);
}

static struct thread_pool *pool_of(struct groups *groups, const struct root *root)
{
    struct thread_pool key = {.pid = root->pid};
    key.pattern = root->thread ? pool_pattern(groups, root->thread, root->pid != NO_ID) : NULL;
    if (!key.pattern)
        return NULL;
    return registry_intern(&groups->pools, &key, offsetof(struct thread_pool, first_name),
                           sizeof key);
}

void groups_init(struct groups *groups, const struct profile *profile)
{
    *groups = (struct groups){0};
    for (size_t i = 0; i < profile->roots.count; i++) {
        const struct root *root = profile->roots.items[i];
        struct thread_pool *pool = pool_of(groups, root);
        if (pool && !pool->first_name)
            pool->first_name = root->thread;
        else if (pool && pool->first_name != root->thread)
            pool->has_several = true;
    }
}

void groups_free(struct groups *groups)
{
    registry_free(&groups->pools);
    registry_free(&groups->names);
}

static const char *numbered(struct groups *groups, const char *word, int32_t id)
{
    return id == NO_ID ? NULL : registry_format(&groups->names, "%s %d", word, id);
}

static const char *named(struct groups *groups, const char *name, const char *word, int32_t id)
{
    if (name)
        return name;
    return id == 0 ? "swapper" : numbered(groups, word, id);
}

/* "tenant=acme", "size=64 bytes", or "tag=a,b" for a key with several values. */
static const char *labelled(struct groups *groups, const struct label_set *set, const char *key)
{
    size_t count;
    const struct label *labels = label_set_find(set, span_of(key), &count);
    if (!count)
        return NULL;
    struct buffer name = {0};
    buffer_add_text(&name, key);
    for (size_t i = 0; i < count; i++) {
        buffer_printf(&name, "%c%s", i ? ',' : '=', labels[i].value);
        if (labels[i].unit && labels[i].unit[0])
            buffer_printf(&name, " %s", labels[i].unit);
    }
    const char *interned = registry_text(&groups->names, buffer_span(&name));
    buffer_free(&name);
    return interned;
}

const char *groups_name(struct groups *groups, const struct root *root, struct group group)
{
    const struct thread_pool *pool = group.by == GROUP_POOL ? pool_of(groups, root) : NULL;
    if (pool && pool->has_several)
        return pool->pattern;
    switch (group.by) {
    case GROUP_LABEL:
        return labelled(groups, root->labels, group.key);
    case GROUP_PROCESS:
        return named(groups, root->process, "pid", root->pid);
    case GROUP_PID:
        return numbered(groups, "pid", root->pid);
    case GROUP_TID:
        return numbered(groups, "tid", root->tid);
    case GROUP_CPU:
        return numbered(groups, "cpu", root->cpu);
    default:
        return named(groups, root->thread, "tid", root->tid);
    }
}

bool groups_name_is_label(const struct group_list *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++) {
        struct span rest = span_of(name);
        if (list->items[i].by == GROUP_LABEL && span_take(&rest, list->items[i].key) &&
            span_starts(rest, "="))
            return true;
    }
    return false;
}
