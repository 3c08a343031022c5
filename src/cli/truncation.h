/* Files are read by mapping them, and the kernel sends SIGBUS for a page that has been cut off. */
#ifndef FLAMEFOLD_CLI_TRUNCATION_H
#define FLAMEFOLD_CLI_TRUNCATION_H

/* From now on that ends the program as any unusable input does, with a message that names the file.
 */
void truncation_catch(void);

#endif
