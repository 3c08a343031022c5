/* Names for kernel addresses, only ever from the kernel that was recorded. All zeros is a start. */
#ifndef FLAMEFOLD_SYMBOLIZE_KERNEL_H
#define FLAMEFOLD_SYMBOLIZE_KERNEL_H

#include "src/symbolize/binary.h"
#include "src/symbolize/context.h"
#include "src/symbolize/kallsyms.h"
#include "src/symbolize/maps.h"

struct kernel {
    struct mapping image; /* The recorded one; its `binary` is NULL until it is seen. */
    bool searched;
    const char *source; /* Where `kallsyms` came from; NULL if there is none. */
    struct kallsyms kallsyms;
    uint64_t reference; /* Where `kallsyms` has the symbol that the mapping is named after. */
};

/* Takes the kallsyms text that a recording holds. */
void kernel_embed(struct kernel *kernel, const struct symbol_context *context, struct span text);

/* The name of an address in the image or in a module, or NULL. The image's binary must have its
 * module and build id by now. */
const char *kernel_name(struct kernel *kernel, const struct symbol_context *context,
                        const struct mapping *mapping, uint64_t address);

void kernel_free(struct kernel *kernel);

#endif
