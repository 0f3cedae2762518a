// What the compiler makes of a program's device code when it builds for a GPU. That build needs
// no GPU software, and refuses things that the CPU device accepts.
#ifndef OFFLAB_DEVICE_CODE_H
#define OFFLAB_DEVICE_CODE_H

#include "build/compile.h"

// Starts compiling `source` to LLVM IR in the file `ir`.
OfflabProcess *offlab_device_code_start(const OfflabSite *site, const char *source,
                                        OfflabWords flags, const char *ir);
// Returns the IR's text, or NULL after adding an error.
char *offlab_device_code_finish(OfflabProcess *clang, const char *ir, OfflabFindings *findings);

// Adds an error for a function or global that device code uses and that no GPU build could link.
// `modules` is the IR of each source file.
void offlab_device_code_check_links(OfflabWords modules, OfflabFindings *findings);
// Finds the first atomic operation, critical section or lock, and puts its place in `finding`.
bool offlab_device_code_find_atomic(const char *module, OfflabFinding *finding);

#endif
