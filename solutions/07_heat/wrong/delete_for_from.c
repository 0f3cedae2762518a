// `delete` frees the device's copy, and the result with it.
#include "heat.h"

// Both pointers point into mapped buffers, so the kernel gets their device addresses.
static void step(int rows, int cols, float alpha, const float *now, float *next) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 1; i < rows - 1; i++) {
    for (int j = 1; j < cols - 1; j++) {
      size_t at = (size_t)i * cols + j;
      float around = now[at - cols] + now[at + cols] + now[at - 1] + now[at + 1];
      next[at] = now[at] + alpha * (around - 4 * now[at]); // expect: result-lost
    }
  }
}

void heat_open(Plate *plate) {
  float *now = plate->now, *next = plate->next;
  size_t n = (size_t)plate->rows * plate->cols;
#pragma omp target enter data map(to : now[0 : n], next[0 : n])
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
  float *now = plate->now;
  size_t first = (size_t)row * plate->cols;
#pragma omp target update from(now[first : plate->cols])
}

void heat_close(Plate *plate) {
  float *now = plate->now, *next = plate->next;
  size_t n = (size_t)plate->rows * plate->cols;
#pragma omp target exit data map(delete : now[0 : n], next[0 : n])
}
