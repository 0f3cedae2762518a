#include "confine.h"
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: offlab-confine [--landlock] [--seccomp] [--gpu] [--user UID] [--env NAME=VALUE]...\n"
    "         [--read PATH]... [--write DIR]... [--device FILE]... [--shared DIR]...\n"
    "         --seconds N --memory MB --processes N --threads N --disk MB -- COMMAND...\n"
    "       offlab-confine --guard DIR [--env NAME=VALUE]... -- COMMAND...\n";

static const struct option flags[] = {
    {"landlock", no_argument, NULL, 'L'},
    {"seccomp", no_argument, NULL, 'S'},
    {"gpu", no_argument, NULL, 'G'},
    {"guard", required_argument, NULL, 'g'},
    {"user", required_argument, NULL, 'u'},
    {"env", required_argument, NULL, 'e'},
    {"read", required_argument, NULL, 'r'},
    {"write", required_argument, NULL, 'w'},
    {"device", required_argument, NULL, 'v'},
    {"shared", required_argument, NULL, 'h'},
    {"seconds", required_argument, NULL, 's'},
    {"memory", required_argument, NULL, 'm'},
    {"processes", required_argument, NULL, 'p'},
    {"threads", required_argument, NULL, 't'},
    {"disk", required_argument, NULL, 'd'},
    {NULL, 0, NULL, 0},
};

void fail(const char *what) {
  (void)fprintf(stderr, "offlab-confine: %s: %s\n", what, strerror(errno));
  _exit(CANNOT_START);
}

static _Noreturn void misuse(void) {
  (void)fputs(usage, stderr);
  _exit(CANNOT_START);
}

static long positive(const char *text) {
  char *end = NULL;
  long value = strtol(text, &end, 10);
  if (*end || value <= 0)
    misuse();
  return value;
}

static void add(Paths *paths, const char *path) {
  const char **items =
      (const char **)realloc((void *)paths->items, (paths->count + 1) * sizeof *items);
  if (!items)
    fail("cannot list the paths");
  items[paths->count++] = path;
  paths->items = items;
}

static void take(Options *o, int flag, char *value) {
  switch (flag) {
  case 'L':
    o->landlock = true;
    break;
  case 'S':
    o->seccomp = true;
    break;
  case 'G':
    o->gpu = true;
    break;
  case 'g':
    o->guard = value;
    break;
  case 'u':
    o->user = positive(value);
    break;
  case 'r':
    add(&o->read, value);
    break;
  case 'w':
    add(&o->write, value);
    break;
  case 'v':
    add(&o->devices, value);
    break;
  case 'h':
    add(&o->shared, value);
    break;
  case 's':
    o->seconds = positive(value);
    break;
  case 'm':
    o->memory_mb = positive(value);
    break;
  case 'p':
    o->processes = positive(value);
    break;
  case 't':
    o->threads = positive(value);
    break;
  case 'd':
    o->disk_mb = positive(value);
    break;
  case 'e':
    if (putenv(value))
      fail("cannot set the environment");
    break;
  default:
    misuse();
  }
}

int main(int argc, char **argv) {
  static Options o;
  for (int flag; (flag = getopt_long(argc, argv, "+", flags, NULL)) != -1;)
    take(&o, flag, optarg);
  bool limited = o.seconds && o.memory_mb && o.processes && o.threads && o.disk_mb;
  if (optind == argc || !(limited || o.guard))
    misuse();
  o.command = argv + optind;
  return supervise(&o);
}
