#include "inspect/checks/copies.h"
#include "inspect/checks/failures.h"
#include "inspect/checks/ledger.h"
#include "inspect/checks/marks.h"
#include "inspect/checks/memory.h"
#include "inspect/checks/report.h"
#include "inspect/checks/spread.h"
#include "inspect/device/image.h"
#include "inspect/openmp/heap.h"
#include <string.h>

// A stretch of bytes that are all in one state.
typedef struct {
  char *host, *device;
  uint8_t *state;
  size_t bytes;
} Run;

// Starts from a zeroed `run`.
static bool next_run(Run *run, const Copy *copy) {
  char *host = run->host ? run->host + run->bytes : copy->host;
  size_t left = copy->host + copy->bytes - host, bytes = 1;
  if (left == 0)
    return false;
  uint8_t *state = mapping_state(copy->mapping, host);
  while (bytes < left && state[bytes] == state[0])
    bytes++;
  *run = (Run){host, on_device(copy->mapping, host), state, bytes};
  return true;
}

static Cause cause_for(const Copy *copy, Loss loss) {
  const Mapping *mapping = copy->mapping;
  Site *written_at = loss == REVERTED ? mapping->host_written_at : mapping->block->written_at;
  return (Cause){loss, mapping->name, copy->site, written_at, mapping->ignored_from, false};
}

// Marks the host's bytes where they differ from `other`, which may be about to replace them.
static void mark_differences(const Run *run, const Cause *cause, bool take_device_value) {
  for (size_t i = 0, start; i < run->bytes; i++) {
    for (start = i; i < run->bytes && run->host[i] != run->device[i];)
      i++;
    if (take_device_value)
      memcpy(run->host + start, run->device + start, i - start);
    if (i > start)
      marks_set(run->host + start, i - start, cause);
  }
}

static void mark_lost(const Copy *copy, const Run *run, Loss loss) {
  const Mapping *mapping = copy->mapping;
  if ((*run->state & (DEVICE_NEWER | HOST_NEWER | ATTACHED)) != DEVICE_NEWER || mapping->orphan)
    return;
  Cause cause = cause_for(copy, loss);
  // Setting a scalar that is mapped `to` is like setting a firstprivate one.
  bool flag =
      mapping->bytes <= sizeof(double) && !strchr(mapping->section, '[') && !mapping->block->read;
  cause.doubtful = *run->state & USED || flag || (session.lab && mapping->returned);
  mark_differences(run, &cause, false);
  for (size_t i = 0; i < run->bytes; i++)
    if (run->host[i] != run->device[i] && mapping_holds_device_address(mapping, run->host + i))
      marks_clear(run->host + i, 1);
}

static void note_marked_bytes(const Copy *copy) {
  for (Piece p = first_piece(copy->host, copy->bytes); p.bytes; p = next_piece(p))
    for (size_t i = 0; page_of(p.at)->marks && i < p.bytes; i++)
      if (marks_any(p.at + i))
        *mapping_state(copy->mapping, p.at + i) |= MARKED;
}

// Two regions may both map a whole array and each work on its own part. So a clash between their
// copies is only noted here, and reported if the kernel reads those bytes.
static void check_upload_races(const Copy *copy) {
  Mapping *mapping = copy->mapping;
  Conflict conflict;
  int kind = copy->cause == BY_UPDATE ? READ : FOR_MAP;
  if (copy->cause != BY_NEW_MAP)
    races_check(on_device(mapping, copy->host), copy->bytes, WRITE, copy->site);
  if (!races_find(copy->host, copy->bytes, kind, copy->site, &conflict))
    return;
  if (!(kind & conflict.kind & FOR_MAP)) {
    races_report(&conflict, kind, copy->site);
    return;
  }
  mapping->unwaited = conflict;
  for (size_t i = 0, step; i < copy->bytes; i += step) {
    step = MIN((size_t)1 << page_of(copy->host + i)->grain, copy->bytes - i);
    if (races_find(copy->host + i, step, kind, copy->site, &conflict))
      *mapping_state(mapping, copy->host + i) |= UNWAITED;
  }
}

void copy_to_device(const Copy *copy) {
  Mapping *mapping = copy->mapping;
  if (!mapping->block->state)
    return;
  copying = (Copying){mapping->name, copy->site};
  mapping->orphan = false;
  bool replaces_result = false;
  for (Run run = {0}; next_run(&run, copy);) {
    if (*run.state & ATTACHED)
      continue;
    replaces_result |= (*run.state & DEVICE_NEWER) != 0;
    mark_lost(copy, &run, OVERWRITTEN);
    memcpy(run.device, run.host, run.bytes);
    memset(run.state, VALID, run.bytes);
  }
  copying.site = NULL;
  note_marked_bytes(copy);
  if (!hot.alone)
    check_upload_races(copy);
  ledger_upload(copy, replaces_result);
  spread_copied(copy->bytes);
  mapping->sent = true;
}

// Who wrote the buffers that last came back, and the ones whose last values did not.
typedef struct {
  const char *name;
  uint32_t written_in, read_in;
} Ending;
static Table last_returned, last_dropped; // by the site that wrote them
static LIST(Site *) dropping_sites;

static void note_ending(Table *table, const Mapping *mapping) {
  Ending *ending = table_record(table, (uintptr_t)mapping->block->written_at, sizeof *ending);
  *ending = (Ending){mapping->name, mapping->block->written_in, mapping->block->read_in};
}

static bool is_poison(const char *bytes, size_t count) {
  return (uint8_t)bytes[0] == POISON && memcmp(bytes, bytes + 1, count - 1) == 0;
}

static void return_run(const Copy *copy, const Run *run) {
  int state = *run->state;
  if (state & DEVICE_NEWER) {
    races_check(run->host, run->bytes, copy->cause == BY_UPDATE ? WRITE : WRITE | FOR_MAP,
                copy->site);
    memory_host_wrote(run->host, run->bytes, copy->site, copy->mapping);
  }
  // A program may well clear its copy before it asks for the device's result.
  bool asked = copy->cause == BY_UPDATE;
  if (state & HOST_NEWER && state & VALID && !(asked && state & DEVICE_NEWER)) {
    Cause cause = cause_for(copy, REVERTED);
    cause.doubtful = asked || state & DEVICE_NEWER;
    mark_differences(run, &cause, true);
    state |= MARKED;
  }
  memcpy(run->host, run->device, run->bytes);
  if (!(state & VALID) && is_poison(run->device, run->bytes)) {
    Cause cause = cause_for(copy, GARBAGE);
    marks_set(run->host, run->bytes, &cause);
  }
  memset(run->state, state & ~(DEVICE_NEWER | HOST_NEWER), run->bytes);
}

void copy_from_device(const Copy *copy) {
  Mapping *mapping = copy->mapping;
  if (!mapping->block->state)
    return;
  races_check(on_device(mapping, copy->host), copy->bytes, READ, copy->site);
  copying = (Copying){mapping->name, copy->site};
  mapping->orphan = false;
  size_t changed = 0;
  for (Run run = {0}; next_run(&run, copy);) {
    if (*run.state & ATTACHED)
      continue;
    // An implicit map may name a constant, which is in read-only memory.
    if ((*run.state & (VALID | DEVICE_NEWER | HOST_NEWER)) == VALID &&
        memcmp(run.host, run.device, run.bytes) == 0)
      continue;
    changed += run.bytes;
    return_run(copy, &run);
  }
  copying.site = NULL;
  if (changed > 0)
    note_ending(&last_returned, mapping);
  ledger_download(copy, changed);
  spread_copied(copy->bytes);
  mapping->returned = true;
}

void copy_private(Block *block, const char *host, Site *site) {
  races_check(host, block->bytes, READ, site);
  memcpy(block->data, host, block->bytes);
  block_set_valid(block);
}

void copies_unmapping(Mapping *mapping, Site *site, bool by_kernel) {
  Copy all = {mapping, mapping->host, mapping->bytes, site, BY_MAP};
  bool lost = false;
  for (Run run = {0}; next_run(&run, &all);) {
    lost |= (*run.state & DEVICE_NEWER) != 0;

    mark_lost(&all, &run, DISCARDED);
    // Now it is known which of the host's bytes the kernel depended on.
    if (by_kernel && mapping->sent && *run.state == (VALID | USED))
      races_check(run.host, run.bytes, READ, site);
  }
  Site *writer = mapping->block->written_at;
  if (lost && !table_get(&last_dropped, (uintptr_t)writer))
    PUSH(dropping_sites, writer);
  if (lost)
    note_ending(&last_dropped, mapping);
  ledger_unmapped(mapping, lost);
}

void copies_finish(void) {
  for (size_t i = 0; i < dropping_sites.count; i++) {
    Site *writer = dropping_sites.items[i];
    const Ending *dropped = table_get(&last_dropped, (uintptr_t)writer);
    const Ending *returned = table_get(&last_returned, (uintptr_t)writer);
    // After a swap, the buffer that came back was only the input of the last step.
    if (!returned || returned->written_in >= dropped->written_in ||
        returned->read_in < dropped->written_in)
      continue;
    const char *newer = named(dropped->name, "one buffer");
    report((Report){"result-lost", SUSPECT, writer, returned->name,
                    text("the last values written here went to %s, but it is %s that comes back",
                         newer, named(returned->name, "the other")),
                    "A map belongs to the memory that the pointer had when it was mapped. Swapping "
                    "two pointers later does not change which memory is copied back.",
                    .help = "which buffer holds the result after an odd number of steps?"});
  }
  dropping_sites.count = 0;
  table_clear(&last_dropped, record_free);
  table_clear(&last_returned, record_free);
}

static bool check_host_end(const char *address, size_t bytes, Site *site) {
  const OfflabArray *array = lab_array_at(address);
  const char *end = array ? (const char *)array->data + array->count * element_bytes(array)
                          : address + heap_size(address);
  if ((!array && end == address) || bytes <= (size_t)(end - address))
    return true;
  if (first_at(site, ADDRESS))
    report((Report){"out-of-section", ERROR, site, array ? array->name : "",
                    text("omp_target_memcpy goes past the end of %s on the host",
                         array ? array->name : "the array"),
                    "That may crash, or quietly spoil other data.",
                    "check the length and the offset; OpenMP's routines count both in bytes",
                    .spoils = true});
  return false;
}

// Sets `block` to NULL for host memory.
static bool resolve(Place place, size_t bytes, const char *parameter, Site *site, Block **block) {
  *block = block_holding(place.address);
  if (!*block && (place.device == HOST || unified_memory))
    return check_host_end(place.address, bytes, site);
  int device = unified_memory ? ANY_DEVICE : place.device;
  *block = memory_for_call("omp_target_memcpy", parameter, device, place.address, bytes, site);
  return *block != NULL;
}

// Unwritten device memory may be copied, and is still unwritten where it arrives.
static void carry_unwritten(const Block *source, const char *from, const Block *target,
                            const char *to, size_t bytes, Site *site) {
  const uint8_t *state = state_at(source, from);
  const OfflabArray *array = lab_array_at(to);
  Cause cause = {GARBAGE, array ? array->name : "", site, .doubtful = false};
  for (size_t i = 0; i < bytes; i++) {
    if (state[i] & VALID || (uint8_t)to[i] != POISON)
      continue;
    if (target)
      *state_at(target, to + i) &= ~VALID;
    else
      marks_set(to + i, 1, &cause);
  }
}

void copy_between(Place to, Place from, size_t bytes, Site *site) {
  Block *target, *source;
  if (bytes == 0 || !resolve(to, bytes, "destination", site, &target) ||
      !resolve(from, bytes, "source", site, &source))
    return;
  races_check(from.address, bytes, READ, site);
  if (source) {
    for (size_t i = 0; i < bytes; i++)
      *state_at(source, from.address + i) |= USED;
    source->read = true;
  } else {
    memory_check_host_copy(from.address, bytes, site);
  }
  if (target) {
    memory_device_access(target, to.address, bytes, WRITE, site);
  } else {
    races_check(to.address, bytes, WRITE, site);
    memory_host_wrote(to.address, bytes, site, NULL);
  }
  copying = (Copying){"", site};
  memmove(to.address, from.address, bytes);
  copying.site = NULL;
  if (source)
    carry_unwritten(source, from.address, target, to.address, bytes, site);
  if (!source != !target) {
    ledger_routine(source ? to.address : from.address, bytes, source ? source : target, !source,
                   site);
    spread_copied(bytes);
  }
}
