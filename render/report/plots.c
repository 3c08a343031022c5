#include "render/report/plots.h"

#include <math.h>
#include <stdlib.h>

#include "aggregate/base/utf8.h"
#include "render/common/escape.h"
#include "render/common/figures.h"
#include "render/graph/caption.h"

enum {
    WIDTH = 1200,
    LEFT = 90,
    RIGHT = 40,
    TOP = 56,
    AXIS = 30,
    SPAN = WIDTH - LEFT - RIGHT,
    MEMORY_HEIGHT = 180,
    TICKS = 5
};

/* Okabe and Ito's colours, which stay apart for the colour-blind. The last is for all other
 * threads. */
static const char *const COLOURS[] = {"#e69f00", "#56b4e9", "#009e73", "#f0e442",
                                      "#0072b2", "#d55e00", "#cc79a7", "#8c959f"};
enum { NAMED_COLOURS = COUNT_OF(COLOURS) - 1 };

static void begin_plot(const char *title, size_t height, struct buffer *out)
{
    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"plot\" width=\"%d\" "
                  "height=\"%zu\" viewBox=\"0 0 %d %zu\" "
                  "font-family=\"DejaVu Sans Mono,Menlo,Consolas,monospace\" font-size=\"11\" "
                  "fill=\"#1f2328\">\n"
                  "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
                  "<text x=\"12\" y=\"22\" font-size=\"14\" font-weight=\"bold\">%s</text>\n",
                  WIDTH, TOP + height + AXIS, WIDTH, TOP + height + AXIS, title);
}

static double x_of(double time, uint64_t whole)
{
    return LEFT + SPAN * fmin(time / (double)whole, 1);
}

/* The time axis has a tick at every 1, 2 or 5 times a power of ten. */
static void end_plot(uint64_t ns, size_t height, struct buffer *out)
{
    uint64_t step = 1;
    for (int i = 0; ns / step > 2 * (uint64_t)TICKS; i++)
        step = i % 3 == 1 ? step / 2 * 5 : step * 2;
    for (uint64_t tick = 0; tick <= ns / step; tick++) {
        double x = x_of((double)(tick * step), ns);
        buffer_printf(out,
                      "<path d=\"M%.1f %zuv5\" stroke=\"#59636e\"/><text x=\"%.1f\" y=\"%zu\" "
                      "text-anchor=\"middle\" fill=\"#59636e\">%s</text>\n",
                      x, TOP + height, x, TOP + height + 18,
                      tick ? figure_weight(tick * step, UNIT_NANOSECONDS).text : "0");
    }
    buffer_add_text(out, "</svg>\n");
}

static int compare_thread_times(const void *left, const void *right)
{
    const struct thread_time *a = *(const struct thread_time *const *)left,
                             *b = *(const struct thread_time *const *)right;
    return a->ns != b->ns ? COMPARE(b->ns, a->ns) : strcmp(a->name, b->name);
}

/* The names that get a colour of their own; NULL after the last. */
static void choose_names(const struct usage *usage, const char *names[NAMED_COLOURS])
{
    struct registry totals = {0};
    for (size_t i = 0; i < usage->cpus.count; i++) {
        const struct cpu_bucket *buckets = usage->cpus.items[i]->buckets;
        for (size_t at = 0; buckets && at < (size_t)BUCKETS * BUCKET_THREADS; at++) {
            struct thread_time thread_time =
                buckets[at / BUCKET_THREADS].threads[at % BUCKET_THREADS];
            if (thread_time.ns)
                ((struct thread_time *)registry_intern(&totals, &thread_time.name,
                                                       sizeof thread_time.name, sizeof thread_time))
                    ->ns += thread_time.ns;
        }
    }
    void **sorted = alloc_copy(totals.items, totals.count * sizeof *sorted);
    sort_items(sorted, totals.count, sizeof *sorted, compare_thread_times);
    for (size_t i = 0; i < NAMED_COLOURS; i++)
        names[i] = i < totals.count ? ((const struct thread_time *)sorted[i])->name : NULL;
    free(sorted);
    registry_free(&totals);
}

/* The named threads come first, then "others" if they used up the colours, then `blank`. */
static const char *legend_entry(const char *const *names, const char *blank, size_t index)
{
    if (index < NAMED_COLOURS)
        return names[index];
    if (index > NAMED_COLOURS)
        return blank;
    return names[NAMED_COLOURS - 1] ? "others" : NULL;
}

static void write_legend(const char *const *names, const char *blank, struct buffer *out)
{
    const size_t longest = 16;
    double x = LEFT;
    for (size_t i = 0; i <= NAMED_COLOURS + 1; i++) {
        const char *name = legend_entry(names, blank, i);
        if (!name)
            continue;
        struct buffer label = {0};
        caption_fit(span_of(name), longest, &label);
        buffer_printf(out,
                      "<rect x=\"%.0f\" y=\"34\" width=\"11\" height=\"11\" fill=\"%s\"/><text "
                      "x=\"%.0f\" y=\"43\">",
                      x, i > NAMED_COLOURS ? "#eff2f5" : COLOURS[i], x + 15);
        escape_xml(out, buffer_span(&label));
        buffer_add_text(out, "</text>\n");
        x += 28 + CAPTION_CHAR_WIDTH * (double)utf8_width(buffer_span(&label));
        buffer_free(&label);
    }
}

/* A column for each bucket, filled from below by who ran in it. Equal neighbours are
 * one rectangle. */
static void write_lane(const struct cpu_activity *cpu, const char *const *names, uint64_t whole,
                       size_t bottom, size_t height, struct buffer *out)
{
    for (size_t at = 0, next; cpu->buckets && at < BUCKETS && at <= (whole - 1) / cpu->bucket_ns;
         at = next) {
        const struct cpu_bucket *bucket = &cpu->buckets[at];
        for (next = at + 1;
             next < BUCKETS && memcmp(&cpu->buckets[next], bucket, sizeof *bucket) == 0;)
            next++;
        double from = (double)at * (double)cpu->bucket_ns,
               length = fmin((double)cpu->bucket_ns, (double)whole - from);
        double x = x_of(from, whole),
               width = x_of((double)next * (double)cpu->bucket_ns, whole) - x, y = (double)bottom;
        uint64_t rest = bucket->busy;
        for (size_t i = 0; i <= BUCKET_THREADS && rest; i++) {
            struct thread_time thread_time = i < BUCKET_THREADS && bucket->threads[i].ns
                                                 ? bucket->threads[i]
                                                 : (struct thread_time){"others", rest};
            size_t colour = 0;
            while (colour < NAMED_COLOURS && names[colour] != thread_time.name)
                colour++;
            double tall = (double)height * fmin((double)thread_time.ns / length, 1);
            rest -= thread_time.ns;
            y -= tall;
            if (tall < 0.3)
                continue;
            buffer_printf(
                out,
                "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.2f\" height=\"%.1f\" fill=\"%s\"><title>", x,
                y, width + 0.05, tall, COLOURS[colour]);
            caption_write_tooltip(span_of(thread_time.name), out);
            buffer_add_text(out, "</title></rect>\n");
        }
    }
}

static size_t lane_height(size_t lanes)
{
    if (lanes <= 8)
        return 36;
    return lanes <= 32 ? 18 : 12;
}

void plot_cpus(const struct usage *usage, const struct activity *activity, struct buffer *out)
{
    const size_t most_lanes = 128;
    size_t lanes = usage->cpus.count < most_lanes ? usage->cpus.count : most_lanes;
    size_t lane = lane_height(lanes);
    if (!activity->cpu_plot_ns || !lanes)
        return;
    const char *names[NAMED_COLOURS];
    choose_names(usage, names);
    begin_plot(lanes < usage->cpus.count ? "Who ran on the first 128 CPUs" : "Who ran on each CPU",
               lanes * lane, out);
    write_legend(names, activity->some_threads ? "not recorded" : "idle", out);
    buffer_add_text(out, "<g shape-rendering=\"crispEdges\">\n");
    for (size_t i = 0; i < lanes; i++) {
        size_t top = TOP + i * lane;
        buffer_printf(out,
                      "<text x=\"%d\" y=\"%zu\" text-anchor=\"end\">CPU %d</text><rect x=\"%d\" "
                      "y=\"%zu\" width=\"%d\" height=\"%zu\" fill=\"#eff2f5\"/>\n",
                      LEFT - 8, top + lane / 2 + 3, usage->cpus.items[i]->cpu, LEFT, top, SPAN,
                      lane - 2);
        write_lane(usage->cpus.items[i], names, activity->cpu_plot_ns, top + lane - 2, lane - 2,
                   out);
    }
    buffer_add_text(out, "</g>\n");
    end_plot(activity->cpu_plot_ns, lanes * lane, out);
}

static void write_level(int64_t bytes, double y, struct buffer *out)
{
    buffer_printf(out,
                  "<path d=\"M%d %.1fh%d\" stroke=\"#c9d1d9\"/><text x=\"%d\" y=\"%.1f\" "
                  "text-anchor=\"end\">%s</text>\n",
                  LEFT, y, SPAN, LEFT - 8, y + 4, figure_net_bytes(bytes).text);
}

void plot_memory(const struct activity *activity, struct buffer *out)
{
    if (!activity->memory_plot_ns)
        return;
    const struct memory_bucket *buckets = activity->memory;
    int64_t low = 0, high = 0;
    for (size_t i = 0; i < BUCKETS; i++) {
        low = buckets[i].last < low ? buckets[i].last : low;
        high = buckets[i].most > high ? buckets[i].most : high;
    }
    double scale = MEMORY_HEIGHT / fmax((double)high - (double)low, 1),
           zero = TOP + (double)high * scale;
    begin_plot("Kernel pages allocated less those freed", MEMORY_HEIGHT, out);
    write_level(0, zero, out);
    if (zero - TOP > 12)
        write_level(high, TOP, out);
    if (TOP + MEMORY_HEIGHT - zero > 12)
        write_level(low, TOP + MEMORY_HEIGHT, out);
    buffer_printf(out,
                  "<path fill=\"#56b4e9\" fill-opacity=\"0.4\" stroke=\"#0072b2\" d=\"M%d %.1f",
                  LEFT, zero);
    for (size_t i = 0; i < BUCKETS; i++)
        if (buckets[i].used)
            buffer_printf(
                out, "H%.1fV%.1fV%.1f",
                x_of((double)i * (double)activity->memory_bucket_ns, activity->memory_plot_ns),
                zero - (double)buckets[i].most * scale, zero - (double)buckets[i].last * scale);
    buffer_printf(out, "H%dV%.1f\"/>\n", LEFT + SPAN, zero);
    end_plot(activity->memory_plot_ns, MEMORY_HEIGHT, out);
}
