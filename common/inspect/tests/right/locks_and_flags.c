// Locks, `critical`, `ordered`, and threads that spin on atomic flags.
#include <assert.h>
#include <omp.h>

static void on_one_team(void) {
  int count = 0, locked = 0;
  omp_lock_t lock;
  omp_init_lock(&lock);
#pragma omp target teams distribute parallel for num_teams(1) map(count, locked, lock)
  for (int i = 0; i < 50; i++) {
#pragma omp critical
    count++;
    omp_set_lock(&lock);
    locked++;
    omp_unset_lock(&lock);
  }
  assert(count == 50 && locked == 50);
}

static void hand_over(void) {
  int a = 0, b = 0, first = 0, second = 0;
#pragma omp parallel num_threads(2)
  {
    int seen = 0;
    if (omp_get_thread_num() == 1) {
      a = 1;
#pragma omp flush
#pragma omp atomic write
      first = 1;
      while (!seen) {
#pragma omp atomic read acquire
        seen = second;
      }
      assert(b == 2);
    } else {
      while (!seen) {
#pragma omp atomic read
        seen = first;
      }
#pragma omp flush
      b = a + 1;
#pragma omp atomic write release
      second = 1;
    }
  }
}

static void in_order(void) {
  int text = 0, wave[9][9] = {{1}};
#pragma omp parallel for ordered schedule(dynamic)
  for (int i = 1; i < 7; i++) {
#pragma omp ordered
    text = text * 10 + i;
  }
#pragma omp parallel for ordered(2)
  for (int i = 1; i < 9; i++)
    for (int j = 1; j < 9; j++) {
#pragma omp ordered depend(sink : i - 1, j) depend(sink : i, j - 1)
      wave[i][j] = wave[i - 1][j] + wave[i][j - 1] + 1;
#pragma omp ordered depend(source)
    }
  assert(text == 123456 && wave[8][8] == 12869);
}

int main(void) {
  on_one_team();
  hand_over();
  in_order();
}
