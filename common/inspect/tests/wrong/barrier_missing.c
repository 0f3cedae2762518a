#include <omp.h>

// expect-text: a barrier makes

int main(void) {
  int out[4];
#pragma omp target teams num_teams(1) map(from : out)
  {
    int tile[4];
#pragma omp parallel num_threads(4)
    {
      int me = omp_get_thread_num();
      tile[me] = me;
      out[me] = tile[(me + 3) % 4]; // expect: race tile
    }
  }
}
