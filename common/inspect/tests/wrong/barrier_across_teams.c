// The first team also reads unwritten memory, but the race is why.
#include <omp.h>

int main(void) {
  int part[4], total = 0;
#pragma omp target teams num_teams(4) map(alloc : part) map(total)
  {
    part[omp_get_team_num()] = 1; // expect: race part
    if (omp_get_team_num() == 0)
      total = part[0] + part[1] + part[2] + part[3];
  }
}
