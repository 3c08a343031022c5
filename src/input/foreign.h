/* Files that people take for profiles. */
#ifndef FLAMEFOLD_INPUT_FOREIGN_H
#define FLAMEFOLD_INPUT_FOREIGN_H

#include "aggregate/base/span.h"

/* In the first tag of our own differential graphs. */
#define DIFFERENTIAL_MARK "difference \" data-palette="

/* What the file is, as a phrase for an error; NULL if it is nothing that we can name. */
const char *foreign_describe(struct span bytes);

#endif
