// expect-warning: race
#include <omp.h>

int main(void) {
  int x[64], teams = 0;
#pragma omp target teams distribute parallel for map(from : x, teams)
  for (int i = 0; i < 64; i++) {
    teams = omp_get_num_teams();
    x[i] = i;
  }
  return teams < 1 || x[9] != 9;
}
