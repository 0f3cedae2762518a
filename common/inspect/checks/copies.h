// Copies between host and device, with what they do to the bytes' states.
#ifndef OFFLAB_INSPECT_COPIES_H
#define OFFLAB_INSPECT_COPIES_H

#include "inspect/device/mapping.h"

typedef struct {
  Mapping *mapping;
  char *host;
  size_t bytes;
  Site *site;
  enum { BY_NEW_MAP, BY_MAP, BY_UPDATE } cause;
} Copy;

void copy_to_device(const Copy *copy);
void copy_from_device(const Copy *copy);
// Fills a firstprivate array or struct.
void copy_private(Block *block, const char *host, Site *site);
// Call just before a mapping is removed.
void copies_unmapping(Mapping *mapping, Site *site, bool by_kernel);
// Looks for the wrong one of two swapped buffers having come back.
void copies_finish(void);

typedef struct {
  int device;
  char *address;
} Place;

// omp_target_memcpy.
void copy_between(Place to, Place from, size_t bytes, Site *site);

#endif
