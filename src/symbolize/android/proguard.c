#include "src/symbolize/android/proguard.h"

#include <stdlib.h>

#include "aggregate/base/utf8.h"
#include "src/symbolize/android/java_frames.h"

/* Found by the short name: "a.b" for a class, "a.b c" for a method. */
struct original {
    const char *short_name; /* The key. */
    struct span owner, method;
    bool synthesized;
};

struct mapping_file {
    struct registry texts, originals;
    struct buffer key;
    struct span class_name, short_class;
    struct original
        pending; /* The method last read, which a comment may yet mark as synthesized. */
};

static const char *key_of(struct mapping_file *file, struct span class_name, struct span method)
{
    file->key.size = 0;
    buffer_add_span(&file->key, class_name);
    buffer_repeat(&file->key, " ", method.size > 0);
    buffer_add_span(&file->key, method);
    return registry_text(&file->texts, buffer_span(&file->key));
}

/* Of methods that share a short name, the last that the compiler did not make up wins. That is the
 * outermost of the lines that describe one inlined call. */
static void store(struct mapping_file *file, struct original original)
{
    if (!original.short_name)
        return;
    struct original *known =
        registry_intern(&file->originals, &original, sizeof original.short_name, sizeof original);
    if (!known->owner.size || known->synthesized || !original.synthesized)
        *known = original;
}

/* "1:4:void run(int):10:13", where the name may be that of another class's method. */
static void read_method(struct mapping_file *file, struct span signature, struct span short_name)
{
    struct span name = java_method_name(signature);
    file->pending = (struct original){key_of(file, file->short_class, short_name), file->class_name,
                                      name, false};
    span_split_last(name, ".", &file->pending.owner, &file->pending.method);
}

static bool read_line(struct mapping_file *file, struct span line, struct error *err)
{
    if (span_starts(line, "#")) {
        file->pending.synthesized |= span_has(line, "com.android.tools.r8.synthesized");
        return true;
    }
    store(file, file->pending);
    file->pending = (struct original){0};
    struct span original, short_name;
    if (!span_split_last(line, " -> ", &original, &short_name))
        return fail(err, "expected 'original -> short', found '%.*s'", SPAN_QUOTED(line));
    if (span_take_suffix(&short_name, ":")) {
        file->class_name = original;
        file->short_class = short_name;
        store(file, (struct original){.short_name = key_of(file, short_name, span_of("")),
                                      .owner = original});
    } else if (span_has(original, "(")) {
        read_method(file, original, short_name);
    }
    return true;
}

static bool is_java(const struct function *function)
{
    struct span path = span_of(function->module ? function->module->path : "");
    return function->kind == FRAME_INTERPRETED || span_starts(path, "[JIT ") ||
           span_ends(path, ".oat") || span_ends(path, ".odex");
}

static const struct original *find(struct mapping_file *file, struct span class_name,
                                   struct span method)
{
    const char *key = key_of(file, class_name, method);
    return registry_find(&file->originals, &key, sizeof key);
}

static const char *original_name(struct mapping_file *file, struct profile *profile,
                                 const char *shown)
{
    struct span name = java_method_name(span_of(shown)), class_name, method;
    if (!span_split_last(name, ".", &class_name, &method))
        return shown;
    const struct original *original = find(file, class_name, method);
    if (original)
        method = original->method;
    else
        original = find(file, class_name, span_of(""));
    if (!original)
        return shown;
    return profile_format(profile, "%.*s.%.*s", (int)original->owner.size, original->owner.at,
                          (int)method.size, method.at);
}

static void rename_frames(struct mapping_file *file, struct profile *profile)
{
    size_t count = profile->locations.count;
    location_id *renamed = alloc_zeroed(count, sizeof *renamed);
    for (location_id id = 0; id < count; id++) {
        struct location location = *profile_location_at(profile, id);
        struct function function = *location.function;
        if (function.name && is_java(&function))
            function.name = original_name(file, profile, function.name);
        renamed[id] = profile_location_in(profile, &function, location);
    }
    profile_replace_locations(profile, renamed, count);
    free(renamed);
}

bool proguard_apply(struct profile *profile, struct span mapping, struct error *err)
{
    struct mapping_file file = {0};
    bool ok = true;
    mapping = utf8_skip_mark(mapping);
    for (size_t number = 1; ok && mapping.size; number++) {
        struct span line = span_trim(span_split(&mapping, '\n'));
        ok = !line.size || read_line(&file, line, err) || fail_within(err, "line %zu", number);
    }
    store(&file, file.pending);
    if (ok)
        rename_frames(&file, profile);
    registry_free(&file.texts);
    registry_free(&file.originals);
    buffer_free(&file.key);
    return ok;
}
