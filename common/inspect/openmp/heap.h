// Memory that the program allocates: with malloc and its relatives, with OpenMP's allocators, and
// as threadprivate variables.
#ifndef OFFLAB_INSPECT_HEAP_H
#define OFFLAB_INSPECT_HEAP_H

#include "inspect/core/util.h"

// Zeroed memory that the runtime hands to code on the running fiber's side.
void *runtime_memory(size_t bytes);
// Memory on the running fiber's side, for a call at `caller`.
void *heap_allocate(size_t bytes, size_t alignment, const void *caller);
void *heap_resize(void *address, size_t bytes, const void *caller);
void heap_free(void *address);
// The size of the host allocation that starts at `address`, or 0 if none does.
size_t heap_size(const void *address);
// Whether `address` is in page-locked or managed memory, which a GPU can reach without a map.
bool heap_is_shared(const char *address);

#endif
