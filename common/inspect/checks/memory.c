#include "inspect/checks/memory.h"
#include "inspect/checks/ledger.h"
#include "inspect/checks/marks.h"
#include "inspect/checks/report.h"
#include "inspect/checks/scalars.h"
#include "inspect/checks/spread.h"
#include "inspect/core/stack.h"
#include "inspect/device/image.h"
#include "offlab/library.h"
#include <string.h>

// A newer copy only matters if it is different.
static bool differs(const Mapping *mapping, const char *host, size_t bytes, int newer) {
  const uint8_t *state = mapping_state(mapping, host);
  const char *copy = on_device(mapping, host);
  for (size_t i = 0; !mapping->orphan && i < bytes; i++)
    if ((state[i] & (newer | HOST_NEWER | ATTACHED)) == newer && host[i] != copy[i] &&
        (newer == HOST_NEWER || !mapping_holds_device_address(mapping, host + i)))
      return true;
  return false;
}

static bool is_unwritten(const Block *block, const char *address, size_t bytes) {
  const uint8_t *state = state_at(block, address);
  for (size_t i = 0; i < bytes; i++)
    if (state[i] & VALID || (uint8_t)address[i] != POISON)
      return false;
  return true;
}

// `any` has every state bit that one of the bytes has.
static void check_origin(Block *block, const char *address, size_t bytes, int any, Site *site) {
  Mapping *mapping = mapping_of(block, address);
  if (!mapping || mapping->orphan || !mapping_contains(mapping, on_host(mapping, address), bytes))
    return;
  const char *host = on_host(mapping, address);
  if (any & UNWAITED)
    races_report(&mapping->unwaited, READ, site);
  else if (any & HOST_NEWER && differs(mapping, host, bytes, HOST_NEWER))
    report_stale_on_device(mapping, address, bytes, site);
  else if (any & MARKED)
    marks_check(host, bytes, site);
}

static inline int note_device_read(Block *block, const char *address, size_t bytes) {
  uint8_t *state = state_at(block, address);
  int any = 0;
  for (size_t i = 0; i < bytes; i++) {
    any |= state[i];
    state[i] |= USED;
  }
  block->read = true;
  block->read_in = current->is.actor.launch;
  return any;
}

static inline void check_device_read(Block *block, const char *address, size_t bytes, Site *site) {
  int any = note_device_read(block, address, bytes);
  if (!(any & VALID) && is_unwritten(block, address, bytes))
    report_uninitialized(block, address, bytes, site);
  else if (any & (HOST_NEWER | MARKED | UNWAITED))
    check_origin(block, address, bytes, any, site);
}

static inline void note_device_write(Block *block, const char *address, size_t bytes, Site *site) {
  uint8_t *state = state_at(block, address);
  for (size_t i = 0; i < bytes; i++)
    state[i] = (state[i] & ATTACHED) | VALID | DEVICE_NEWER;
  block->written_at = site;
  block->written_in = current->is.actor.launch;
  block->kernel_wrote |= block->written_in != 0;
}

void memory_device_access(Block *block, const char *address, size_t bytes, int kind, Site *site) {
  races_check(address, bytes, kind, site);
  if (!(kind & WRITE) || kind & UPDATES)
    check_device_read(block, address, bytes, site);
  if (kind & WRITE)
    note_device_write(block, address, bytes, site);
}

void memory_host_wrote(const char *address, size_t bytes, Site *site, const Mapping *except) {
  for (Overlap o = {0}; next_overlap(&o, address, bytes);) {
    if (o.mapping == except || !o.mapping->block->state)
      continue;
    uint8_t *state = mapping_state(o.mapping, o.host);
    for (size_t i = 0; i < o.bytes; i++)
      state[i] |= HOST_NEWER;
    o.mapping->host_written_at = site;
    o.mapping->ignored_to = NULL;
  }
  marks_clear(address, bytes);
}

void memory_check_host_copy(const char *address, size_t bytes, Site *site) {
  for (Overlap o = {0}; next_overlap(&o, address, bytes);)
    if (o.mapping->block->state && differs(o.mapping, o.host, o.bytes, DEVICE_NEWER))
      report_stale_on_host(o.mapping, o.host, o.bytes, site);
}

static void host_access(Page *page, const char *address, size_t bytes, int kind, Site *site) {
  if (page->block && !unified_memory) {
    report_device_pointer_on_host(page->block, address, kind, site);
    return;
  }
  if (page->block && block_contains(page->block, address, bytes))
    memory_device_access(page->block, address, bytes, kind, site);
  else
    races_check(address, bytes, kind, site);
  if (!(kind & WRITE) || kind & UPDATES) {
    page->read_at = ledger_copies;
    if (page->mappings)
      memory_check_host_copy(address, bytes, site);
    if (page->marks && !(kind & MOVES))
      marks_check(address, bytes, site);
    scalars_host_read(address, site);
  }
  if (kind & WRITE) {
    if (page->mappings || page->marks)
      memory_host_wrote(address, bytes, site, NULL);
    scalars_host_wrote(address, bytes);
  }
}

// Returns false if nothing else can be using the address.
static inline bool stack_access(Stack *stack, const char *address, int kind, const void *pc) {
  if (kind & WRITE && stack->owner && stack->owner->scalars)
    scalars_stored(stack->owner, address, kind, pc);
  else if (!session.lab && stack->owner && stack->owner->scalars)
    scalars_loaded(stack->owner, address, pc);
  if (address >= stack->watched)
    return true;
  if (stack == current->stack)
    return false;
  stack->watched = (char *)address;
  return true;
}

static void check_team_memory(const Stack *stack, const char *address, size_t bytes, Site *site) {
  if (hot.sketch)
    sketch_value(hot.sketch, site->key, address, bytes);
  if (stack != current->stack && stack_is_unwritten(address, bytes))
    report_uninitialized_in_team(site);
}

static void device_access(const Stack *stack, const char *address, size_t bytes, int kind,
                          Site *site) {
  int device = current->is.device;
  Block *block = stack ? NULL : block_holding(address);
  if (block && (block->device == device || unified_memory) &&
      block_contains(block, address, bytes)) {
    current->is.launch->data_accesses++;
    if (hot.sketch) {
      sketch_add(hot.sketch->places, site->key, address - block->data);
      sketch_value(hot.sketch, site->key, address, bytes);
    }
    if (kind == MOVES) {
      races_check(address, bytes, READ, site);
      check_origin(block, address, bytes, note_device_read(block, address, bytes) & ~MARKED, site);
    } else {
      memory_device_access(block, address, bytes, kind, site);
    }
    return;
  }
  bool own = stack ? stack->owner && stack->owner->is.device == device
                   : !block && is_in_image(device, address);
  if (!own && (block || !unified_memory))
    report_bad_address(address, bytes, kind, site);
  races_check(address, bytes, kind, site);
  if (own && stack && kind == READ)
    check_team_memory(stack, address, bytes, site);
}

void memory_access(const char *address, size_t bytes, int kind, const void *pc) {
  races_settle();
  spend_turn(1);
  Page *page = page_of(address);
  Stack *stack = stack_holding(address, page);
  if (bytes == 0 || (stack && !stack_access(stack, address, kind, pc)))
    return;
  if (current->is.device != HOST) {
    device_access(stack, address, bytes, kind, site_at(pc));
    return;
  }
  if (!stack)
    spread_host_accessed(address, bytes, kind);
  for (Piece p = first_piece(address, bytes); p.bytes; p = next_piece(p))
    host_access(page_of(p.at), p.at, p.bytes, kind, site_at(pc));
}

static void move_on_device(const char *to, const char *from, size_t bytes, Site *site) {
  const Block *source = block_holding(from), *target = block_holding(to);
  if (!source || !block_contains(source, from, bytes))
    return;
  if (!target || !block_contains(target, to, bytes)) {
    if (is_unwritten(source, from, bytes))
      report_uninitialized(source, from, bytes, site);
    return;
  }
  for (size_t i = 0; i < bytes; i++)
    if (is_unwritten(source, from + i, 1))
      *state_at(target, to + i) &= ~VALID;
}

void memory_move(const char *to, const char *from, size_t bytes, const void *pc) {
  memory_access(from, bytes, MOVES, pc);
  memory_access(to, bytes, WRITE, pc);
  if (current->is.device == HOST)
    marks_copy(to, from, bytes);
  else
    move_on_device(to, from, bytes, site_at(pc));
}

// A lab's support.c calls these, so the student's line is one frame further out.
static void library_access(const char *name, const char *address, size_t bytes, int kind,
                           const void *pc) {
  if (bytes == 0)
    return;
  Block *block = memory_for_call("the library", name, ANY_DEVICE, address, bytes, site_at(pc));
  if (!block)
    return;
  spread_library_worked(bytes);
  for (size_t i = 0; i < bytes; i += sizeof(float))
    memory_device_access(block, address + i, MIN(sizeof(float), bytes - i), kind, site_at(pc));
}

#pragma GCC diagnostic ignored "-Wframe-address" // inspected code always keeps its frame pointers

EXPORT void offlab_library_reads(const char *name, const void *address, size_t bytes) {
  library_access(name, address, bytes, READ, __builtin_return_address(1));
}

EXPORT void offlab_library_writes(const char *name, void *address, size_t bytes) {
  library_access(name, address, bytes, WRITE, __builtin_return_address(1));
}
