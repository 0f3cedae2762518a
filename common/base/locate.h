// From an address in this process's code to its place in the source.
#ifndef OFFLAB_LOCATE_H
#define OFFLAB_LOCATE_H

#include <stdbool.h>

typedef struct {
  char file[512];
  char function[128];
  int line, column;
} OfflabPlace;

// Works for any loaded module, a CPU-device image included. For a return address, pass the address
// minus one. Code inlined from a system header is placed at its caller. It starts the program named
// by $OFFLAB_SYMBOLIZER (llvm-symbolizer or addr2line) each time, so use it for findings only.
bool offlab_locate(const void *pc, OfflabPlace *place);

// The innermost frame of the calling thread that has a line, which is the student's, because
// nothing else in that process is built with line tables. It works inside a signal handler.
bool offlab_locate_caller(OfflabPlace *place);

#endif
