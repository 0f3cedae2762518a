#include "inspect/checks/overlap.h"
#include "inspect/checks/report.h"
#include "inspect/core/fiber.h"

enum { RECENT = 64 };

typedef struct {
  Segment segment;
  size_t bytes; // 0 for a kernel
  bool overlaps;
} Event;

static Event recent[RECENT];
static size_t events, copied, overlapped;

void overlap_note(size_t bytes) {
  if (!(session.rules.requires & OFFLAB_OVERLAP))
    return;
  Event event = {current->segment, bytes, false};
  for (size_t i = 0; i < MIN(events, RECENT); i++) {
    Event *other = &recent[i];
    if (!other->bytes == !bytes || clock_has(&current->clock, other->segment))
      continue;
    Event *copy = bytes ? &event : other;
    overlapped += copy->overlaps ? 0 : copy->bytes;
    copy->overlaps = true;
  }
  copied += bytes;
  recent[events++ % RECENT] = event;
}

void overlap_check(Site *kernel) {
  if (overlapped * 3 < copied || copied == 0)
    report((Report){"not-parallel", ERROR, kernel, "",
                    overlapped ? "few of the copies can run while a kernel does"
                               : "no copy can run while a kernel does",
                    "Each step waits for the one before it, so the GPU is idle during the copies, "
                    "and the link is idle during the kernels.",
                    .help = "queue the chunks without waiting, and let each step depend only on "
                            "what it needs"});
}

void overlap_forget(void) {
  events = copied = overlapped = 0;
}
