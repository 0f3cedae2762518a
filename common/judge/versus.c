// Times the answer and a reference answer alternately, on the same fresh inputs, verifying both.
#include "judge/judge.h"
#include <omp.h>

typedef enum { RESIDENT, KERNELS, END_TO_END } Basis;
static const char *const basis_names[] = {"resident", "kernels", "end-to-end"};

static double seconds_of(const OfflabSession *s, Basis basis) {
  return s->seconds - (basis == KERNELS ? offlab_transfer_seconds(&s->ledger) : 0);
}

static bool call_answer(OfflabCheck *check, OfflabTrial *trial, OfflabSession *s, Basis basis) {
  if (basis != RESIDENT)
    return offlab_timed_call(check, trial, s);
  offlab_trial_call(check, trial, s);
  return trial->right;
}

static void call_reference(OfflabCheck *check, OfflabTrial *trial, OfflabSession *s) {
  offlab_trial_call(check, trial, s);
  if (!trial->right)
    offlab_die("%s failed: %s\n%s%.500s", check->options.versus,
               trial->completed ? trial->mismatch.message : trial->findings.items[0].message,
               trial->completed ? trial->mismatch.detail : "", s->process.output);
}

// Every round has inputs of its own, so that no result is worth keeping from one call to the next.
static bool run_round(OfflabCheck *check, OfflabTrial *trial, OfflabSession *answer,
                      OfflabSession *reference, Basis basis) {
  bool reference_first = check->race.count % 2;
  offlab_trial_generate(check, trial);
  offlab_session_load(answer, &trial->solved);
  offlab_session_load(reference, &trial->solved);
  offlab_case_solve(&offlab_lab, &trial->solved, omp_get_max_threads());
  if (reference_first)
    call_reference(check, trial, reference);
  bool right = call_answer(check, trial, answer, basis);
  if (!reference_first)
    call_reference(check, trial, reference);
  return right;
}

// A ratio from the CPU device earns no marks, so it is not worth more than the fewest rounds.
// A benchmark has larger arrays and no student waiting, so it gets three times as long.
static bool goes_on(const OfflabCheck *check, double seconds) {
  return check->gpu ? offlab_race_goes_on(&check->race, seconds / (check->options.bench ? 3 : 1))
                    : check->race.count < OFFLAB_FEWEST_ROUNDS;
}

static bool race(OfflabCheck *check, const OfflabSite *reference_site, Basis basis) {
  static OfflabTrial trial;
  OfflabMode mode = basis == KERNELS ? OFFLAB_TIMING : OFFLAB_RACING;
  OfflabSession *answer =
      offlab_session_start(&check->options.site, "./timed", mode, offlab_timed_device(check));
  OfflabSession *reference =
      offlab_session_start(reference_site, "./timed", mode, offlab_timed_device(check));
  answer->request.resident = reference->request.resident = basis == RESIDENT;
  check->race.count = check->calls_timed_outside = 0;
  trial.solved = offlab_case_new(&offlab_lab, offlab_timed_size(check));
  bool right = run_round(check, &trial, answer, reference, basis); // warms both up
  double start = offlab_now();
  while (right && goes_on(check, offlab_now() - start)) {
    right = run_round(check, &trial, answer, reference, basis);
    offlab_race_add(&check->race,
                    (OfflabRound){seconds_of(answer, basis), seconds_of(reference, basis)});
    check->calls_timed_outside += answer->timed_outside + reference->timed_outside;
  }
  if (right) {
    check->basis = basis_names[basis];
    offlab_note_work(&check->timing, &trial.solved);
  }
  offlab_case_free(&trial.solved);
  offlab_session_end(answer);
  offlab_session_end(reference);
  return right;
}

// A right answer may depend on its maps really copying, say to finish on the host. It is then
// timed with its transfers, and the ledger takes them out again.
void offlab_measure_versus(OfflabCheck *check) {
  OfflabSite site = offlab_build_reference(check);
  if (offlab_lab.requires & OFFLAB_OVERLAP)
    race(check, &site, END_TO_END);
  else if (!race(check, &site, RESIDENT))
    race(check, &site, KERNELS);
}
