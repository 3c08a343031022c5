#include "src/cli/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "render/common/escape.h"
#include "render/common/figures.h"

enum { TICKS_A_SECOND = 4, NS_A_TICK = 1000000000 / TICKS_A_SECOND };

static void show(struct progress *progress, unsigned seconds)
{
    size_t done = atomic_load(&progress->position.done),
           size = atomic_load(&progress->position.size);
    if (atomic_load(&progress->has_read))
        fprintf(stderr, "\r\033[Kflamefold: working out the result, %u s", seconds);
    else if (size)
        fprintf(stderr, "\r\033[Kflamefold: reading input %zu, %.0f%%, %u s",
                atomic_load(&progress->position.inputs),
                100.0 * (double)(done < size ? done : size) / (double)size, seconds);
    else
        fprintf(stderr, "\r\033[Kflamefold: reading, %u s", seconds);
}

static void *tick(void *context)
{
    struct progress *progress = context;
    unsigned ticks = 0;
    pthread_mutex_lock(&progress->lock);
    while (!progress->stopped) {
        struct timespec due;
        clock_gettime(CLOCK_MONOTONIC, &due);
        due.tv_sec += (due.tv_nsec + NS_A_TICK) / 1000000000;
        due.tv_nsec = (due.tv_nsec + NS_A_TICK) % 1000000000;
        if (pthread_cond_timedwait(&progress->stopping, &progress->lock, &due) != 0 &&
            ++ticks >= TICKS_A_SECOND)
            show(progress, ticks / TICKS_A_SECOND);
    }
    pthread_mutex_unlock(&progress->lock);
    if (ticks >= TICKS_A_SECOND)
        fputs("\r\033[K", stderr);
    return NULL;
}

void progress_start(struct progress *progress)
{
    if (!isatty(STDERR_FILENO))
        return;
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&progress->stopping, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&progress->lock, NULL);
    task_try(&progress->task, true, tick, progress);
}

void progress_stop(struct progress *progress)
{
    if (!progress->task.running)
        return;
    pthread_mutex_lock(&progress->lock);
    progress->stopped = true;
    pthread_cond_signal(&progress->stopping);
    pthread_mutex_unlock(&progress->lock);
    task_wait(&progress->task);
}

void progress_end_reading(struct progress *progress, const char *output)
{
    atomic_store(&progress->has_read, true);
    /* A pipe may well end in the terminal too, as with less. */
    if (strcmp(output, "-") == 0 || span_starts(span_of(output), "/dev/"))
        progress_stop(progress);
}

void progress_show_download(const struct download *download)
{
    const unsigned seconds_between = 3;
    if (download->seconds % seconds_between)
        return;
    struct buffer line = {0};
    buffer_printf(&line, "%sflamefold: asking debuginfod for ",
                  isatty(STDERR_FILENO) ? "\r\033[K" : "");
    escape_terminal(&line, span_of(download->module));
    if (download->size)
        buffer_printf(&line, ": %s of %s", figure_weight(download->done, UNIT_BYTES).text,
                      figure_weight(download->size, UNIT_BYTES).text);
    else if (download->seconds)
        buffer_printf(&line, ": no answer for %u s", download->seconds);
    fprintf(stderr, "%s\n", buffer_text(&line));
    buffer_free(&line);
}
