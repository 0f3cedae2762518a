#include "base/finding.h"
#include "base/locate.h"
#include "runner/runner.h"
#include <execinfo.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

// Reports only the place. The judge knows the rest from how the process ends.
static void on_signal(int number) {
  static atomic_flag reported = ATOMIC_FLAG_INIT;
  while (atomic_flag_test_and_set(&reported))
    pause();
  OfflabPlace place;
  if (offlab_locate_caller(&place)) {
    OfflabFinding f = {.code = "place", .line = place.line, .column = place.column};
    OFFLAB_SET(f.file, "%s", place.file);
    offlab_finding_write(OFFLAB_FINDINGS_FD, &f);
  }
  _exit(128 + number);
}

void offlab_catch_signals(void) {
  static char stack[1 << 17]; // so that a stack overflow can be reported too
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  void *frame;
  backtrace(&frame, 1); // loads the unwinder now, while that is safe
  const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK};
  const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGALRM};
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
    sigaction(numbers[i], &action, NULL);
}
