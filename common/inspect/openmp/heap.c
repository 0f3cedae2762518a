// Stands in for malloc, to learn where the program's arrays end and when their memory is reused.
// Calls from anywhere but the program go straight to the C library.
#include "inspect/openmp/heap.h"
#include "inspect/checks/failures.h"
#include "inspect/checks/races.h"
#include "inspect/checks/spread.h"
#include "inspect/core/pages.h"
#include "inspect/device/block.h"
#include "inspect/device/image.h"
#include <errno.h>
#include <string.h>

void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *address, size_t bytes);
void *__libc_memalign(size_t alignment, size_t bytes);
void __libc_free(void *address);

static Table ends; // of the host's allocations, by their start
static size_t host_bytes;

size_t heap_size(const void *address) {
  const char *end = table_get(&ends, (uintptr_t)address);
  return end ? (size_t)(end - (const char *)address) : 0;
}

static void *track(char *address, size_t bytes) {
  if (!address)
    return NULL;
  host_bytes += bytes - heap_size(address); // a library may have freed what was here before
  if (host_bytes > MOST_HOST_BYTES)
    stop_at_limit(text("this program allocates %s on the host, and the limit is 2 GiB",
                       bytes_text(host_bytes)));
  table_set(&ends, (uintptr_t)address, address + bytes);
  return address;
}

static void untrack(void *address) {
  size_t bytes = heap_size(address);
  host_bytes -= bytes;
  table_set(&ends, (uintptr_t)address, NULL);
  forget_memory(address, bytes);
  spread_forget_store();
}

void *heap_allocate(size_t bytes, size_t alignment, const void *caller) {
  if (current->is.device == HOST)
    return track(__libc_memalign(MAX(alignment, 16), bytes), bytes);
  if (bytes > IMPOSSIBLE_BYTES)
    return NULL;
  return block_new(BLOCK_HEAP, current->is.device, bytes, NULL, site_at(caller))->data;
}

void *runtime_memory(size_t bytes) {
  char *address = heap_allocate(bytes, 64, NULL);
  if (!address)
    stop_at_limit("this machine has too little memory to watch this program");
  memset(address, 0, bytes);
  if (current->is.device != HOST)
    block_set_valid(block_holding(address));
  return address;
}

static Block *heap_block(const void *address) {
  Block *block = page_of(address)->block;
  return block && block->kind == BLOCK_HEAP && block->data == address ? block : NULL;
}

void heap_free(void *address) {
  Block *block = heap_block(address);
  if (block && block->state) {
    block_free(block, NULL);
  } else {
    untrack(address);
    __libc_free(address);
  }
}

void *heap_resize(void *address, size_t bytes, const void *caller) {
  const Block *block = heap_block(address);
  if (!block && current->is.device == HOST) {
    untrack(address);
    return track(__libc_realloc(address, bytes), bytes);
  }
  char *larger = heap_allocate(bytes, 0, caller);
  if (larger && block) {
    memcpy(larger, address, MIN(bytes, block->bytes));
    block_set_valid(block_holding(larger));
    heap_free(address);
  }
  return larger;
}

EXPORT void *malloc(size_t bytes) {
  return is_program_code(CALLER) ? heap_allocate(bytes, 0, CALLER) : __libc_malloc(bytes);
}

EXPORT void *calloc(size_t count, size_t size) {
  if (!is_program_code(CALLER))
    return __libc_calloc(count, size);
  if (current->is.device == HOST)
    return track(__libc_calloc(count, size), count * size);
  return runtime_memory(count * size);
}

EXPORT void *realloc(void *address, size_t bytes) {
  return is_program_code(CALLER) ? heap_resize(address, bytes, CALLER)
                                 : __libc_realloc(address, bytes);
}

EXPORT void *aligned_alloc(size_t alignment, size_t bytes) {
  return is_program_code(CALLER) ? heap_allocate(bytes, alignment, CALLER)
                                 : __libc_memalign(alignment, bytes);
}

EXPORT int posix_memalign(void **result, size_t alignment, size_t bytes) {
  if (alignment < sizeof(void *) || alignment & (alignment - 1))
    return EINVAL;
  void *address = is_program_code(CALLER) ? heap_allocate(bytes, alignment, CALLER)
                                          : __libc_memalign(alignment, bytes);
  if (!address)
    return ENOMEM;
  *result = address;
  return 0;
}

// Freeing is a write, but only pages that have a history can race.
static void check_unused(const char *address, const void *caller) {
  for (Piece p = first_piece(address, heap_size(address)); p.bytes; p = next_piece(p))
    if (page_of(p.at)->cells)
      races_check(p.at, p.bytes, WRITE, site_at(caller));
}

EXPORT void free(void *address) {
  if (!address || !is_program_code(CALLER)) {
    __libc_free(address);
    return;
  }
  races_settle();
  check_unused(address, CALLER);
  heap_free(address);
}
