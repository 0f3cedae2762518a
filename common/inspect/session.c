// The start and the end of an inspection: of one call of a lab's answer, or of a whole program.
#include "inspect/checks/failures.h"
#include "inspect/checks/ledger.h"
#include "inspect/checks/marks.h"
#include "inspect/checks/report.h"
#include "inspect/checks/scalars.h"
#include "inspect/checks/spread.h"
#include "inspect/device/image.h"
#include "inspect/device/routines.h"
#include "inspect/openmp/task.h"
#include <limits.h>

static bool has_run_lab;

__attribute__((constructor)) static void start(void) {
  fibers_start();
  current->is.settings = (Settings){
      .threads = DEFAULT_THREADS, .thread_limit = INT_MAX, .active_levels = 1, .schedule = 1};
  initial_thread_begin();
  reports_begin();
  failures_start();
  images_start();
}

// The end of a program cleans up after it, which the end of a function does not.
static Weight untidy(void) {
  return session.lab ? ERROR : WARNING;
}

static const char *ending_text(void) {
  return session.lab ? "the function returns" : "the program ends";
}

static void check_waited(void) {
  Site *region = tasks_finish();
  if (region)
    report((Report){"missing-wait", untidy(), region, "",
                    text("%s without waiting for this nowait region", ending_text()),
                    "`nowait` only queues the work. On a GPU it may not even have started when "
                    "the caller looks at the result.",
                    "something has to wait for the region before then", .spoils = true});
}

static void report_leak(Site *site, const char *name, const char *what, const char *help) {
  report((Report){"leaked-mapping", untidy(), site, name, text("%s when %s", what, ending_text()),
                  name[0] ? "It keeps its device memory, and a later map of the same address "
                            "finds the old values there and copies nothing."
                          : "A GPU's memory is small, and nothing else will give this back.",
                  .help = help});
}

static void check_leaks(void) {
  enum { MOST_NAMED_LEAKS = 64 };
  int named_leaks = 0;
  for (int device = 0; device < DEVICES; device++) {
    Mapping *mapping;
    for (size_t i = 0; (mapping = mapping_numbered(device, i)); i++) {
      mapping->first_upload = NULL;
      if (mapping->permanent)
        continue;
      if (!mapping->hidden && named_leaks++ < MOST_NAMED_LEAKS)
        report_leak(mapping->mapped_at, mapping->name,
                    text("%s is still mapped to the device", named(mapping->name, "data")),
                    "every `enter data` needs its own `exit data`");
      mapping_remove(mapping, NULL);
      i--;
    }
  }
  // A buffer that a global variable keeps for the next call is not lost.
  for (const Block *block; (block = take_live_allocation());)
    if (!is_kept_in_global(block->data) && first_at(block->made_at, ADDRESS))
      report_leak(block->made_at, "", "this device memory is still allocated",
                  "every omp_target_alloc needs its omp_target_free");
}

static void finish(bool judge) {
  check_waited();
  scalars_finish();
  marks_finish();
  copies_finish();
  check_leaks();
  spread_finish(judge && session.errors == 0);
  ledger_finish(judge && session.errors == 0);
}

EXPORT void offlab_inspect_begin(const OfflabCase *c, OfflabInspectRules rules) {
  has_run_lab = true;
  spread_finish(false);
  reports_begin();
  session.lab = c;
  session.rules = rules;
}

EXPORT void offlab_inspect_end(void) {
  finish(session.rules.judge_spread);
  session.lab = NULL;
  session.errors = 0;
}

__attribute__((destructor)) static void end(void) {
  report_held();
  if (!has_run_lab && current == &main_fiber)
    finish(true);
}
