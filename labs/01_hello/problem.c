#include "hello.h"
#include "offlab/lab.h"
#include <omp.h>

enum { QUESTION, ANSWER, ON_DEVICE, COUNTS };
enum { DEVICES, REAL_DEVICES, TEAMS, THREADS, COUNT_FIELDS };

static void describe(OfflabCase *c) {
  c->arrays[QUESTION] = (OfflabArray){"question", OFFLAB_I32, OFFLAB_ARGUMENT, 1};
  c->arrays[ANSWER] = (OfflabArray){"answer", OFFLAB_I32, OFFLAB_RETURNED, 1};
  c->arrays[ON_DEVICE] = (OfflabArray){"on_device", OFFLAB_I32, OFFLAB_RETURNED, 1};
  c->arrays[COUNTS] =
      (OfflabArray){"counts", OFFLAB_I32, OFFLAB_RETURNED, COUNT_FIELDS, .unchecked = true};
}

static void generate(OfflabCase *c) {
  offlab_fill(c, QUESTION, 1, 1e6);
}

static void reference(OfflabCase *c) {
  *(int *)c->arrays[ANSWER].data = 2 * *(int *)c->arrays[QUESTION].data + 1;
  *(int *)c->arrays[ON_DEVICE].data = 1;
}

static void expect(OfflabCase *c) {
  c->budget.from_device = 4 * sizeof(int);
}

// The numbers of teams and threads are the device's choice.
static const char *accept(const OfflabCase *solved, const OfflabCase *actual) {
  (void)solved;
  const int *counts = actual->arrays[COUNTS].data;
  if (counts[DEVICES] != counts[REAL_DEVICES])
    return "`devices` is not the number of devices";
  if (counts[TEAMS] < 1 || counts[THREADS] < 1)
    return "`teams` and `threads` must each be at least 1";
  return NULL;
}

void offlab_call(OfflabCase *c) {
  Greeting greeting = hello(*(int *)c->arrays[QUESTION].data);
  *(int *)c->arrays[ANSWER].data = greeting.answer;
  *(int *)c->arrays[ON_DEVICE].data = greeting.on_device;
  int *counts = c->arrays[COUNTS].data;
  counts[DEVICES] = greeting.devices;
  counts[REAL_DEVICES] = omp_get_num_devices();
  counts[TEAMS] = greeting.teams;
  counts[THREADS] = greeting.threads;
}

const OfflabLab offlab_lab = {
    .sizes = {{OFFLAB_SMALL}, {OFFLAB_SPREAD}, {OFFLAB_LARGE}},
    .waives = OFFLAB_NOT_PARALLEL | OFFLAB_HOST_COMPUTE | OFFLAB_EXCESS_TRANSFER,
    .describe = describe,
    .generate = generate,
    .reference = reference,
    .expect = expect,
    .accept = accept,
};
