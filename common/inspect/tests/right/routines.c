// Device memory by hand, on several devices.
#include <assert.h>
#include <omp.h>

int main(void) {
  enum { N = 24 };
  int host = omp_get_initial_device(), a[N], b[N], corner[2][2];
  for (int i = 0; i < N; i++)
    a[i] = i;
  int *p = omp_target_alloc(sizeof a, 0), *q = omp_target_alloc(sizeof a, 1);
  omp_target_memcpy(p, a, sizeof a, 0, 0, 0, host);
  omp_target_memcpy(q, p, sizeof a, 0, 0, 1, 0);
#pragma omp target teams distribute parallel for device(1) is_device_ptr(q)
  for (int i = 0; i < N; i++)
    q[i] += 100;
  omp_target_memcpy(b, q, sizeof a, 0, 0, host, 1);
  size_t volume[] = {2, 2}, zero[] = {0, 0}, offset[] = {1, 2}, shape[] = {4, 6};
  omp_target_memcpy_rect(corner, q, sizeof(int), 2, volume, zero, offset, volume, shape, host, 1);
  assert(b[5] == 105 && corner[1][1] == 115);

  omp_target_associate_ptr(b, p, sizeof b, 0, 0);
#pragma omp target map(b)
  b[0] = b[7];
#pragma omp target update from(b[0 : 1])
  omp_target_disassociate_ptr(b, 0);
  assert(b[0] == 7);

  int *r = a;
#pragma omp target data map(r[0 : N]) use_device_ptr(r)
  {
#pragma omp target is_device_ptr(r)
    r[2] = -1;
  }
  assert(a[2] == -1);
  omp_target_free(p, 0);
  omp_target_free(q, 1);
}
