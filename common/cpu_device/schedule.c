// Mends `distribute parallel for schedule(static, 1)` in a team of one thread. libomp hands that
// thread the whole range as one chunk, while Clang's loop takes every chunk to be one iteration,
// so all but the first would be skipped.
#include <dlfcn.h>
#include <omp.h>
#include <stdint.h>

enum { STATIC_CHUNKED = 33, SCHEDULE_MODIFIERS = 3 << 29 };

#define STATIC_INIT(name, Index, Step)                                                             \
  static void (*real##name)(void *, int, int, int *, Index *, Index *, Step *, Step, Step);        \
  __attribute__((constructor)) static void find##name(void) {                                      \
    *(void **)&real##name = dlsym(RTLD_NEXT, #name);                                               \
  }                                                                                                \
  void name(void *where, int thread, int schedule, int *last, Index lower[], Index upper[],        \
            Step stride[], Step step, Step chunk) {                                                \
    real##name(where, thread, schedule, last, lower, upper, stride, step, chunk);                  \
    if ((schedule & ~SCHEDULE_MODIFIERS) == STATIC_CHUNKED && chunk == 1 && step == 1 &&           \
        *lower <= *upper && omp_get_num_threads() == 1) {                                          \
      *upper = *lower;                                                                             \
      *stride = 1;                                                                                 \
    }                                                                                              \
  }

STATIC_INIT(__kmpc_for_static_init_4, int32_t, int32_t)
STATIC_INIT(__kmpc_for_static_init_4u, uint32_t, int32_t)
STATIC_INIT(__kmpc_for_static_init_8, int64_t, int64_t)
STATIC_INIT(__kmpc_for_static_init_8u, uint64_t, int64_t)
