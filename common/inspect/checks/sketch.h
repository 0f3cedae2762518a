// A fingerprint of what a thread or a team computed, to tell sharing work from repeating it.
//
// It has a MinHash of the values that were read. Setting up a team's memory can outweigh the rest
// in that, so a second one has only the places in device data that were touched. Two fibers that
// did nearly the same agree in nearly every slot of both.
#ifndef OFFLAB_INSPECT_SKETCH_H
#define OFFLAB_INSPECT_SKETCH_H

#include "inspect/core/util.h"
#include <string.h>

enum { SKETCH_SLOTS = 32, SKETCH_TOLERANCE = 3 };

typedef struct {
  uint32_t values[SKETCH_SLOTS], places[SKETCH_SLOTS];
} Sketch;

static inline void sketch_add(uint32_t *slots, const void *pc, uint64_t item) {
  uint64_t hash = mix((uintptr_t)pc % 4096, item); // the rest of `pc` differs from run to run
  slots[hash % SKETCH_SLOTS] = MAX(slots[hash % SKETCH_SLOTS], (uint32_t)(hash >> 32));
}

// Pointers are left out, because they too differ from run to run.
static inline void sketch_value(Sketch *sketch, const void *pc, const char *address, size_t bytes) {
  uint64_t value = 0;
  memcpy(&value, address, MIN(bytes, sizeof value));
  if (value >> 40 == 0 || value >> 48 != 0)
    sketch_add(sketch->values, pc, value);
}

static inline void sketch_merge(Sketch *sketch, const Sketch *other) {
  for (int i = 0; i < SKETCH_SLOTS; i++) {
    sketch->values[i] = MAX(sketch->values[i], other->values[i]);
    sketch->places[i] = MAX(sketch->places[i], other->places[i]);
  }
}

// A slot with no value counts as a difference, so a few instructions are never alike.
static inline bool sketches_alike(const Sketch *a, const Sketch *b) {
  int values = 0, places = 0;
  for (int i = 0; i < SKETCH_SLOTS; i++) {
    values += a->values[i] != b->values[i] || a->values[i] == 0;
    places += a->places[i] != b->places[i];
  }
  return values <= SKETCH_TOLERANCE && places <= SKETCH_TOLERANCE;
}

#endif
