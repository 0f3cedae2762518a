// Two accesses race if they touch the same byte, one of them writes, they are not both atomic, and
// nothing that OpenMP guarantees puts one before the other.
#ifndef OFFLAB_INSPECT_RACES_H
#define OFFLAB_INSPECT_RACES_H

#include "inspect/core/fiber.h"
#include "inspect/core/pages.h"

enum {
  READ = 0,
  WRITE = 1,
  ATOMIC = 2,
  FOR_MAP = 4, // a map clause's copy, on the host's side
  UPDATES = 8, // an atomic access that reads as well as writes
  MOVES = 16,  // a read by memcpy, which does not look at the values
};

typedef struct {
  const char *address;
  Site *site; // of the earlier access
  int kind;
  Segment segment;
} Conflict;

// Records an access by the running fiber. Returns true if it races with an earlier one.
bool races_find(const char *address, size_t bytes, int kind, Site *site, Conflict *conflict);
// The same, and reports the race.
void races_check(const char *address, size_t bytes, int kind, Site *site);
void races_report(const Conflict *conflict, int kind, Site *site);

// A hook runs before its store, so one that may only repeat a value is judged a little later: by
// `races_settle`, which must come before the fiber's next access, return or wait.
extern bool races_unsettled;
// Returns false if this store is not of that kind.
bool races_defer_store(const Conflict *conflict, const char *address, size_t bytes, Site *site);
void races_judge_store(void);
static inline void races_settle(void) {
  if (races_unsettled)
    races_judge_store();
}

void races_forget(Page *page, const char *address, size_t bytes);

#endif
