// Threadprivate and _Thread_local variables. The compiler asks here at each use.
#include "inspect/openmp/heap.h"
#include "inspect/openmp/task.h"
#include "inspect/openmp/team.h"
#include <string.h>

static void *own_copy(const void *variable, size_t bytes, const void *initial) {
  static Table copies;
  uint64_t key = mix((uintptr_t)variable, current->is.identity);
  void *copy = table_get(&copies, key);
  if (!copy) {
    copy = runtime_memory(bytes);
    if (initial)
      memcpy(copy, initial, bytes);
    table_set(&copies, key, copy);
  }
  return copy;
}

static void note_use(void) {
  threads_differ();
  task_tie_to_thread();
}

typedef struct {
  size_t bytes, alignment;
  void *reserved;
  const void *initial;
} ThreadLocal;

EXPORT void *__emutls_get_address(const ThreadLocal *variable) {
  note_use();
  return own_copy(variable, variable->bytes, variable->initial);
}

// The program's first thread uses the original, so its initial value is saved at the first use.
EXPORT void *__kmpc_threadprivate_cached(UNUSED Ident *where, UNUSED int32_t self, void *original,
                                         size_t bytes, void **initial) {
  note_use();
  if (!*initial)
    *initial = memcpy(record_new(bytes), original, bytes);
  return current->is.identity == 0 ? original : own_copy(original, bytes, *initial);
}
