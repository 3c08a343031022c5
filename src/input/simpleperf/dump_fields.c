#include "src/input/simpleperf/dump_fields.h"

static const char *const KEY_NAMES[DUMP_KEYS] = {
    [DUMP_PID] = "pid",
    [DUMP_TID] = "tid",
    [DUMP_PPID] = "ppid",
    [DUMP_PTID] = "ptid",
    [DUMP_TIME] = "time",
    [DUMP_ID] = "id",
    [DUMP_CPU] = "cpu",
    [DUMP_IP] = "ip",
    [DUMP_PERIOD] = "period",
    [DUMP_ADDR] = "addr",
    [DUMP_LEN] = "len",
    [DUMP_PGOFF] = "pgoff",
    [DUMP_PROT] = "prot",
    [DUMP_LOST] = "lost",
    [DUMP_TYPE] = "type",
    [DUMP_MISC] = "misc",
    [DUMP_CONFIG] = "config",
    [DUMP_SAMPLE_PERIOD] = "sample_period",
    [DUMP_FREQ] = "freq",
    [DUMP_EXCLUDE_USER] = "exclude_user",
    [DUMP_EXCLUDE_KERNEL] = "exclude_kernel",
    [DUMP_FILENAME] = "filename",
    [DUMP_COMM] = "comm",
    [DUMP_BUILD_ID] = "build_id",
};

static unsigned key_named(struct span name)
{
    unsigned key = 0;
    while (key < DUMP_KEYS &&
           !(name.size && name.at[0] == KEY_NAMES[key][0] && span_is(name, KEY_NAMES[key])))
        key++;
    return key;
}

bool dump_fields_add(struct dump_fields *fields, struct span line, struct error *err)
{
    span_take(&line, "sample_id:");
    while (line.size) {
        struct span name = span_word(&line);
        unsigned key = key_named(name);
        /* A path or a name runs to the end of the line, commas and all. An attr's "comm 1" does
         * not. */
        bool is_text = key >= DUMP_NUMBER_KEYS && key < DUMP_KEYS &&
                       (key != DUMP_COMM || fields->seen >> DUMP_TID & 1);
        struct span value = span_trim(is_text ? span_split(&line, '\n') : span_split(&line, ','));
        if (key == DUMP_KEYS || fields->seen >> key & 1)
            continue;
        if (key >= DUMP_NUMBER_KEYS)
            fields->texts[key - DUMP_NUMBER_KEYS] = value;
        else if (!span_to_integer(value, &fields->numbers[key]))
            return fail(err, "%s is '%.*s', which is not a number", KEY_NAMES[key],
                        SPAN_QUOTED(value));
        fields->seen |= 1U << key;
    }
    return true;
}

bool dump_fields_require(const struct dump_fields *fields, uint32_t mask, struct error *err)
{
    uint32_t missing = mask & ~fields->seen;
    return !missing || fail(err, "it has no %s", KEY_NAMES[__builtin_ctz(missing)]);
}
