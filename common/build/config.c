#include "build/config.h"
#include "base/text.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static OfflabWords keys, values;

const char *offlab_build_dir(void) {
  static char *path;
  if (path)
    return path;
  path = realpath("/proc/self/exe", NULL);
  if (!path)
    offlab_die("cannot find this program's own folder: %s", strerror(errno));
  for (int i = 0; i < 2; i++) {
    char *slash = strrchr(path, '/');
    if (slash)
      *slash = 0;
  }
  return path;
}

void offlab_config_load(const char *name) {
  char *path = offlab_format("%s/%s", offlab_build_dir(), name);
  char *text = offlab_read_file(path, 1 << 20, NULL);
  if (!text)
    offlab_die("cannot read %s: %s. Run CMake again.", path, strerror(errno));
  free(path);
  for (char *line; (line = strsep(&text, "\n"));) {
    char *key = strsep(&line, "=");
    if (line && *line) {
      offlab_words_add(&keys, key);
      offlab_words_add(&values, line);
    }
  }
}

OfflabWords offlab_config_list(const char *key) {
  OfflabWords list = {0};
  for (size_t i = 0; i < keys.count; i++)
    if (!strcmp(keys.items[i], key))
      offlab_words_add(&list, values.items[i]);
  return list;
}

const char *offlab_config(const char *key) {
  for (size_t i = 0; i < keys.count; i++)
    if (!strcmp(keys.items[i], key))
      return values.items[i];
  return "";
}
