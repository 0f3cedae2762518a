// offlab-confine runs a command that is not trusted, holds it to limits, and leaves none of its
// processes behind. Inside bubblewrap it adds the limits and a filter on system calls; where
// bubblewrap cannot run, it also hides the file system. docs/sandbox.md has the whole picture.
#ifndef OFFLAB_CONFINE_H
#define OFFLAB_CONFINE_H

#include <stdbool.h>
#include <sys/types.h>

enum { CANNOT_START = 125, MEGABYTE = 1 << 20 };

typedef struct {
  const char **items;
  int count;
} Paths;

typedef struct {
  char **command;
  const char *guard; // the command is trusted; remove this folder if our parent dies
  bool landlock, seccomp, gpu;
  Paths read, write, devices; // all that Landlock lets the command reach
  Paths shared;               // folders open to all, where files of `user` count as its disk use
  long user;                  // 0: stay who we are
  long seconds, memory_mb, processes, threads, disk_mb;
} Options;

// Reports what could not be done, with errno, and exits with CANNOT_START.
_Noreturn void fail(const char *what);

// Runs the command and returns its exit status, or 128 plus the signal that ended it.
int supervise(const Options *options);

// These three bind the calling process and all that it starts, for good.
void restrict_process(const Options *options);
void restrict_files(const Options *options);
void restrict_calls(const Options *options);

// Whether the process group is over a limit. If so, it says which on standard error.
bool over_limit(const Options *options, pid_t group, bool with_disk);

// Calls `visit` for each entry of `folder` whose name is a number.
bool each_number(const char *folder, void (*visit)(int number, void *data), void *data);

// Reads a small file into `text`, which is left empty if that fails.
void read_text(const char *path, char *text, size_t size);

#endif
