#include "base/locate.h"
#include "base/text.h"
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Asks the symbolizer about one address, and leaves its answer in `reply`: for each inlined frame,
// innermost first, a line with the function and a line with "file:line:column".
static bool ask(const char *module, uintptr_t offset, char *reply, size_t size) {
  const char *tool = getenv("OFFLAB_SYMBOLIZER");
  int ends[2];
  if (!tool || pipe2(ends, O_CLOEXEC) != 0)
    return false;
  char address[32];
  snprintf(address, sizeof address, "%#lx", (unsigned long)offset);
  const char *argv[] = {tool, "-f", "-i", "-e", module, address, NULL};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], 1);
  posix_spawn_file_actions_addopen(&actions, 2, "/dev/null", O_WRONLY, 0);
  pid_t pid;
  bool started = posix_spawnp(&pid, tool, &actions, NULL, (char *const *)argv, environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  size_t used = 0;
  for (ssize_t n; started && (n = read(ends[0], reply + used, size - 1 - used)) > 0;)
    used += n;
  reply[used] = 0;
  close(ends[0]);
  if (started)
    waitpid(pid, NULL, 0);
  return used > 0;
}

// Takes ":123" off the end of `text`, and returns the number, or -1.
static int pop_number(char *text) {
  char *colon = strrchr(text, ':');
  if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")])
    return -1;
  *colon = 0;
  return (int)strtol(colon + 1, NULL, 10);
}

static bool parse_frame(const char *function, char *where, OfflabPlace *place) {
  char *note = strstr(where, " (discriminator");
  if (note)
    *note = 0;
  int last = pop_number(where), first = pop_number(where);
  place->line = first < 0 ? last : first; // addr2line gives no column
  place->column = first < 0 ? 0 : last;
  while (offlab_starts_with(where, "./"))
    where += 2;
  snprintf(place->file, sizeof place->file, "%s", where);
  snprintf(place->function, sizeof place->function, "%s", function);
  bool system = offlab_starts_with(where, "/usr/include/") || strstr(where, "/lib/clang/");
  return place->line > 0 && !system;
}

static struct link_map *module_of(const void *pc) {
  Dl_info info;
  struct link_map *module = NULL;
  return dladdr1(pc, &info, (void **)&module, RTLD_DL_LINKMAP) ? module : NULL;
}

bool offlab_locate(const void *pc, OfflabPlace *place) {
  const struct link_map *module = module_of(pc);
  if (!module)
    return false;
  char self[4096] = "", reply[8192];
  if (!module->l_name[0] && readlink("/proc/self/exe", self, sizeof self - 1) < 0)
    return false;
  if (!ask(self[0] ? self : module->l_name, (uintptr_t)pc - module->l_addr, reply, sizeof reply))
    return false;
  char *rest = reply;
  for (char *function; (function = strsep(&rest, "\n")) && rest;)
    if (parse_frame(function, strsep(&rest, "\n"), place))
      return true;
  *place = (OfflabPlace){0};
  return false;
}

bool offlab_locate_caller(OfflabPlace *place) {
  void *frames[48];
  int count = backtrace(frames, 48);
  for (int i = 1; i < count; i++) {
    const struct link_map *module = module_of(frames[i]);
    if (!module || offlab_starts_with(offlab_basename(module->l_name), "lib"))
      continue;
    // A frame that a signal interrupted holds the instruction itself, not a return address.
    Dl_info inner;
    bool interrupted = dladdr(frames[i - 1], &inner) && !inner.dli_sname &&
                       offlab_starts_with(offlab_basename(inner.dli_fname), "libc.");
    if (offlab_locate((char *)frames[i] - !interrupted, place))
      return true;
  }
  return false;
}
