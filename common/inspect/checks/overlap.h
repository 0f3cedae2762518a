// Whether copies and kernels could be in flight together, going by their dependences.
#ifndef OFFLAB_INSPECT_OVERLAP_H
#define OFFLAB_INSPECT_OVERLAP_H

#include "inspect/core/site.h"

// The running fiber has made a copy, or with no bytes, has run a kernel.
void overlap_note(size_t bytes);
// Device memory has been allocated, or freed.
void overlap_note_allocated(size_t bytes, Site *site);
void overlap_note_freed(size_t bytes);
void overlap_check(Site *kernel);
void overlap_forget(void);

#endif
