#include "src/input/source.h"

#include <errno.h>
#include <fcntl.h>
#include <time.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "aggregate/base/limits.h"
#include "src/input/spool.h"

enum { BLOCK = 1 << 16 };

static const char GZIP_MAGIC[] = "\x1f\x8b", ZSTD_MAGIC[] = "\x28\xb5\x2f\xfd";

static bool spool_stream(struct mapped_file *file, int fd, struct error *err)
{
    struct spool spool = {0};
    char block[BLOCK];
    ssize_t got;
    while ((got = read(fd, block, sizeof block)) > 0 && !spool.problem)
        spool_add(&spool, block, (size_t)got);
    if (got < 0) {
        error_set(err, "%s", strerror(errno));
        spool_discard(&spool);
        return false;
    }
    bool ok = spool_finish(&spool, file, err);
    clock_gettime(CLOCK_REALTIME, &file->status.st_mtim);
    return ok;
}

static bool open_bytes(struct mapped_file *file, const char *path, struct error *err)
{
    bool is_stdin = strcmp(path, "-") == 0;
    int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return fail(err, "%s", strerror(errno));
    bool ok;
    if (S_ISREG(status.st_mode) && lseek(fd, 0, SEEK_CUR) == 0)
        ok = mapped_file_from_fd(file, fd, err);
    else if (S_ISCHR(status.st_mode) && !is_stdin)
        ok = fail(err, "this is a device, not a profile");
    else
        ok = spool_stream(file, fd, err);
    if (!is_stdin)
        close(fd);
    return ok;
}

struct inflation {
    struct spool plain;
    uint64_t size, packed_size; /* The latter of the outermost layer. */
};

static bool may_go_on(const struct inflation *out)
{
    return !out->plain.problem && !inflation_is_excessive(out->size, out->packed_size);
}

static void add_inflated(struct inflation *out, const void *bytes, size_t size)
{
    spool_add(&out->plain, bytes, size);
    out->size += size;
}

/* Each sets `*whole` to whether the stream reached its end mark. */
static bool undo_gzip(struct span bytes, struct inflation *out, bool *whole, struct error *err)
{
    z_stream stream = {0};
    if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK)
        alloc_failed();
    int status = Z_OK;
    size_t used = 0;
    while (status == Z_OK && may_go_on(out)) {
        Bytef block[BLOCK];
        uInt offered = bytes.size - used < BLOCK ? (uInt)(bytes.size - used) : BLOCK;
        stream.next_in = (const Bytef *)bytes.at + used;
        stream.avail_in = offered;
        stream.next_out = block;
        stream.avail_out = sizeof block;
        status = inflate(&stream, Z_NO_FLUSH);
        used += offered - stream.avail_in;
        add_inflated(out, block, sizeof block - stream.avail_out);
        if (status == Z_STREAM_END && span_starts(span_from(bytes, used), GZIP_MAGIC))
            status = inflateReset(&stream);
    }
    *whole = status == Z_STREAM_END;
    bool ok = *whole || status == Z_BUF_ERROR || status == Z_OK ||
              fail(err, "gzip data before byte %zu is damaged: %s", used,
                   stream.msg ? stream.msg : zError(status));
    inflateEnd(&stream);
    return ok;
}

static bool undo_zstd(struct span bytes, struct inflation *out, bool *whole, struct error *err)
{
    ZSTD_DStream *stream = ZSTD_createDStream();
    if (!stream)
        alloc_failed();
    ZSTD_inBuffer in = {bytes.at, bytes.size, 0};
    size_t status;
    for (bool more = true; more;) {
        char block[BLOCK];
        ZSTD_outBuffer output = {block, sizeof block, 0};
        status = ZSTD_decompressStream(stream, &output, &in);
        add_inflated(out, block, output.pos);
        more = !ZSTD_isError(status) && may_go_on(out) &&
               (in.pos < in.size || (status && output.pos == output.size));
    }
    ZSTD_freeDStream(stream);
    *whole = status == 0;
    return !ZSTD_isError(status) ||
           fail(err, "zstd data at byte %zu is damaged: %s", in.pos, ZSTD_getErrorName(status));
}

static bool is_compressed(struct span bytes)
{
    return span_starts(bytes, GZIP_MAGIC) || span_starts(bytes, ZSTD_MAGIC);
}

static bool decompress(struct mapped_file *file, size_t packed_size, struct collector *collector,
                       struct error *err)
{
    bool is_gzip = span_starts(file->bytes, GZIP_MAGIC), whole;
    struct inflation out = {.packed_size = packed_size};
    struct timespec written = file->status.st_mtim;
    bool ok = (is_gzip ? undo_gzip : undo_zstd)(file->bytes, &out, &whole, err) &&
              (!inflation_is_excessive(out.size, packed_size) || fail(err, EXCESSIVE_INFLATION));
    size_t size = file->bytes.size;
    mapped_file_close(file);
    ok = ok && spool_finish(&out.plain, file, err);
    spool_discard(&out.plain);
    file->status.st_mtim = written;
    if (ok && !whole)
        collector_cut_short(collector, "the compressed data stops at byte %zu", size);
    return ok;
}

bool source_open(struct mapped_file *file, const char *path, struct collector *collector,
                 struct error *err)
{
    /* A saved profile is gzip already, and may be compressed again. */
    const size_t most_layers = 3;
    bool ok = open_bytes(file, path, err);
    size_t packed_size = file->bytes.size;
    for (size_t layer = 0; ok && is_compressed(file->bytes); layer++)
        ok = layer < most_layers
                 ? decompress(file, packed_size, collector, err)
                 : fail(err, "it is compressed more than %zu times over", most_layers);
    return ok;
}
