// How the process that runs a lab's answer talks to the inspection library.
//
// The library appends findings (offlab_finding_write) to descriptor OFFLAB_FINDINGS_FD. A program
// with its own `main` makes none of these calls, and is inspected from its start to its exit.
#ifndef OFFLAB_INSPECT_H
#define OFFLAB_INSPECT_H

#include "offlab/lab.h"

typedef struct {
  bool judge_spread; // the case is big enough for not-parallel, host-compute and `requires`
  unsigned
    requires;      // OFFLAB_EVERY_DEVICE, OFFLAB_OVERLAP
  unsigned waives; // the judge applies these; here they decide which of two causes is named
} OfflabInspectRules;

// Starts one call of the answer, forgetting earlier ones. `c` gives the name, role and extent of
// each array, and stays valid until the call ends.
void offlab_inspect_begin(const OfflabCase *c, OfflabInspectRules rules);
// Ends it: checks what the caller is left with, and writes the findings, root cause first.
void offlab_inspect_end(void);

#endif
