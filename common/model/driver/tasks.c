// Which of the GPU's steps wait for which. The program's tasks and threads really run in some one
// order, but a step is only put after those that a dependence, a wait or a barrier puts before it.
#include "base/text.h"
#include "model/driver/driver.h"
#include <dlfcn.h>
#include <omp-tools.h>

typedef struct {
  const void *address;
  int writer, readers; // steps
} Dependence;

typedef struct {
  int start, *barriers, barrier_count, end;
} ParallelRegion;

// The steps here stand for moments: they take no time.
typedef struct Task {
  int last, children, end;
  struct Task *parent;
  ParallelRegion *region; // if it is one thread's part of one
  int barriers_passed;
  bool waiting_only;       // it is a `taskwait depend`
  Dependence *dependences; // among its children
  int dependence_count;
} Task;

static ompt_get_task_info_t get_task_info;
static Task initial;

static int after(int a, int b) {
  if (a == 0 || b == 0 || a == b)
    return a ? a : b;
  int both = schedule_add((Step){0});
  schedule_order(a, both);
  schedule_order(b, both);
  return both;
}

static Task *task_of(const ompt_data_t *data) {
  return data && data->ptr ? data->ptr : &initial;
}

static Task *current_task(void) {
  ompt_data_t *data = NULL;
  if (get_task_info)
    get_task_info(0, NULL, &data, NULL, NULL, NULL);
  return task_of(data);
}

void tasks_append(Step step) {
  Task *task = current_task();
  step.exclusive |= activity.allocated;
  step.seconds *=
      activity.allocated && (task->parent || task->region) ? question.gpu.contention : 1;
  int added = schedule_add(step);
  schedule_order(task->last, added);
  task->last = added;
}

static void wait_for_children(Task *task) {
  task->last = after(task->last, task->children);
  task->children = 0;
}

static void finish(Task *task, int end) {
  wait_for_children(task);
  schedule_order(task->last, end);
}

static void on_create(ompt_data_t *parent_data, const ompt_frame_t *frame, ompt_data_t *data,
                      int flags, int has_dependences, const void *caller) {
  (void)frame, (void)has_dependences, (void)caller;
  model_lock();
  Task *parent = task_of(parent_data), *task = data->ptr = offlab_alloc(sizeof *task);
  *task =
      (Task){.last = parent->last, .parent = parent, .waiting_only = flags & ompt_task_taskwait};
  if (!task->waiting_only) {
    task->end = schedule_add((Step){0});
    parent->children = after(parent->children, task->end);
  }
  model_unlock();
}

static Dependence *dependence_on(Task *parent, const void *address) {
  for (int k = parent->dependence_count; k-- > 0;)
    if (parent->dependences[k].address == address)
      return &parent->dependences[k];
  PTX_PUSH(parent->dependences, parent->dependence_count).address = address;
  return &parent->dependences[parent->dependence_count - 1];
}

// A task may name one address twice, so it first waits for all, and only then is recorded.
static void on_dependences(ompt_data_t *data, const ompt_dependence_t *list, int count) {
  Task *task = task_of(data), *waiter = task->waiting_only ? task->parent : task;
  if (!task->parent)
    return;
  model_lock();
  for (int k = 0; k < count; k++) {
    const Dependence *d = dependence_on(task->parent, list[k].variable.ptr);
    bool reads = list[k].dependence_type == ompt_dependence_type_in;
    waiter->last = after(waiter->last, reads ? d->writer : after(d->writer, d->readers));
  }
  for (int k = 0; k < count && !task->waiting_only; k++) {
    Dependence *d = dependence_on(task->parent, list[k].variable.ptr);
    if (list[k].dependence_type == ompt_dependence_type_in)
      d->readers = after(d->readers, task->end);
    else
      *d = (Dependence){d->address, task->end, 0};
  }
  model_unlock();
}

static void on_schedule(ompt_data_t *prior, ompt_task_status_t status, ompt_data_t *next) {
  (void)next;
  Task *task = task_of(prior);
  model_lock();
  if (task->end && (status == ompt_task_complete || status == ompt_task_detach))
    finish(task, task->end);
  model_unlock();
}

// OMPT calls every task of a serial program undeferred, so it cannot say which ones really are.
EXPORTED void __kmpc_omp_task_complete_if0(void *where, int thread, void *real_task) {
  void (*complete)(void *, int, void *);
  *(void **)&complete = dlsym(RTLD_NEXT, "__kmpc_omp_task_complete_if0");
  Task *task = current_task();
  complete(where, thread, real_task);
  model_lock();
  if (task->parent)
    task->parent->last = after(task->parent->last, task->end);
  model_unlock();
}

static void on_parallel_begin(ompt_data_t *parent, const ompt_frame_t *frame, ompt_data_t *data,
                              unsigned threads, int flags, const void *caller) {
  (void)frame, (void)threads, (void)flags, (void)caller;
  model_lock();
  ParallelRegion *region = data->ptr = offlab_alloc(sizeof *region);
  region->start = task_of(parent)->last;
  model_unlock();
}

static void on_implicit_task(ompt_scope_endpoint_t endpoint, ompt_data_t *parallel,
                             ompt_data_t *data, unsigned threads, unsigned index, int flags) {
  (void)threads;
  Task *task = task_of(data);
  model_lock();
  if (endpoint == ompt_scope_begin && !(flags & ompt_task_initial) && parallel && parallel->ptr) {
    task = data->ptr = offlab_alloc(sizeof *task);
    task->region = parallel->ptr;
    task->last = task->region->start;
  } else if (endpoint == ompt_scope_end && index == 0 && task->region) {
    wait_for_children(task); // it has passed the last barrier with the others
    task->region->end = task->last;
  }
  model_unlock();
}

static void on_parallel_end(ompt_data_t *data, ompt_data_t *parent, int flags, const void *caller) {
  (void)flags, (void)caller;
  const ParallelRegion *region = data->ptr;
  model_lock();
  task_of(parent)->last = after(task_of(parent)->last, region ? region->end : 0);
  model_unlock();
}

static void on_wait(ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *parallel,
                    ompt_data_t *data, const void *caller) {
  (void)parallel, (void)caller;
  Task *task = task_of(data);
  ParallelRegion *region = task->region;
  model_lock();
  if (kind == ompt_sync_region_taskwait || kind == ompt_sync_region_taskgroup) {
    if (endpoint == ompt_scope_end)
      wait_for_children(task);
  } else if (endpoint == ompt_scope_begin && region && kind != ompt_sync_region_reduction) {
    if (task->barriers_passed == region->barrier_count)
      PTX_PUSH(region->barriers, region->barrier_count) = schedule_add((Step){0});
    int barrier = region->barriers[task->barriers_passed++];
    finish(task, barrier);
    task->last = barrier;
  }
  model_unlock();
}

void tasks_listen(OmptFunction (*lookup)(const char *)) {
  ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
  get_task_info = (ompt_get_task_info_t)lookup("ompt_get_task_info");
  set(ompt_callback_task_create, (ompt_callback_t)on_create);
  set(ompt_callback_dependences, (ompt_callback_t)on_dependences);
  set(ompt_callback_task_schedule, (ompt_callback_t)on_schedule);
  set(ompt_callback_parallel_begin, (ompt_callback_t)on_parallel_begin);
  set(ompt_callback_parallel_end, (ompt_callback_t)on_parallel_end);
  set(ompt_callback_implicit_task, (ompt_callback_t)on_implicit_task);
  set(ompt_callback_sync_region, (ompt_callback_t)on_wait);
}
