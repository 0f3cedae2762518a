// The result of one check as JSON. docs/commands.md lists its fields.
#include "build/config.h"
#include "judge/judge.h"
#include <errno.h>
#include <string.h>

static void write_transfers(OfflabJson *j, const OfflabCheck *check) {
  const OfflabLedger *l = &check->ledger;
  offlab_json_open(j, "transfers", '{');
  offlab_json_integer(j, "to_device_bytes", (int64_t)l->totals[OFFLAB_TO_DEVICE].bytes);
  offlab_json_integer(j, "from_device_bytes", (int64_t)l->totals[OFFLAB_FROM_DEVICE].bytes);
  offlab_json_integer(
      j, "copies",
      (int64_t)(l->totals[OFFLAB_TO_DEVICE].count + l->totals[OFFLAB_FROM_DEVICE].count));
  offlab_json_integer(j, "launches", (int64_t)l->totals[OFFLAB_KERNEL].count);
  offlab_json_integer(j, "allocations", (int64_t)l->totals[OFFLAB_ALLOCATION].count);
  offlab_json_integer(j, "needed_bytes", (int64_t)check->needed_bytes);
  offlab_json_close(j, '}');
}

static void write_timing(OfflabJson *j, const OfflabCheck *check) {
  const OfflabTiming *t = &check->timing;
  double kernel = t->ledger.totals[OFFLAB_KERNEL].seconds;
  offlab_json_open(j, "timing", '{');
  offlab_json_bool(j, "measured", check->measured);
  offlab_json_string(j, "size", t->size.use ? offlab_size_label(&offlab_lab, t->size).text : "");
  offlab_json_number(j, "serial_s", t->serial);
  offlab_json_number(j, "all_core_s", t->all_core);
  offlab_json_number(j, "kernel_s", kernel);
  offlab_json_number(j, "transfer_s", offlab_transfer_seconds(&t->ledger));
  offlab_json_number(j, "to_device_s", t->ledger.totals[OFFLAB_TO_DEVICE].seconds);
  offlab_json_number(j, "from_device_s", t->ledger.totals[OFFLAB_FROM_DEVICE].seconds);
  offlab_json_number(j, "allocation_s", t->ledger.totals[OFFLAB_ALLOCATION].seconds);
  offlab_json_number(j, "total_s", t->total);
  offlab_json_number(j, "startup_s", t->startup);
  offlab_json_number(j, "speedup", t->serial / t->total);
  offlab_json_number(j, "kernel_speedup", t->serial / kernel);
  offlab_json_number(j, "bytes", t->bytes);
  offlab_json_number(j, "flops", t->flops);
  offlab_json_number(j, "ceiling_bytes_per_s", check->ceiling_bytes);
  offlab_json_number(j, "ceiling_flops_per_s", check->ceiling_flops);
  offlab_json_close(j, '}');
}

static void write_versus(OfflabJson *j, const OfflabCheck *check) {
  if (!check->basis) {
    offlab_json_string(j, "versus", NULL);
    return;
  }
  offlab_json_open(j, "versus", '{');
  offlab_json_number(j, "answer_s", check->answer_seconds);
  offlab_json_number(j, "reference_s", check->reference_seconds);
  offlab_json_number(j, "ratio", check->reference_seconds / check->answer_seconds);
  offlab_json_string(j, "basis", check->basis);
  offlab_json_close(j, '}');
}

static void write_timeline(OfflabJson *j, const OfflabLedger *ledger) {
  static const char *const kinds[] = {"kernel", "to_device", "from_device", "allocation"};
  offlab_json_open(j, "timeline", '[');
  for (const OfflabEvent *e = ledger->events; e < ledger->events + ledger->event_count; e++) {
    offlab_json_open(j, NULL, '{');
    offlab_json_string(j, "kind", kinds[e->kind % OFFLAB_EVENT_KINDS]);
    offlab_json_number(j, "start_s", e->start);
    offlab_json_number(j, "end_s", e->end);
    offlab_json_integer(j, "bytes", (int64_t)e->bytes);
    offlab_json_integer(j, "device", e->device);
    offlab_json_close(j, '}');
  }
  offlab_json_close(j, ']');
}

static void write_sweep(OfflabJson *j, const OfflabCheck *check) {
  offlab_json_open(j, "sweep", '[');
  for (const OfflabSweepPoint *p = check->sweep; p < check->sweep + check->sweep_count; p++) {
    offlab_json_open(j, NULL, '{');
    offlab_json_string(j, "size", offlab_size_label(&offlab_lab, p->size).text);
    offlab_json_number(j, "bytes", p->bytes);
    offlab_json_number(j, "serial_s", p->serial);
    offlab_json_number(j, "kernel_s", p->kernel);
    offlab_json_number(j, "total_s", p->total);
    offlab_json_close(j, '}');
  }
  offlab_json_close(j, ']');
  int from = offlab_break_even(check);
  offlab_json_string(j, "break_even",
                     from < 0 ? NULL
                              : offlab_size_label(&offlab_lab, check->sweep[from].size).text);
}

static void write_pictures(OfflabJson *j, const OfflabCheck *check) {
  static const char *const kinds[] = {"actual", "expected", "wrong"};
  offlab_json_open(j, "pictures", '[');
  for (const OfflabArray *a = check->pictures; a < check->pictures + check->picture_count; a++) {
    offlab_json_open(j, NULL, '{');
    offlab_json_string(j, "name", a->name);
    offlab_json_integer(j, "rows", (int64_t)(a->count / a->cols));
    offlab_json_integer(j, "cols", (int64_t)a->cols);
    for (int i = 0; i < 3; i++) {
      char file[128];
      OFFLAB_SET(file, "%s-%s.pgm", a->name, kinds[i]);
      offlab_json_string(j, kinds[i], file);
    }
    offlab_json_close(j, '}');
  }
  offlab_json_close(j, ']');
}

static void write_verdict(OfflabJson *j, const OfflabCheck *check) {
  bool passed = !check->unavailable && !offlab_findings_have_error(&check->findings);
  const char *status = passed ? "passed" : "failed";
  offlab_json_string(j, "lab", check->id);
  offlab_json_bool(j, "passed", passed);
  offlab_json_string(j, "status", check->unavailable ? "unavailable" : status);
  offlab_json_string(j, "reason", check->unavailable ? check->unavailable : "");
  offlab_json_integer(j, "seed", (int64_t)check->options.seed);
  char toolchain[64];
  OFFLAB_SET(toolchain, "clang %s", offlab_config("clang_version"));
  offlab_json_string(j, "toolchain", toolchain);
  offlab_json_open(j, "device", '{');
  offlab_json_string(j, "kind", check->gpu ? "gpu" : "cpu");
  offlab_json_string(j, "name", check->device_name);
  offlab_json_close(j, '}');
  offlab_json_bool(j, "gpu_only_failure", check->gpu_only_failure);
  offlab_json_bool(j, "result_right", check->result_right);
  offlab_json_string(j, "output", check->output);
  offlab_json_open(j, "parts", '[');
  for (int i = 0; i < OFFLAB_MAX_PARTS && offlab_lab.parts[i]; i++) {
    offlab_json_open(j, NULL, '{');
    offlab_json_string(j, "name", offlab_lab.parts[i]);
    offlab_json_bool(j, "passed", check->part_passed[i]);
    offlab_json_close(j, '}');
  }
  offlab_json_close(j, ']');
}

void offlab_report_json(const OfflabCheck *check, const char *path) {
  OfflabJson j = {.out = fopen(path, "we")};
  if (!j.out)
    offlab_die("cannot write %s: %s", path, strerror(errno));
  offlab_json_open(&j, NULL, '{');
  write_verdict(&j, check);
  offlab_findings_json(&j, &check->findings);
  write_transfers(&j, check);
  write_timing(&j, check);
  write_versus(&j, check);
  write_timeline(&j, &check->timing.ledger);
  write_sweep(&j, check);
  write_pictures(&j, check);
  offlab_json_close(&j, '}');
  fputc('\n', j.out);
  if (ferror(j.out) | fclose(j.out))
    offlab_die("cannot write %s: %s", path, strerror(errno));
}
