// Compares what an answer left behind with what the reference computed.
#ifndef OFFLAB_COMPARE_H
#define OFFLAB_COMPARE_H

#include "base/finding.h"
#include "judge/cases.h"

bool offlab_element_right(const OfflabArray *expected, const OfflabArray *actual, size_t i);

// Returns whether `actual` is right; if not, `mismatch` is a `wrong-result` that says how.
// `seed` is the one that generated the case.
bool offlab_compare(const OfflabLab *lab, const OfflabCase *solved, const OfflabCase *actual,
                    uint64_t seed, OfflabFinding *mismatch);

#endif
