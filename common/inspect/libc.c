// The C library is not instrumented. The calls through which a program most often reads in its data
// or uses its result are renamed to these when it is compiled.
#include "inspect/checks/memory.h"
#include <stdio.h>
#include <string.h>

// In pieces the size of a value, because garbage is judged value by value.
static void read_values(const char *address, size_t bytes, const void *pc) {
  for (size_t i = 0; i < bytes; i += sizeof(double))
    memory_access(address + i, MIN(sizeof(double), bytes - i), READ, pc);
}

EXPORT int offlab_inspected_memcmp(const void *a, const void *b, size_t bytes) {
  read_values(a, bytes, CALLER);
  read_values(b, bytes, CALLER);
  return memcmp(a, b, bytes);
}

EXPORT size_t offlab_inspected_fwrite(const void *data, size_t size, size_t count, FILE *file) {
  read_values(data, size * count, CALLER);
  return fwrite(data, size, count, file);
}

EXPORT size_t offlab_inspected_fread(void *data, size_t size, size_t count, FILE *file) {
  size_t got = fread(data, size, count, file);
  memory_access(data, size * got, WRITE, CALLER);
  return got;
}
