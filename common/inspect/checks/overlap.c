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
  if (!lab_requires(OFFLAB_OVERLAP))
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

// Here each chunk is over before the next begins. On a GPU, memory can be used again only if the
// dependences say that it was freed first.
typedef struct {
  Segment segment;
  size_t bytes;
} Freed;

static LIST(Freed) freed;
static size_t most_in_flight;
static Site *allocated_at;

void overlap_note_allocated(size_t bytes, Site *site) {
  if (!lab_requires(OFFLAB_OVERLAP))
    return;
  for (size_t i = freed.count; i > 0 && bytes > 0; i--) {
    Freed *piece = &freed.items[i - 1];
    size_t reused = clock_has(&current->clock, piece->segment) ? MIN(bytes, piece->bytes) : 0;
    piece->bytes -= reused;
    bytes -= reused;
  }
  most_in_flight += bytes;
  if (bytes > 0)
    allocated_at = site;
}

void overlap_note_freed(size_t bytes) {
  if (!lab_requires(OFFLAB_OVERLAP))
    return;
  size_t kept = 0;
  for (size_t i = 0; i < freed.count; i++)
    if (freed.items[i].bytes > 0)
      freed.items[kept++] = freed.items[i];
  freed.count = kept;
  PUSH(freed, (Freed){current->segment, bytes});
}

static void check_memory(size_t budget) {
  if (budget > 0 && most_in_flight > budget + budget / 16)
    report((Report){"excess-transfer", ERROR, allocated_at, "",
                    text("chunks that may be in flight together need %s of device memory, and %s "
                         "is allowed",
                         bytes_text(most_in_flight), bytes_text(budget)),
                    "Nothing makes a later chunk wait for an earlier one, so on a GPU they may all "
                    "start at once.",
                    .help = "limit how many chunks are under way at a time"});
}

void overlap_check(Site *kernel) {
  check_memory(session.lab->budget.device_memory);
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
  events = copied = overlapped = most_in_flight = freed.count = 0;
}
