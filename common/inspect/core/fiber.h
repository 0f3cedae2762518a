// Every OpenMP thread, team, task and kernel is a fiber, and all fibers take turns on one real
// thread in a fixed order. So a run is the same on any machine under any load. Whether two fibers
// could have run at once is not observed: it follows from their clocks.
#ifndef OFFLAB_INSPECT_FIBER_H
#define OFFLAB_INSPECT_FIBER_H

#include "inspect/checks/sketch.h"
#include "inspect/core/clock.h"
#include "inspect/core/site.h"
#include <setjmp.h>

enum { HOST = -1, DEVICES = 4 };

typedef struct Fiber Fiber;

typedef struct Stack {
  char *low, *high;
  char *watched; // nothing below this is shared or mapped, so its owner's accesses need no check
  Fiber *owner;
  struct Stack *next;
  bool large, started;
  jmp_buf context;
} Stack;

// Who ran a segment.
typedef struct {
  Site *nowait;       // the `nowait` region that it belongs to, if any
  Segment nowait_id;  // tells two runs of that region apart
  uint32_t launch;    // which kernel launch, or 0
  int32_t team;       // in the league
  int16_t thread;     // in the innermost team of several threads
  bool explicit_task; // part of a `task` construct
} Actor;

// The settings that OpenMP's routines read and change.
typedef struct {
  int threads, thread_limit, active_levels, default_device, schedule, chunk;
  bool dynamic, final;
  uintptr_t allocator;
} Settings;

// What a fiber hands on to those that it starts.
typedef struct {
  int device;
  Actor actor;
  Settings settings;
  struct Launch *launch;
  struct League *league;
  struct Team *team;
  int thread;
  uint64_t identity; // of the thread, for threadprivate data
  uint32_t group;    // the contention group, within which locks work
  struct TaskGroup *task_group;
  bool sketched;
  bool serial; // nothing but a deferred task can run beside it
} Context;

struct Fiber {
  Context is;
  void (*body)(Fiber *);
  void *argument;
  bool small_stack, free_when_done;
  Stack *stack;
  Fiber *next;

  Segment segment;
  Clock clock;
  struct Fences *fences;
  Site *reducing; // the construct whose reduction it is finishing
  int locks;      // how many it holds

  struct Task *task;
  struct Join *children;
  Table dependences;
  int next_threads, next_teams, next_thread_limit; // from clauses, for the next construct

  struct Scalars *scalars;
  uint64_t work;     // stores that it and its finished children executed
  uint64_t threaded; // the part of that which was shared among threads
  Sketch sketch;
};

typedef struct {
  Fiber *first, *last;
} Queue;

// Counts fibers that someone will wait for, and collects their clocks.
typedef struct Join {
  int open, references;
  Queue waiters;
  Clock clock;
} Join;

// What the hooks need on every access, kept together.
typedef struct {
  uintptr_t stack_low;
  size_t free_reads, free_writes; // so many bytes from there are the running fiber's alone
  uint64_t work;                  // stores since the last switch
  int64_t turn;                   // what is left of the running fiber's turn
  const char *last_read, *last_write, *written_from; // to follow scalars into a construct
  const char *announced; // the address of a plain store, or an atomic load, that comes next
  Sketch *sketch;        // the running fiber's, if one is wanted
  bool alone;            // all else has finished and been waited for, so nothing can race
} Hot;

extern Hot hot;
extern Fiber *current, main_fiber;
extern int deferred_tasks; // started and not finished

void fibers_start(void);
// Makes `fiber` a child that knows all that the running fiber has done. Follow with `tick`.
void fiber_init(Fiber *fiber, void (*body)(Fiber *), void *argument);
// Runs `fiber` next, ahead of those that are ready.
void fiber_ready(Fiber *fiber);
// Runs `fiber` now, and the running one right after it.
void fiber_run_first(Fiber *fiber);
// Lets everything else that is ready run. Returns false if there was nothing.
bool fiber_yield(void);
// Runs `fiber` to its end with all that it starts, and nothing else meanwhile.
void fiber_run_only(Fiber *fiber, Join *finished);
void fiber_refresh(void);
void fiber_count_work(void);

// A fiber that spins must let the one it is waiting for run.
enum { TURN = 1 << 22, POLL_COST = TURN / 256 };
static inline void spend_turn(int cost) {
  if ((hot.turn -= cost) < 0)
    fiber_yield();
}

void wait_in(Queue *queue, Site *site);
void wake_all(Queue *queue);

void tick(void); // starts a new segment
void acquire(const Clock *clock);
void release(Clock *clock);
Actor actor_of(Segment segment);

void join_leave(Join *join);
void join_wait(Join *join, Site *site);

#endif
