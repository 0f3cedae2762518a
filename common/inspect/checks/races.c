#include "inspect/checks/races.h"
#include <string.h>

enum { KIND_BITS = 3, KIND_MASK = (1 << KIND_BITS) - 1, COARSEST_GRAIN = 3 };

typedef struct {
  Segment segment;
  uint32_t what; // the site's index, then the kind
} Access;

// The last plain write, and two of the reads and atomic accesses since then.
typedef struct Cell {
  Access write, others[2];
} Cell;

// A page's cells are as wide as the narrowest access to it so far.
static void refine(Page *page, int grain) {
  Cell *cells = record_new(sizeof(Cell) * (PAGE_BYTES >> grain));
  for (int i = 0; page->cells && i < PAGE_BYTES >> grain; i++)
    cells[i] = page->cells[i >> (page->grain - grain)];
  record_free(page->cells);
  page->cells = cells;
  page->grain = grain;
}

static inline bool is_unordered(Access access) {
  return access.segment != current->segment && !clock_has(&current->clock, access.segment);
}

// Map clauses take effect one construct at a time, so one's copy in is no hazard to another's copy
// out. Whether a kernel then used the bytes is checked apart.
static inline bool clashes(uint32_t earlier, uint32_t later) {
  if (!((earlier | later) & WRITE) || earlier & later & ATOMIC)
    return false;
  return !(earlier & later & FOR_MAP) || earlier & WRITE;
}

// Returns the access that `access` races with, or one of segment 0.
static inline Access visit(Cell *cell, Access access) {
  Access found = {0};
  if (is_unordered(cell->write))
    found = cell->write;
  bool first_unordered = is_unordered(cell->others[0]);
  if (first_unordered && clashes(cell->others[0].what, access.what))
    found = cell->others[0];
  else if (clashes(cell->others[1].what, access.what) && is_unordered(cell->others[1]))
    found = cell->others[1];

  if ((access.what & (WRITE | ATOMIC)) == WRITE) {
    *cell = (Cell){.write = access};
  } else {
    // An atomic write must outlast a read after it by the same thread, and the other way round.
    bool other_kind = cell->others[0].segment && (cell->others[0].what ^ access.what) & KIND_MASK;
    cell->others[first_unordered || other_kind] = access;
  }
  return found;
}

static inline Access access_now(int kind, const Site *site) {
  return (Access){current->segment, site->index << KIND_BITS | (kind & KIND_MASK)};
}

static Conflict conflict_with(Access earlier, const char *address) {
  return (Conflict){address, site_numbered(earlier.what >> KIND_BITS),
                    (int)(earlier.what & KIND_MASK), earlier.segment};
}

bool races_find(const char *address, size_t bytes, int kind, Site *site, Conflict *conflict) {
  bool raced = false;
  for (Piece p = first_piece(address, bytes); p.bytes; p = next_piece(p)) {
    Page *page = page_of(p.at);
    size_t offset = page_offset(p.at);
    int grain = __builtin_ctzl(offset | p.bytes | 1 << COARSEST_GRAIN);
    if (!page->cells || grain < page->grain)
      refine(page, grain);
    for (size_t i = offset >> page->grain; i < (offset + p.bytes) >> page->grain; i++) {
      Access found = visit(&page->cells[i], access_now(kind, site));
      if (found.segment && !raced)
        *conflict = conflict_with(found, p.at - offset + (i << page->grain));
      raced |= found.segment != 0;
    }
  }
  return raced;
}

// The running fiber's next store may have another value, and then has to meet the earlier one too.
static void keep_earlier_store(const Conflict *conflict, const char *address, size_t bytes) {
  Access earlier = {conflict->segment, conflict->site->index << KIND_BITS | WRITE};
  for (const char *at = address; at < address + bytes; at++)
    page_of(at)->cells[page_offset(at) >> page_of(at)->grain].others[0] = earlier;
}

void races_check(const char *address, size_t bytes, int kind, Site *site) {
  if (hot.alone)
    return;
  const Page *page = page_of(address);
  size_t offset = page_offset(address);
  Conflict conflict;
  // Nearly every access is to exactly one cell.
  if (page->cells && bytes == (size_t)1 << page->grain && (offset & (bytes - 1)) == 0) {
    Access found = visit(&page->cells[offset >> page->grain], access_now(kind, site));
    if (!found.segment)
      return;
    conflict = conflict_with(found, address);
  } else if (!races_find(address, bytes, kind, site, &conflict)) {
    return;
  }
  if (kind == WRITE && races_defer_store(&conflict, address, bytes, site))
    keep_earlier_store(&conflict, address, bytes);
  else
    races_report(&conflict, kind, site);
}

void races_forget(Page *page, const char *address, size_t bytes) {
  if (bytes == PAGE_BYTES) {
    record_free(page->cells);
    page->cells = NULL;
    return;
  }
  size_t first = page_offset(address) >> page->grain;
  size_t last = (page_offset(address) + bytes - 1) >> page->grain;
  memset(&page->cells[first], 0, (last - first + 1) * sizeof(Cell));
}
