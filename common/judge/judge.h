// The judge decides whether one answer to one lab is right. It holds the reference and no student
// code. main.c shows the order of the stages.
#ifndef OFFLAB_JUDGE_H
#define OFFLAB_JUDGE_H

#include "judge/compare.h"
#include "judge/session.h"

enum { OFFLAB_MAX_SWEEP = 16 };

typedef struct {
  const char *source, *name; // the answer's path, and what to call it
  const char *device, *color, *json_out, *versus, *pictures;
  uint64_t seed;
  double timeout;
  int repeat;
  bool quiet, timing, sweep, bench, gpu_only;
  OfflabSite site;
} OfflabOptions;

typedef struct {
  OfflabSize size;
  double serial, all_core, total, startup; // seconds
  double bytes, flops;
  OfflabLedger ledger; // of the repetition with the median total
} OfflabTiming;

typedef struct {
  OfflabSize size;
  double bytes, serial, kernel, total;
} OfflabSweepPoint;

typedef struct {
  const char *id; // the lab's
  OfflabOptions options;

  bool gpu, needs_full_teams;
  char device_name[128];
  const char *unavailable; // why the lab cannot run here, or NULL
  OfflabFindings findings;
  bool result_right, gpu_only_failure;
  bool part_passed[OFFLAB_MAX_PARTS];
  char output[2048];
  uint64_t calls; // so far; with the seed, it decides the next call's inputs

  OfflabLedger ledger; // of the largest case that ran
  size_t needed_bytes;

  bool measured;
  OfflabTiming timing;
  double ceiling_bytes, ceiling_flops; // a second
  double answer_seconds, reference_seconds;
  const char *basis; // of those two, or NULL
  OfflabSweepPoint sweep[OFFLAB_MAX_SWEEP];
  int sweep_count;
  OfflabArray pictures[OFFLAB_MAX_ARRAYS];
  int picture_count;
} OfflabCheck;

// options.c
OfflabOptions offlab_parse_options(int argc, char **argv);

// device.c
void offlab_choose_device(OfflabCheck *check);
OfflabDevice offlab_timed_device(const OfflabCheck *check);
void offlab_measure_ceiling(OfflabCheck *check);

// programs.c. The programs are ./verified, ./inspected and ./timed in the work folder.
bool offlab_build_for_cpu(OfflabCheck *check);
bool offlab_build_for_timing(OfflabCheck *check, const OfflabSite *site, const char *input);
// Copies the file that `--versus` names to a folder of its own, and builds it there.
OfflabSite offlab_build_reference(OfflabCheck *check);

// forbidden.c
void offlab_check_symbols(const char *object, const char *source, OfflabFindings *findings);
void offlab_check_reductions(const char *ast_dump, OfflabFindings *findings);

// trial.c: one call of the answer on fresh inputs, and what came of it.
typedef struct {
  uint64_t seed;
  OfflabCase solved;
  OfflabFindings findings;
  bool completed, right;
  OfflabFinding mismatch; // if it completed and is not right
} OfflabTrial;

void offlab_trial_generate(OfflabCheck *check, OfflabTrial *trial);
void offlab_trial_call(OfflabCheck *check, OfflabTrial *trial, OfflabSession *session);
// Adds a finding under the name that the student knows their file by, unless the lab waives it.
void offlab_add_finding(OfflabCheck *check, OfflabFindings *list, const OfflabFinding *finding);
void offlab_keep_output(OfflabCheck *check, const OfflabSession *session);

// stages.c
void offlab_check_on_cpu(OfflabCheck *check);
void offlab_check_on_gpu(OfflabCheck *check, OfflabSession *session);
// Whether every error, if any, has one of these codes.
bool offlab_only_errors(const OfflabFindings *findings, const char *codes);

// budget.c. It turns the inspection's first warning about copies into the error, if there is one.
void offlab_check_budget(const OfflabCase *solved, const OfflabLedger *ledger,
                         OfflabFindings *findings);

// measure.c and versus.c. A wrong result in any repetition fails the check.
void offlab_measure(OfflabCheck *check, OfflabSession *session);
void offlab_measure_versus(OfflabCheck *check);
OfflabSize offlab_timed_size(const OfflabCheck *check);
bool offlab_timed_call(OfflabCheck *check, OfflabTrial *trial, OfflabSession *session);
double offlab_median(double *values, int count); // sorts them
double offlab_transfer_seconds(const OfflabLedger *ledger);
int offlab_break_even(const OfflabCheck *check); // index into `sweep`, or -1

// pictures.c, report_text.c and report_json.c
void offlab_save_pictures(OfflabCheck *check, const OfflabCase *solved, const OfflabCase *actual);
void offlab_report_text(const OfflabCheck *check);
void offlab_report_json(const OfflabCheck *check, const char *path);

#endif
