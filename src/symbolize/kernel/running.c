#include "src/symbolize/kernel/running.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "aggregate/base/mapped_file.h"

enum { BLOCK = 1 << 16 };

struct build_id running_kernel_build_id(void)
{
    struct mapped_file notes;
    struct error ignored;
    if (!mapped_file_open(&notes, "/sys/kernel/notes", &ignored))
        return (struct build_id){0};
    struct build_id id = build_id_from_notes(notes.bytes, false);
    mapped_file_close(&notes);
    return id;
}

/* A line at a time, as it is megabytes of text that cannot be mapped. */
static void read_lines(struct running_kernel *running, FILE *stream)
{
    char *block = alloc_resize(NULL, BLOCK, 1), *line = NULL;
    size_t capacity = 0;
    setvbuf(stream, block, _IOFBF, BLOCK);
    for (ssize_t size; !running->is_unwanted && (size = getline(&line, &capacity, stream)) > 0;)
        kallsyms_add_line(&running->kallsyms, (struct span){line, (size_t)size});
    fclose(stream);
    free(line);
    free(block);
}

static void *read_symbols(void *context)
{
    struct running_kernel *running = context;
    FILE *stream = fopen(RUNNING_KALLSYMS, "re");
    running->problem = stream ? 0 : errno;
    if (stream)
        read_lines(running, stream);
    kallsyms_finish(&running->kallsyms);
    return NULL;
}

void running_kernel_read_ahead(struct running_kernel *running)
{
    task_try(&running->reader, true, read_symbols, running);
}

bool running_kernel_take(struct running_kernel *running, struct kallsyms *kallsyms,
                         struct error *err)
{
    if (!running->reader.running)
        read_symbols(running);
    task_wait(&running->reader);
    *kallsyms = running->kallsyms;
    running->kallsyms = (struct kallsyms){0};
    return !running->problem || fail(err, "%s", strerror(running->problem));
}

void running_kernel_free(struct running_kernel *running)
{
    running->is_unwanted = true;
    task_wait(&running->reader);
    kallsyms_free(&running->kallsyms);
}
