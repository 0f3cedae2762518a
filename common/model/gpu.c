// A GPU's file is flat TOML: `key = number` or `key = "text"`, and comments.
#include "model/gpu.h"
#include "base/finding.h"
#include "base/text.h"
#include <errno.h>
#include <glob.h>
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FORMAT = 1, MAX_FILE_BYTES = 64 << 10 };

static const struct {
  const char *name, *meaning;
  size_t offset;
} figures[] = {
#define FIGURE(name, meaning) {#name, meaning, offsetof(OfflabGpu, name)},
#include "model/gpu.def"
#undef FIGURE
};
enum { FIGURES = sizeof figures / sizeof *figures };

static double *figure(const OfflabGpu *gpu, int k) {
  return (double *)((char *)gpu + figures[k].offset);
}

static char *path_of(const char *folder, const char *which) {
  char *shipped = offlab_format("%s/%s.toml", folder, which), names[256] = "";
  for (char *c = shipped + strlen(folder); *c; c++)
    *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
  if (!strchr(which, '/') && access(shipped, F_OK) == 0)
    return shipped;
  free(shipped);
  if (access(which, F_OK) == 0)
    return offlab_format("%s", which);
  glob_t found = {0};
  glob(offlab_format("%s/*.toml", folder), 0, NULL, &found);
  for (size_t k = 0; k < found.gl_pathc; k++) {
    const char *name = offlab_basename(found.gl_pathv[k]);
    offlab_append(names, sizeof names, "%.*s, ", (int)strcspn(name, "."), name);
  }
  offlab_die("there is no GPU named %s. Choose %sor a file that `offlab calibrate` wrote", which,
             names);
}

static bool ends(const char *rest) {
  rest += strspn(rest, " \t\r");
  return !*rest || *rest == '#';
}

// Returns NULL, or what is wrong with the line.
static const char *read_line(OfflabGpu *gpu, const char *line, double *format) {
  char key[64], text[64];
  int at = 0, end = 0;
  if (sscanf(line, " %63[a-z0-9_] = %n", key, &at) != 1 || !at)
    return "is not of the form `key = value`";
  if (offlab_listed(key, "name architecture")) {
    if (sscanf(line + at, "%*1[\"']%63[^\"']%*1[\"']%n", text, &end) != 1 || !end ||
        !ends(line + at + end))
      return "needs text of at most 63 bytes, in quotes";
    key[0] == 'n' ? OFFLAB_SET(gpu->name, "%s", text)
                  : OFFLAB_SET(gpu->architecture, "%.15s", text);
    return NULL;
  }
  double *to = strcmp(key, "format") ? NULL : format;
  for (int k = 0; k < FIGURES; k++)
    to = strcmp(key, figures[k].name) ? to : figure(gpu, k);
  if (!to)
    return "has a key that a GPU's file does not have";
  if (*to > 0)
    return "repeats a key";
  char *rest;
  *to = strtod(line + at, &rest);
  return *to > 0 && isfinite(*to) && ends(rest) ? NULL : "needs a positive number, such as 1.5e9";
}

static void check_whole(const OfflabGpu *gpu, const char *path) {
  const char *digits = gpu->architecture + strlen("sm_");
  if (!gpu->name[0])
    offlab_die("%s lacks `name`", path);
  if (!offlab_starts_with(gpu->architecture, "sm_") || !*digits ||
      digits[strspn(digits, "0123456789")])
    offlab_die("%s needs an NVIDIA `architecture`, such as \"sm_90\"", path);
  for (int k = 0; k < FIGURES; k++)
    if (*figure(gpu, k) <= 0)
      offlab_die("%s lacks `%s`", path, figures[k].name);
  if (gpu->multiprocessors < 1 || gpu->multiprocessors > 4096 ||
      gpu->teams_per_multiprocessor < 1 || gpu->threads_per_multiprocessor < 1024 ||
      gpu->threads_per_multiprocessor > 8192 || gpu->l2_bytes > 1 << 30)
    offlab_die("%s is past the model's limits: 1 to 4096 multiprocessors, each with at least one "
               "team and 1024 to 8192 threads, and 1 GiB of L2",
               path);
}

OfflabGpu offlab_gpu_read(const char *folder, const char *which) {
  OfflabGpu gpu = {0};
  char *path = path_of(folder, which), *text = offlab_read_file(path, MAX_FILE_BYTES, NULL);
  if (!text)
    offlab_die("cannot read %s: %s", path, strerror(errno));
  char *rest = text + (offlab_starts_with(text, "\xEF\xBB\xBF") ? 3 : 0);
  double format = 0;
  for (int number = 1; rest; number++) {
    const char *line = strsep(&rest, "\n"),
               *fault = ends(line) ? NULL : read_line(&gpu, line, &format);
    if (format > FORMAT)
      offlab_die("%s has format %g, which needs a newer offlab", path, format);
    if (fault)
      offlab_die("%s: line %d %s. A GPU's file is UTF-8 text that `offlab calibrate` writes", path,
                 number, fault);
  }
  if (gpu.contention == 0) // a file need not have this figure
    gpu.contention = 1.2;
  check_whole(&gpu, path);
  free(text);
  free(path);
  return gpu;
}

void offlab_gpu_write(FILE *out, const OfflabGpu *gpu) {
  fprintf(out, "format = %d\nname = \"%s\"\narchitecture = \"%s\"\n", FORMAT, gpu->name,
          gpu->architecture);
  for (int k = 0; k < FIGURES; k++) {
    double value = *figure(gpu, k);
    fprintf(out, value == floor(value) && value < 1e8 ? "%s = %.0f" : "%s = %.4g", figures[k].name,
            value);
    fprintf(out, "%s%s\n", figures[k].meaning[0] ? "  # " : "", figures[k].meaning);
  }
}
