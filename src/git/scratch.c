#include "src/git/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "aggregate/base/buffer.h"
#include "aggregate/base/path.h"

enum { OPEN_DIRECTORIES = 32 };

static int make_writable(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)place;
    if (kind == FTW_D || kind == FTW_DNR)
        chmod(path, status->st_mode | S_IRWXU);
    return 0;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

bool scratch_remove(const char *path)
{
    nftw(path, make_writable, OPEN_DIRECTORIES, FTW_PHYS);
    nftw(path, remove_one, OPEN_DIRECTORIES, FTW_PHYS | FTW_DEPTH);
    return access(path, F_OK) != 0;
}

/* With a name and a session of its own, it outlives a signal to all of flamefold. A build that is
 * being ended meanwhile may still write, so it tries for a while. */
static _Noreturn void become_janitor(const char *path, int lifeline)
{
    const unsigned most_tries = 50, pause_us = 100000;
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    setsid();
    prctl(PR_SET_NAME, "ff-janitor");
    char byte;
    while (read(lifeline, &byte, 1) > 0)
        continue;
    for (unsigned tries = 0; tries < most_tries && !scratch_remove(path); tries++)
        usleep(pause_us);
    _exit(EXIT_SUCCESS);
}

static bool start_janitor(struct scratch *scratch, struct error *err)
{
    int ends[2] = {-1, -1};
    scratch->janitor = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (scratch->janitor == 0) {
        close(ends[1]);
        become_janitor(scratch->path, ends[0]);
    }
    bool ok = scratch->janitor > 0 || fail(err, "cannot start a process: %s", strerror(errno));
    close(ends[0]);
    scratch->lifeline = ends[1];
    return ok;
}

bool scratch_open(struct scratch *scratch, struct error *err)
{
    const char *parent = path_for_temporaries();
    struct buffer name = {0};
    buffer_printf(&name, "%s/flamefold-XXXXXX", parent);
    scratch->path = mkdtemp((char *)buffer_text(&name)) ? realpath(name.bytes, NULL) : NULL;
    buffer_free(&name);
    return scratch->path ? start_janitor(scratch, err)
                         : fail(err, "cannot make a scratch directory in %s: %s; TMPDIR says where",
                                parent, strerror(errno));
}

void scratch_close(struct scratch *scratch)
{
    if (!scratch->path)
        return;
    scratch_remove(scratch->path);
    close(scratch->lifeline);
    if (scratch->janitor > 0)
        TEMP_FAILURE_RETRY(waitpid(scratch->janitor, NULL, 0));
    free(scratch->path);
    *scratch = (struct scratch){0};
}
