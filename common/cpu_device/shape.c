// Gives kernels that were written for a GPU a shape that a CPU can run, by standing between the
// program and LLVM's runtimes. There are at most $OFFLAB_TEAMS teams. Each has $OFFLAB_THREADS
// threads, unless the kernel asks for a number, which tiled code depends on.
#include "base/text.h"
#include <dlfcn.h>
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1024, GPU_DEFAULT_THREADS = 128 };

void __tgt_rtl_init(void);

static int teams_cap = 4, default_threads = 4;
static void (*real_push_num_teams)(void *, int, int, int);
static int (*real_target_kernel)(void *, int64_t, int, int, void *, void *);

static void read_setting(const char *name, int *value) {
  const char *text = getenv(name);
  if (text)
    *value = (int)strtol(text, NULL, 10);
}

// libomp sizes a team when it starts, before a `num_threads` clause deep inside it is reached.
static bool program_uses_num_threads(void) {
  static const char symbol[] = "__kmpc_push_num_threads";
  size_t length = 0;
  char *program = offlab_read_file("/proc/self/exe", (size_t)64 << 20, &length);
  bool found = program && memmem(program, length, symbol, sizeof symbol);
  free(program);
  return found;
}

__attribute__((constructor)) static void start(void) {
  read_setting("OFFLAB_TEAMS", &teams_cap);
  read_setting("OFFLAB_THREADS", &default_threads);
  *(void **)&real_push_num_teams = dlsym(RTLD_NEXT, "__kmpc_push_num_teams");
  *(void **)&real_target_kernel = dlsym(RTLD_NEXT, "__tgt_target_kernel");
  // With an OMPT tool present, libomp crashes unless libomptarget has started first. A program
  // with no kernel would never start it.
  __tgt_rtl_init();
  omp_set_num_threads(default_threads);
  if (program_uses_num_threads())
    default_threads = GPU_DEFAULT_THREADS;
}

static int at_most(int value, int limit) {
  return value < limit ? value : limit;
}

// `threads` is what the compiler could tell from the kernel's clauses, or 0.
int __tgt_target_kernel(void *where, int64_t device, int teams, int threads, void *id, void *args) {
  int host_threads = omp_get_max_threads();
  threads = threads > 0 ? threads : 0;
  int team_size = threads ? at_most(threads, MOST_THREADS) : default_threads;
  omp_set_teams_thread_limit(team_size);
  omp_set_num_threads(team_size);
  int status = real_target_kernel(where, device, teams, threads, id, args);
  omp_set_num_threads(host_threads);
  return status;
}

void __kmpc_push_num_teams(void *where, int thread, int teams, int thread_limit) {
  real_push_num_teams(where, thread, teams > 0 ? at_most(teams, teams_cap) : teams_cap,
                      at_most(thread_limit, MOST_THREADS));
}
