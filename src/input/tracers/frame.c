#include "src/input/tracers/frame.h"

bool tracer_take_offset(struct span *symbol)
{
    struct span name, offset;
    uint64_t number;
    if (!span_split_last(*symbol, "+", &name, &offset) || !name.size || span_starts(offset, "-") ||
        !span_to_integer(offset, &number))
        return false;
    *symbol = name;
    return true;
}

bool tracer_is_address(struct span symbol)
{
    uint64_t address;
    return span_starts(symbol, "0x") && span_to_hex(symbol, &address);
}

location_id tracer_locate(struct collector *collector, struct span symbol, struct function function,
                          struct location location)
{
    if (!tracer_is_address(symbol)) {
        function.name = symbol.size ? profile_text(collector->profile, symbol) : NULL;
    } else if (!function.module || collector->options->keep_offsets) {
        span_to_hex(symbol, &location.offset);
        function.kind = function.module ? function.kind : FRAME_ADDRESS;
    }
    return profile_location_in(collector->profile, &function, location);
}
