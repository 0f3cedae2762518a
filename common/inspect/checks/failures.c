#include "inspect/checks/failures.h"
#include "base/finding.h"
#include "inspect/checks/report.h"
#include "inspect/checks/scalars.h"
#include "inspect/checks/spread.h"
#include "inspect/core/source.h"
#include "inspect/core/stack.h"
#include "inspect/device/image.h"
#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum {
  SAMPLES_AFTER_ERROR = 1 << 18, // enough to come across a second mistake
  SAMPLES_AT_TIMEOUT = 1 << 11,
};

volatile Copying copying;
static volatile sig_atomic_t out_of_time;

void stop(void) {
  report_held();
  fflush(stdout);
  _exit(1);
}

static _Noreturn void refuse(const char *message, const char *help) {
  report_held();
  OfflabFinding finding = offlab_finding("limit", OFFLAB_ERROR, "%s", message);
  OFFLAB_SET(finding.help, "%s", help);
  if (session.errors == 0)
    offlab_finding_write(OFFLAB_FINDINGS_FD, &finding);
  stop();
}

void stop_at_limit(const char *message) {
  refuse(message, "Mistakes show at small sizes too, so inspect a smaller problem");
}

void stop_unsupported(const char *message) {
  refuse(message, "Nothing is known about whether the program is right");
}

// After an error, a crash or an endless loop is taken for its consequence.
static _Noreturn void stop_with(Report finding) {
  report_held();
  if (session.errors == 0)
    report(finding);
  stop();
}

void stop_at_deadlock(Site *site) {
  stop_with((Report){
      "timeout", ERROR, site, "", "the program waits here for ever",
      "Every thread is waiting, so none can release the others. On a GPU the kernel hangs.",
      .help = "every thread of a team must reach the same barriers, and a lock that is set must "
              "be unset"});
}

void stop_at_misuse(Site *site, const char *variable, const char *message) {
  stop_with((Report){"crash", ERROR, site, variable, message,
                     .detail = "The OpenMP runtime ends the program here, on a GPU too."});
}

// The innermost frame of the program's own code.
__attribute__((noinline)) static Site *interrupted_site(void) {
  void *frames[64];
  int count = backtrace(frames, 64);
  // Frames 0 to 2 are this function, the handler and the return from the signal.
  for (int i = 0; i < count; i++) {
    if (!is_program_code(frames[i]))
      continue;
    Site *site = site_at((char *)frames[i] + (i == 3));
    if (site_place(site)->line > 0)
      return site;
  }
  return current->is.launch ? current->is.launch->kernel->site : NULL;
}

static const char *fault_text(int number, const char *address) {
  const Stack *stack = current->stack;
  if (number == SIGFPE)
    return "divides an integer by zero";
  if (number == SIGABRT)
    return "aborts";
  if (number == SIGILL || number == SIGTRAP)
    return "reaches code that must never run";
  if ((uintptr_t)address - ((uintptr_t)stack->low - 1024 * MIB) < 1025 * MIB && !copying.site &&
      !is_device_space(address))
    return "runs out of stack";
  return address && (uintptr_t)address >= 1 << 16 ? "uses memory that does not exist"
                                                  : "uses a null or invalid pointer";
}

static void on_fault(int number, siginfo_t *info, UNUSED void *context) {
  session.failed = number == SIGABRT;
  scalars_finish();
  if (session.errors > 0)
    stop();
  Site *site = copying.site ? copying.site : interrupted_site();
  bool on_device = current->is.device != HOST, by_address = number == SIGSEGV || number == SIGBUS;
  Report finding = {"crash", ERROR, site, .variable = by_address ? source_variable(site) : ""};
  finding.message = text("%s %s here (%s)", on_device ? "the kernel" : "the program",
                         fault_text(number, info->si_addr), strsignal(number));
  if (copying.site) {
    finding.variable = copying.name;
    finding.message = text("%s cannot be copied, because the host has no memory there",
                           named(copying.name, "the data"));
    finding.help =
        "check that the pointer is set, and that the section is no longer than the array";
  } else if (by_address) {
    finding.help = "check the index, and where the pointer came from";
  }
  if (on_device)
    finding.detail = "On a GPU the kernel fails, or quietly spoils other data.";
  stop_with(finding);
}

static _Noreturn void stop_at_timeout(Site *site) {
  stop_with((Report){"timeout", ERROR, site, "",
                     text("%s was still running here when the time ran out",
                          current->is.device == HOST ? "the program" : "the kernel"),
                     "An inspected program runs on one core, many times slower than usual.",
                     .help = "look for a loop that never ends, or that does far too much"});
}

static void alarm_in(double seconds) {
  long micro = (long)(MIN(seconds, 1e9) * 1e6);
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {micro / 1000000, micro % 1000000}}, NULL);
}

// Where the alarm happens to strike differs from run to run. The busiest line does not, so the
// program gets a moment more to show it.
static void on_alarm(UNUSED int number) {
  if (out_of_time)
    stop_at_timeout(interrupted_site());
  out_of_time = 1;
  alarm_in(0.5);
}

void failures_sample(const void *pc) {
  static int after_error, after_alarm;
  after_error = session.errors > 0 ? after_error + 1 : 0;
  if (after_error == SAMPLES_AFTER_ERROR)
    stop();
  if (out_of_time && after_alarm++ == 0)
    samples_forget();
  if (out_of_time || current->is.device == HOST)
    site_at(pc)->samples++;
  if (after_alarm == SAMPLES_AT_TIMEOUT) {
    signal(SIGALRM, SIG_IGN);
    stop_at_timeout(samples_busiest());
  }
}

void failures_start(void) {
  static char handler_stack[1 << 18];
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
  struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    sigaction(faults[i], &action, NULL);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_ONSTACK}, NULL);
  const char *seconds = getenv("OFFLAB_TIMEOUT"); // a lab's runner sets the alarm itself
  if (seconds)
    alarm_in(strtod(seconds, NULL));
}

// The fibers and their records belong to one real thread.
EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*body)(void *), void *argument) {
  if (is_program_code(CALLER) || is_program_code((const void *)body))
    stop_unsupported("this program starts threads of its own, and only OpenMP's can be inspected");
  __typeof__(pthread_create) *real = (__typeof__(real))dlsym(RTLD_NEXT, "pthread_create");
  return real(thread, attributes, body, argument);
}
