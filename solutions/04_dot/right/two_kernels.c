// The products stay on the device, and a second kernel adds them backwards.
#include "dot.h"
#include <stdlib.h>

double dot(size_t n, const double *x, const double *y) {
  double *products = malloc((n + 1) * sizeof *products), sum = 0;
#pragma omp target data map(alloc : products[0 : n])
  {
#pragma omp target teams distribute parallel for map(to : x[0 : n], y[0 : n])
    for (size_t i = 0; i < n; i++)
      products[i] = x[i] * y[i];
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (size_t i = 0; i < n; i++)
      sum += products[n - 1 - i];
  }
  free(products);
  return sum;
}
