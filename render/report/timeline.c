/* The section that says what happened when. It brings its own heading, and is empty if the profile
 * is steady. */
#include "render/report/sections.h"

enum { MOST_LISTED_STARTS = 4, COARSE_BUCKET_NS = 32000000 };

static struct figure moment(const struct timeline *timeline, uint32_t bucket)
{
    return figure_moment(bucket * timeline->bucket_ns, timeline->buckets * timeline->bucket_ns);
}

/* The mean of the buckets from one start to the next, if each is within a fifth of that; else 0. */
static double period_of(const struct stretches *stretches)
{
    const struct stretch *items = stretches->items;
    double mean =
        (double)(items[stretches->count - 1].from - items[0].from) / (double)(stretches->count - 1);
    for (size_t i = 1; i < stretches->count; i++)
        if (items[i].from - items[i - 1].from < 0.8 * mean ||
            items[i].from - items[i - 1].from > 1.2 * mean)
            return 0;
    return stretches->count > 2 ? mean : 0;
}

static void write_recurrence(const struct timeline *timeline, const struct stretches *stretches,
                             struct buffer *out)
{
    static const char *const words[] = {"twice", "three times", "four times", "five times"};
    size_t count = stretches->count;
    buffer_printf(out, ", %s",
                  count - 2 < COUNT_OF(words) ? words[count - 2] : figure_of(count, "time").text);
    double period = period_of(stretches);
    if (period > 0) {
        buffer_printf(
            out, ", every %s",
            figure_weight((uint64_t)(period * (double)timeline->bucket_ns), UNIT_NANOSECONDS).text);
        return;
    }
    for (size_t i = 1; i < count && i <= MOST_LISTED_STARTS; i++)
        buffer_printf(out, "%s%s", i == 1 ? ": again at " : ", ",
                      moment(timeline, stretches->items[i].from).text);
    buffer_add_text(out, count > MOST_LISTED_STARTS + 1 ? " and later" : "");
}

static void write_episode(const struct section_context *section, const struct episode *episode,
                          struct buffer *out)
{
    const struct timeline *timeline = &section->report->timeline;
    struct stretch_sum sum = stretches_sum(&episode->stretches);
    struct stretch first = episode->stretches.items[0];
    if (episode->kind == EPISODE_STALL) {
        buffer_add_text(out, "- Stall: nothing runs");
    } else {
        buffer_add_text(out, episode->kind == EPISODE_PHASE ? "- Phase: " : "- Burst: ");
        section_write_name(section, episode->function->name, false, out);
        buffer_printf(out, " %sholds %d%%", episode->is_self ? "itself " : "",
                      (int)(100 * (double)sum.held.weight / (double)sum.all.weight));
    }
    if (episode->thread) {
        buffer_add_text(out, episode->function ? " of the thread " : " in the thread ");
        section_write_name(section, episode->thread, false, out);
    }
    buffer_printf(out, " from %s to %s", moment(timeline, first.from).text,
                  moment(timeline, first.to).text);
    if (episode->stretches.count > 1)
        write_recurrence(timeline, &episode->stretches, out);
    buffer_add_char(out, '\n');
}

void section_timeline(void *context, struct buffer *out)
{
    const struct section_context *section = context;
    const struct timeline *timeline = &section->report->timeline;
    if (!timeline->episodes.count)
        return;
    buffer_add_text(out, "## Timeline\n\n");
    for (size_t i = 0; i < timeline->episodes.count && i < section->rows; i++)
        write_episode(section, &timeline->episodes.items[i], out);
    section_finish_list(timeline->episodes.count, section->rows, "more episode", out);
    if (timeline->bucket_ns >= COARSE_BUCKET_NS)
        buffer_printf(
            out, "\nTimes are known to %s, so what lasts less than twice that may be missed.\n",
            figure_weight(timeline->bucket_ns, UNIT_NANOSECONDS).text);
    if (section->document->profile->inputs.count > 1)
        buffer_add_text(out, "\nTimes count from the start of each input.\n");
}
