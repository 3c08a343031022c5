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
        {"#e9ebee", "#e9ebee", "#e9ebee", "#e9ebee"}}},
    {"warm", {
        {"#f0784e", "#f28660", "#ec6c41", "#f8bba5"},
        {"#f9dc72", "#fae287", "#f7d55f", "#fdf0bf"},
        {"#7fa9dc", "#8cb2e0", "#73a0d8", "#bdd3ee"},
        {"#f6cfe2", "#f8d8e8", "#f4c6dc", "#fbe9f2"},
        {"#b4b8bd", "#b4b8bd", "#b4b8bd", "#b4b8bd"},
        {"#e9ebee", "#e9ebee", "#e9ebee", "#e9ebee"}}},
    {"grey", {
        {"#8e8e8e", "#929292", "#8a8a8a", "#9e9e9e"},
        {"#d6d6d6", "#d9d9d9", "#d3d3d3", "#e2e2e2"},
        {"#acacac", "#afafaf", "#a9a9a9", "#b6b6b6"},
        {"#c1c1c1", "#c4c4c4", "#bebebe", "#cacaca"},
        {"#ebebeb", "#ebebeb", "#ebebeb", "#ebebeb"},
        {"#f5f5f5", "#f5f5f5", "#f5f5f5", "#f5f5f5"}}},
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

const char *palette_colour(const struct palette *palette, const struct shown_function *function,
                           bool inlined)
{
    uint32_t hash = 0;
    for (struct span name = span_of(function ? function->name : ""); name.size;)
        hash = (hash * 31 + utf8_take(&name)) % 1009;
    return palette->colours[paint_of(function)][inlined ? INLINED_SHADE : hash % SHADES];
}
