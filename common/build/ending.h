// Why a student's process ended before its time.
#ifndef OFFLAB_ENDING_H
#define OFFLAB_ENDING_H

#include "base/finding.h"
#include "build/process.h"

// How the detail of a `crash` starts when libomp's own consistency check ended the process.
#define OFFLAB_LIBOMP_ASSERTION "Assertion failure at kmp_"

// A `crash` or `timeout` from its exit status and its output, for when it left no finding itself.
OfflabFinding offlab_ending(const OfflabProcess *p, double limit_seconds);

// Ends this program with status 2 if the inspection reported that it is past one of its limits.
void offlab_refuse_past_limit(const OfflabFindings *findings);

// For a program that failed: its first suspect warning is the likely cause, and becomes the first
// error. Returns whether there was one.
bool offlab_blame_suspects(OfflabFindings *findings);

#endif
