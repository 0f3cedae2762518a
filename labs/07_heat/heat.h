#ifndef HEAT_H
#define HEAT_H

#include <stddef.h>

// A metal plate of `rows` by `cols` temperatures, row-major, at least 3 by 3. Its border never
// changes, and the caller has put it in both buffers. The inner points of `next` mean nothing.
typedef struct {
  int rows, cols;
  float alpha; // in (0, 0.25]
  float *now, *next;
} Plate;

// The caller opens a plate, steps and peeks any number of times, and closes it. In between it
// writes to neither buffer, and reads only rows that it has peeked at since the last step.

// Puts the plate on the device, where it stays until heat_close.
void heat_open(Plate *plate);

// Takes `steps` steps, 0 or more, on the device. One step sets every inner point of `next` to
//
//     centre + alpha * (north + south + west + east - 4 * centre)
//
// from the values in `now`, and then swaps the pointers `plate->now` and `plate->next`.
void heat_step(Plate *plate, int steps);

// Brings one whole row of `now` up to date on the host, and copies nothing else.
void heat_peek(Plate *plate, int row);

// Brings all of `now` back to the host, and releases both buffers from the device.
void heat_close(Plate *plate);

#endif
