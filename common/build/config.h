// The settings that CMake wrote: `key=value` lines, with a key repeated for each item of a list.
#ifndef OFFLAB_CONFIG_H
#define OFFLAB_CONFIG_H

#include "base/words.h"

// The folder above the one that this program is in.
const char *offlab_build_dir(void);
// Adds the settings of a file in the build folder.
void offlab_config_load(const char *name);
OfflabWords offlab_config_list(const char *key);
const char *offlab_config(const char *key); // "" if it is not set

#endif
