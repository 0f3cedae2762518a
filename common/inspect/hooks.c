// What the instrumented program calls. Three sanitizers' compiler passes put the calls there, and
// none of their libraries is used:
//   address   every load and store
//   thread    most atomics, memcpy and its relatives, and the end of each function
//   coverage  comes just before a plain store. The thread pass leaves out atomic minima, maxima
//             and floating-point updates, so a store that is not announced is one of those.
#include "inspect/checks/failures.h"
#include "inspect/checks/memory.h"
#include "inspect/checks/scalars.h"
#include "inspect/core/stack.h"
#include "inspect/openmp/team.h"
#include <string.h>

static inline void count_store(const void *pc) {
  static int until_sample = SAMPLE_PERIOD;
  hot.work++;
  hot.announced = NULL;
  if (--until_sample == 0) {
    until_sample = SAMPLE_PERIOD;
    failures_sample(pc);
  }
}

// Most accesses are to the running fiber's own variables, and end here.
static inline void on_read(const char *address, size_t bytes, const void *pc) {
  if (bytes == sizeof(void *) && address == hot.last_write)
    scalars_note_handover(address);
  hot.last_read = address;
  if ((uintptr_t)address - hot.stack_low < hot.free_reads) {
    if (hot.sketch)
      sketch_value(hot.sketch, pc, address, bytes);
    return;
  }
  // The thread pass leaves an atomic load in place, after its own hook.
  if (address && address == hot.announced)
    hot.announced = NULL;
  else
    memory_access(address, bytes, READ, pc);
}

static inline void on_write(const char *address, size_t bytes, const void *pc) {
  count_store(pc);
  hot.last_write = address;
  hot.written_from = hot.last_read;
  if ((uintptr_t)address - hot.stack_low >= hot.free_writes)
    memory_access(address, bytes, WRITE, pc);
}

static void on_atomic(const volatile void *address, size_t bytes, int kind, int order,
                      const void *pc);

#define ACCESS_HOOKS(bytes)                                                                        \
  EXPORT void __asan_load##bytes(const char *address) {                                            \
    on_read(address, bytes, CALLER);                                                               \
  }                                                                                                \
  EXPORT void __sanitizer_cov_store##bytes(const char *address) {                                  \
    hot.announced = address;                                                                       \
  }                                                                                                \
  EXPORT void __asan_store##bytes(const char *address) {                                           \
    if (address == hot.announced)                                                                  \
      on_write(address, bytes, CALLER);                                                            \
    else                                                                                           \
      on_atomic(address, bytes, WRITE | UPDATES, __ATOMIC_RELAXED, CALLER);                        \
  }

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

EXPORT void __asan_loadN(const char *address, size_t bytes) {
  on_read(address, bytes, CALLER);
}

EXPORT void __asan_storeN(const char *address, size_t bytes) {
  on_write(address, bytes, CALLER);
}

EXPORT void *__tsan_memmove(char *to, const char *from, size_t bytes) {
  if (current->is.device != HOST)
    hot.work += bytes / sizeof(double);
  memory_move(to, from, bytes, CALLER);
  return memmove(to, from, bytes);
}

EXPORT void *__tsan_memcpy(char *to, const char *from, size_t bytes)
    __attribute__((alias("__tsan_memmove")));

EXPORT void *__tsan_memset(char *to, int value, size_t bytes) {
  memory_access(to, bytes, WRITE, CALLER);
  return memset(to, value, bytes);
}

#pragma GCC diagnostic ignored "-Wframe-address" // inspected code always keeps its frame pointers

EXPORT void __tsan_func_exit(void) {
  races_settle();
  stack_unwind(__builtin_frame_address(1));
}

// A flush followed by an atomic write releases, and an atomic read followed by a flush acquires.
typedef struct Fences {
  Clock flushed, seen;
} Fences;

static Table released; // clocks, by the address of the atomic variable

static Fences *fences(void) {
  if (!current->fences)
    current->fences = record_new(sizeof(Fences));
  return current->fences;
}

static void on_atomic(const volatile void *address, size_t bytes, int kind, int order,
                      const void *pc) {
  bool reads = kind != WRITE;
  count_store(pc);
  spend_turn(kind == READ ? POLL_COST : 1);
  const Clock *clock = reads ? table_get(&released, (uintptr_t)address) : NULL;
  if (clock && order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE)
    acquire(clock);
  else if (clock)
    clock_join(&fences()->seen, clock);
  if (kind & UPDATES)
    may_take_from_queue();
  hot.turn += 2; // the turn must not end between here and the access itself
  memory_access((const char *)address, bytes, kind | ATOMIC, pc);
  if (kind & WRITE && order >= __ATOMIC_RELEASE)
    release(table_record(&released, (uintptr_t)address, sizeof(Clock)));
  else if (kind & WRITE && current->fences && current->fences->flushed.count > 0)
    clock_join(table_record(&released, (uintptr_t)address, sizeof(Clock)), &fences()->flushed);
  hot.turn -= 2;
}

EXPORT void __kmpc_flush(void) {
  spend_turn(POLL_COST);
  acquire(&fences()->seen);
  release(&fences()->flushed);
}

EXPORT void __tsan_atomic_thread_fence(void) __attribute__((alias("__kmpc_flush")));

// Only one fiber runs at a time, so plain arithmetic is atomic.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define ATOMIC_UPDATE(bits, Type, name, result)                                                    \
  EXPORT Type __tsan_atomic##bits##_##name(Type *address, Type value, int order) {                 \
    on_atomic(address, sizeof(Type), WRITE | UPDATES, order, CALLER);                              \
    Type old = *address;                                                                           \
    *address = (Type)(result);                                                                     \
    return old;                                                                                    \
  }

#define ATOMIC_HOOKS(bits, Type)                                                                   \
  EXPORT Type __tsan_atomic##bits##_load(const Type *address, int order) {                         \
    on_atomic(address, sizeof(Type), READ, order, CALLER);                                         \
    hot.announced = (const char *)address;                                                         \
    return *address;                                                                               \
  }                                                                                                \
  EXPORT void __tsan_atomic##bits##_store(Type *address, Type value, int order) {                  \
    on_atomic(address, sizeof(Type), WRITE, order, CALLER);                                        \
    *address = value;                                                                              \
  }                                                                                                \
  EXPORT Type __tsan_atomic##bits##_compare_exchange_val(Type *address, Type expected, Type value, \
                                                         int order) {                              \
    on_atomic(address, sizeof(Type), *address == expected ? WRITE | UPDATES : READ, order,         \
              CALLER);                                                                             \
    Type old = *address;                                                                           \
    if (old == expected)                                                                           \
      *address = value;                                                                            \
    return old;                                                                                    \
  }                                                                                                \
  ATOMIC_UPDATE(bits, Type, exchange, value)                                                       \
  ATOMIC_UPDATE(bits, Type, fetch_add, old + value)                                                \
  ATOMIC_UPDATE(bits, Type, fetch_sub, old - value)                                                \
  ATOMIC_UPDATE(bits, Type, fetch_and, (old & value))                                              \
  ATOMIC_UPDATE(bits, Type, fetch_or, old | value)                                                 \
  ATOMIC_UPDATE(bits, Type, fetch_xor, old ^ value)                                                \
  ATOMIC_UPDATE(bits, Type, fetch_nand, ~(old & value))
// NOLINTEND(bugprone-macro-parentheses)

ATOMIC_HOOKS(8, uint8_t)
ATOMIC_HOOKS(16, uint16_t)
ATOMIC_HOOKS(32, uint32_t)
ATOMIC_HOOKS(64, uint64_t)
ATOMIC_HOOKS(128, __uint128_t)
