#include "tests/support/repository.h"

#include <stdlib.h>
#include <unistd.h>

void enter_repository(void)
{
    static const char *const inherited[] = {"GIT_DIR",         "GIT_WORK_TREE",  "GIT_INDEX_FILE",
                                            "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "GITHUB_ACTIONS",
                                            "GITLAB_CI"};
    enter_scratch();
    need_program("git");
    for (size_t i = 0; i < COUNT_OF(inherited); i++)
        unsetenv(inherited[i]);
    write_file(".gitconfig", "[user]\nname = test\nemail = test@example.com\n"
                             "[init]\ndefaultBranch = main\n[protocol \"file\"]\nallow = always\n");
    write_file(".bin/commit", "#!/bin/sh\ngit add -A && git commit -q --allow-empty -m \"$1\"\n");
    must_run("chmod +x .bin/commit && mkdir tmp && git init -q repo");
    setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
    setenv("TMPDIR", text("%s/tmp", getenv("HOME")), 1);
    cr_assert_eq(chdir("repo"), 0);
}

/* Wall time is left out, since a busy machine could move it by any amount. */
void set_up_phases(int threshold)
{
    need_recorder("builtin");
    must_run("gcc -O2 -g -fno-omit-frame-pointer $ROOT/tests/programs/phases.c -o ~/phases");
    write_file("flamefold.ini",
               text("threshold = %d\ngate-wall = 100000\ncall-graph = fp\n"
                    "[build]\ncommand = git log -1 --format=%%s >>~/builds && test ! -e broken\n"
                    "[bench phases]\ncommand = read a b c <load; exec ~/phases $a $b $c\n",
                    threshold));
}
