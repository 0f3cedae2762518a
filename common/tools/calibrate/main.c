// offlab-calibrate: measures the NVIDIA GPU that is present, and prints its file for the model.
#include "base/finding.h"
#include "base/text.h"
#include "model/driver/cuda.h"
#include "model/gpu.h"
#include "probes.h"
#include "runner/cuda.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FLOATS = 1 << 28, COPY_BYTES = 128 << 20, SECTOR_FLOATS = 8 };

static OfflabGpu gpu;
static float *memory;
static int full; // teams that fill the GPU

static double attribute(int which) {
  int (*get)(int *, int, int), value = 0;
  *(void **)&get = offlab_cuda_function("cuDeviceGetAttribute");
  if (!get || get(&value, which, omp_get_default_device()) != CUDA_SUCCESS)
    offlab_die("no NVIDIA GPU answers. On a cluster, run this in a job that asks for one");
  return value;
}

static void ask_the_driver(void) {
  int (*total)(size_t *, int);
  size_t bytes = 0;
  OFFLAB_SET(gpu.architecture, "sm_%.0f%.0f", attribute(CUDA_CAPABILITY_MAJOR),
             attribute(CUDA_CAPABILITY_MINOR));
  offlab_cuda_name(gpu.name, sizeof gpu.name);
  *(void **)&total = offlab_cuda_function("cuDeviceTotalMem_v2");
  total(&bytes, omp_get_default_device());
  gpu.memory_bytes = (double)bytes;
  gpu.multiprocessors = attribute(CUDA_MULTIPROCESSORS);
  gpu.clock_hz = 1000 * attribute(CUDA_CLOCK_KHZ);
  gpu.threads_per_multiprocessor = attribute(CUDA_THREADS_PER_MULTIPROCESSOR);
  gpu.teams_per_multiprocessor = attribute(CUDA_BLOCKS_PER_MULTIPROCESSOR);
  gpu.registers_per_multiprocessor = attribute(CUDA_REGISTERS_PER_MULTIPROCESSOR);
  gpu.shared_bytes_per_multiprocessor = attribute(CUDA_SHARED_PER_MULTIPROCESSOR);
  gpu.l2_bytes = attribute(CUDA_L2_BYTES);
  full = (int)(gpu.multiprocessors * gpu.threads_per_multiprocessor / PROBE_THREADS);
}

static void measure_arithmetic(void) {
  enum { ROUNDS = 20000 };
  double *lanes[] = {&gpu.float_lanes, &gpu.double_lanes, &gpu.special_lanes};
  for (Arithmetic kind = FMA_FLOAT; kind <= SPECIAL; kind++)
    *lanes[kind] = gpu.threads_per_multiprocessor * 8 * ROUNDS / gpu.clock_hz /
                   probe_arithmetic(memory, kind, full, ROUNDS);
  gpu.double_cycles =
      probe_arithmetic(memory, DEPENDENT_DOUBLES, 1, ROUNDS) * gpu.clock_hz / (8 * ROUNDS);
}

// Accesses a second, to floats `stride` apart in the first `floats`. A negative stride is random.
static double rate(Touch touch, size_t floats, long stride) {
  // Eight loads in flight take so many registers that only three quarters of the threads fit.
  Pattern p = {touch, FLOATS / 4, floats / labs(stride), stride,
               touch == LOAD ? full * 3 / 4 : full};
  return (double)p.accesses / probe_pattern(memory, p);
}

static void measure_memory(void) {
  size_t cached = 1; // floats that fit the L2 cache easily, and no L1 cache
  while ((double)(2 * cached * sizeof(float)) <= gpu.l2_bytes / 3)
    cached *= 2;
  gpu.l2_read_sectors_per_s = rate(LOAD, cached, SECTOR_FLOATS);
  gpu.l2_read_lines_per_s = rate(LOAD, cached, -1);
  gpu.l2_write_sectors_per_s = rate(STORE, cached, SECTOR_FLOATS);
  gpu.l2_write_lines_per_s = rate(STORE, cached, -1);
  gpu.dram_bytes_per_s = 4 * sizeof(float) * rate(LOAD, FLOATS, 4);
  Pattern fill = {STORE, FLOATS, FLOATS, 1, full / 4};
  gpu.dram_write_bytes_per_s = FLOATS * sizeof(float) / probe_pattern(memory, fill);
  gpu.dram_reads_per_s = rate(LOAD, FLOATS, -1);
  // Storing part of a sector reads it first.
  gpu.dram_writes_per_s = 1 / (1 / rate(STORE, FLOATS, -1) - 1 / gpu.dram_reads_per_s);

  enum { STEPS = 20000 };
  double *cycles[] = {&gpu.l1_cycles, &gpu.l2_cycles, &gpu.dram_cycles};
  const size_t bytes[] = {16 << 10, cached, FLOATS * sizeof(float)};
  for (int level = 0; level < 3; level++)
    *cycles[level] = probe_chain(memory, bytes[level], STEPS) * gpu.clock_hz / STEPS;
}

static void measure_queues(void) {
  enum { ATOMICS = 1 << 22, ROUNDS = 200, MALLOC_TEAMS = 256, TEAMS = 1 << 20 };
  gpu.integer_atomic_s =
      probe_pattern(memory, (Pattern){ADD_INTEGER, ATOMICS, 1, 0, full}) / ATOMICS;
  gpu.float_atomic_s = probe_pattern(memory, (Pattern){ADD_FLOAT, ATOMICS, 1, 0, full}) / ATOMICS;
  gpu.team_float_atomic_cycles = probe_team_atomics(memory, full, ROUNDS) * gpu.clock_hz /
                                 (gpu.threads_per_multiprocessor * ROUNDS);
  gpu.malloc_s = probe_malloc(memory, MALLOC_TEAMS) / (MALLOC_TEAMS * PROBE_THREADS);
  gpu.team_s = probe_empty_teams(TEAMS) / TEAMS;
  gpu.launch_s = probe_launch_seconds();
}

typedef struct {
  void *host;
  size_t bytes;
  bool up;
} Copy;

static void copy(const void *argument) {
  const Copy *c = argument;
  int device = omp_get_default_device(), host = omp_get_initial_device();
  omp_target_memcpy(c->up ? memory : c->host, c->up ? c->host : memory, c->bytes, 0, 0,
                    c->up ? device : host, c->up ? host : device);
}

static void allocate(const void *argument) {
  (void)argument;
  omp_target_free(omp_target_alloc(4 << 20, omp_get_default_device()), omp_get_default_device());
}

static void pin(const void *argument) {
  (void)argument;
  omp_free(omp_alloc(COPY_BYTES, llvm_omp_target_host_mem_alloc), llvm_omp_target_host_mem_alloc);
}

typedef struct {
  char *pinned;
  int threads;
} Crowd;

// Constructs that do nothing but allocate, copy and free.
static void map_in_a_crowd(const void *argument) {
  enum { PIECE = 4 << 20, PIECES = COPY_BYTES / PIECE / 2 };
  const Crowd *crowd = argument;
#pragma omp parallel for num_threads(crowd->threads) schedule(static, 1)
  for (size_t k = 0; k < PIECES; k++) {
    char *in = crowd->pinned + 2 * k * PIECE, *out = in + PIECE;
#pragma omp target map(to : in[0 : PIECE]) map(from : out[0 : PIECE])
    out[0] = in[0];
  }
}

static void measure_transfers(void) {
  void *plain = memset(offlab_alloc(COPY_BYTES), 1, COPY_BYTES);
  void *pinned = omp_alloc(COPY_BYTES, llvm_omp_target_host_mem_alloc);
  if (!pinned)
    offlab_die("cannot get %s of page-locked memory", offlab_bytes(COPY_BYTES).text);
  gpu.upload_s = probe_wall_seconds(copy, &(Copy){plain, 8, true});
  gpu.download_s = probe_wall_seconds(copy, &(Copy){plain, 8, false});
  gpu.upload_bytes_per_s = COPY_BYTES / probe_wall_seconds(copy, &(Copy){plain, COPY_BYTES, true});
  gpu.download_bytes_per_s =
      COPY_BYTES / probe_wall_seconds(copy, &(Copy){plain, COPY_BYTES, false});
  gpu.pinned_bytes_per_s = COPY_BYTES / probe_wall_seconds(copy, &(Copy){pinned, COPY_BYTES, true});
  gpu.pinning_bytes_per_s = COPY_BYTES / probe_wall_seconds(pin, NULL);
  gpu.allocation_s = probe_wall_seconds(allocate, NULL);
  gpu.contention = probe_wall_seconds(map_in_a_crowd, &(Crowd){pinned, 4}) /
                   probe_wall_seconds(map_in_a_crowd, &(Crowd){pinned, 1});
  free(plain);
}

int main(void) {
  if (omp_get_num_devices() > 0) // asking loads the driver
    offlab_cuda_spin();
  ask_the_driver();
  float *all = memory = omp_target_alloc(FLOATS * sizeof(float), omp_get_default_device());
  if (!all)
    offlab_die("calibrating needs %s free on the GPU", offlab_bytes(FLOATS * sizeof(float)).text);
#pragma omp target teams distribute parallel for is_device_ptr(all)
  for (int i = 0; i < FLOATS; i++)
    all[i] = 1;
  measure_arithmetic();
  measure_memory();
  measure_queues();
  measure_transfers();
  offlab_gpu_write(stdout, &gpu);
  return 0;
}
