#include "judge/cases.h"
#include "build/process.h"
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// Floating-point poison is a NaN of our own, so that it is told from one that the answer made.
static const uint32_t poison32 = 0x7FDEAD0F;
static const uint64_t poison64 = 0x7FFDEAD0FF1AB000;
static const uint8_t poison8 = 0xA5;

int offlab_array_count(const OfflabCase *c) {
  int count = 0;
  while (count < OFFLAB_MAX_ARRAYS && c->arrays[count].name)
    count++;
  return count;
}

size_t offlab_type_size(OfflabType type) {
  if (type == OFFLAB_U8)
    return 1;
  return type == OFFLAB_F64 || type == OFFLAB_I64 ? 8 : 4;
}

size_t offlab_array_bytes(const OfflabArray *array) {
  return array->count * offlab_type_size(array->type);
}

double offlab_element(const OfflabArray *array, size_t i) {
  switch (array->type) {
  case OFFLAB_F32:
    return ((const float *)array->data)[i];
  case OFFLAB_F64:
    return ((const double *)array->data)[i];
  case OFFLAB_I32:
    return ((const int32_t *)array->data)[i];
  case OFFLAB_U32:
    return ((const uint32_t *)array->data)[i];
  case OFFLAB_I64:
    return (double)((const int64_t *)array->data)[i];
  default:
    return ((const uint8_t *)array->data)[i];
  }
}

static const void *poison_of(size_t size) {
  if (size == 1)
    return &poison8;
  return size == 4 ? (const void *)&poison32 : (const void *)&poison64;
}

bool offlab_is_poison(const OfflabArray *array, size_t i) {
  size_t size = offlab_type_size(array->type);
  return memcmp((const char *)array->data + i * size, poison_of(size), size) == 0;
}

static void poison(OfflabArray *array) {
  size_t size = offlab_type_size(array->type);
#pragma omp parallel for if (array->count > OFFLAB_PARALLEL_FROM)
  for (size_t i = 0; i < array->count; i++) {
    if (size == 1)
      ((uint8_t *)array->data)[i] = poison8;
    else if (size == 4)
      ((uint32_t *)array->data)[i] = poison32;
    else
      ((uint64_t *)array->data)[i] = poison64;
  }
}

void offlab_copy(void *to, const void *from, size_t bytes) {
  const size_t block = OFFLAB_PARALLEL_FROM;
#pragma omp parallel for if (bytes > 8 * block)
  for (size_t at = 0; at < bytes; at += block)
    memcpy((char *)to + at, (const char *)from + at, bytes - at < block ? bytes - at : block);
}

OfflabCase offlab_case_new(const OfflabLab *lab, OfflabSize size) {
  OfflabCase c = {.size = size};
  lab->describe(&c);
  for (int i = 0; i < offlab_array_count(&c); i++) {
    size_t bytes = offlab_array_bytes(&c.arrays[i]) + 1;
    void *data = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
      offlab_die("out of memory: %s needs %s", c.arrays[i].name, offlab_bytes((double)bytes).text);
    madvise(data, bytes, MADV_HUGEPAGE);
    c.arrays[i].data = data;
  }
  return c;
}

void offlab_case_generate(const OfflabLab *lab, OfflabCase *c, uint64_t seed) {
  for (int i = 0; i < offlab_array_count(c); i++) {
    OfflabRole role = c->arrays[i].role;
    if (role == OFFLAB_OUT || role == OFFLAB_SCRATCH || role == OFFLAB_RETURNED)
      poison(&c->arrays[i]);
  }
  c->random = seed;
  int threads = omp_get_max_threads();
  omp_set_num_threads(c->size.use >= OFFLAB_GPU ? threads : 1);
  lab->generate(c);
  omp_set_num_threads(threads);
}

double offlab_case_solve(const OfflabLab *lab, OfflabCase *c, int threads) {
  int usual = omp_get_max_threads();
  omp_set_num_threads(threads);
  double start = offlab_now();
  lab->reference(c);
  double seconds = offlab_now() - start;
  omp_set_num_threads(c->size.use >= OFFLAB_GPU ? usual : 1);
  lab->expect(c);
  omp_set_num_threads(usual);
  return seconds;
}

void offlab_case_free(OfflabCase *c) {
  for (int i = 0; i < offlab_array_count(c); i++)
    munmap(c->arrays[i].data, offlab_array_bytes(&c->arrays[i]) + 1);
}

OfflabLabel offlab_size_label(const OfflabLab *lab, OfflabSize size) {
  OfflabLabel label = {""};
  const size_t values[] = {size.n, size.m, size.k};
  for (int i = 0; i < 3 && lab->size_names[i]; i++)
    offlab_append(label.text, sizeof label.text, "%s%s = %zu", i ? ", " : "", lab->size_names[i],
                  values[i]);
  return label;
}
