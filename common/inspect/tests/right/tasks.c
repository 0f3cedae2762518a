// Tasks: recursive, dependent, in loops, with reductions, detached, and with per-thread data.
#include <assert.h>
#include <omp.h>

static int fib(int n) {
  int a, b;
  if (n < 2)
    return n;
#pragma omp task shared(a) untied
  a = fib(n - 1);
#pragma omp task shared(b) if (n > 5)
  b = fib(n - 2);
#pragma omp taskwait
  return a + b;
}

static void dependent(void) {
  int x = 0, y = 0, z = 0, done = 0;
  omp_event_handle_t event = 0;
#pragma omp task shared(x) depend(out : x)
  x = 1;
#pragma omp task shared(x, y) depend(in : x) depend(mutexinoutset : y)
  y += x;
#pragma omp task shared(x, y) depend(in : x) depend(mutexinoutset : y)
  y += x;
#pragma omp task shared(y, z) depend(in : y) depend(inout : y, z)
  z = y;
#pragma omp taskwait depend(in : z)
  assert(z == 2);
#pragma omp task detach(event) shared(done)
  done = 1;
  omp_fulfill_event(event);
#pragma omp taskwait
  assert(done);
}

int main(void) {
  int sum = 0, grouped = 0, by_thread[64] = {0}, on_device[32];
#pragma omp parallel
#pragma omp single
  {
    assert(fib(10) == 55);
    dependent();
#pragma omp taskloop reduction(+ : sum) grainsize(7)
    for (int i = 0; i < 100; i++)
      sum += i;
#pragma omp taskgroup task_reduction(+ : grouped)
    for (int i = 0; i < 300; i++) {
#pragma omp task in_reduction(+ : grouped)
      grouped++;
#pragma omp task
      by_thread[omp_get_thread_num()]++;
    }
  }
#pragma omp target parallel map(from : on_device)
#pragma omp single
#pragma omp taskloop
  for (int i = 0; i < 32; i++)
    on_device[i] = i;
  assert(sum == 4950 && grouped == 300 && on_device[31] == 31);
}
