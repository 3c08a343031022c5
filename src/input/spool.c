#include "src/input/spool.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "aggregate/base/path.h"

enum { MOST_IN_MEMORY = 4 << 20 };

static FILE *open_unlinked(void)
{
    struct buffer path = {0};
    buffer_printf(&path, "%s/flamefold-XXXXXX", path_for_temporaries());
    int fd = mkstemp((char *)buffer_text(&path));
    if (fd >= 0)
        unlink(path.bytes);
    buffer_free(&path);
    return fd < 0 ? NULL : fdopen(fd, "w+");
}

static void *write_leaving(void *context)
{
    struct spool *spool = context;
    if (!spool->overflow && !spool->problem)
        spool->overflow = open_unlinked();
    struct span bytes = buffer_span(&spool->leaving);
    if (!spool->problem &&
        (!spool->overflow || fwrite(bytes.at, 1, bytes.size, spool->overflow) != bytes.size ||
         fflush(spool->overflow) != 0))
        spool->problem = errno;
    spool->leaving.size = 0;
    return NULL;
}

static void write_pending(struct spool *spool)
{
    task_wait(&spool->writer);
    struct buffer full = spool->pending;
    spool->pending = spool->leaving;
    spool->leaving = full;
    spool->has_overflowed = true;
    task_start(&spool->writer, spool->may_use_thread, write_leaving, spool);
}

void spool_add(struct spool *spool, const void *bytes, size_t size)
{
    buffer_add(&spool->pending, bytes, size);
    if (spool->pending.size >= MOST_IN_MEMORY)
        write_pending(spool);
}

bool spool_finish(struct spool *spool, struct mapped_file *contents, struct error *err)
{
    if (!spool->has_overflowed) {
        *contents = (struct mapped_file){.bytes = buffer_span(&spool->pending), .on_heap = true};
        *spool = (struct spool){0};
        return true;
    }
    write_pending(spool);
    task_wait(&spool->writer);
    *contents = (struct mapped_file){0};
    bool ok = spool->problem
                  ? fail(err, "cannot write a temporary file in %s (TMPDIR sets another place): %s",
                         path_for_temporaries(), strerror(spool->problem))
                  : mapped_file_from_fd(contents, fileno(spool->overflow), err);
    spool_discard(spool);
    return ok;
}

void spool_discard(struct spool *spool)
{
    task_wait(&spool->writer);
    buffer_free(&spool->pending);
    buffer_free(&spool->leaving);
    if (spool->overflow)
        fclose(spool->overflow);
    *spool = (struct spool){0};
}
