// Reads what the compiler and the linker print, and explains the OpenMP mistakes in it.
#ifndef OFFLAB_DIAGNOSTICS_H
#define OFFLAB_DIAGNOSTICS_H

#include "base/finding.h"

// The first error, since later ones usually follow from it. Returns false if there is none.
bool offlab_compiler_error(const char *output, OfflabFinding *error);
// A pragma or clause that the compiler ignored is a `suspect` warning.
void offlab_compiler_warnings(const char *output, OfflabFindings *findings);

#endif
