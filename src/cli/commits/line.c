#include "src/cli/commits/line.h"

#include <stdlib.h>

#include "src/git/repository.h"

bool line_extend(struct line *line, const struct git *git, const char *range, struct error *err)
{
    struct git_log log = {0};
    bool ok = repository_first_parents(git, range, &log, err);
    for (size_t i = 0; i < log.count; i++)
        ARRAY_PUSH(*line, (struct commit){log.items[i].id, log.items[i].date, log.items[i].text});
    free(log.items);
    return ok;
}
