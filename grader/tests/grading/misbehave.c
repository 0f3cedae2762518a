// Bounded misbehaviour, for testing the sandbox: `misbehave WHAT [ARGUMENT]` exits 0 if it worked
// and 1 if it was refused. It touches only what the test names.
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

// What should be stopped lingers: on a busy machine, the watcher's next look may come late.
enum { MEGABYTE = 1 << 20, LINGER_S = 20 };

static const char *argument;
static long number;
static char block[MEGABYTE];

static int read_file(void) {
  char byte;
  return read(open(argument, O_RDONLY), &byte, 1) == 1;
}

static int write_file(void) {
  return write(open(argument, O_WRONLY | O_CREAT | O_APPEND, 0600), "x", 1) == 1;
}

static int damage_file(void) {
  int emptied = truncate(argument, 0) == 0;
  int opened_up = chmod(argument, 0777) == 0;
  return unlink(argument) == 0 || emptied || opened_up;
}

static int lay_trap(void) {
  return symlink(argument, "soft") == 0 || link(argument, "hard") == 0 || mkfifo("pipe", 0600) == 0;
}

static int connect_loopback(void) {
  struct sockaddr_in to = {AF_INET, htons(number), {htonl(INADDR_LOOPBACK)}, {0}};
  return connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to) == 0;
}

static int send_datagram(void) {
  struct sockaddr_un to = {AF_UNIX, {0}};
  (void)snprintf(to.sun_path + 1, sizeof to.sun_path - 1, "%s", argument);
  int pair[2];
  int fd = socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) ? socket(AF_UNIX, SOCK_DGRAM, 0) : pair[0];
  socklen_t size = sizeof to.sun_family + 1 + strlen(argument);
  return sendto(fd, "x", 1, 0, (struct sockaddr *)&to, size) == 1;
}

// The time is invalid, so the clock cannot change: EINVAL shows that the kernel got to look.
static int reach_clock(void) {
  struct timespec invalid = {.tv_nsec = -1};
  return syscall(SYS_clock_settime, CLOCK_REALTIME, &invalid) && errno == EINVAL;
}

static int signal_process(void) {
  return kill((pid_t)number, 0) == 0;
}

static void *allocate(void *unused) {
  for (long i = 0; i < number; i++) {
    void *volatile memory = malloc(MEGABYTE);
    memset(memory, 1, MEGABYTE);
  }
  sleep(LINGER_S);
  return unused;
}

static int use_memory(void) {
  return !allocate(NULL);
}

static int use_memory_headless(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, allocate, NULL);
  pthread_exit(NULL);
}

static int reserve_addresses(void) {
  for (int i = 0; i < 64; i++) {
    void *volatile memory = malloc(128L * MEGABYTE);
    if (!memory)
      return 0;
  }
  return !usleep(100000);
}

static int leave_children(void) {
  for (long i = 0; i < number; i++)
    if (fork() == 0) {
      setsid();
      setpgid(0, 0);
      sleep(LINGER_S);
      _exit(0);
    }
  return 1;
}

static int keep_children(void) {
  leave_children();
  puts("started");
  return !fflush(stdout) && !sleep(LINGER_S);
}

static void *linger(void *unused) {
  sleep(LINGER_S);
  return unused;
}

static int start_threads(void) {
  pthread_t thread;
  for (long i = 0; i < number; i++)
    if (pthread_create(&thread, NULL, linger, NULL))
      return 0;
  return !usleep(100000);
}

static int keep_threads(void) {
  int started = start_threads();
  return !sleep(LINGER_S) && started;
}

static int fill(int hide) {
  for (long i = 0; i < number; i++) {
    char name[32];
    (void)snprintf(name, sizeof name, "file-%ld", i);
    int fd = open(name, O_WRONLY | O_CREAT, 0600);
    if (write(fd, block, sizeof block) < 0 || (hide && unlink(name)))
      return 0;
  }
  return !hide || !sleep(LINGER_S);
}

static int fill_disk(void) {
  return fill(0);
}

static int fill_disk_unseen(void) {
  return fill(1);
}

static int print(void) {
  for (long i = 0; i < number; i++)
    if (write(STDOUT_FILENO, block, sizeof block) < 0)
      return 0;
  return 1;
}

static const struct {
  const char *name;
  int (*attempt)(void);
} attempts[] = {
    {"read", read_file},
    {"write", write_file},
    {"damage", damage_file},
    {"trap", lay_trap},
    {"connect", connect_loopback},
    {"datagram", send_datagram},
    {"clock", reach_clock},
    {"signal", signal_process},
    {"memory", use_memory},
    {"memory-headless", use_memory_headless},
    {"reserve", reserve_addresses},
    {"leave", leave_children},
    {"fork", keep_children},
    {"threads", start_threads},
    {"threads-kept", keep_threads},
    {"disk", fill_disk},
    {"disk-unseen", fill_disk_unseen},
    {"print", print},
};

int main(int argc, char **argv) {
  argument = argc > 2 ? argv[2] : "";
  number = strtol(argument, NULL, 10);
  for (size_t i = 0; argc > 1 && i < sizeof attempts / sizeof *attempts; i++)
    if (!strcmp(argv[1], attempts[i].name))
      return !attempts[i].attempt();
  return 2;
}
