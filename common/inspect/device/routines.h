// The omp_target_* routines.
#ifndef OFFLAB_INSPECT_ROUTINES_H
#define OFFLAB_INSPECT_ROUTINES_H

#include "inspect/device/block.h"

// Returns each block from omp_target_alloc that is not freed, once, and then NULL.
Block *take_live_allocation(void);

#endif
