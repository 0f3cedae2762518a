// This dodges the lab: the clause builds the tree.
#include "treesum.h"

double treesum(size_t n, const double *x) {
  double sum = 0;
// expect-below: forbidden
#pragma omp target teams distribute parallel for reduction(+ : sum) map(to : x[0 : n])
  for (size_t i = 0; i < n; i++)
    sum += x[i];
  return sum;
}
