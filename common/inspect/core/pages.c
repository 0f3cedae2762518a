#include "inspect/core/pages.h"
#include "inspect/checks/failures.h"
#include "inspect/checks/marks.h"
#include "inspect/checks/races.h"
#include "inspect/checks/scalars.h"
#include "inspect/device/mapping.h"

Page *page_directory[1 << LEAF_BITS];

Page *new_page_leaf(size_t index) {
  page_directory[index] = reserve_pages(sizeof(Page) << LEAF_BITS);
  if (!page_directory[index])
    stop_at_limit("this process may not reserve enough address space to be inspected");
  return page_directory[index];
}

void forget_memory(const char *address, size_t bytes) {
  for (Piece p = first_piece(address, bytes); p.bytes; p = next_piece(p)) {
    Page *page = page_of(p.at);
    if (page->cells)
      races_forget(page, p.at, p.bytes);
    if (page->marks)
      marks_clear(p.at, p.bytes);
    if (page->mappings)
      mappings_orphan(p.at, p.bytes);
  }
  scalars_host_wrote(address, bytes);
}
