/* The manual's example: makes up a web server's log, and prints the page that was visited most.
 * Usage: logs [rank]. With the argument it ranks the pages many times, and reads few lines. */
#define _GNU_SOURCE
#include <ctype.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WORKERS = 2, PAGES = 20011, LINE_SIZE = 160, PATH_SIZE = 64 };

struct request {
    time_t time;
    char path[PATH_SIZE];
};

struct page {
    char path[PATH_SIZE];
    unsigned visits;
    time_t last_visit;
};

struct worker {
    pthread_t thread;
    unsigned number, seed, lines;
    struct page pages[PAGES];
};

static void read_line(unsigned *seed, char *line)
{
    int item = rand_r(seed) % 5000;
    snprintf(line, LINE_SIZE,
             "2024-05-17T09:30:%02d GET /Home%%20%%26%%20Garden/Pots%%20%%26%%20Pans/%d", item % 60,
             item);
}

static time_t parse_time(const char *text)
{
    struct tm fields = {0};
    if (!strptime(text, "%Y-%m-%dT%H:%M:%S", &fields))
        return -1;
    return mktime(&fields);
}

static bool parse_line(const char *line, struct request *request)
{
    request->time = parse_time(line);
    return sscanf(line, "%*s GET %63s", request->path) == 1;
}

static void normalize_path(char *path)
{
    char *out = path;
    for (const char *in = path; *in; in++) {
        *out++ = (char)tolower((unsigned char)*in);
    }
    *out = '\0';
}

static void count_visit(struct page *pages, const struct request *request)
{
    const char *path = request->path;
    unsigned hash = 0;
    for (const char *at = path; *at; at++)
        hash = hash * 131 + (unsigned char)*at;
    struct page *page = &pages[hash % PAGES];
    while (page->visits && strcmp(page->path, path) != 0)
        page = page + 1 < pages + PAGES ? page + 1 : pages;
    if (page->visits++ == 0)
        strcpy(page->path, path);
    page->last_visit = request->time;
}

static void *read_log(void *argument)
{
    struct worker *worker = argument;
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "worker-%u", worker->number);
    pthread_setname_np(pthread_self(), line);
    for (unsigned i = 0; i < worker->lines; i++) {
        struct request request;
        read_line(&worker->seed, line);
        if (!parse_line(line, &request))
            continue;
        normalize_path(request.path);
        count_visit(worker->pages, &request);
    }
    return NULL;
}

static int by_visits(const void *left, const void *right)
{
    const struct page *a = left, *b = right;
    if (a->visits != b->visits)
        return a->visits < b->visits ? 1 : -1;
    return strcmp(a->path, b->path);
}

static const struct page *rank_pages(const struct page *pages)
{
    static struct page ranking[PAGES];
    memcpy(ranking, pages, sizeof ranking);
    qsort(ranking, PAGES, sizeof *ranking, by_visits);
    return ranking;
}

int main(int argc, char **argv)
{
    static struct worker workers[WORKERS];
    bool mostly_ranks = argc > 1 && strcmp(argv[1], "rank") == 0;
    for (unsigned i = 0; i < WORKERS; i++) {
        workers[i].number = workers[i].seed = i + 1;
        workers[i].lines = mostly_ranks ? 2000 : 150000;
        if (pthread_create(&workers[i].thread, NULL, read_log, &workers[i]) != 0)
            return 1;
    }
    for (unsigned i = 0; i < WORKERS; i++)
        pthread_join(workers[i].thread, NULL);
    const struct page *top = NULL;
    for (unsigned round = 0; round < (mostly_ranks ? 300 : 60); round++)
        top = rank_pages(workers[round % WORKERS].pages);
    return printf("Most visited: %s\n", top->path) < 0;
}
