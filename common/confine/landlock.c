// Hides the file system with Landlock (Linux 5.13). The kernel's interface is spelt out here,
// because the headers on many clusters are older than their kernels.
#include "confine.h"
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

// New system calls have the same number on every architecture that we run on.
enum { CREATE_RULESET = 444, ADD_RULE = 445, RESTRICT_SELF = 446 };
enum { ASK_VERSION = 1, RULE_PATH_BENEATH = 1 };

enum {
  EXECUTE = 1 << 0,
  WRITE_FILE = 1 << 1,
  READ_FILE = 1 << 2,
  READ_DIR = 1 << 3,
  REMOVE_FILE = 1 << 5,
  MAKE_FILE = 1 << 8,
  FIRST_VERSION_RIGHTS = (1 << 13) - 1,
  REFER = 1 << 13,    // version 2
  TRUNCATE = 1 << 14, // version 3

  FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE,
  READING = EXECUTE | READ_FILE | READ_DIR,
  WRITING = READING | WRITE_FILE | REMOVE_FILE | MAKE_FILE | REFER | TRUNCATE,
};

typedef struct __attribute__((packed)) {
  uint64_t rights;
  int32_t fd;
} PathRule;

static void allow(int ruleset, const char *path, uint64_t rights) {
  int fd = open(path, O_PATH | O_CLOEXEC);
  if (fd < 0 && (errno == ENOENT || errno == EACCES))
    return;
  struct stat status;
  if (fd < 0 || fstat(fd, &status))
    fail(path);
  PathRule rule = {S_ISDIR(status.st_mode) ? rights : rights & FILE_RIGHTS, fd};
  if (syscall(ADD_RULE, ruleset, RULE_PATH_BENEATH, &rule, 0))
    fail(path);
  close(fd);
}

static void allow_all(int ruleset, const Paths *paths, uint64_t rights) {
  for (int i = 0; i < paths->count; i++)
    allow(ruleset, paths->items[i], rights);
}

void restrict_files(const Options *o) {
  long version = syscall(CREATE_RULESET, NULL, 0, ASK_VERSION);
  if (version < 1)
    fail("this kernel has no Landlock");
  uint64_t known =
      FIRST_VERSION_RIGHTS | (version >= 2 ? REFER : 0) | (version >= 3 ? TRUNCATE : 0);
  int ruleset = (int)syscall(CREATE_RULESET, &known, sizeof known, 0);
  if (ruleset < 0)
    fail("cannot use Landlock");
  allow_all(ruleset, &o->read, READING);
  allow_all(ruleset, &o->write, WRITING & known);
  allow_all(ruleset, &o->devices, (READ_FILE | WRITE_FILE | READ_DIR | TRUNCATE) & known);
  // CUDA names its threads by writing there, and gives up if it cannot.
  if (o->gpu)
    allow(ruleset, "/proc/self/task", (WRITE_FILE | TRUNCATE) & known);
  if (syscall(RESTRICT_SELF, ruleset, 0))
    fail("cannot use Landlock");
  close(ruleset);
}
