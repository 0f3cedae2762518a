// check-LAB: builds an answer, inspects and verifies it on the CPU device, verifies it on the GPU
// if there is one, times it, and reports. It stops at the first stage that fails.
#include "build/config.h"
#include "build/ending.h"
#include "judge/estimate.h"
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

enum { UNAVAILABLE = 77, MOST_ATTEMPTS = 4, MOST_TRIES = 2 };

// An answer that only copies too much is still timed: its times are the lesson.
static bool worth_running_on(const OfflabCheck *check) {
  return !check->incomplete && offlab_only_errors(&check->findings, "excess-transfer");
}

static bool wants_pinned(const OfflabCheck *check) {
  return check->options.pinned && check->gpu && !check->unavailable && worth_running_on(check) &&
         offlab_has_pageable_arrays();
}

static char *errors_of(const OfflabFindings *findings) {
  char text[4096] = "";
  for (const OfflabFinding *f = findings->items; f < findings->items + findings->count; f++)
    if (f->severity == OFFLAB_ERROR)
      offlab_append(text, sizeof text, " %s:%d(%s)", f->code, f->line, f->variable);
  return offlab_format("[%s ]", text);
}

static void check_repeatedly(OfflabCheck *check) {
  static OfflabFindings after_build;
  after_build = check->findings;
  offlab_check_on_cpu(check);
  char *first = errors_of(&check->findings);
  for (int run = 2; run <= check->options.repeat; run++) {
    check->findings = after_build;
    offlab_check_on_cpu(check); // on new inputs
    char *errors = errors_of(&check->findings);
    if (strcmp(errors, first) != 0)
      offlab_die("the verdict is not repeatable: run 1 found %s, and run %d found %s", first, run,
                 errors);
    free(errors);
  }
  free(first);
}

static void run_on_timed_device(OfflabCheck *check) {
  const OfflabOptions *o = &check->options;
  bool own_build = check->gpu || o->versus;
  if (own_build && !offlab_build_for_timing(check, &o->site, o->source))
    return;
  if (check->gpu || o->timing) {
    OfflabSession *session = offlab_session_start(&o->site, own_build ? "./timed" : "./verified",
                                                  OFFLAB_TIMING, offlab_timed_device(check));
    if (check->gpu)
      offlab_check_on_gpu(check, session);
    if (o->timing && worth_running_on(check))
      offlab_measure(check, session);
    offlab_session_end(session);
  }
  if (o->versus && worth_running_on(check))
    offlab_measure_versus(check);
  if (check->measured || (check->basis && o->bench) || wants_pinned(check))
    offlab_measure_ceiling(check);
}

static const OfflabFinding *libomp_assertion(const OfflabFindings *findings) {
  for (const OfflabFinding *f = findings->items; f < findings->items + findings->count; f++)
    if (f->severity == OFFLAB_ERROR && offlab_starts_with(f->detail, OFFLAB_LIBOMP_ASSERTION))
      return f;
  return NULL;
}

// Rarely, libomp trips over its own helper threads in a program that uses `nowait`.
// That is not the answer's fault, unless it happens every time.
static void run_patiently(OfflabCheck *check) {
  static OfflabCheck before;
  before = *check;
  run_on_timed_device(check);
  const OfflabFinding *fault;
  for (int i = 1; i < MOST_ATTEMPTS && (fault = libomp_assertion(&check->findings)); i++) {
    OfflabFinding note = offlab_finding("crash", OFFLAB_NOTE,
                                        "LLVM's runtime failed by itself, so a run was repeated");
    OFFLAB_SET(note.detail, "%s", fault->detail);
    *check = before;
    offlab_add_finding(check, &check->findings, &note);
    run_on_timed_device(check);
  }
}

static void run_on_gpu_only(OfflabCheck *check) {
  check->result_right = true;
  memset(check->part_passed, true, sizeof check->part_passed);
  run_patiently(check);
}

static void run_stages(OfflabCheck *check) {
  if (offlab_build_for_cpu(check))
    check_repeatedly(check);
  offlab_cancel_verified();
  if (!worth_running_on(check)) {
    check->gpu = false; // it never gets that far
    OFFLAB_SET(check->device_name, "CPU device");
    return;
  }
  run_patiently(check);
  check->gpu_only_failure = check->gpu && !worth_running_on(check);
}

static const char *missing_library(const OfflabCheck *check) {
  const char *missing = offlab_config("lab_cpu_missing");
  if (!*missing && check->gpu)
    missing = offlab_config("lab_gpu_missing");
  return *missing ? missing : NULL;
}

static const char *excuse_for_decoy(void) {
  if (offlab_lab.waives & OFFLAB_HOST_COMPUTE)
    return "the lab allows the host to do the work";
  return offlab_largest_n(OFFLAB_GPU) > offlab_largest_n(OFFLAB_SPREAD)
             ? NULL
             : "the lab has no size above those that are inspected";
}

static void run_once(OfflabCheck *check) {
  offlab_choose_device(check);
  check->unavailable = missing_library(check);
  if (!check->unavailable && check->options.gpu_only)
    run_on_gpu_only(check);
  else if (!check->unavailable)
    run_stages(check);
  if (check->options.decoy && !check->unavailable && worth_running_on(check))
    check->unavailable = excuse_for_decoy();
}

// What was found while the machine interfered means nothing, so none of it is kept.
static void run_undisturbed(OfflabCheck *check) {
  static OfflabCheck fresh;
  fresh = *check;
  const char *interruption = NULL;
  for (int attempt = 0; attempt < MOST_TRIES; attempt++) {
    run_once(check);
    if (!(interruption = offlab_take_interruption()))
      return;
    *check = fresh;
  }
  check->interrupted = true;
  check->incomplete = offlab_format("the machine did not let the check finish: %s", interruption);
}

// This program is named check-ID.
static const char *lab_id(void) {
  char *path = realpath("/proc/self/exe", NULL);
  const char *dash = path ? strchr(offlab_basename(path), '-') : NULL;
  if (!dash)
    offlab_die("this program must keep its name, which says the lab");
  return dash + 1;
}

int main(int argc, char **argv) {
  static OfflabCheck check;
  static OfflabEstimated estimated;
  check.id = lab_id();
  check.options = offlab_parse_options(argc, argv);
  offlab_use_color(check.options.color);
  offlab_config_load("toolchain.txt");
  char settings[128];
  OFFLAB_SET(settings, "labs/%s.txt", check.id);
  offlab_config_load(settings);
  prctl(PR_SET_DUMPABLE, 0); // the answer's process may not read this one's memory
  kmp_set_blocktime(0);      // idle threads here must not compete with a timed call
  if (!check.options.site.dir)
    check.options.site.dir = offlab_temporary_dir();

  if (check.options.estimate)
    offlab_estimate_prepare(&check, &estimated);
  if (check.options.estimate_only)
    check.unavailable = missing_library(&check);
  else
    run_undisturbed(&check);
  if (wants_pinned(&check))
    offlab_measure_pinned(&check);
  if (check.options.estimate && !check.unavailable && worth_running_on(&check))
    offlab_estimate(&check, &estimated);
  if (check.options.estimate_only && !check.unavailable)
    check.unavailable = "only an estimate was asked for";
  if (check.failing.size.use)
    OFFLAB_SET(check.output, "%s", check.failing.output);

  if (check.options.json_out)
    offlab_report_json(&check, &estimated, check.options.json_out);
  if (check.incomplete)
    offlab_die("%s", check.incomplete);
  if (!check.options.quiet)
    offlab_report_text(&check, &estimated);
  return check.unavailable ? UNAVAILABLE : offlab_findings_have_error(&check.findings);
}
