#include "aggregate/base/mapped_file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "aggregate/base/buffer.h"

/* Files under /proc and /sys cannot be mapped and give no true size. Some never end. */
enum { MOST_UNMAPPED_BYTES = 256 << 20 };

static bool read_whole(struct mapped_file *file, int fd, struct error *err)
{
    struct buffer contents = {0};
    char block[1 << 16];
    ssize_t got;
    while ((got = read(fd, block, sizeof block)) > 0 && contents.size < MOST_UNMAPPED_BYTES)
        buffer_add(&contents, block, (size_t)got);
    if (got) {
        error_set(err, "%s", strerror(got < 0 ? errno : EFBIG));
        buffer_free(&contents);
        return false;
    }
    file->bytes = buffer_span(&contents);
    file->on_heap = true;
    return true;
}

bool mapped_file_from_fd(struct mapped_file *file, int fd, struct error *err)
{
    *file = (struct mapped_file){0};
    if (fstat(fd, &file->status) != 0)
        return fail(err, "%s", strerror(errno));
    long generation = 0;
    if (ioctl(fd, FS_IOC_GETVERSION, &generation) == 0)
        file->generation = (uint32_t)generation;

    size_t size = (size_t)file->status.st_size;
    void *bytes =
        size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_NORESERVE, fd, 0) : MAP_FAILED;
    if (bytes == MAP_FAILED)
        return size && errno != ENODEV ? fail(err, "%s", strerror(errno))
                                       : read_whole(file, fd, err);
    file->bytes = (struct span){bytes, size};
    return true;
}

bool mapped_file_open(struct mapped_file *file, const char *path, struct error *err)
{
    *file = (struct mapped_file){0};
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(err, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(err, "not a regular file");
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return fail(err, "%s", strerror(errno));
    bool ok = mapped_file_from_fd(file, fd, err);
    close(fd);
    return ok;
}

bool mapped_file_allow_changes(const struct mapped_file *file)
{
    return file->on_heap ||
           mprotect((void *)file->bytes.at, file->bytes.size, PROT_READ | PROT_WRITE) == 0;
}

void mapped_file_release(const struct mapped_file *file, size_t offset)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    if (file->released)
        atomic_store(file->released, offset);
    if (!file->on_heap && offset <= file->bytes.size && offset >= page)
        madvise((void *)file->bytes.at, offset / page * page, MADV_DONTNEED);
}

void mapped_file_close(struct mapped_file *file)
{
    if (file->on_heap)
        free((void *)file->bytes.at);
    else if (file->bytes.size)
        munmap((void *)file->bytes.at, file->bytes.size);
    *file = (struct mapped_file){0};
}
