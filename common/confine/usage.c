// Measures what a process group uses. The kernel's own limits do not serve: RLIMIT_AS counts the
// address space that CUDA only reserves, RLIMIT_NPROC does not bind root, and few instructors may
// make a control group.
#include "confine.h"
#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_FILES = 2000, INHERITED_DESCRIPTORS = 10, BLOCK = 512 };

typedef struct {
  pid_t group;
  bool with_disk;
  long processes, threads, memory_kb, files, disk_bytes;
  // The process being measured, and a thread of it that still has its memory.
  int pid, live_thread;
} Usage;

// A static, because nftw passes nothing of ours to its callback.
static Usage usage;

void read_text(const char *path, char *text, size_t size) {
  int fd = open(path, O_RDONLY | O_CLOEXEC);
  ssize_t length = fd < 0 ? 0 : read(fd, text, size - 1);
  text[length > 0 ? length : 0] = '\0';
  if (fd >= 0)
    close(fd);
}

bool each_number(const char *folder, void (*visit)(int number, void *data), void *data) {
  DIR *dir = opendir(folder);
  if (!dir)
    return false;
  for (struct dirent *entry; (entry = readdir(dir));)
    if (entry->d_name[0] >= '0' && entry->d_name[0] <= '9')
      visit((int)strtol(entry->d_name, NULL, 10), data);
  closedir(dir);
  return true;
}

static long field(const char *status, const char *name) {
  const char *found = strstr(status, name);
  return found ? strtol(found + strlen(name), NULL, 10) : 0;
}

// The first thread may have exited while others run on, so ask until one answers.
static void count_thread(int thread, void *unused) {
  (void)unused;
  usage.threads++;
  if (usage.live_thread)
    return;
  char path[64];
  char status[16384];
  (void)snprintf(path, sizeof path, "/proc/%d/task/%d/status", usage.pid, thread);
  read_text(path, status, sizeof status);
  long resident = field(status, "\nVmRSS:");
  if (!resident)
    return;
  usage.live_thread = thread;
  // Pages of files, such as the compiler's own code, are shared and can be dropped.
  usage.memory_kb += resident - field(status, "\nRssFile:") + field(status, "\nVmSwap:") +
                     field(status, "\nVmPTE:");
}

static bool is_inherited(const struct stat *file) {
  struct stat own;
  for (int fd = 0; fd < INHERITED_DESCRIPTORS; fd++)
    if (!fstat(fd, &own) && own.st_dev == file->st_dev && own.st_ino == file->st_ino)
      return true;
  return false;
}

// A file that is open but has no name takes room that no folder shows.
static void count_descriptor(int fd, void *folder) {
  char path[96];
  struct stat file;
  (void)snprintf(path, sizeof path, "%s/%d", (char *)folder, fd);
  if (!stat(path, &file) && S_ISREG(file.st_mode) && !file.st_nlink && !is_inherited(&file))
    usage.disk_bytes += file.st_blocks * BLOCK;
}

static void count_process(int pid, void *unused) {
  (void)unused;
  if (getpgid(pid) != usage.group)
    return;
  usage.processes++;
  usage.pid = pid;
  usage.live_thread = 0;
  char folder[64];
  (void)snprintf(folder, sizeof folder, "/proc/%d/task", pid);
  each_number(folder, count_thread, NULL);
  (void)snprintf(folder, sizeof folder, "/proc/%d/task/%d/fd", pid, usage.live_thread);
  if (usage.with_disk)
    each_number(folder, count_descriptor, folder);
}

static int count_file(const char *path, const struct stat *file, int type, struct FTW *place) {
  (void)path, (void)place;
  if (type == FTW_F)
    usage.disk_bytes += file->st_blocks * BLOCK;
  return ++usage.files > MOST_FILES;
}

static void count_owned(const char *folder, uid_t owner) {
  DIR *dir = opendir(folder);
  if (!dir)
    return;
  struct stat file;
  int fd = dirfd(dir);
  for (struct dirent *entry; fd >= 0 && (entry = readdir(dir));)
    if (!fstatat(fd, entry->d_name, &file, AT_SYMLINK_NOFOLLOW) && file.st_uid == owner)
      count_file(entry->d_name, &file, FTW_F, NULL);
  closedir(dir);
}

static bool exceeds(long used, long limit, const char *what) {
  if (used <= limit)
    return false;
  // Kill first: the write waits if the command has filled the pipe.
  kill(-usage.group, SIGKILL);
  (void)fprintf(stderr, "\nofflab-confine: stopped: it used more than %ld %s\n", limit, what);
  return true;
}

bool over_limit(const Options *o, pid_t group, bool with_disk) {
  usage = (Usage){.group = group, .with_disk = with_disk};
  if (!each_number("/proc", count_process, NULL)) {
    perror("offlab-confine: cannot watch the command through /proc");
    return true;
  }
  for (int i = 0; with_disk && i < o->write.count; i++)
    nftw(o->write.items[i], count_file, 16, FTW_PHYS | FTW_MOUNT);
  for (int i = 0; with_disk && i < o->shared.count; i++)
    count_owned(o->shared.items[i], o->user);
  // Rounded up, so that a file system that is exactly full counts as over.
  long disk_mb = usage.disk_bytes / MEGABYTE + 1;
  return exceeds(usage.processes, o->processes, "processes") ||
         exceeds(usage.threads, o->threads, "threads") ||
         exceeds(usage.memory_kb / 1024, o->memory_mb, "MB of memory") ||
         exceeds(usage.files, MOST_FILES, "files") || exceeds(disk_mb, o->disk_mb, "MB of disk");
}
