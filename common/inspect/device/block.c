#include "inspect/device/block.h"
#include "inspect/checks/failures.h"
#include "inspect/checks/overlap.h"
#include "inspect/core/pages.h"
#include "inspect/device/mapping.h"
#include <string.h>
#include <sys/mman.h>

// Blocks are laid out round a ring, so that an address is not soon used again.
static char *ring, *next_free;
static size_t ring_bytes, live_bytes;
static LIST(Block *) globals;

static void reserve_ring(void) {
  for (ring_bytes = 8192 * MIB; ring_bytes >= 64 * MIB && !ring; ring_bytes /= ring ? 1 : 2)
    ring = reserve_pages(ring_bytes);
  if (!ring)
    stop_at_limit("this process may not reserve enough address space to be inspected");
  next_free = ring;
}

static char *find_room(size_t bytes) {
  if (!ring)
    reserve_ring();
  char *start = next_free, *end = start;
  for (int laps = 0; end < start + bytes;) {
    if (start + bytes > ring + ring_bytes) {
      if (++laps > 1)
        stop_at_limit("this program has too many separate pieces of device memory");
      start = end = ring;
      continue;
    }
    const Block *block = page_of(end)->block;
    end += PAGE_BYTES;
    if (block && block->state)
      start = end;
  }
  next_free = end;
  return start;
}

static size_t whole_pages(size_t bytes) {
  return (bytes + PAGE_BYTES - 1) & ~(size_t)(PAGE_BYTES - 1);
}

// A freed block's record stays as long as one of its pages does, to explain a use of that address.
static void take_page(Block *block, Page *page) {
  Block *old = page->block;
  page->block = block;
  if (!old || (old->region_bytes -= PAGE_BYTES) > 0 || old->kind == BLOCK_ALLOCATED)
    return;
  record_free(old->mapping);
  record_free(old);
}

Block *block_new(BlockKind kind, int device, size_t bytes, Mapping *mapping, Site *site) {
  live_bytes += bytes;
  if (live_bytes > MOST_DEVICE_BYTES)
    stop_at_limit(text("this program puts %s on the device, and the limit is 512 MiB",
                       bytes_text(live_bytes)));
  size_t after = whole_pages(MIN(bytes, 16 * MIB) + 1), before = after, shift = 0;
  if (mapping) {
    // An index below the section's start must still land next to this block.
    before = MAX(before, whole_pages(MIN((size_t)(mapping->host - mapping->base), 16 * MIB)));
    shift = page_offset(mapping->host);
  }
  Block *block = record_new(sizeof *block);
  *block = (Block){.kind = kind, .device = device, .bytes = bytes, .mapping = mapping};
  block->made_at = site;
  if (kind != BLOCK_HEAP)
    overlap_note_allocated(bytes, site);
  block->region_bytes = before + whole_pages(shift + bytes) + after;
  block->region = find_room(block->region_bytes);
  block->data = block->region + before + shift;
  block->state = record_new(bytes);
  for (size_t i = 0; i < block->region_bytes; i += PAGE_BYTES)
    take_page(block, page_of(block->region + i));
  memset(block->data, POISON, bytes);
  return block;
}

Block *block_for_global(int device, char *data, size_t bytes) {
  Block *block = record_new(sizeof *block);
  *block = (Block){.kind = BLOCK_GLOBAL, .device = device, .bytes = bytes};
  block->data = data;
  block->state = record_new(bytes);
  block_set_valid(block);
  PUSH(globals, block);
  return block;
}

void block_free(Block *block, Site *site) {
  live_bytes -= block->bytes;
  if (block->kind != BLOCK_HEAP)
    overlap_note_freed(block->bytes);
  for (Piece p = first_piece(block->data, block->bytes); p.bytes; p = next_piece(p)) {
    Page *page = page_of(p.at);
    record_free(page->cells);
    page->cells = NULL;
  }
  madvise(block->region, block->region_bytes, MADV_DONTNEED);
  record_free(block->state);
  block->state = NULL;
  block->freed_at = site;
}

void block_set_valid(Block *block) {
  memset(block->state, VALID, block->bytes);
}

Block *block_holding(const char *address) {
  Block *block = page_of(address)->block;
  for (size_t i = 0; !block && i < globals.count; i++)
    if (block_contains(globals.items[i], address, 1))
      block = globals.items[i];
  return block;
}

bool is_device_space(const char *address) {
  return (uintptr_t)address - (uintptr_t)ring < ring_bytes;
}
