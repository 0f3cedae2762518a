// A fingerprint of what a thread or a team computed, to tell sharing work from repeating it.
//
// It is a MinHash of the values that were read, and of the addresses of the
// device data that was touched. Two that did nearly the same agree in nearly every slot.
#ifndef OFFLAB_INSPECT_SKETCH_H
#define OFFLAB_INSPECT_SKETCH_H

#include "inspect/core/util.h"
#include <string.h>

enum { SKETCH_SLOTS = 32 };

typedef struct {
  uint32_t highest[SKETCH_SLOTS];
} Sketch;

static inline void sketch_add(Sketch *sketch, const void *pc, uint64_t value) {
  uint64_t hash = mix((uintptr_t)pc % 4096, value); // the rest of `pc` differs from run to run
  uint32_t *slot = &sketch->highest[hash % SKETCH_SLOTS];
  *slot = MAX(*slot, (uint32_t)(hash >> 32));
}

// Pointers are left out, because they differ from run to run.
static inline void sketch_value(Sketch *sketch, const void *pc, const char *address, size_t bytes) {
  uint64_t value = 0;
  memcpy(&value, address, MIN(bytes, sizeof value));
  if (value >> 40 == 0 || value >> 48 != 0)
    sketch_add(sketch, pc, value);
}

static inline void sketch_merge(Sketch *sketch, const Sketch *other) {
  for (int i = 0; i < SKETCH_SLOTS; i++)
    sketch->highest[i] = MAX(sketch->highest[i], other->highest[i]);
}

// An empty slot counts as a difference, so a few instructions are never alike.
static inline bool sketches_alike(const Sketch *a, const Sketch *b) {
  int different = 0;
  for (int i = 0; i < SKETCH_SLOTS; i++)
    different += a->highest[i] != b->highest[i] || a->highest[i] == 0;
  return different <= 3;
}

#endif
