// Takes away privileges, and sets the limits that the kernel can keep by itself.
#include "confine.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <grp.h>
#include <linux/capability.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_DESCRIPTORS = 1024, MOST_GROUPS = 16 };

static uid_t new_owner;

static void lower(int resource, rlim_t most) {
  struct rlimit limit;
  if (getrlimit(resource, &limit))
    fail("cannot read a limit");
  limit.rlim_cur = limit.rlim_max = most < limit.rlim_max ? most : limit.rlim_max;
  if (setrlimit(resource, &limit))
    fail("cannot set a limit");
}

// RLIMIT_NPROC counts all the threads of the user, so leave room for those that exist.
static long threads_on_machine(void) {
  char text[128];
  read_text("/proc/loadavg", text, sizeof text);
  const char *slash = strchr(text, '/');
  return slash ? strtol(slash + 1, NULL, 10) : 0;
}

// If the machine runs out of memory between two looks of the watcher, the command goes first.
static void volunteer_for_oom_killer(void) {
  prctl(PR_SET_DUMPABLE, 1);
  int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  if (fd >= 0) {
    ssize_t written = write(fd, "1000", strlen("1000"));
    (void)written;
    close(fd);
  }
}

static int give_away(const char *path, const struct stat *file, int type, struct FTW *place) {
  (void)place;
  // Another command of the same check may remove a file under our hands.
  if (type != FTW_NS && file->st_uid != new_owner && lchown(path, new_owner, new_owner) &&
      errno != ENOENT)
    fail("cannot hand the work folder to a separate user");
  return 0;
}

static void become_user(const Options *o) {
  new_owner = o->user;
  for (int i = 0; i < o->write.count; i++)
    nftw(o->write.items[i], give_away, 16, FTW_PHYS | FTW_MOUNT);
  // Some sites open their GPUs to one group only.
  gid_t groups[MOST_GROUPS];
  size_t count = 0;
  struct stat device;
  for (int i = 0; i < o->devices.count && count < MOST_GROUPS; i++)
    if (!stat(o->devices.items[i], &device) && device.st_gid && !(device.st_mode & S_IWOTH))
      groups[count++] = device.st_gid;
  if (setgroups(count, groups) || setgid(o->user) || setuid(o->user))
    fail("cannot change to a separate user");
  umask(S_IRWXG | S_IRWXO);
}

static void drop_capabilities(void) {
  struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
  struct __user_cap_data_struct none[2] = {{0}};
  // Without the second step, root would get them all back at its next exec.
  if (syscall(SYS_capset, &header, none) || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    fail("cannot drop privileges");
}

void restrict_process(const Options *o) {
  volunteer_for_oom_killer();
  lower(RLIMIT_CORE, 0);
  lower(RLIMIT_NOFILE, MOST_DESCRIPTORS);
  lower(RLIMIT_FSIZE, (rlim_t)o->disk_mb * MEGABYTE);
  // A backstop for the moments between two looks of the watcher.
  lower(RLIMIT_NPROC, 2 * o->threads + (o->user ? 0 : threads_on_machine()));
  if (o->user)
    become_user(o);
  if (o->user || o->landlock || o->seccomp)
    drop_capabilities();
  prctl(PR_SET_PDEATHSIG, SIGKILL); // last, because a change of user clears it
}
