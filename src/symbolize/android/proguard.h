/* Gives Java methods back the names that ProGuard or R8 shortened. */
#ifndef FLAMEFOLD_SYMBOLIZE_ANDROID_PROGUARD_H
#define FLAMEFOLD_SYMBOLIZE_ANDROID_PROGUARD_H

#include "aggregate/model/profile.h"

/* Renames the profile's Java frames by a mapping.txt. An error gives the line, not the file. */
bool proguard_apply(struct profile *profile, struct span mapping, struct error *err);

#endif
