#include "src/symbolize/binaries/debuginfod.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define LIBRARY "libdebuginfod.so.1"

/* The library's own defaults give a server 90 seconds, three times over. */
#define USUAL_TIMEOUT "20"

/* Its timeout does not cover a connection that is never accepted, so we give up a little later if
 * nothing has come. That is the second choice: it then remembers the file as missing for a while.
 */
enum { GRACE_S = 5 };

struct answer {
    struct build_id id; /* With the next, the key. */
    enum debuginfod_file kind;
    int problem; /* An errno, if there is no path. */
    char *path;
};

struct debuginfod {
    bool is_started;
    debuginfod_client *client; /* NULL if the library is not installed. */
    __typeof__(debuginfod_begin) *begin;
    __typeof__(debuginfod_end) *end;
    __typeof__(debuginfod_find_debuginfo) *find_debuginfo;
    __typeof__(debuginfod_find_executable) *find_executable;
    __typeof__(debuginfod_set_progressfn) *set_progressfn;
    __typeof__(debuginfod_set_user_data) *set_user_data;
    struct registry answers;
    int failure; /* The errno for which no server is asked any more, or 0. */
};

struct request {
    const struct symbol_options *options;
    struct download download;
    struct timespec started;
    bool is_shown, is_given_up;
    unsigned patience_s;
};

static bool has_servers(void)
{
    const char *servers = getenv("DEBUGINFOD_URLS");
    return servers && span_trim(span_of(servers)).size;
}

struct debuginfod *debuginfod_new(void)
{
    if (has_servers()) {
        setenv("DEBUGINFOD_TIMEOUT", USUAL_TIMEOUT, false);
        setenv("DEBUGINFOD_RETRY_LIMIT", "0", false);
    }
    return alloc_zeroed(1, sizeof(struct debuginfod));
}

void debuginfod_free(struct debuginfod *debuginfod)
{
    if (debuginfod->client)
        debuginfod->end(debuginfod->client);
    for (size_t i = 0; i < debuginfod->answers.count; i++)
        free(((struct answer *)debuginfod->answers.items[i])->path);
    registry_free(&debuginfod->answers);
    free(debuginfod);
}

/* ISO C has no cast from dlsym()'s result to a function. */
static bool load(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address;
}

/* The library is loaded only now, as libdw does it. It brings in curl and some thirty others, which
 * would slow the start of every command. */
static void start(struct debuginfod *debuginfod)
{
    debuginfod->is_started = true;
    void *library = dlopen(LIBRARY, RTLD_LAZY);
    if (library && load(library, "debuginfod_begin", &debuginfod->begin) &&
        load(library, "debuginfod_end", &debuginfod->end) &&
        load(library, "debuginfod_find_debuginfo", &debuginfod->find_debuginfo) &&
        load(library, "debuginfod_find_executable", &debuginfod->find_executable) &&
        load(library, "debuginfod_set_progressfn", &debuginfod->set_progressfn) &&
        load(library, "debuginfod_set_user_data", &debuginfod->set_user_data))
        debuginfod->client = debuginfod->begin();
    debuginfod->failure = debuginfod->client ? 0 : ELIBACC;
}

/* The callback is given nothing but the client. */
static struct request *request_of(debuginfod_client *client)
{
    __typeof__(debuginfod_get_user_data) *get_user_data;
    void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
    return load(library, "debuginfod_get_user_data", &get_user_data) ? get_user_data(client) : NULL;
}

/* Returns nonzero to give up. Until the size is known, `done` may only count the calls. */
static int on_progress(debuginfod_client *client, long done, long size)
{
    struct request *request = request_of(client);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    unsigned seconds =
        (unsigned)(now.tv_sec - request->started.tv_sec - (now.tv_nsec < request->started.tv_nsec));
    bool is_due = !request->is_shown || seconds > request->download.seconds;
    request->download = (struct download){request->download.module, size > 0 ? (uint64_t)done : 0,
                                          size > 0 ? (uint64_t)size : 0, seconds};
    if (is_due && request->options->show_download)
        request->options->show_download(&request->download);
    request->is_shown = true;
    /* The first bytes of a file of unknown size cannot be told from a count of calls. */
    const long more_than_calls = 100000;
    return request->is_given_up =
               size <= 0 && done < more_than_calls && seconds >= request->patience_s;
}

static unsigned patience(void)
{
    const char *given = getenv("DEBUGINFOD_TIMEOUT");
    uint64_t seconds;
    bool is_limited =
        given && span_to_integer(span_of(given), &seconds) && seconds && seconds < INT32_MAX;
    return is_limited ? (unsigned)seconds + GRACE_S : UINT32_MAX;
}

/* After these, other files would fare no better. */
static bool is_servers_fault(int problem)
{
    return problem == ETIME || problem == ETIMEDOUT || problem == ECONNREFUSED ||
           problem == EHOSTUNREACH || problem == ECONNRESET;
}

static void ask(const struct symbol_context *context, const struct module *module,
                struct answer *answer)
{
    struct debuginfod *debuginfod = context->debuginfod;
    if (!debuginfod->is_started)
        start(debuginfod);
    if ((answer->problem = debuginfod->failure))
        return;
    struct request request = {
        .options = context->options, .download.module = module->name, .patience_s = patience()};
    clock_gettime(CLOCK_MONOTONIC, &request.started);
    debuginfod->set_user_data(debuginfod->client, &request);
    debuginfod->set_progressfn(debuginfod->client, on_progress);
    int fd = (answer->kind == DEBUGINFOD_EXECUTABLE ? debuginfod->find_executable
                                                    : debuginfod->find_debuginfo)(
        debuginfod->client, answer->id.bytes, (int)answer->id.size, &answer->path);
    if (fd >= 0) {
        close(fd);
        return;
    }
    answer->path = NULL;
    answer->problem = request.is_given_up ? ETIME : -fd;
    debuginfod->failure = is_servers_fault(answer->problem) ? answer->problem : 0;
}

static const char *describe(int problem)
{
    if (problem == ENOENT)
        return "no server has it";
    if (problem == ELIBACC)
        return LIBRARY " is not installed";
    return problem == ETIME ? "the server is too slow (DEBUGINFOD_TIMEOUT gives it more seconds)"
                            : strerror(problem);
}

const char *debuginfod_fetch(const struct symbol_context *context, struct module *module,
                             const struct build_id *id, enum debuginfod_file kind)
{
    if (context->options->no_debuginfod || !id->size || !has_servers())
        return NULL;
    struct answer key = {.id = *id, .kind = kind};
    struct answer *answer = registry_intern(&context->debuginfod->answers, &key,
                                            offsetof(struct answer, problem), sizeof key);
    if (!answer->path && !answer->problem)
        ask(context, module, answer);
    if (answer->path)
        return profile_copy_text(context->profile, answer->path);
    context_refuse(context, module, "debuginfod", describe(answer->problem));
    if (answer->problem != ENOENT)
        notes_add(
            &context->profile->notes,
            (struct note){
                "debuginfod",
                profile_format(context->profile,
                               "some names may be missing: %s; --no-debuginfod does without it",
                               describe(answer->problem)),
                NULL, true});
    return NULL;
}
