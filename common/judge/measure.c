// Times the answer against the serial reference, at one size or over a sweep of sizes.
#include "judge/judge.h"
#include <math.h>
#include <omp.h>
#include <stdlib.h>

enum { REPETITIONS = 5, FEWEST_REPETITIONS = 3, PATIENCE_SECONDS = 8 };

static int ascending(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

double offlab_median(double *values, int count) {
  qsort(values, count, sizeof *values, ascending);
  return count ? values[(count - 1) / 2] : 0;
}

double offlab_transfer_seconds(const OfflabLedger *ledger) {
  return ledger->totals[OFFLAB_TO_DEVICE].seconds + ledger->totals[OFFLAB_FROM_DEVICE].seconds +
         ledger->totals[OFFLAB_ALLOCATION].seconds;
}

// The lab's first size for this use, or for the nearest smaller use that it has.
OfflabSize offlab_timed_size(const OfflabCheck *check) {
  OfflabUse wanted = check->gpu ? OFFLAB_GPU : OFFLAB_LARGE;
  if (check->gpu && check->options.bench)
    wanted = OFFLAB_BENCH;
  OfflabSize best = offlab_lab.sizes[0];
  for (int i = 0; i < OFFLAB_MAX_SIZES; i++)
    if (offlab_lab.sizes[i].use > best.use && offlab_lab.sizes[i].use <= wanted)
      best = offlab_lab.sizes[i];
  return best;
}

bool offlab_timed_call(OfflabCheck *check, OfflabTrial *trial, OfflabSession *session) {
  offlab_trial_call(check, trial, session);
  for (int i = 0; i < trial->findings.count; i++)
    offlab_add_finding(check, &check->findings, &trial->findings.items[i]);
  if (trial->completed && !trial->right)
    offlab_add_finding(check, &check->findings, &trial->mismatch);
  check->result_right &= trial->right;
  return trial->right;
}

// The first call warms up. The reference runs on one thread until that has taken a second, and
// after that, and in any case for the last repetition, on every core.
static bool time_size(OfflabCheck *check, OfflabSession *session, OfflabSize size,
                      OfflabTiming *t) {
  static OfflabTrial trial;
  static OfflabLedger ledgers[REPETITIONS];
  double serial[REPETITIONS + 1], all_core[REPETITIONS + 1], totals[REPETITIONS],
      sorted[REPETITIONS];
  int serials = 0, all_cores = 0, count = 0;
  double serial_spent = 0, first = 0, start = offlab_now();
  bool right = true, last = false;
  trial.solved = offlab_case_new(&offlab_lab, size);
  for (int i = 0; right && !last; i++) {
    last = i == REPETITIONS || (i >= FEWEST_REPETITIONS && offlab_now() - start > PATIENCE_SECONDS);
    offlab_trial_generate(check, &trial);
    offlab_session_load(session, &trial.solved);
    if (serial_spent < 1 && !last)
      serial_spent += serial[serials++] = offlab_case_solve(&offlab_lab, &trial.solved, 1);
    else
      all_core[all_cores++] = offlab_case_solve(&offlab_lab, &trial.solved, omp_get_max_threads());
    right = offlab_timed_call(check, &trial, session);
    if (i == 0) {
      first = session->seconds;
    } else {
      ledgers[count] = session->ledger;
      sorted[count] = totals[count] = session->seconds;
      count++;
    }
  }
  *t = (OfflabTiming){.size = size, .bytes = trial.solved.bytes, .flops = trial.solved.flops};
  t->serial = offlab_median(serial, serials);
  t->all_core = offlab_median(all_core, all_cores);
  t->total = offlab_median(sorted, count);
  t->startup = session->startup_seconds + fmax(0, first - t->total);
  for (int i = 0; i < count; i++)
    if (totals[i] == t->total)
      t->ledger = ledgers[i];
  check->ledger = t->ledger;
  check->needed_bytes = trial.solved.budget.to_device + trial.solved.budget.from_device;
  offlab_case_free(&trial.solved);
  return right;
}

static OfflabSweepPoint point_of(const OfflabTiming *t) {
  return (OfflabSweepPoint){t->size, t->bytes, t->serial, t->ledger.totals[OFFLAB_KERNEL].seconds,
                            t->total};
}

// Each step down has a quarter of the elements, or an eighth with three dimensions.
static bool shrink(OfflabSize *size) {
  size_t *extents[] = {&size->n, &size->m, &size->k};
  int dimensions = offlab_lab.dimensions > 1 ? offlab_lab.dimensions : 1;
  bool usable = true;
  for (int i = 0; i < dimensions && i < 3; i++) {
    *extents[i] /= dimensions == 1 ? 4 : 2;
    usable &= *extents[i] >= (dimensions == 1 ? 64 : 8);
  }
  return usable;
}

static bool sweep(OfflabCheck *check, OfflabSession *session) {
  static OfflabTiming t;
  OfflabSize sizes[OFFLAB_MAX_SWEEP], size = offlab_timed_size(check);
  int count = 0;
  while (count < OFFLAB_MAX_SWEEP - 1 && shrink(&size))
    sizes[count++] = size;
  while (count-- > 0) {
    if (!time_size(check, session, sizes[count], &t))
      return false;
    check->sweep[check->sweep_count++] = point_of(&t);
  }
  return true;
}

int offlab_break_even(const OfflabCheck *check) {
  int from = check->sweep_count;
  while (from > 0 && check->sweep[from - 1].total < check->sweep[from - 1].serial)
    from--;
  return from < check->sweep_count ? from : -1;
}

void offlab_measure(OfflabCheck *check, OfflabSession *session) {
  if (check->options.sweep && !sweep(check, session))
    return;
  check->measured = time_size(check, session, offlab_timed_size(check), &check->timing);
  if (check->measured && check->options.sweep)
    check->sweep[check->sweep_count++] = point_of(&check->timing);
}
