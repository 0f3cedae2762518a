// Five small problems in one. `size.part` picks the routine; `size.m` is its parameter k.
#include "bughunt.h"
#include "offlab/lab.h"
#include <float.h>
#include <string.h>

enum { TABLES = 256 };
enum { AMPLIFY, CORRELATE, MIX, ECHO, SMOOTH };
enum {
  Y,
  X,
  MOST_CHANNELS = 4
}; // `mix` has its channels from X on; `smooth` has its scratch there

static void describe(OfflabCase *c) {
  static const char *const channels[MOST_CHANNELS] = {"channels[0]", "channels[1]", "channels[2]",
                                                      "channels[3]"};
  size_t n = c->size.n;
  c->arrays[Y] = (OfflabArray){"y", OFFLAB_F32, OFFLAB_INOUT, n};
  c->arrays[X] = (OfflabArray){"x", OFFLAB_F32, OFFLAB_IN, n};
  if (c->size.part == CORRELATE) {
    c->arrays[Y] = (OfflabArray){"the returned sum", OFFLAB_F64, OFFLAB_RETURNED, 1};
  } else if (c->size.part == MIX) {
    c->arrays[Y].role = OFFLAB_OUT;
    for (size_t i = 0; i < c->size.m; i++)
      c->arrays[X + i] = (OfflabArray){channels[i], OFFLAB_F32, OFFLAB_IN, n};
  } else if (c->size.part == ECHO) {
    c->arrays[X].count = n + TAPS - 1;
  } else if (c->size.part == SMOOTH) {
    c->arrays[X] = (OfflabArray){"scratch", OFFLAB_F32, OFFLAB_SCRATCH, n};
  }
}

static void generate(OfflabCase *c) {
  for (int i = 0; c->arrays[i].name; i++)
    if (c->arrays[i].role == OFFLAB_IN || c->arrays[i].role == OFFLAB_INOUT)
      offlab_fill_signed(c, i, 0.5, 1);
}

static void serial_amplify(int n, int k, const float *x, float *y) {
#pragma omp parallel for
  for (int i = k; i < n - k; i++)
    y[i] = 2 * x[i];
}

static double serial_correlate(int n, int k, const float *x) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n - k; i++)
    sum += (double)x[i] * x[i + k];
  return sum;
}

static void serial_mix(int n, int k, float **channels, float *y) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int c = 0; c < k; c++)
      sum += channels[c][i];
    y[i] = sum / (float)k;
  }
}

static void serial_echo(int n, int k, const float *x, float *y) {
  for (int pass = 0; pass < k; pass++) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      for (int t = 0; t < TAPS; t++)
        y[i] += x[i + t] / (float)(1 + pass + t);
  }
}

static void serial_smooth(int n, int k, float *y, float *scratch) {
  for (int step = 0; step < k; step++) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      scratch[i] = (y[i - (i > 0)] + 2 * y[i] + y[i + (i < n - 1)]) / 4;
    memcpy(y, scratch, n * sizeof *y);
  }
}

typedef struct {
  void (*amplify)(int, int, const float *, float *);
  double (*correlate)(int, int, const float *);
  void (*mix)(int, int, float **, float *);
  void (*echo)(int, int, const float *, float *);
  void (*smooth)(int, int, float *, float *);
} Library;

static void call_part(OfflabCase *c, Library library) {
  int n = (int)c->size.n, k = (int)c->size.m;
  float *x = c->arrays[X].data, *y = c->arrays[Y].data;
  // Each call has a table at a new address. LLVM 19 leaves it mapped after a valid deep copy, and
  // that must not spoil the next call.
  static float *tables[TABLES][MOST_CHANNELS];
  static size_t calls;
  float **channels = tables[calls++ % TABLES];
  for (int i = 0; i < MOST_CHANNELS; i++)
    channels[i] = c->arrays[X + i].data;
  if (c->size.part == AMPLIFY)
    library.amplify(n, k, x, y);
  else if (c->size.part == CORRELATE)
    *(double *)c->arrays[Y].data = library.correlate(n, k, x);
  else if (c->size.part == MIX)
    library.mix(n, k, channels, y);
  else if (c->size.part == ECHO)
    library.echo(n, k, x, y);
  else
    library.smooth(n, k, y, x);
}

static void reference(OfflabCase *c) {
  call_part(c, (Library){serial_amplify, serial_correlate, serial_mix, serial_echo, serial_smooth});
}

void offlab_call(OfflabCase *c) {
  call_part(c, (Library){amplify, correlate, mix, echo, smooth});
}

static void expect(OfflabCase *c) {
  double n = (double)c->size.n, k = (double)c->size.m;
  size_t terms = TAPS * c->size.m + 1;
  // The tolerance; then, for each sample, the floats sent, fetched and touched, and the flops.
  const struct {
    double tolerance;
    size_t to, from;
    double touched, flops;
  } parts[] =
      {
          [AMPLIFY] = {0, 2, 1, 2, 1}, // sending y as well is one way to keep its ends
          [CORRELATE] = {offlab_sum_tolerance(OFFLAB_F64, c->size.n, n), 1, 0, 1, 2},
          [MIX] = {offlab_sum_tolerance(OFFLAB_F32, c->size.m, 1), c->size.m, 1, k + 1, k},
          [ECHO] = {offlab_sum_tolerance(OFFLAB_F32, terms, (double)terms), 2, 1, 3 * k,
                    2 * TAPS * k},
          [SMOOTH] = {4 * FLT_EPSILON * k, 1, 1, 2 * k, 4 * k},
      },
    *part = &parts[c->size.part];
  size_t signal = c->size.n * sizeof(float);
  c->arrays[Y].absolute = part->tolerance;
  c->budget = (OfflabBudget){part->to * signal, part->from * signal, .spare = signal};
  c->bytes = part->touched * (double)signal;
  c->flops = part->flops * n;
}

const OfflabLab offlab_lab = {
    .size_names = {"n", "k"},
    .parts = {"amplify", "correlate", "mix", "echo", "smooth"},
    .sizes = {{OFFLAB_SMALL, 1, 0, .part = AMPLIFY},
              {OFFLAB_SMALL, 7, 2, .part = AMPLIFY},
              {OFFLAB_SMALL, 6, 3, .part = AMPLIFY},
              {OFFLAB_SPREAD, 4099, 100, .part = AMPLIFY},
              {OFFLAB_LARGE, 1048583, 29, .part = AMPLIFY},
              {OFFLAB_GPU, 1 << 26, 32, .part = AMPLIFY},
              {OFFLAB_BENCH, 1 << 28, 32, .part = AMPLIFY},
              {OFFLAB_SMALL, 1, 0, .part = CORRELATE},
              {OFFLAB_SMALL, 3, 3, .part = CORRELATE},
              {OFFLAB_SPREAD, 4099, 5, .part = CORRELATE},
              {OFFLAB_LARGE, 200003, 17, .part = CORRELATE},
              {OFFLAB_SMALL, 1, 1, .part = MIX},
              {OFFLAB_SMALL, 7, 2, .part = MIX},
              {OFFLAB_SPREAD, 4099, 3, .part = MIX},
              {OFFLAB_LARGE, 200003, 4, .part = MIX},
              {OFFLAB_SMALL, 1, 0, .part = ECHO},
              {OFFLAB_SMALL, 7, 3, .part = ECHO},
              {OFFLAB_SPREAD, 3001, 2, .part = ECHO},
              {OFFLAB_LARGE, 200003, 6, .part = ECHO},
              {OFFLAB_SMALL, 1, 0, .part = SMOOTH},
              {OFFLAB_SMALL, 7, 1, .part = SMOOTH},
              {OFFLAB_SMALL, 7, 2, .part = SMOOTH},
              {OFFLAB_SPREAD, 3001, 3, .part = SMOOTH},
              {OFFLAB_LARGE, 200003, 11, .part = SMOOTH}},
    .requires = OFFLAB_PRIVATE,
    .single_precision = true,
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
};
