// The ways in which a run ends early. Each writes its finding and exits.
#ifndef OFFLAB_INSPECT_FAILURES_H
#define OFFLAB_INSPECT_FAILURES_H

#include "inspect/core/site.h"

void failures_start(void);
// Called for one in SAMPLE_PERIOD of the program's stores.
enum { SAMPLE_PERIOD = 61 };
void failures_sample(const void *pc);
// What the runtime is copying, in case the program's pointer turns out to be bad.
typedef struct {
  const char *name;
  Site *site; // NULL between copies
} Copying;
extern volatile Copying copying;

_Noreturn void stop(void);
_Noreturn void stop_at_limit(const char *message);
_Noreturn void stop_unsupported(const char *message);
_Noreturn void stop_at_deadlock(Site *site);
// Something for which the real runtime would end the program.
_Noreturn void stop_at_misuse(Site *site, const char *variable, const char *message);

#endif
