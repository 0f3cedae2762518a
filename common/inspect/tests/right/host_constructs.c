// Threadprivate data, `single`, `sections`, nested regions and a scan.
// expect-warning: not-offloaded
#include <assert.h>
#include <omp.h>
#include <stdlib.h>

_Thread_local int visits = 1;
int mine = 3;
#pragma omp threadprivate(mine)

int main(void) {
  int left = 0, right = 0, total = 0, running = 0, prefix[20];
  mine = 4;
#pragma omp parallel copyin(mine) reduction(+ : total)
  {
    int told;
    mine += omp_get_thread_num() * visits++;
#pragma omp single copyprivate(told)
    told = 10;
#pragma omp sections
    {
      left = 1;
#pragma omp section
      right = 2;
    }
    total += told + left + right;
  }
#pragma omp parallel
  assert(mine == 4 + omp_get_thread_num());
  assert(total == 13 * omp_get_max_threads());

  omp_set_max_active_levels(2);
  int cells[2][3];
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(3)
  {
    int *scratch = malloc(sizeof *scratch);
    *scratch = omp_get_level();
    cells[omp_get_ancestor_thread_num(1)][omp_get_thread_num()] = *scratch;
    free(scratch);
  }
#pragma omp parallel for reduction(inscan, + : running)
  for (int i = 0; i < 20; i++) {
    running += i;
#pragma omp scan inclusive(running)
    prefix[i] = running;
  }
  assert(cells[1][2] == 2 && prefix[19] == 190);
}
