#include "src/cli/truncation.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

#include "src/cli/job.h"

/* All here runs in a signal handler, and so allocates nothing. */

struct maps_line {
    char text[PATH_MAX + 128];
    size_t size;
};

static bool read_line(int fd, struct maps_line *line)
{
    char byte;
    for (line->size = 0; read(fd, &byte, 1) == 1;) {
        if (byte == '\n')
            return true;
        if (line->size < sizeof line->text)
            line->text[line->size++] = (char)((unsigned char)byte < ' ' ? '?' : byte);
    }
    return false;
}

/* A line is "START-END MODE OFFSET DEVICE INODE PATH". Empty if no file is at the address. */
static struct span file_at(uintptr_t address, struct maps_line *line)
{
    struct span path = {0};
    int fd = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    while (fd >= 0 && !path.at && read_line(fd, line)) {
        struct span rest = {line->text, line->size};
        uint64_t start, end;
        if (!span_to_hex(span_split(&rest, '-'), &start) || !span_to_hex(span_word(&rest), &end) ||
            address < start || address >= end)
            continue;
        for (int field = 0; field < 4; field++)
            span_word(&rest);
        path = span_trim(rest);
    }
    return path;
}

static void say(struct span text)
{
    if (write(STDERR_FILENO, text.at, text.size) < 0)
        _exit(EXIT_UNUSABLE);
}

static void on_bus_error(int number, siginfo_t *info, void *context)
{
    (void)context;
    struct maps_line line;
    if (info->si_code != BUS_ADRERR) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    struct span path = file_at((uintptr_t)info->si_addr, &line);
    say(span_of("flamefold: "));
    say(path.size ? path : span_of("an input"));
    say(span_of(": " TRUNCATED_WHILE_READ "\n"));
    _exit(EXIT_UNUSABLE);
}

void truncation_catch(void)
{
    struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO};
    sigaction(SIGBUS, &action, NULL);
}
