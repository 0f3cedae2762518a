#include "heat.h"
#include "offlab/lab.h"
#include <float.h>
#include <string.h>

// NOW and NEXT are named for what they are after the last step.
enum { ALPHA, SWAPPED, PEEKED, NOW, NEXT };
enum { PEEKS = 2, SPOTS = 7 };

static void describe(OfflabCase *c) {
  size_t cols = c->size.m, points = c->size.n * cols;
  c->arrays[ALPHA] = (OfflabArray){"alpha", OFFLAB_F32, OFFLAB_ARGUMENT, 1};
  c->arrays[SWAPPED] = (OfflabArray){"the number of swaps % 2", OFFLAB_I32, OFFLAB_RETURNED, 1};
  c->arrays[PEEKED] =
      (OfflabArray){"what heat_peek gave", OFFLAB_F32, OFFLAB_RETURNED, PEEKS * cols, cols};
  c->arrays[NOW] = (OfflabArray){"now", OFFLAB_F32, OFFLAB_INOUT, points, cols, .picture = true};
  c->arrays[NEXT] = (OfflabArray){"next", OFFLAB_F32, OFFLAB_CONSUMED, points, cols};
}

static Plate new_plate(const OfflabCase *c) {
  bool odd = c->size.k % 2;
  return (Plate){(int)c->size.n, (int)c->size.m, *(float *)c->arrays[ALPHA].data,
                 c->arrays[odd ? NEXT : NOW].data, c->arrays[odd ? NOW : NEXT].data};
}

// Hot rings on a plate that is warmer to the left. The grain makes every step change every point.
static void generate(OfflabCase *c) {
  double spots[SPOTS][2];
  for (int s = 0; s < SPOTS; s++)
    for (int axis = 0; axis < 2; axis++)
      spots[s][axis] = offlab_uniform(c, 0.1, 0.9) * (double)(axis ? c->size.m : c->size.n);
  offlab_fill(c, ALPHA, 0.15, 0.25);
  offlab_fill(c, c->size.k % 2 ? NEXT : NOW, 0, 0.2);
  Plate p = new_plate(c);
#pragma omp parallel for
  for (int i = 0; i < p.rows; i++) {
    for (int j = 0; j < p.cols; j++) {
      double heat = 0.3 * (p.cols - j) / p.cols, radius = 0.12 * p.rows;
      for (int s = 0; s < SPOTS; s++) {
        double y = i - spots[s][0], x = j - spots[s][1], squared = x * x + y * y;
        heat = squared < radius * radius && 2 * squared > radius * radius ? 0.8 : heat;
      }
      size_t at = (size_t)i * p.cols + j;
      p.now[at] += (float)heat;
      p.next[at] = i == 0 || j == 0 || i == p.rows - 1 || j == p.cols - 1 ? p.now[at] : -1;
    }
  }
}

static void serial_steps(Plate *plate, int steps) {
  for (int s = 0; s < steps; s++) {
    const Plate p = *plate;
#pragma omp parallel for firstprivate(p)
    for (int i = 1; i < p.rows - 1; i++) {
      const float *at = p.now + (size_t)i * p.cols;
      float *next = p.next + (size_t)i * p.cols;
      for (int j = 1; j < p.cols - 1; j++)
        next[j] =
            at[j] + p.alpha * (at[j - p.cols] + at[j + p.cols] + at[j - 1] + at[j + 1] - 4 * at[j]);
    }
    plate->now = p.next;
    plate->next = p.now;
  }
}

// Takes the steps in three runs, and peeks at a different inner row after each of the first two.
static void simulate(OfflabCase *c, Plate *plate, void (*step)(Plate *, int),
                     void (*peek)(Plate *, int)) {
  const float *first = plate->now;
  int steps = (int)c->size.k, run = (steps + 1) / 3;
  size_t cols = c->size.m;
  for (size_t p = 0; p < PEEKS; p++) {
    size_t row = 1 + (c->size.n - 2) * (p + 1) / 3;
    step(plate, run);
    if (peek)
      peek(plate, (int)row);
    memcpy((float *)c->arrays[PEEKED].data + p * cols, plate->now + row * cols,
           cols * sizeof(float));
  }
  step(plate, steps - PEEKS * run);
  *(int *)c->arrays[SWAPPED].data = plate->now != first;
}

static void reference(OfflabCase *c) {
  Plate plate = new_plate(c);
  simulate(c, &plate, serial_steps, NULL);
}

static void expect(OfflabCase *c) {
  size_t plate = c->arrays[NOW].count * sizeof(float),
         rows = c->arrays[PEEKED].count * sizeof(float);
  double steps = (double)c->size.k, inner = (double)((c->size.n - 2) * (c->size.m - 2));
  // A step averages values below 1: it adds a few roundings, and never amplifies earlier ones.
  c->arrays[NOW].absolute = c->arrays[PEEKED].absolute = 8 * FLT_EPSILON * steps;
  c->budget = (OfflabBudget){.to_device = 2 * plate, .from_device = plate + rows};
  c->bytes = 2.0 * sizeof(float) * inner * steps;
  c->flops = 7 * inner * steps;
}

void offlab_call(OfflabCase *c) {
  Plate plate = new_plate(c);
  heat_open(&plate);
  simulate(c, &plate, heat_step, heat_peek);
  heat_close(&plate);
}

const OfflabLab offlab_lab = {
    .size_names = {"rows", "cols", "steps"},
    .dimensions = 2,
    .sizes = {{OFFLAB_SMALL, 3, 3, 0},
              {OFFLAB_SMALL, 3, 3, 1},
              {OFFLAB_SMALL, 3, 7, 2},
              {OFFLAB_SMALL, 7, 4, 3},
              {OFFLAB_SMALL, 12, 12, 3},
              {OFFLAB_SMALL, 13, 17, 8},
              {OFFLAB_SPREAD, 83, 61, 3},
              {OFFLAB_LARGE, 401, 601, 41},
              {OFFLAB_GPU, 4096, 4096, 40},
              {OFFLAB_BENCH, 16384, 16384, 10}},
    .single_precision = true,
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
};
