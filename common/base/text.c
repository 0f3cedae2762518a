#include "base/text.h"
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool color;

static OfflabLabel scaled(double value, const char *const *units, int count) {
  int unit = 0;
  while (value >= 999.5 && unit + 1 < count) {
    value /= 1000;
    unit++;
  }
  OfflabLabel label;
  snprintf(label.text, sizeof label.text, value >= 999.5 ? "%.0f %s" : "%.3g %s", value,
           units[unit]);
  return label;
}

OfflabLabel offlab_bytes(double bytes) {
  static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
  return scaled(bytes, units, 5);
}

OfflabLabel offlab_seconds(double seconds) {
  static const char *const units[] = {"ns", "us", "ms", "s"};
  return scaled(seconds * 1e9, units, 4);
}

int offlab_utf8_length(const char *s) {
  const unsigned char *u = (const unsigned char *)s;
  if (u[0] < 0x80)
    return 1;
  if (u[0] < 0xC2 || u[0] > 0xF4)
    return 0;
  int length = 2 + (u[0] >= 0xE0) + (u[0] >= 0xF0);
  for (int i = 1; i < length; i++)
    if ((u[i] & 0xC0) != 0x80)
      return 0;
  bool overlong = (u[0] == 0xE0 && u[1] < 0xA0) || (u[0] == 0xF0 && u[1] < 0x90);
  bool no_character = (u[0] == 0xED && u[1] >= 0xA0) || (u[0] == 0xF4 && u[1] >= 0x90);
  return overlong || no_character ? 0 : length;
}

void offlab_print_safely(FILE *out, const char *s, size_t length) {
  for (size_t i = 0; i < length && s[i];) {
    const unsigned char *u = (const unsigned char *)s + i;
    int n = offlab_utf8_length(s + i);
    bool control = (u[0] < ' ' && u[0] != '\t') || u[0] == 0x7F || (u[0] == 0xC2 && u[1] < 0xA0);
    if (n == 0 || control)
      fputc('?', out);
    else
      fwrite(u, 1, n, out);
    i += n ? n : 1;
  }
}

void offlab_use_color(const char *when) {
  const char *off = getenv("NO_COLOR");
  color = !strcmp(when, "always") || (!strcmp(when, "auto") && isatty(1) && !(off && *off));
}

const char *offlab_style(OfflabStyle style) {
  static const char *const codes[] = {"\033[0m", "\033[1m", "\033[1;31m", "\033[1;32m",
                                      "\033[1;33m"};
  return color ? codes[style] : "";
}

void *offlab_alloc(size_t bytes) {
  void *p = calloc(1, bytes ? bytes : 1);
  if (!p)
    offlab_die("out of memory: could not get %s", offlab_bytes((double)bytes).text);
  return p;
}

char *offlab_format(const char *format, ...) {
  va_list args;
  va_start(args, format);
  char *s;
  int length = vasprintf(&s, format, args);
  va_end(args);
  if (length < 0)
    offlab_die("out of memory");
  return s;
}

void offlab_append(char *buffer, size_t size, const char *format, ...) {
  size_t used = strlen(buffer);
  va_list args;
  va_start(args, format);
  vsnprintf(buffer + used, size - used, format, args);
  va_end(args);
}

bool offlab_starts_with(const char *s, const char *prefix) {
  return strncmp(s, prefix, strlen(prefix)) == 0;
}

bool offlab_ends_with(const char *s, const char *suffix) {
  size_t n = strlen(s), m = strlen(suffix);
  return n >= m && strcmp(s + n - m, suffix) == 0;
}

bool offlab_listed(const char *word, const char *list) {
  while (*list) {
    size_t n = strcspn(list, " ");
    bool prefix = n > 0 && list[n - 1] == '*';
    if (strncmp(word, list, n - prefix) == 0 && (prefix || !word[n]))
      return true;
    list += n + (list[n] == ' ');
  }
  return false;
}

const char *offlab_basename(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

char *offlab_read_file(const char *path, size_t limit, size_t *length) {
  int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0)
    return NULL;
  struct stat info;
  int problem = 0;
  if (fstat(fd, &info) != 0 || !S_ISREG(info.st_mode))
    problem = S_ISDIR(info.st_mode) ? EISDIR : EINVAL;
  else if ((size_t)info.st_size > limit)
    problem = EFBIG;
  if (problem) {
    close(fd);
    errno = problem;
    return NULL;
  }
  char *text = offlab_alloc(info.st_size + 1);
  size_t used = 0;
  for (ssize_t n; (n = read(fd, text + used, info.st_size - used)) > 0;)
    used += n;
  close(fd);
  if (length)
    *length = used;
  return text;
}

bool offlab_read_line(const char *path, int number, char *line, size_t size) {
  char *text = number > 0 ? offlab_read_file(path, (size_t)16 << 20, NULL) : NULL;
  const char *p = text;
  for (int i = 1; p && i < number; i++) {
    p = strchr(p, '\n');
    p = p ? p + 1 : NULL;
  }
  bool found = p && *p;
  if (found)
    snprintf(line, size, "%.*s", (int)strcspn(p, "\r\n"), p);
  free(text);
  return found;
}

void offlab_die(const char *format, ...) {
  char message[4096];
  va_list args;
  va_start(args, format);
  vsnprintf(message, sizeof message, format, args);
  va_end(args);
  fprintf(stderr, "offlab: %s\n", message);
  exit(2);
}
