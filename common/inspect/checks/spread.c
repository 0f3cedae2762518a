#include "inspect/checks/spread.h"
#include "inspect/checks/overlap.h"
#include "inspect/checks/report.h"
#include "inspect/core/source.h"
#include <string.h>

enum {
  TRIFLE = 2048,         // so little work may be done anywhere
  THREAD_OVERHEAD = 100, // stores that a thread may spend on finding out that it has nothing to do
  LOOP_OVERHEAD = 6,     // stores that a loop may spend on moving one element
};

static Table kernel_by_site;
static LIST(Kernel *) kernels;
static struct {
  uint64_t host, host_moves, library, launches;
  uint64_t by_shape[SHAPES], by_device[DEVICES];
} totals;

Kernel *spread_kernel(Site *site) {
  Kernel *kernel = table_record(&kernel_by_site, (uintptr_t)site, sizeof *kernel);
  if (!kernel->site)
    PUSH(kernels, kernel);
  kernel->site = site;
  kernel->launches++;
  return kernel;
}

static bool is_lopsided(uint64_t most, uint64_t all) {
  return most * 10 > all * 9;
}

// Whether the fibers all did the same, though they could tell themselves apart.
static bool all_alike(const Fiber *fibers, int count) {
  for (int i = 1; i < count; i++)
    if (!sketches_alike(&fibers[0].sketch, &fibers[i].sketch))
      return false;
  return count > 1;
}

// Here the first to run empties a queue of work that on a GPU all would draw from.
static bool is_queue(uint64_t takes, int takers) {
  return takes >= (uint64_t)takers + 8;
}

void spread_threads_joined(const Team *team, const Fiber *threads) {
  uint64_t all = 0, most = 0, threaded = 0;
  for (int i = 0; i < team->size; i++) {
    all += threads[i].work;
    most = MAX(most, threads[i].work);
    threaded += threads[i].threaded;
    sketch_merge(&current->sketch, &threads[i].sketch);
  }
  bool repeated = !team->divided || (team->most_trips == 0 && all_alike(threads, team->size));
  bool shared = team->has_tasks || is_queue(team->takes, team->size) ||
                (!is_lopsided(most, all) && team->most_trips != 1);
  current->work += all;
  current->threaded += team->size > 1 && !repeated && shared ? all : threaded;
  Launch *launch = current->is.launch;
  if (launch) {
    launch->threads += team->size;
    launch->repeated += team->size > 1 && repeated ? all : 0;
  }
}

void spread_teams_joined(const League *league, const Fiber *teams, int count) {
  Launch *launch = current->is.launch;
  if (!launch)
    return;
  for (int i = 0; i < count; i++) {
    current->work += teams[i].work;
    current->threaded += teams[i].threaded;
    launch->busiest_team = MAX(launch->busiest_team, teams[i].work);
    launch->in_teams += teams[i].work;
  }
  launch->teams = league->size;
  launch->teams_divided = league->divided && (launch->distribute || !all_alike(teams, count));
  launch->teams_queue = is_queue(league->takes, (int)launch->threads);
}

// A team's first thread may do some of the work alone, such as loading a tile.
static Shape shape_of(const Launch *launch, const Fiber *fiber) {
  bool threaded = fiber->threaded * 4 >= fiber->work;
  if (launch->teams > 1 && !launch->teams_divided)
    return REPEATED_BY_TEAMS;
  if (!threaded && launch->repeated * 2 > fiber->work)
    return REPEATED_BY_THREADS;
  if (launch->teams <= 1 ||
      (is_lopsided(launch->busiest_team, launch->in_teams) && !launch->teams_queue))
    return threaded ? ONE_TEAM : ONE_THREAD;
  return threaded ? SPREAD : ONE_THREAD_A_TEAM;
}

static uint64_t lab_elements(void) {
  uint64_t elements = 0;
  for (int i = 0; session.lab && i < OFFLAB_MAX_ARRAYS && session.lab->arrays[i].name; i++)
    elements += session.lab->arrays[i].count;
  return elements;
}

void spread_kernel_ended(const Launch *launch, const Fiber *fiber) {
  Shape shape = shape_of(launch, fiber);
  uint64_t work = fiber->work;
  // A last stage on one wide team is mostly overhead, and touches little data.
  if (shape == ONE_TEAM) {
    bool little_data = lab_elements() > TRIFLE && launch->data_accesses * 20 < lab_elements();
    uint64_t overhead = MIN(launch->threads, MOST_THREADS) * THREAD_OVERHEAD;
    work = MAX(work - MIN(work, little_data ? 4 * overhead : overhead), 1);
  }
  Kernel *kernel = launch->kernel;
  kernel->work[shape] += work;
  kernel->distribute = launch->distribute ? site_of(launch->distribute) : kernel->site;
  totals.by_shape[shape] += work;
  totals.by_device[fiber->is.device] += work;
  totals.launches++;
  overlap_note(0);
}

void spread_library_worked(size_t bytes) {
  totals.library += bytes;
}

void spread_copied(size_t bytes) {
  if (bytes > 0)
    overlap_note(bytes);
}

void spread_host_worked(uint64_t work) {
  totals.host += work;
}

// A host loop that only fills or copies an array is no computation. The hooks run before a store,
// so whether it copied is seen at the next one.
static struct {
  const char *read, *to, *from;
  size_t bytes;
  int reads;
  uint64_t work;
} store;

void spread_forget_store(void) {
  store.read = store.to = store.from = NULL;
}

void spread_host_accessed(const char *address, size_t bytes, int kind) {
  if (!(kind & WRITE)) {
    store.read = address;
    store.reads++;
    return;
  }
  bool fills = store.reads == 0;
  bool copies = store.reads == 1 && store.from && store.bytes == bytes && store.read &&
                address - store.read == store.to - store.from &&
                memcmp(store.to, store.from, bytes) == 0;
  uint64_t now = totals.host + hot.work;
  if (fills || copies)
    totals.host_moves += MIN(now - store.work, LOOP_OVERHEAD);
  store.to = address;
  store.from = store.reads == 1 ? store.read : NULL;
  store.bytes = bytes;
  store.reads = 0;
  store.work = now;
}

void samples_forget(void) {
  Site *site;
  for (uint32_t i = 0; (site = site_numbered(i)); i++)
    site->samples = 0;
}

// The stores of one loop are about equally busy, and its body comes first in the code.
Site *samples_busiest(void) {
  Site *site, *first = NULL;
  uint64_t most = 1;
  for (uint32_t i = 0; (site = site_numbered(i)); i++)
    most = MAX(most, site->samples);
  for (uint32_t i = 0; (site = site_numbered(i)); i++)
    if (site->samples * 10 >= most * 7 && (!first || site->key < first->key))
      first = site;
  return first;
}

static void report_shape(const Kernel *kernel, Shape shape) {
  static const struct {
    const char *message, *detail, *help;
  } words[SHAPES] = {
      [ONE_THREAD] = {"this kernel does its work on a single thread",
                      "One GPU thread is far slower than one CPU core. A GPU gets its speed from "
                      "running many thousands at once.",
                      "`target` only moves the work. Other directives share it among teams, and "
                      "among each team's threads"},
      [ONE_TEAM] = {"this kernel does its work on a single team",
                    "A team runs on one of a GPU's multiprocessors, and a hundred or so stay idle.",
                    "the iterations have to be shared among many teams as well as among threads"},
      [ONE_THREAD_A_TEAM] = {"this kernel uses only one thread of each team",
                             "A GPU runs threads in groups of 32 or more, so nearly all of its "
                             "arithmetic units stay idle.",
                             "each team's share has to be split among its threads, and there must "
                             "be enough iterations for that"},
      [REPEATED_BY_TEAMS] = {"every team of this kernel does all of the work again",
                             "`teams` starts many teams that all run the same code. On a GPU the "
                             "work is done hundreds of times over, and the teams race.",
                             "something has to give each team its own share of the iterations"},
      [REPEATED_BY_THREADS] =
          {"every thread of a team does the same work again",
           "`parallel` starts many threads that all run the same code. On a GPU "
           "the work is done many times over, and the threads race.",
           "something has to give each thread its own share of the iterations"},
  };
  Report finding = {
      "not-parallel",           ADVICE, kernel->site, "", words[shape].message, words[shape].detail,
      .help = words[shape].help};
  if (shape <= ONE_THREAD_A_TEAM && kernel->trips > 0 && kernel->trips <= DEFAULT_TEAMS) {
    finding.message = text("%s, because the loop that is shared out has only %d iteration%s here",
                           finding.message, (int)kernel->trips, kernel->trips > 1 ? "s" : "");
    finding.help = "a directive shares out only the loop right below it, unless a clause says more";
  }
  if (shape == ONE_THREAD_A_TEAM && source_is_loop_construct(kernel->distribute)) {
    finding.weight = WARNING;
    finding.message = "Clang spreads this `loop` over teams only, with one thread in each";
    finding.help =
        "`loop` leaves the choice to the compiler; spelling out the worksharing does not";
  }
  report(finding);
}

void spread_explain_race(bool across_teams) {
  const Context *is = &current->is;
  bool repeated = across_teams ? is->league && !is->league->divided
                               : is->team->size > 1 && !is->team->divided && !is->team->has_tasks;
  // An empty loop is skipped before it is shared out, so nothing would have told the teams apart.
  bool empty = session.lab && session.lab->size.n == 0;
  if (repeated && !empty && !(session.rules.waives & OFFLAB_NOT_PARALLEL))
    report_shape(is->launch->kernel, across_teams ? REPEATED_BY_TEAMS : REPEATED_BY_THREADS);
}

static void report_host_compute(void) {
  report((Report){"host-compute", ADVICE, samples_busiest(), "",
                  "the host does much of the work here, outside any kernel",
                  "However fast the kernels are, the program waits for this loop on the CPU.",
                  .help = "this computation belongs in a target region too"});
}

// Whether work that was not done in parallel is a real part of what the problem needs.
static bool matters(uint64_t serial, uint64_t parallel) {
  const OfflabCase *c = session.lab;
  double needed = MAX(MAX(c->flops, c->bytes / 8), (double)lab_elements() / 2);
  if (serial <= TRIFLE)
    return false;
  if (serial > parallel)
    return true;
  if (needed <= TRIFLE)
    return serial * 4 > parallel;
  return (double)serial > (serial * 20 > parallel ? 0.2 : 0.9) * needed;
}

static void report_worst_kernel(void) {
  const Kernel *worst = NULL;
  Shape shape = ONE_THREAD;
  for (size_t i = 0; i < kernels.count; i++)
    for (Shape s = ONE_THREAD; s < SHAPES; s++)
      if (kernels.items[i]->work[s] > (worst ? worst->work[shape] : 0)) {
        worst = kernels.items[i];
        shape = s;
      }
  if (worst)
    report_shape(worst, shape);
}

static void check_every_device(uint64_t on_devices) {
  for (int device = 0; device < DEVICES; device++)
    if (totals.by_device[device] * DEVICES * 3 < on_devices) {
      report((Report){"not-parallel", ERROR, kernels.items[0]->site, "",
                      text("device %d does %s of the work, though there are %d devices", device,
                           totals.by_device[device] ? "very little" : "none", DEVICES),
                      "A target construct runs on one device, the default one unless it says "
                      "otherwise.",
                      .help = "ask how many devices there are, and give each its own part"});
      return;
    }
}

static void judge_lab(uint64_t host, uint64_t on_devices) {
  uint64_t parallel = totals.by_shape[SPREAD] + totals.library;
  uint64_t serial = on_devices - totals.by_shape[SPREAD];
  bool host_first = host > serial && !(session.rules.waives & OFFLAB_HOST_COMPUTE);
  if (host_first && matters(host, parallel + serial))
    report_host_compute();
  else if (!(session.rules.waives & OFFLAB_NOT_PARALLEL) &&
           (parallel == 0 || matters(serial, parallel)))
    report_worst_kernel();
  if (session.errors == 0 && !host_first && matters(host, parallel + serial))
    report_host_compute();
  if (session.errors == 0 && lab_requires(OFFLAB_EVERY_DEVICE) && kernels.count > 0)
    check_every_device(on_devices);
  if (session.errors == 0 && lab_requires(OFFLAB_OVERLAP) && kernels.count > 0)
    overlap_check(kernels.items[0]->site);
}

// A program's host code usually sets up the data and checks the result, so it gets a wide margin.
static void judge_program(uint64_t host, uint64_t on_devices) {
  for (size_t i = 0; i < kernels.count; i++) {
    const Kernel *kernel = kernels.items[i];
    for (Shape shape = ONE_THREAD; shape < SHAPES; shape++)
      if (kernel->work[shape] > MAX(kernel->work[SPREAD], TRIFLE / 2 + 50 * kernel->launches))
        report_shape(kernel, shape);
  }
  if (host > 20 * (uint64_t)TRIFLE && host > 10 * on_devices)
    report_host_compute();
}

void spread_finish(bool judge) {
  fiber_count_work();
  uint64_t host = totals.host - MIN(totals.host, totals.host_moves), on_devices = 0;
  for (int device = 0; device < DEVICES; device++)
    on_devices += totals.by_device[device];
  if (judge && (totals.launches > 0 || totals.library > 0))
    (session.lab ? judge_lab : judge_program)(host, on_devices);
  else if (judge && !session.lab) // for a lab, the judge says so
    report((Report){
        "not-offloaded", WARNING, NULL, "", "no kernel ran on a device",
        "All of the work ran on the host. A GPU would sit idle.",
        .help = "code reaches a device only inside a `target` construct whose `if` is true"});
  memset(&totals, 0, sizeof totals);
  memset(&store, 0, sizeof store);
  kernels.count = 0;
  table_clear(&kernel_by_site, record_free);
  samples_forget();
  overlap_forget();
}
