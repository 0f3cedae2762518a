#include "inspect/checks/copies.h"
#include "inspect/checks/failures.h"
#include "inspect/checks/report.h"
#include "inspect/checks/scalars.h"
#include "inspect/checks/spread.h"
#include "inspect/device/image.h"
#include "inspect/openmp/team.h"

// The start of what the compiler passes to __tgt_target_kernel.
typedef struct {
  uint32_t version, count;
  char **bases, **starts;
  const int64_t *sizes;
  const uint64_t *types;
  const char *const *names;
  void *mappers;
  uint64_t trips, flags;
  uint32_t teams[3], thread_limit[3];
} KernelArguments;

typedef struct {
  void (*function)(void);
  int count;
  void *arguments[MOST_ARGUMENTS];
  struct Scalars *scalars;
  LIST(Block *) private_copies;
  Join finished;
} Call;

static char *private_copy(Call *call, const Construct *construct, const Item *item) {
  Block *block = block_new(BLOCK_PRIVATE, construct->device, item->bytes, NULL, construct->site);
  PUSH(call->private_copies, block);
  if (item->type & MAP_TO)
    copy_private(block, item->host, construct->site);
  return block->data + (item->base - item->host);
}

static void bind_arguments(Call *call, const Construct *construct, const Clauses *clauses) {
  const char *scalar_names[MOST_ARGUMENTS] = {0};
  for (int i = 0; i < clauses->count; i++) {
    Item item = clause_item(clauses, i);
    if (!(item.type & MAP_PARAMETER))
      continue;
    if (call->count == MOST_ARGUMENTS - 1)
      stop_unsupported("a construct uses more than 254 variables from outside it");
    if (item.type & MAP_LITERAL && item.type & MAP_IMPLICIT)
      scalar_names[call->count] = item.name;
    if (item.type & MAP_LITERAL)
      call->arguments[call->count++] = item.base;
    else if (item.type & MAP_PRIVATE)
      call->arguments[call->count++] = private_copy(call, construct, &item);
    else
      call->arguments[call->count++] = item_on_device(construct->device, &item);
  }
  call->scalars = scalars_enter_kernel(call->arguments, scalar_names, call->count);
}

static void run_kernel(Fiber *fiber) {
  Call *call = fiber->argument;
  initial_thread_begin();
  scalars_receive(call->scalars);
  call_with(call->function, call->arguments, call->count);
  initial_thread_end();
  join_leave(&call->finished);
}

static void place_on_device(Context *is, Launch *launch, int thread_limit) {
  is->device = launch->construct->device;
  is->launch = launch;
  is->league = NULL;
  is->sketched = session.lab && session.rules.judge_spread;
  is->identity = mix(2, is->device);
  is->actor = (Actor){is->actor.nowait, is->actor.nowait_id, .launch = launch->number};
  is->settings = (Settings){.threads = DEFAULT_THREADS,
                            .thread_limit = MOST_THREADS,
                            .active_levels = 1,
                            .schedule = is->settings.schedule};
  if (thread_limit > 0)
    is->settings.threads = is->settings.thread_limit = MIN(thread_limit, MOST_THREADS);
}

static void run_on_device(Call *call, Launch *launch, int thread_limit) {
  Fiber fiber = {0};
  fiber_init(&fiber, run_kernel, call);
  place_on_device(&fiber.is, launch, thread_limit);
  call->finished.open = 1;
  fiber_run_only(&fiber, &call->finished);
  spread_kernel_ended(launch, &fiber);
  tick();
  report_held();
}

// Returns 0 if the kernel ran. Otherwise the caller runs the region on the host.
EXPORT int __tgt_target_kernel(Ident *where, int64_t number, UNUSED int32_t teams,
                               int32_t thread_limit, const void *key,
                               const KernelArguments *given) {
  static uint32_t launches;
  Site *site = site_of(where);
  int device = device_select(number, site);
  // From version 3 on, a kernel's first parameter is for the GPU's runtime.
  Call call = {.function = device == HOST ? NULL : image_kernel(device, key),
               .count = given->version >= 3};
  if (!call.function)
    return -1;
  Clauses clauses = {(int32_t)given->count, given->bases, given->starts, given->sizes,
                     given->types,          given->names, given->mappers};
  scalars_freeze_handovers();
  Construct construct = construct_new(device, site, &clauses);
  construct.is_kernel = true;
  construct_enter(&construct);
  bind_arguments(&call, &construct, &clauses);

  Launch launch = {spread_kernel(site), ++launches, &construct, where, .teams = 0};
  run_on_device(&call, &launch, thread_limit);

  scalars_leave_kernel(call.scalars, site);
  for (size_t i = 0; i < call.private_copies.count; i++)
    block_free(call.private_copies.items[i], site);
  record_free(call.private_copies.items);
  construct_exit(&construct);
  construct_free(&construct);
  return 0;
}
