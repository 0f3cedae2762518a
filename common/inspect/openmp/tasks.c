#include "inspect/openmp/heap.h"
#include "inspect/openmp/task.h"
#include "inspect/openmp/team.h"

enum { FINAL = 2, DETACHABLE = 64, ALL_MEMORY = 0x80, MANY_TASKS = 256 };

typedef struct {
  Site *site;
  Segment last;
} Finished;

static Table by_closure;
static LIST(Finished) finished_regions; // `nowait` regions that the main thread may not know of

Task *task_new(Site *site, int flags, size_t closure_bytes, size_t shared_bytes) {
  Task *task = record_new(sizeof *task);
  task->site = site;
  task->flags = flags;
  task->closure_bytes = (closure_bytes + 15) & ~(size_t)15;
  task->shared_bytes = shared_bytes;
  task->closure = runtime_memory(task->closure_bytes + shared_bytes);
  task->closure->shared = (char *)task->closure + task->closure_bytes;
  table_set(&by_closure, (uintptr_t)task->closure, task);
  return task;
}

Task *task_of(const Closure *closure) {
  return table_get(&by_closure, (uintptr_t)closure);
}

void task_free(Task *task) {
  table_set(&by_closure, (uintptr_t)task->closure, NULL);
  heap_free(task->closure);
  record_free(task->waits.items);
  record_free(task->ends.items);
  record_free(task);
}

void tasks_forget_children(void) {
  dependences_forget();
  join_drop(current->children);
  current->children = NULL;
}

static Fiber *thread_of_task(void) {
  return current->is.team->members[current->is.thread].fiber;
}

// Tasks that share a thread never overlap, so they may safely use that thread's own data.
void task_tie_to_thread(void) {
  if (!current->task || current->task->nowait)
    return;
  current->task->tied = true;
  acquire(&thread_of_task()->clock);
}

static void note_finished_region(Site *site) {
  while (finished_regions.count > 0 &&
         clock_has(&main_fiber.clock, finished_regions.items[finished_regions.count - 1].last))
    finished_regions.count--;
  PUSH(finished_regions, (Finished){site, current->segment});
}

static void finish_task(Task *task) {
  tasks_forget_children();
  fiber_count_work();
  thread_of_task()->work += current->work;
  if (task->tied)
    clock_join(&thread_of_task()->clock, &current->clock);
  if (task->nowait)
    note_finished_region(task->site);
  for (size_t i = 0; i < task->ends.count; i++) {
    join_leave(task->ends.items[i]);
    join_drop(task->ends.items[i]);
  }
  if (current->is.task_group)
    join_leave(&current->is.task_group->join);
  join_leave(&current->is.team->tasks);
  deferred_tasks--;
  task_free(task);
}

static void run_task(Fiber *fiber) {
  Task *task = fiber->task;
  for (size_t i = 0; i < task->waits.count; i++) {
    join_wait(task->waits.items[i], task->site);
    join_drop(task->waits.items[i]);
  }
  task->running = true;
  task->closure->routine(0, task->closure);
  join_wait(&task->event, task->site);
  finish_task(task);
}

static Fiber *new_task_fiber(Task *task) {
  Fiber *fiber = record_new(sizeof *fiber);
  fiber_init(fiber, run_task, NULL);
  fiber->task = task;
  fiber->free_when_done = true;
  fiber->is.serial = false;
  fiber->is.settings.final |= (task->flags & FINAL) != 0;
  fiber->is.actor.explicit_task = !task->nowait;
  if (task->nowait) {
    fiber->is.actor.nowait = task->site;
    fiber->is.actor.nowait_id = current->segment;
  }
  return fiber;
}

static void add_end(Task *task, Join *join) {
  join->open++;
  PUSH(task->ends, join_hold(join));
}

static void wait_for_children(Site *site) {
  if (current->children)
    join_wait(current->children, site);
  dependences_forget();
}

static bool depends_on_all_memory(const Dependence *dependences, int count) {
  for (int i = 0; i < count; i++)
    if (dependences[i].kind & ALL_MEMORY)
      return true;
  return false;
}

// On the host, a team of one thread runs an ordinary task on the spot.
// A `nowait` region is always deferred.
static bool is_deferred(const Task *task) {
  if (task->nowait || task->flags & DETACHABLE)
    return true;
  return (current->is.team->size > 1 || current->is.device != HOST) && !current->is.settings.final;
}

void task_start(Task *task, const Dependence *dependences, int count, bool deferrable) {
  Site *site = task->site;
  if (depends_on_all_memory(dependences, count)) {
    wait_for_children(site);
    deferrable = false;
  }
  Join *undeferred = deferrable && is_deferred(task) ? NULL : join_hold(NULL);
  if (undeferred)
    add_end(task, undeferred);
  if (!current->children)
    current->children = join_hold(NULL);
  add_end(task, current->children);
  dependences_link(task, dependences, count);
  if (current->is.task_group)
    current->is.task_group->join.open++;
  current->is.team->tasks.open++;
  current->is.team->has_tasks = true;
  deferred_tasks++;

  fiber_run_first(new_task_fiber(task));
  if (undeferred)
    join_wait(undeferred, site);
  join_drop(undeferred);
  tick();
  if (deferred_tasks > MANY_TASKS) // each holds a stack
    fiber_yield();
}

Site *tasks_finish(void) {
  Join *all = &main_fiber.is.team->tasks;
  while (all->open > 0 && fiber_yield())
    continue;
  Site *unwaited = NULL;
  for (size_t i = 0; i < finished_regions.count && !unwaited; i++)
    if (!clock_has(&main_fiber.clock, finished_regions.items[i].last))
      unwaited = finished_regions.items[i].site;
  finished_regions.count = 0;
  acquire(&all->clock);
  tasks_forget_children();
  tick();
  return unwaited;
}

EXPORT Closure *__kmpc_omp_task_alloc(Ident *where, UNUSED int32_t self, int32_t flags,
                                      size_t closure_bytes, size_t shared_bytes,
                                      int32_t (*routine)(int32_t, Closure *)) {
  Closure *closure = task_new(site_of(where), flags, closure_bytes, shared_bytes)->closure;
  closure->routine = routine;
  return closure;
}

EXPORT Closure *__kmpc_omp_target_task_alloc(Ident *where, int32_t self, int32_t flags,
                                             size_t closure_bytes, size_t shared_bytes,
                                             int32_t (*routine)(int32_t, Closure *)) {
  Closure *closure =
      __kmpc_omp_task_alloc(where, self, flags, closure_bytes, shared_bytes, routine);
  task_of(closure)->nowait = true;
  return closure;
}

EXPORT int32_t __kmpc_omp_task_with_deps(UNUSED Ident *where, int32_t self, Closure *closure,
                                         int32_t count, const Dependence *dependences) {
  Task *task = task_of(closure);
  if (task->running) // an untied task submits itself to go on with its next part
    closure->routine(self, closure);
  else
    task_start(task, dependences, count, true);
  return 0;
}

EXPORT int32_t __kmpc_omp_task(Ident *where, int32_t self, Closure *closure) {
  return __kmpc_omp_task_with_deps(where, self, closure, 0, NULL);
}

// A task whose `if` is false: the compiler calls it itself, between these two.
EXPORT void __kmpc_omp_task_begin_if0(UNUSED Ident *where, UNUSED int32_t self, Closure *closure) {
  task_of(closure)->running = true;
}

EXPORT void __kmpc_omp_task_complete_if0(Ident *where, UNUSED int32_t self, Closure *closure) {
  join_wait(&task_of(closure)->event, site_of(where));
  task_free(task_of(closure));
}

EXPORT int32_t __kmpc_omp_taskwait(Ident *where) {
  wait_for_children(site_of(where));
  return 0;
}

EXPORT void __kmpc_omp_taskwait_deps_51(Ident *where, UNUSED int32_t self, int32_t count,
                                        const Dependence *dependences) {
  if (depends_on_all_memory(dependences, count))
    wait_for_children(site_of(where));
  else
    dependences_wait(dependences, count, site_of(where));
}

EXPORT void __kmpc_omp_wait_deps(Ident *where, int32_t self, int32_t count,
                                 const Dependence *dependences) {
  __kmpc_omp_taskwait_deps_51(where, self, count, dependences);
}

EXPORT int32_t __kmpc_omp_taskyield(void) {
  spend_turn(POLL_COST);
  return 0;
}

EXPORT Join *__kmpc_task_allow_completion_event(UNUSED Ident *where, UNUSED int32_t self,
                                                Closure *closure) {
  Join *event = &task_of(closure)->event;
  event->open = 1;
  return event;
}

EXPORT void omp_fulfill_event(Join *event) {
  join_leave(event);
  tick();
}
