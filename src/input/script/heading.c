#include "src/input/script/heading.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"

/* perf pads a period to 10 columns and an address to 16, each with a space before it. */
enum { MOST_WORDS = 24, PERIOD_COLUMNS = 11, ADDRESS_COLUMNS = 17 };

struct word {
    struct span text;
    size_t columns; /* With the spaces before it. */
};

struct words {
    struct word items[MOST_WORDS];
    size_t count;
};

static bool take_id(struct span *text, int32_t *id)
{
    uint64_t number;
    bool negative = span_take(text, "-");
    if (!span_take_number(text, 10, &number) || number > UINT32_MAX)
        return false;
    *id = (int32_t)(negative ? -number : number);
    return true;
}

static bool parse_ids(struct span text, struct heading *heading)
{
    int32_t pid = NO_ID, tid;
    if (!take_id(&text, &tid) || (span_take(&text, "/") && (pid = tid, !take_id(&text, &tid))) ||
        text.size)
        return false;
    heading->pid = pid;
    heading->tid = tid;
    return true;
}

static bool parse_cpu(struct span text, int32_t *cpu)
{
    return text.size >= strlen("[000]") && span_take(&text, "[") && span_take_suffix(&text, "]") &&
           take_id(&text, cpu) && !text.size;
}

static bool parse_time(struct span text, uint64_t *ns)
{
    const uint64_t second = 1000000000;
    uint64_t seconds, fraction;
    if (!span_take_suffix(&text, ":") || !span_take_number(&text, 10, &seconds) ||
        !span_take(&text, ".") || text.size > 9 || !span_to_decimal(text, &fraction) ||
        seconds >= UINT64_MAX / second)
        return false;
    for (size_t digits = text.size; digits < 9; digits++)
        fraction *= 10;
    *ns = seconds * second + fraction;
    return true;
}

static bool is_event(struct span text)
{
    return text.size > 1 && is_word(text.at[0]) &&
           (text.at[text.size - 1] == ':' || span_starts(text, "PERF_RECORD_"));
}

static bool is_address(struct word word)
{
    return word.columns >= ADDRESS_COLUMNS && word.text.size <= 16 &&
           span_only(word.text, HEX_DIGITS);
}

static struct word take_word(struct span *text)
{
    size_t before = text->size;
    struct span word = span_word(text);
    return (struct word){word, before - text->size};
}

bool heading_find_address(struct span *text)
{
    bool found = false;
    for (struct span rest = *text, at = rest; rest.size; at = rest) {
        if (is_address(take_word(&rest))) {
            *text = at;
            found = true;
        }
    }
    return found;
}

static void parse_after_time(struct span text, struct heading *heading)
{
    struct span rest = text;
    struct word word = take_word(&rest);
    if ((heading->has_period = !is_address(word) && span_to_decimal(word.text, &heading->period))) {
        text = rest;
        word = take_word(&rest);
    }
    heading->event = is_event(word.text) ? word.text : span_head(text, 0);
    heading->rest = heading->event.size ? rest : text;
}

/* With no time between them, a period and a tid are told apart by their width or their company. */
static bool ends_in_period(const struct words *words, struct heading *heading)
{
    const struct word *last = &words->items[words->count - 1];
    int32_t cpu;
    uint64_t tid;
    if (!span_to_decimal(last->text, &heading->period))
        return false;
    if (words->count == 1)
        return last->columns >= PERIOD_COLUMNS - 1;
    struct span before = last[-1].text;
    return last->columns >= PERIOD_COLUMNS || parse_cpu(before, &cpu) ||
           (span_has(before, "/") && span_only(before, DIGITS "/") && words->count > 2) ||
           (span_to_decimal(before, &tid) && before.size >= 3 && words->count > 2);
}

static bool is_field(struct span text)
{
    struct heading ignored;
    return parse_ids(text, &ignored) || parse_cpu(text, &ignored.cpu);
}

/* The letters of the field `misc`, which tell the CPU's mode. */
static bool ends_in_mode(const struct words *words)
{
    const struct word *last = &words->items[words->count - 1];
    return words->count > 1 && last->text.size <= 3 && span_only(last->text, "KUHGgMESp") &&
           is_field(last[-1].text);
}

/* Parses the words before the time or the event, from the right. */
static bool parse_before(struct words *words, struct heading *heading)
{
    if (heading->time == NO_TIME && words->count)
        words->count -= heading->has_period = ends_in_period(words, heading);
    words->count -= words->count && ends_in_mode(words);
    words->count -= words->count && parse_cpu(words->items[words->count - 1].text, &heading->cpu);
    words->count -= words->count && parse_ids(words->items[words->count - 1].text, heading);
    if (!words->count)
        return true;
    const char *start = words->items[0].text.at;
    struct span last = words->items[words->count - 1].text;
    heading->comm = (struct span){start, (size_t)(last.at - start) + last.size};
    int32_t cpu;
    /* ftrace puts flags between the CPU and the time. */
    return heading->tid != NO_ID || words->count < 3 ||
           !parse_cpu(words->items[words->count - 2].text, &cpu);
}

/* Of a line with no time. "tmux: server 12 cycles:" has two words that could be its event. */
static size_t find_end_of_fields(const struct words *words)
{
    size_t unsure = words->count;
    for (size_t i = 0; i < words->count; i++) {
        if (i && is_address(words->items[i]))
            return unsure < i ? unsure : i;
        if (is_event(words->items[i].text) && i && is_field(words->items[i - 1].text))
            return i;
        unsure = is_event(words->items[i].text) && (unsure == words->count || !unsure) ? i : unsure;
    }
    return unsure;
}

bool heading_parse(struct span line, struct heading *heading)
{
    *heading = (struct heading){.pid = NO_ID, .tid = NO_ID, .cpu = NO_ID, .time = NO_TIME};
    struct words words;
    struct span rest = line;
    for (words.count = 0; rest.size && words.count < MOST_WORDS; words.count++) {
        words.items[words.count] = take_word(&rest);
        if (parse_time(words.items[words.count].text, &heading->time)) {
            parse_after_time(rest, heading);
            break;
        }
    }
    size_t end = heading->time == NO_TIME ? find_end_of_fields(&words) : words.count;
    if (end < words.count) {
        struct word word = words.items[end];
        heading->event = is_event(word.text) ? word.text : span_head(line, 0);
        heading->rest = span_from(line, (size_t)(word.text.at - line.at) + word.text.size -
                                            (heading->event.size ? 0 : word.columns));
        words.count = end;
    }
    span_take_suffix(&heading->event, ":");
    bool ok = parse_before(&words, heading),
         has_field = heading->tid != NO_ID || heading->cpu != NO_ID || heading->has_period;
    heading->is_sure = ok && (heading->time != NO_TIME || (heading->event.size && has_field));
    return ok;
}
