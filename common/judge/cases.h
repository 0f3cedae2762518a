// A case's arrays in the judge's own memory: their inputs, and then the expected results.
#ifndef OFFLAB_CASES_H
#define OFFLAB_CASES_H

#include "base/text.h"
#include "offlab/lab.h"

// Arrays with more elements than this are filled and compared on every core.
enum { OFFLAB_PARALLEL_FROM = 1 << 22 };

OfflabCase offlab_case_new(const OfflabLab *lab, OfflabSize size);
// Poisons outputs and scratch, and generates the rest from `seed`.
void offlab_case_generate(const OfflabLab *lab, OfflabCase *c, uint64_t seed);
// Runs the reference on `threads` threads, and returns its time in seconds.
double offlab_case_solve(const OfflabLab *lab, OfflabCase *c, int threads);
void offlab_case_free(OfflabCase *c);

int offlab_array_count(const OfflabCase *c);
size_t offlab_type_size(OfflabType type);
size_t offlab_array_bytes(const OfflabArray *array);
double offlab_element(const OfflabArray *array, size_t i);
bool offlab_is_poison(const OfflabArray *array, size_t i);
void offlab_copy(void *to, const void *from, size_t bytes);

OfflabLabel offlab_size_label(const OfflabLab *lab, OfflabSize size); // "rows = 3, cols = 5"
uint64_t offlab_mix(uint64_t x);                                      // a 64-bit hash

#endif
