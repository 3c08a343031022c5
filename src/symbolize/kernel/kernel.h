/* Names for kernel addresses, only ever from the kernel that was recorded. A zeroed struct is ready
 * for use. */
#ifndef FLAMEFOLD_SYMBOLIZE_KERNEL_KERNEL_H
#define FLAMEFOLD_SYMBOLIZE_KERNEL_KERNEL_H

#include "src/symbolize/binaries/binary.h"
#include "src/symbolize/binaries/context.h"
#include "src/symbolize/processes/maps.h"

struct kernel {
    struct mapping image;       /* The recorded one; its `binary` is NULL until it is seen. */
    struct span reference_name; /* Of the symbol that was at `image.offset`; may be empty. */
    bool searched;
    const struct kallsyms *kallsyms; /* The recording's own, one that the process holds, or NULL. */
    const char *source;              /* Where that came from. */
    struct kallsyms embedded;
    uint64_t reference;                    /* Where `kallsyms` has that symbol. */
    struct image *vmlinux, *vmlinux_debug; /* Or NULL. */
    uint64_t vmlinux_reference;
};

void kernel_set_image(struct kernel *kernel, struct binary *binary, const struct mmap_record *mmap);

/* Takes the kallsyms text that a recording holds. */
void kernel_embed(struct kernel *kernel, const struct symbol_context *context, struct span text);

/* For both of these, the image's binary must have its module and build id by now. */

/* The name that kallsyms has for an address in the image or in a module. NULL if it has none, or if
 * a vmlinux is to be asked instead. */
const char *kernel_name(struct kernel *kernel, const struct symbol_context *context,
                        const struct mapping *mapping, uint64_t address);

/* The vmlinux, or NULL, and where an address of the image lies in it. */
struct image *kernel_vmlinux(struct kernel *kernel, const struct symbol_context *context,
                             uint64_t address, uint64_t *linked);

void kernel_free(struct kernel *kernel);

#endif
