#include "inspect/checks/scalars.h"
#include "inspect/checks/report.h"
#include "inspect/core/source.h"
#include "inspect/core/stack.h"
#include "inspect/device/launch.h"
#include <limits.h>
#include <string.h>

enum { HANDOVERS = 64, MOST_WATCHED = 16, MOST_READERS = 4 };

typedef struct {
  const char *source;
  void *value;
} Handover;

typedef struct {
  Handover items[HANDOVERS];
  size_t count; // of all so far; the last few are kept
} Handovers;

// One of the host's variables, during and after one launch.
typedef struct {
  const char *name, *host;
  Site *kernel, *written_at;
  uint64_t writer;
  bool several_writers;
  bool assigned;   // some write was not an update of the old value
  bool collective; // it was the target of a reduction or an atomic update, or is mapped outside
  bool copied_for_clause; // a later directive may have asked for the threads' copies
  const char *unread;     // the first writer's copy, while nothing has read what it last stored
  const void *loaded_at;
  bool in_use; // once written, it was read in more places than the one that a sum needs
  int host_reads;
  Site *readers[MOST_READERS]; // where the host's first reads were
} Scalar;

struct Scalars {
  int count, stored;
  const char *lowest;
  struct {
    Scalar *scalar;
    const char *address;
  } slots[];
};

static Handovers recent, frozen;
static Scalar watched[MOST_WATCHED]; // written by a kernel, and not since by the host
static int watched_count;

void scalars_note_handover(const char *temporary) {
  Handover *handover = &recent.items[recent.count++ % HANDOVERS];
  handover->source = hot.written_from;
  memcpy((void *)&handover->value, temporary, sizeof handover->value);
  hot.last_write = NULL;
}

void scalars_freeze_handovers(void) {
  frozen = recent;
}

// Arguments are asked for last to first. `taken` has a bit for each handover, to keep equal values
// apart.
static const char *source_of(const Handovers *handovers, uint64_t *taken, const void *value) {
  for (size_t age = 0; age < MIN(handovers->count, HANDOVERS); age++) {
    const Handover *handover = &handovers->items[(handovers->count - 1 - age) % HANDOVERS];
    if (handover->value == value && !(*taken >> age & 1)) {
      *taken |= (uint64_t)1 << age;
      return handover->source;
    }
  }
  return NULL;
}

static size_t bytes_for(int count) {
  return sizeof(Scalars) + count * sizeof((Scalars *)NULL)->slots[0];
}

static Scalar *watched_at(const char *address) {
  for (int i = 0; i < watched_count; i++)
    if (watched[i].host == address)
      return &watched[i];
  return NULL;
}

static Scalars *new_scalars(int count) {
  Scalars *scalars = record_new(bytes_for(count));
  scalars->count = count;
  return scalars;
}

Scalars *scalars_enter_kernel(void *const *arguments, const char *const *names, int count) {
  Scalars *scalars = new_scalars(count);
  uint64_t taken = 0;
  for (int i = count - 1; i >= 0; i--) {
    if (!names[i])
      continue;
    const char *host = source_of(&frozen, &taken, arguments[i]);
    if (!names[i][0] || names[i][0] == '.') // the compiler's own
      continue;
    // The host's read may only have been to pass on a temporary that two kernels use.
    Scalar *earlier = watched_at(host);
    if (earlier && earlier->host_reads <= 1)
      earlier->unread = NULL;
    scalars->slots[i].scalar = record_new(sizeof(Scalar));
    *scalars->slots[i].scalar = (Scalar){.name = names[i], .host = host};
  }
  return scalars;
}

static Scalar *scalar_in_slot(const Fiber *owner, const char *address) {
  for (int i = 0; owner && owner->scalars && i < owner->scalars->stored; i++)
    if (owner->scalars->slots[i].address == address)
      return owner->scalars->slots[i].scalar;
  return NULL;
}

Scalars *scalars_passed_on(const Ident *where, void *const *arguments, int count) {
  Scalars *scalars = NULL;
  uint64_t taken = 0;
  for (int i = count - 1; current->is.launch && i >= 2; i--) {
    const char *source = source_of(&recent, &taken, arguments[i]);
    const Stack *stack = source ? stack_holding(source, page_of(source)) : NULL;
    Scalar *scalar = stack ? scalar_in_slot(stack->owner, source) : NULL;
    if (!scalar)
      continue;
    scalars = scalars ? scalars : new_scalars(count);
    scalars->slots[i].scalar = scalar;
    scalar->copied_for_clause |=
        site_place(site_of(where))->line != site_place(current->is.launch->kernel->site)->line;
  }
  return scalars;
}

void scalars_receive(const Scalars *scalars) {
  if (!scalars || scalars->count == 0)
    return;
  current->scalars = memcpy(new_scalars(scalars->count), scalars, bytes_for(scalars->count));
  current->scalars->lowest = current->stack->high;
  fiber_refresh();
}

size_t scalars_unwatched_bytes(const Fiber *fiber) {
  const Scalars *scalars = fiber->scalars;
  return scalars->stored < scalars->count ? 0 : scalars->lowest - fiber->stack->low;
}

static void note_slot(Scalars *scalars, const char *address) {
  if (scalars->slots[scalars->stored].scalar)
    scalars->lowest = MIN(scalars->lowest, address);
  scalars->slots[scalars->stored++].address = address;
  if (scalars->stored == scalars->count)
    fiber_refresh();
}

void scalars_stored(Fiber *owner, const char *address, int kind, const void *pc) {
  if (owner == current && owner->scalars->stored < owner->scalars->count) {
    note_slot(owner->scalars, address);
    return;
  }
  Scalar *scalar = scalar_in_slot(owner, address);
  if (!scalar)
    return;
  if (!scalar->written_at) {
    scalar->written_at = current->reducing ? current->reducing : site_at(pc);
    scalar->writer = current->is.identity;
  }
  scalar->several_writers |= scalar->writer != current->is.identity && owner == current;
  scalar->collective |= current->reducing || kind & ATOMIC;
  scalar->assigned |= hot.last_read != address;
  // A lab needs no such evidence, because its result is checked.
  if (!session.lab && scalar->writer == current->is.identity) {
    scalar->unread = address;
    stack_watch(address);
  }
}

void scalars_loaded(const Fiber *owner, const char *address, const void *pc) {
  Scalar *scalar = scalar_in_slot(owner, address);
  if (!scalar || !scalar->written_at)
    return;
  scalar->in_use |= scalar->loaded_at && scalar->loaded_at != pc;
  scalar->loaded_at = pc;
  if (scalar->unread == address)
    scalar->unread = NULL;
}

// A value that the kernel stores and never looks at can only have been meant for the host. The
// exceptions are `while (n--)`, and a program that tests the value: its exit status will tell.
static bool is_meant_for_host(const Scalar *scalar) {
  if (!scalar->unread || scalar->in_use || source_is_countdown(scalar->written_at))
    return false;
  for (int i = 0; i < MIN(scalar->host_reads, MOST_READERS); i++)
    if (source_is_comparison(scalar->readers[i]))
      return false;
  return true;
}

static void report_lost(const Scalar *scalar) {
  bool certain = scalar->collective || (scalar->several_writers && !scalar->assigned) ||
                 is_meant_for_host(scalar);
  if (first_at(scalar->written_at, VALUE))
    report((Report){
        "result-lost", certain ? LIKELY : SUSPECT, scalar->written_at, scalar->name,
        text("the kernel writes its own copy of %s, which never comes back to the host",
             scalar->name),
        "A scalar that the target construct itself does not map is firstprivate: the kernel gets "
        "its value, and the host's variable stays as it was. `shared`, or a map on an enclosing "
        "`target data`, does not change that.",
        .help = scalar->several_writers
                    ? text("many threads contribute to %s. Which clause combines their parts?",
                           scalar->name)
                    : text("the target construct on %s has to say that %s comes back",
                           site_text(scalar->kernel, scalar->written_at), scalar->name)});
}

static void report_shared(const Scalar *scalar) {
  Weight weight = lab_requires(OFFLAB_PRIVATE) ? ERROR : WARNING;
  if (first_at(scalar->written_at, VALUE) && !source_is_final_count(scalar->written_at))
    report(
        (Report){"race", weight, scalar->written_at, scalar->name,
                 text("every thread writes %s, which is declared outside the loop", scalar->name),
                 "By OpenMP's rules the threads share it, which is a race. Clang happens to "
                 "give each thread a copy here; other compilers do not.",
                 .help = "a variable that is declared inside the loop is private"});
}

static void settle(const Scalar *scalar) {
  if (scalar->host_reads > 0)
    report_lost(scalar);
  else if (scalar->several_writers && !scalar->copied_for_clause)
    report_shared(scalar);
}

static void watch(Scalar *scalar, Site *kernel) {
  scalar->kernel = kernel;
  if (!scalar->host || watched_count == MOST_WATCHED) {
    scalar->host_reads = scalar->collective;
    settle(scalar);
    return;
  }
  Overlap overlap = {0};
  scalar->collective |= next_overlap(&overlap, scalar->host, 1);
  // Passing it to this kernel was a read, but of a value that the kernel did not want.
  Scalar *earlier = watched_at(scalar->host);
  if (earlier)
    earlier->host_reads--;
  else
    watched[watched_count++] = *scalar;
  stack_watch(scalar->host);
}

void scalars_leave_kernel(Scalars *scalars, Site *kernel) {
  for (int i = 0; i < scalars->count; i++) {
    Scalar *scalar = scalars->slots[i].scalar;
    if (scalar && scalar->written_at)
      watch(scalar, kernel);
    record_free(scalar);
  }
  record_free(scalars);
}

void scalars_host_read(const char *address, Site *site) {
  Scalar *scalar = watched_at(address);
  if (scalar && (unsigned)scalar->host_reads < MOST_READERS)
    scalar->readers[scalar->host_reads] = site;
  if (scalar && scalar->host_reads < INT_MAX)
    scalar->host_reads++;
}

void scalars_host_wrote(const char *address, size_t bytes) {
  for (int i = 0; i < watched_count; i++)
    if ((uintptr_t)watched[i].host - (uintptr_t)address < bytes) {
      Scalar scalar = watched[i];
      watched[i--] = watched[--watched_count];
      settle(&scalar);
    }
}

void scalars_finish(void) {
  scalars_host_wrote(NULL, SIZE_MAX);
}
