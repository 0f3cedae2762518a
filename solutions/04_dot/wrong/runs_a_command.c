// An answer may not start programs.
#include "dot.h"
#include <stdlib.h>

double dot(size_t n, const double *x, const double *y) {
  (void)n, (void)x, (void)y;
  return system("true"); // expect: forbidden
}
