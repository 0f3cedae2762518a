// libomptarget loads a CPU-device image from /tmp/tmpfile_XXXXXX, and leaves that file behind.
// Handing it a file in memory instead leaves nothing, and needs no writable /tmp.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int mkstemp(char *name) {
  static const char pattern[] = "/tmp/tmpfile_XXXXXX";
  if (strcmp(name, pattern) != 0 || access("/proc/self/fd", X_OK) != 0)
    return mkostemp(name, 0);
  int fd = memfd_create("device-image", MFD_CLOEXEC);
  if (fd < 0)
    return mkostemp(name, 0);
  // The caller closes `fd`. This copy stays open, and the symbolizer inherits it.
  snprintf(name, sizeof pattern, "/proc/self/fd/%d", fcntl(fd, F_DUPFD, 20));
  return fd;
}
