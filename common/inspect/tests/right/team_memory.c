// A tree sum in team memory, with barriers, then a last stage by atomics.
#include <assert.h>
#include <omp.h>
#include <stdlib.h>

int main(void) {
  enum { TEAMS = 6, THREADS = 128, N = 10000 };
  double *x = malloc(N * sizeof *x), sum = 0;
  for (int i = 0; i < N; i++)
    x[i] = i;
#pragma omp target teams num_teams(TEAMS) thread_limit(THREADS) map(to : x[0 : N]) map(sum)
  {
    double part[THREADS];
#pragma omp parallel num_threads(THREADS)
    {
      int me = omp_get_thread_num();
      part[me] = 0;
      for (int i = omp_get_team_num() * THREADS + me; i < N; i += TEAMS * THREADS)
        part[me] += x[i];
      for (int half = THREADS / 2; half > 0; half /= 2) {
#pragma omp barrier
        if (me < half)
          part[me] += part[me + half];
      }
    }
#pragma omp atomic
    sum += part[0];
  }
  assert(sum == (double)N * (N - 1) / 2);
}
