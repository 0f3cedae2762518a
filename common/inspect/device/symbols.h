// The executable's symbol table, which says where its global arrays end.
#ifndef OFFLAB_INSPECT_SYMBOLS_H
#define OFFLAB_INSPECT_SYMBOLS_H

#include "inspect/core/util.h"

// The size of the global variable that starts at `address`, or 0 if none does.
size_t global_size(const void *address);

#endif
