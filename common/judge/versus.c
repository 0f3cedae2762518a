// Times the answer and a reference answer alternately, on the same fresh inputs, verifying both.
#include "judge/judge.h"
#include <omp.h>

enum { REPETITIONS = 7 };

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

static bool race(OfflabCheck *check, const OfflabSite *reference_site, Basis basis) {
  static OfflabTrial trial;
  OfflabMode mode = basis == KERNELS ? OFFLAB_TIMING : OFFLAB_RACING;
  OfflabSession *answer =
      offlab_session_start(&check->options.site, "./timed", mode, offlab_timed_device(check));
  OfflabSession *reference =
      offlab_session_start(reference_site, "./timed", mode, offlab_timed_device(check));
  answer->request.resident = reference->request.resident = basis == RESIDENT;
  double answers[REPETITIONS + 1], references[REPETITIONS + 1];
  bool right = true;
  trial.solved = offlab_case_new(&offlab_lab, offlab_timed_size(check));
  for (int i = 0; right && i <= REPETITIONS; i++) {
    offlab_trial_generate(check, &trial);
    offlab_session_load(answer, &trial.solved);
    offlab_session_load(reference, &trial.solved);
    offlab_case_solve(&offlab_lab, &trial.solved, omp_get_max_threads());
    if (i % 2)
      call_reference(check, &trial, reference);
    right = call_answer(check, &trial, answer, basis);
    if (i % 2 == 0)
      call_reference(check, &trial, reference);
    answers[i] = seconds_of(answer, basis);
    references[i] = seconds_of(reference, basis);
  }
  if (right) { // the first call of each warmed up
    check->basis = basis_names[basis];
    check->answer_seconds = offlab_median(answers + 1, REPETITIONS);
    check->reference_seconds = offlab_median(references + 1, REPETITIONS);
    check->timing.size = trial.solved.size;
    check->timing.bytes = trial.solved.bytes;
    check->timing.flops = trial.solved.flops;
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
