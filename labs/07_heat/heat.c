#include "heat.h"

static void step(int rows, int cols, float alpha, const float *now, float *next) {
  // TODO: run this on the device, on the buffers that are already there.
  for (int i = 1; i < rows - 1; i++) {
    for (int j = 1; j < cols - 1; j++) {
      size_t at = (size_t)i * cols + j;
      float around = now[at - cols] + now[at + cols] + now[at - 1] + now[at + 1];
      next[at] = now[at] + alpha * (around - 4 * now[at]);
    }
  }
}

void heat_open(Plate *plate) {
  // TODO: put both buffers on the device, to stay there after this function returns.
  (void)plate;
}

void heat_step(Plate *plate, int steps) {
  for (int s = 0; s < steps; s++) {
    float *newest = plate->next;
    step(plate->rows, plate->cols, plate->alpha, plate->now, newest);
    plate->next = plate->now;
    plate->now = newest;
  }
}

void heat_peek(Plate *plate, int row) {
  // TODO: copy this one row of plate->now to the host.
  (void)plate;
  (void)row;
}

void heat_close(Plate *plate) {
  // TODO: bring plate->now back, and take both buffers off the device.
  (void)plate;
}
