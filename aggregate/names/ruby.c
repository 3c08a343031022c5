/* Ruby, as rbspy names it. */
#include "aggregate/names/script.h"

/* "knead - /srv/oven.rb:21", with the line that was sampled; or "sort [c function] - (unknown)". */
bool ruby_split(struct span name, struct script_name *parts)
{
    struct span function, place;
    uint32_t line = 0;
    if (!span_split_last(name, " - ", &function, &place) || !function.size)
        return false;
    bool has_line = script_take_line(&place, &line);
    if (ruby_is_library(function) && (span_is(place, "(unknown)") || span_is(place, "unknown")))
        *parts = (struct script_name){.function = function};
    else if (is_script_file(place) ||
             (has_line && place.size && (span_starts(place, "/") || !span_has(place, " "))))
        *parts = (struct script_name){.function = function, .file = place, .line = line};
    else
        return false;
    return true;
}

bool ruby_is_library(struct span name)
{
    return span_has(name, " [c function]");
}
