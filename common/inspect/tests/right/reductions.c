// Reductions of scalars, arrays and structs, and neighbouring bytes written by different threads.
#include <assert.h>
#include <omp.h>

typedef struct {
  int value, index;
} Best;
#pragma omp declare reduction(best                                                                 \
:Best : omp_out = omp_in.value > omp_out.value ? omp_in : omp_out) initializer(omp_priv = {-1, 0})

int main(void) {
  int bins[8] = {0}, most = 0, last = 0, smallest = 1000;
  long sum = 0;
  unsigned char flags[101];
  Best top = {-1, 0};
#pragma omp target teams distribute parallel for reduction(+ : bins[0 : 8], sum)                   \
    reduction(max : most) lastprivate(last) map(last) schedule(static, 1)
  for (int i = 0; i < 101; i++) {
    bins[i % 8]++;
    sum += i;
    most = i > most ? i : most;
    last = i;
    flags[i] = i & 1;
  }
#pragma omp target teams distribute reduction(best : top) dist_schedule(static, 3) map(smallest)
  for (int i = 0; i < 10; i++) {
#pragma omp parallel for reduction(best : top) schedule(dynamic, 2)
    for (int j = 0; j < 10; j++) {
      int value = (i * 10 + j) * 7 % 100;
      if (value > top.value)
        top = (Best){value, i * 10 + j};
#pragma omp atomic compare
      smallest = value < smallest ? value : smallest;
    }
  }
  assert(bins[4] == 13 && sum == 5050 && most == 100 && last == 100 && flags[99] == 1);
  assert(top.index == 57 && smallest == 0);
}
