#include "render/graph/palette.h"

#include "aggregate/base/utf8.h"

/* The kinds differ along the blue-yellow axis or in lightness, which readers with a red-green
 * deficiency see as others do. Own code has the strongest colour; all take dark text. */
// clang-format off
static const struct palette PALETTES[] = {
    {"default", {
        {"#f7a23b", "#f9b04f", "#f29430", "#fcd59f"},
        {"#a5cdf0", "#b2d5f3", "#99c4ec", "#d3e7f8"},
        {"#a78bd8", "#b097dd", "#9f81d4", "#cdbdea"},
        {"#c3e6c0", "#cdebca", "#b9e1b6", "#e3f4e1"},
        {"#b4b8bd", "#b4b8bd", "#b4b8bd", "#b4b8bd"},
        {"#e9ebee", "#e9ebee", "#e9ebee", "#e9ebee"}},
        {{"#f7a23b", "#fcd59f"}, {"#7cc98a", "#c3e6c9"}, {"#f5e06e", "#faf1bd"}, {"#f2a0b9", "#f9d5e0"},
         {"#4fb8b4", "#addfdd"}}},
    {"warm", {
        {"#f0784e", "#f28660", "#ec6c41", "#f8bba5"},
        {"#f9dc72", "#fae287", "#f7d55f", "#fdf0bf"},
        {"#7fa9dc", "#8cb2e0", "#73a0d8", "#bdd3ee"},
        {"#f6cfe2", "#f8d8e8", "#f4c6dc", "#fbe9f2"},
        {"#b4b8bd", "#b4b8bd", "#b4b8bd", "#b4b8bd"},
        {"#e9ebee", "#e9ebee", "#e9ebee", "#e9ebee"}},
        {{"#f0784e", "#f8bba5"}, {"#f6b6d4", "#fbdfec"}, {"#d9a066", "#eed4b8"}, {"#b5cf6b", "#dde9ba"},
         {"#8fd3d0", "#cdebea"}}},
    {"grey", {
        {"#8e8e8e", "#929292", "#8a8a8a", "#9e9e9e"},
        {"#d6d6d6", "#d9d9d9", "#d3d3d3", "#e2e2e2"},
        {"#acacac", "#afafaf", "#a9a9a9", "#b6b6b6"},
        {"#c1c1c1", "#c4c4c4", "#bebebe", "#cacaca"},
        {"#ebebeb", "#ebebeb", "#ebebeb", "#ebebeb"},
        {"#f5f5f5", "#f5f5f5", "#f5f5f5", "#f5f5f5"}},
        {{"#8e8e8e", "#969696"}, {"#c1c1c1", "#c7c7c7"}, {"#9e9e9e", "#a4a4a4"}, {"#b7b7b7", "#bbbbbb"},
         {"#e0e0e0", "#e4e4e4"}}},
};
// clang-format on

const struct palette *palette_at(size_t index)
{
    return index < COUNT_OF(PALETTES) ? &PALETTES[index] : NULL;
}

enum paint paint_of(const struct shown_function *function)
{
    if (!function || function->kind == FRAME_GROUP)
        return PAINT_GROUP;
    if (function->kind == FRAME_KERNEL)
        return PAINT_KERNEL;
    if (!function->named)
        return PAINT_UNNAMED;
    if (function->own)
        return PAINT_OWN;
    return function->kind == FRAME_JIT || function->kind == FRAME_INTERPRETED ? PAINT_JIT
                                                                              : PAINT_LIBRARY;
}

static bool goes_by_module(const struct shown_function *function)
{
    return paint_of(function) == PAINT_LIBRARY || paint_of(function) == PAINT_JIT;
}

struct module_area {
    const char *name; /* The key. */
    double area;
};

static int compare_areas(const void *left, const void *right)
{
    const struct module_area *a = *(void *const *)left, *b = *(void *const *)right;
    return a->area != b->area ? COMPARE(b->area, a->area) : strcmp(a->name, b->name);
}

struct painted_modules palette_choose_modules(const struct view *view)
{
    struct painted_modules modules = {0};
    for (node_id id = 1; id < view->tree.count; id++)
        if (view_function(view, id)->own)
            return modules;
    struct registry areas = {0};
    for (node_id id = 1; id < view->tree.count; id++) {
        const struct shown_function *function = view_function(view, id);
        if (!function->module || !goes_by_module(function))
            continue;
        struct module_area *module =
            registry_intern(&areas, &function->module, sizeof function->module, sizeof *module);
        module->area += (double)view->totals[id].weight;
    }
    sort_items(areas.items, areas.count, sizeof *areas.items, compare_areas);
    for (; modules.count < areas.count && modules.count < MOST_PAINTED_MODULES; modules.count++)
        modules.names[modules.count] = ((struct module_area *)areas.items[modules.count])->name;
    registry_free(&areas);
    return modules;
}

const char *palette_colour(const struct palette *palette, const struct painted_modules *modules,
                           const struct shown_function *function, bool inlined)
{
    enum paint paint = paint_of(function);
    if (modules->count && goes_by_module(function)) {
        paint = PAINT_LIBRARY;
        for (size_t i = 0; i < modules->count; i++)
            if (function->module == modules->names[i])
                return palette->of_modules[i][inlined];
    }
    uint32_t hash = 0;
    for (struct span name = span_of(function ? function->name : ""); name.size;)
        hash = (hash * 31 + utf8_take(&name)) % 1009;
    return palette->colours[paint][inlined ? INLINED_SHADE : hash % SHADES];
}
