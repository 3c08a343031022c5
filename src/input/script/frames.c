#include "src/input/script/frames.h"

#include <stdlib.h>

#include "aggregate/names/module_path.h"

/* Both the kernel and perf script stop here unless told otherwise. */
enum { USUAL_MOST_FRAMES = 127 };

struct parsed_frame {
    uint64_t address;
    location_id frame;
    bool inlined;
    bool is_cookie, is_bare; /* The latter: perf printed no symbol, and knows no module. */
};

static bool take_address(struct span *line, uint64_t *address)
{
    struct span rest = *line;
    if (!span_take_number(&rest, 16, address) || (rest.size && !is_space(rest.at[0])))
        return false;
    *line = rest;
    return true;
}

/* Removes the brackets that end the line, if they stand apart and could hold a path. Both a symbol
 * and a path may have brackets of their own. */
static bool take_module(struct span *line, struct span *module)
{
    struct span before, inside;
    if (!span_ends(*line, ")"))
        return false;
    size_t open = line->size - span_last_parentheses(*line).size;
    bool is_apart = open && open < line->size && is_space(line->at[open - 1]);
    inside =
        is_apart ? (struct span){line->at + open + 1, line->size - open - 2} : (struct span){0};
    if (inside.size &&
        (strchr("/[", inside.at[0]) || !span_has(inside, " ") || span_ends(inside, " (deleted)")))
        before = span_head(*line, open);
    else if (span_split_last(span_head(*line, line->size - 1), " (/", &before, &inside))
        inside = (struct span){inside.at - 1, inside.size + 1};
    else
        return false;
    *module = inside;
    *line = before;
    return true;
}

bool script_is_frame(struct span line, bool indented)
{
    uint64_t address;
    struct span module;
    return take_address(&line, &address) &&
           (indented || (take_module(&line, &module) && strchr("/[", module.at[0])));
}

static bool is_in_kernel(uint64_t address)
{
    return address >> 47 == 0x1ffff && address < (uint64_t)-4095;
}

static location_id location_of(struct script_frames *frames, uint64_t address, struct span symbol,
                               struct span path)
{
    struct profile *profile = frames->collector->profile;
    struct span name, offset;
    struct module *module =
        path.size && !span_is(path, "[unknown]") ? module_for_path(profile, path, NULL) : NULL;
    struct function function = {.module = module,
                                .kind = (uint16_t)(is_in_kernel(address) && (module || !path.size)
                                                       ? FRAME_KERNEL
                                                       : frame_kind_for_path(path))};
    if (span_split_last(symbol, "+0x", &name, &offset) && span_only(offset, "0123456789abcdef"))
        symbol = name;
    if (symbol.size && !span_is(symbol, "[unknown]"))
        function.name = profile_text(profile, symbol);
    else if (!symbol.size && !path.size)
        function.kind = FRAME_ADDRESS;
    if (function.name && module)
        module->symbols = SYMBOLS_OF_RECORDING;
    bool keeps_offset = function.kind == FRAME_ADDRESS ||
                        (!function.name && frames->collector->options->keep_offsets);
    return profile_plain_location(profile, &function, keeps_offset ? address : 0);
}

static bool parse_frame(struct script_frames *frames, struct span line, struct parsed_frame *parsed)
{
    struct span path = {0};
    if (!take_address(&line, &parsed->address))
        return false;
    parsed->is_bare = !line.size || span_is(span_trim(line), "([unknown])");
    parsed->is_cookie = span_starts(span_trim(line), "(cookie)");
    if (parsed->is_cookie)
        line = span_of("[unknown]");
    frames->has_modules |= take_module(&line, &path);
    parsed->inlined = span_is(path, "inlined");
    parsed->frame = location_of(frames, parsed->address, span_trim(line),
                                span_head(path, parsed->inlined ? 0 : path.size));
    return true;
}

bool script_frames_add(struct script_frames *frames, struct span line)
{
    struct parsed_frame *parsed = text_cache_find(&frames->lines, line);
    if (!parsed) {
        struct parsed_frame fresh;
        if (!parse_frame(frames, line, &fresh))
            return false;
        *(parsed = text_cache_add(&frames->lines, line, sizeof *parsed)) = fresh;
    }
    ARRAY_PUSH(frames->stack, *parsed);
    return true;
}

/* perf does not say where a function starts, so the line's file has to serve as the function's. */
static location_id with_source(struct collector *collector, location_id id, struct span file,
                               uint32_t line)
{
    struct location location = *profile_location_at(collector->profile, id);
    struct function function = *location.function;
    function.file = profile_text(collector->profile, file);
    location.line = collector->options->keep_lines ? line : 0;
    location.file = location.line ? function.file : NULL;
    return profile_location_in(collector->profile, &function, location);
}

/* "file.c:12", "file.c:12 (inlined)", or for a frame with no line "libc.so.6[2724a]". */
bool script_frames_add_source(struct script_frames *frames, struct span line)
{
    struct span file, number;
    uint64_t value;
    bool inlined = span_take_suffix(&line, " (inlined)");
    if (!frames->stack.count)
        return false;
    struct parsed_frame *last = &frames->stack.items[frames->stack.count - 1];
    if (span_take_suffix(&line, "]"))
        return span_split_last(line, "[", &file, &number) && span_to_hex(number, &value) &&
               (last->inlined |= inlined, true);
    if (!span_split_last(line, ":", &file, &number) || !span_take_number(&number, 10, &value) ||
        number.size)
        return false;
    last->inlined |= inlined;
    struct collector *collector = frames->collector;
    if (file.size && !span_is(file, "??") && !collector->options->skip_debug_info)
        last->frame = with_source(collector, last->frame, file, (uint32_t)value);
    return true;
}

/* perf names no module for an inlined frame; it is that of the frame after it. It also calls a
 * function inlined if its symbol has another name, and then none at that address follows. */
static location_id place_inlined(struct profile *profile, const struct parsed_frame *parsed,
                                 const struct parsed_frame *next, location_id next_frame)
{
    if (!next || next->address != parsed->address)
        return parsed->frame;
    struct location location = *profile_location_at(profile, parsed->frame);
    struct function function = *location.function;
    function.module = profile_function_at(profile, next_frame)->module;
    function.kind = profile_function_at(profile, next_frame)->kind;
    location.inlined = true;
    return profile_location_in(profile, &function, location);
}

uint64_t script_frames_take_cookie(struct script_frames *frames)
{
    if (!frames->stack.count)
        return 0;
    struct parsed_frame last = frames->stack.items[frames->stack.count - 1];
    if (!last.is_cookie && !(frames->is_unmerged && last.is_bare && !is_in_kernel(last.address)))
        return 0;
    frames->stack.count--;
    return last.address;
}

struct frame_span script_frames_take(struct script_frames *frames, bool *truncated)
{
    size_t count = frames->stack.count, called = 0;
    const struct parsed_frame *stack = frames->stack.items;
    location_id *result = ARRAY_RESERVE(frames->result, count);
    for (size_t i = count; i-- > 0;) {
        bool has_next = i + 1 < count;
        result[i] = stack[i].inlined ? place_inlined(frames->collector->profile, &stack[i],
                                                     has_next ? &stack[i + 1] : NULL,
                                                     has_next ? result[i + 1] : 0)
                                     : stack[i].frame;
        called += !stack[i].inlined;
    }
    *truncated = called == USUAL_MOST_FRAMES;
    frames->at_depth_limit += *truncated;
    frames->stack.count = 0;
    return (struct frame_span){result, count};
}

void script_frames_free(struct script_frames *frames)
{
    text_cache_free(&frames->lines);
    free(frames->stack.items);
    free(frames->result.items);
}
