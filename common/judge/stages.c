// The runs that decide the verdict. A cause is reported, and its consequences are not.
#include "build/ending.h"
#include "judge/judge.h"
#include <signal.h>
#include <string.h>

// Errors that leave the result meaningful, so the check goes on after them.
static const char survivable[] = "not-parallel host-compute leaked-mapping excess-transfer";

// What the runs of one part of a lab have shown so far.
typedef struct {
  int part;
  OfflabFindings findings;
  bool wrong, not_offloaded, stopped;
  OfflabFinding mismatch; // at the first, so the smallest, size that was wrong
  OfflabUse first_wrong_use;
} Evidence;

bool offlab_only_errors(const OfflabFindings *findings, const char *codes) {
  for (int i = 0; i < findings->count; i++)
    if (findings->items[i].severity == OFFLAB_ERROR &&
        !offlab_listed(findings->items[i].code, codes))
      return false;
  return true;
}

static void weigh(OfflabCheck *check, Evidence *e, const OfflabTrial *trial,
                  const OfflabSession *session) {
  OfflabUse use = trial->solved.size.use;
  for (int i = 0; i < trial->findings.count; i++) {
    OfflabFinding f = trial->findings.items[i];
    if (offlab_listed(f.code, "not-parallel excess-transfer") && offlab_lab.size_names[0])
      offlab_append(f.detail, sizeof f.detail, "\nThat is for %s.",
                    offlab_size_label(&offlab_lab, trial->solved.size).text);
    // Advice on the cost of a handful of elements would only be noise.
    if (use > OFFLAB_SMALL || strcmp(f.code, "excess-transfer") != 0)
      offlab_add_finding(check, &e->findings, &f);
  }
  e->stopped = !trial->completed || !offlab_only_errors(&e->findings, survivable);
  if (!trial->completed)
    return;
  if (!trial->right && !e->wrong) {
    e->wrong = true;
    e->mismatch = trial->mismatch;
    e->first_wrong_use = use;
  }
  if (use > OFFLAB_SMALL)
    offlab_save_pictures(check, &trial->solved, &session->actual);
  if (session->mode == OFFLAB_INSPECTING) // it runs the kernels itself, so OMPT sees none
    return;
  check->ledger = session->ledger;
  check->needed_bytes = trial->solved.budget.to_device + trial->solved.budget.from_device;
  // An answer may keep small problems on the host, so the largest size that runs decides.
  e->not_offloaded = use > OFFLAB_SMALL && session->ledger.totals[OFFLAB_KERNEL].count == 0;
  e->stopped |= e->not_offloaded && use == OFFLAB_LARGE;
  if (use == OFFLAB_LARGE && !e->stopped && !(offlab_lab.waives & OFFLAB_EXCESS_TRANSFER))
    offlab_check_budget(&trial->solved, &session->ledger, &e->findings);
}

static void try_size(OfflabCheck *check, Evidence *e, OfflabSession *session, OfflabSize size) {
  static OfflabTrial trial;
  trial.solved = offlab_case_new(&offlab_lab, size);
  offlab_trial_generate(check, &trial);
  offlab_session_load(session, &trial.solved);
  offlab_case_solve(&offlab_lab, &trial.solved, 1);
  session->request.rules = (OfflabInspectRules){.judge_spread = size.use >= OFFLAB_SPREAD,
                                                .requires = offlab_lab.requires,
                                                .waives = offlab_lab.waives};
  session->request.shape.budget = trial.solved.budget;
  session->request.shape.bytes = trial.solved.bytes;
  session->request.shape.flops = trial.solved.flops;
  offlab_trial_call(check, &trial, session);
  weigh(check, e, &trial, session);
  offlab_case_free(&trial.solved);
}

// A wrong result does not stop the inspection: its cause, such as a race, may need a larger size.
static void try_sizes(OfflabCheck *check, Evidence *e, OfflabSession *session, OfflabUse largest) {
  bool inspecting = largest == OFFLAB_SPREAD;
  for (int i = 0; i < OFFLAB_MAX_SIZES && offlab_lab.sizes[i].use; i++) {
    OfflabSize size = offlab_lab.sizes[i];
    // Past a wrong result, one more size tells whether any kernel runs at all.
    if (e->stopped || (e->wrong && !inspecting && size.use > OFFLAB_SPREAD))
      break;
    if (size.use > largest || size.part != e->part)
      continue;
    try_size(check, e, session, size);
    // Once more with new inputs at the same addresses, so that a remembered answer fails.
    if (!inspecting && size.use == OFFLAB_SPREAD && !e->stopped)
      try_size(check, e, session, size);
  }
  offlab_keep_output(check, session);
}

static OfflabFinding not_offloaded(void) {
  OfflabFinding f = offlab_finding("not-offloaded", OFFLAB_ERROR, "no kernel ran on a device");
  OFFLAB_SET(f.detail, "All of the work ran on the host. A GPU would sit idle.");
  OFFLAB_SET(f.help, "code reaches a device only inside a `target` construct whose `if` is true.");
  return f;
}

static void drop_errors(OfflabFindings *findings, const char *codes) {
  int kept = 0;
  for (int i = 0; i < findings->count; i++)
    if (findings->items[i].severity != OFFLAB_ERROR ||
        !offlab_listed(findings->items[i].code, codes))
      findings->items[kept++] = findings->items[i];
  findings->count = kept;
}

static void conclude(OfflabCheck *check, Evidence *e) {
  bool explained = !offlab_only_errors(&e->findings, survivable);
  if (e->not_offloaded && !explained) {
    drop_errors(&e->findings, survivable);
    OfflabFinding f = not_offloaded();
    offlab_add_finding(check, &e->findings, &f);
  } else if (e->wrong && !explained && !offlab_blame_suspects(&e->findings)) {
    offlab_add_finding(check, &e->findings, &e->mismatch);
  }
  if (e->wrong || e->stopped)
    check->result_right = false;
  check->part_passed[e->part] = !offlab_findings_have_error(&e->findings);
  for (int i = 0; i < e->findings.count; i++) {
    OfflabFinding *f = &e->findings.items[i];
    f->suspect = false;
    if (offlab_lab.parts[0])
      OFFLAB_SET(f->part, "%s", offlab_lab.parts[e->part]);
    offlab_add_finding(check, &check->findings, f);
  }
}

static bool has_part(int part) {
  return part == 0 || (part < OFFLAB_MAX_PARTS && offlab_lab.parts[part]);
}

// The inspection grants a kernel the threads that it asks for, and the quick run here does not. So
// an answer that goes wrong only here gets a second, slower run that does.
static void verify(OfflabCheck *check, Evidence *e, OfflabSession *quick) {
  static Evidence inspected;
  inspected = *e;
  try_sizes(check, e, quick, OFFLAB_LARGE);
  bool failed = e->wrong || (quick->process.signal == SIGSEGV);
  offlab_session_end(quick);
  if (!failed || inspected.wrong || inspected.stopped || e->not_offloaded)
    return;
  *e = inspected;
  OfflabSession *full = offlab_session_start(&check->options.site, "./verified", OFFLAB_VERIFYING,
                                             OFFLAB_ON_CPU_FULL_TEAMS);
  try_sizes(check, e, full, OFFLAB_LARGE);
  offlab_session_end(full);
  check->needs_full_teams = true;
  if (e->wrong && e->first_wrong_use < OFFLAB_LARGE && !offlab_findings_have_error(&e->findings))
    OFFLAB_SET(e->mismatch.help,
               "this size was right in another run. Does the answer keep anything between calls, "
               "or count on "
               "a number of teams or threads? OpenMP may grant fewer than it asks for.");
}

static void look_again(OfflabCheck *check, Evidence *e) {
  static Evidence large;
  const OfflabSize *size = offlab_lab.sizes;
  while (size->use && !(size->second_look && size->part == e->part))
    size++;
  if (!size->use || e->wrong || e->stopped ||
      offlab_only_errors(&e->findings, "leaked-mapping excess-transfer"))
    return;
  large = (Evidence){.part = e->part};
  OfflabSession *session =
      offlab_session_start(&check->options.site, "./inspected", OFFLAB_INSPECTING, OFFLAB_ON_CPU);
  try_size(check, &large, session, *size);
  bool cut_short = session->process.ended && offlab_only_errors(&large.findings, "timeout crash");
  offlab_session_end(session);
  if (cut_short) // the first look stands
    return;
  drop_errors(&e->findings, "not-parallel host-compute");
  e->stopped = large.stopped;
  for (int i = 0; i < large.findings.count; i++)
    offlab_findings_add(&e->findings, &large.findings.items[i]);
}

void offlab_check_on_cpu(OfflabCheck *check) {
  static Evidence e;
  const OfflabSite *site = &check->options.site;
  check->result_right = true;
  for (int part = 0; has_part(part); part++) {
    e = (Evidence){.part = part};
    OfflabSession *inspected =
        offlab_session_start(site, "./inspected", OFFLAB_INSPECTING, OFFLAB_ON_CPU);
    OfflabSession *verified =
        offlab_session_start(site, "./verified", OFFLAB_VERIFYING, OFFLAB_ON_CPU);
    try_sizes(check, &e, inspected, OFFLAB_SPREAD);
    offlab_session_end(inspected);
    verify(check, &e, verified);
    look_again(check, &e);
    conclude(check, &e);
  }
  // So far the only suspects are pragmas that the compiler ignored.
  if (!offlab_only_errors(&check->findings, "excess-transfer leaked-mapping"))
    offlab_blame_suspects(&check->findings);
}

void offlab_check_on_gpu(OfflabCheck *check, OfflabSession *session) {
  static Evidence e;
  for (int part = 0; has_part(part) && !session->process.ended; part++) {
    bool passed_on_cpu = check->part_passed[part];
    e = (Evidence){.part = part};
    try_sizes(check, &e, session, OFFLAB_LARGE);
    if (!passed_on_cpu && offlab_only_errors(&e.findings, "excess-transfer"))
      drop_errors(&e.findings, "excess-transfer"); // the CPU device has said so, with the line
    conclude(check, &e);
    check->part_passed[part] &= passed_on_cpu;
  }
}
