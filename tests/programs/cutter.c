/* To be preloaded. Truncates the file $CUT to $CUT_TO bytes as soon as the program has mapped it.
 */
#define _GNU_SOURCE
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
    long mapped = syscall(SYS_mmap, address, size, protection, flags, fd, offset);
    const char *path = fd >= 0 ? getenv("CUT") : NULL;
    struct stat named, opened;
    if (path && stat(path, &named) == 0 && fstat(fd, &opened) == 0 &&
        named.st_ino == opened.st_ino && truncate(path, atol(getenv("CUT_TO"))) != 0)
        abort();
    return (void *)mapped;
}
