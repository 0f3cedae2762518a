// Deep copies: by hand, with a mapper, of an array of structs, and of a pointer to pointers.
#include <assert.h>
#include <omp.h>
#include <stdlib.h>

typedef struct {
  char tag;
  int n;
  double *values;
} Vector;
#pragma omp declare mapper(whole : Vector v) map(v, v.values[0 : v.n])

static void by_hand(Vector *v) {
#pragma omp target enter data map(to : v[0 : 1])
#pragma omp target enter data map(to : v->values[0 : v->n])
#pragma omp target
  v->values[1] = v->n;
#pragma omp target exit data map(from : v->values[0 : v->n])
#pragma omp target exit data map(release : v[0 : 1])
  assert(v->values[1] == 8 && !omp_target_is_present(v, 0));
}

static void rows(void) {
  int **m = malloc(4 * sizeof *m);
#pragma omp target enter data map(alloc : m[0 : 4])
  for (int i = 0; i < 4; i++) {
    m[i] = malloc(3 * sizeof(int));
#pragma omp target enter data map(alloc : m[i][0 : 3])
  }
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 3; j++)
      m[i][j] = i * j;
  for (int i = 0; i < 4; i++) {
#pragma omp target exit data map(from : m[i][0 : 3])
    assert(m[i][2] == 2 * i);
    free(m[i]);
  }
#pragma omp target exit data map(delete : m[0 : 4])
  free(m);
}

int main(void) {
  Vector all[3];
  for (int i = 0; i < 3; i++)
    all[i] = (Vector){'v', 8, calloc(8, sizeof(double))};
  Vector one = all[0];
  by_hand(&one);
#pragma omp target map(mapper(whole), tofrom : one)
  one.values[2] = 5;
#pragma omp target map(mapper(whole), tofrom : all[0 : 3])
  for (int i = 0; i < 3; i++)
    all[i].values[3] = i;
#pragma omp target map(to : one.n) map(one.values[0 : 8])
  one.values[4] = one.n;
  assert(one.values == all[0].values && one.values[2] == 5 && one.values[4] == 8);
  assert(all[2].values[3] == 2);
  rows();
}
