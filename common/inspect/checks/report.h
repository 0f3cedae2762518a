// Writes findings: the cause once, and none of its consequences.
#ifndef OFFLAB_INSPECT_REPORT_H
#define OFFLAB_INSPECT_REPORT_H

#include "inspect/core/site.h"
#include "inspect/inspect.h"

// One call of a lab's answer, or the whole of a program with its own `main`.
typedef struct {
  const OfflabCase *lab;
  OfflabInspectRules rules;
  unsigned number;
  int errors;
  bool fewer_teams; // a kernel got fewer than it asked for
  bool failed;      // the program has said that its result is wrong
} Session;

extern Session session;

typedef enum {
  ERROR,
  WARNING,
  ADVICE,  // on performance: an error in a lab, else a warning
  SUSPECT, // legal, and an error only if the result turns out wrong
  LIKELY,  // a suspect in a lab, where the result can be checked, else an error
} Weight;

typedef struct {
  const char *code;
  Weight weight;
  Site *site;
  const char *variable, *message, *detail, *help;
  bool spoils; // the program goes on with wrong values, so what it does next means little
  bool hold;   // until the kernel ends, because a race on the same variable would explain it
} Report;

void report(Report finding);
void report_held(void);
void reports_begin(void);
// True the first time in a session, so that a faulty line in a loop is worded once.
bool first_at(Site *site, Topic topic);

static inline bool lab_requires(unsigned what) {
  return (what & session.rules.requires) != 0;
}

// The lab's array that holds this host address, or that it lies just past.
const OfflabArray *lab_array_at(const char *address);
size_t element_bytes(const OfflabArray *array);
// `name`, or `otherwise` if that is empty.
const char *named(const char *name, const char *otherwise);

#endif
