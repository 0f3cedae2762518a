#ifndef HISTOGRAM_H
#define HISTOGRAM_H

#include <stddef.h>

enum { HISTOGRAM_BINS = 256 };

// Sets bins[v] to how many of the `n` bytes of `data` equal v, for all HISTOGRAM_BINS values.
// What `bins` held before means nothing. `n` may be 0, and is below 2^32.
void histogram(size_t n, const unsigned char *data, unsigned *bins);

#endif
