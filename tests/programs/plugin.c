/* With -DPLUGIN it is ./plugin.so, and otherwise a program that loads that and is called back by
 * it. The plugin's code is then on the stack, but never at its leaf. */
#ifdef PLUGIN

int in_plugin(void (*callback)(long))
{
    callback(200);
    return 0;
}

#else

#include <dlfcn.h>
#include <sys/mman.h>

#include "spin.h"

SPINNER(before_loading)
SPINNER(called_back)

int main(void)
{
    /* These make the list of mappings slow to read. Neighbours differ, or they would be joined. */
    for (int i = 0; i < 20000; i++)
        mmap(NULL, 4096, i % 2 ? PROT_READ : PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    before_loading(100);
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    int (*enter)(void (*)(long)) = plugin ? dlsym(plugin, "in_plugin") : NULL;
    return !enter || enter(called_back) != 0;
}

#endif
