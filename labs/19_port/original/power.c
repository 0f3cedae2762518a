// The power method in OpenACC: the original of `power` in port.h. examples/run builds and runs it.
#include <math.h>
#include <stdio.h>

static double power(int n, int steps, const double *a, double *v, double *w) {
  double norm = 0;
#pragma acc data copyin(a[0 : n * n]) copy(v[0 : n]) create(w[0 : n])
  for (int step = 0; step < steps; step++) {
    norm = 0;
#pragma acc parallel loop gang reduction(+ : norm) present(a[0 : n * n], v[0 : n], w[0 : n])
    for (int i = 0; i < n; i++) {
      double sum = 0;
#pragma acc loop vector reduction(+ : sum)
      for (int j = 0; j < n; j++)
        sum += a[i * n + j] * v[j];
      w[i] = sum;
      norm += sum;
    }
#pragma acc parallel loop gang worker vector present(v[0 : n], w[0 : n])
    for (int i = 0; i < n; i++)
      v[i] = w[i] / norm;
  }
  return norm;
}

// With a[i][j] = (i + 1) / (j + 1), the eigenvalue is N, and its vector grows like i + 1.
int main(void) {
  enum { N = 300 };
  static double a[N * N], v[N], w[N];
  for (int i = 0; i < N; i++) {
    v[i] = 1;
    for (int j = 0; j < N; j++)
      a[i * N + j] = (i + 1.0) / (j + 1.0);
  }
  int wrong = !(fabs(power(N, 3, a, v, w) - N) < 1e-9);
  for (int i = 0; i < N; i++)
    wrong += !(fabs(v[i] - (i + 1) / (N * (N + 1) / 2.0)) < 1e-12);
  printf("%d of %d values wrong\n", wrong, N + 1);
  return wrong != 0;
}
