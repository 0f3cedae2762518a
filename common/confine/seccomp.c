// Refuses the system calls that reach past the file system's walls, or hide from the watcher.
#include "confine.h"
#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__x86_64__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#elif defined(__powerpc64__)
#define ARCHITECTURE AUDIT_ARCH_PPC64LE
#else
#define ARCHITECTURE 0 // matches nothing, so the sandbox's trial fails and says so
#endif

#define COUNT(array) (sizeof(array) / sizeof *(array))

// Calls from here up came with Linux 5.1 or later (io_uring, clone3, openat2, pidfds). C libraries
// do without each of them when told that it does not exist.
enum { FIRST_NEW_CALL = 424, MOST_INSTRUCTIONS = 512, SOCKET_TYPE_MASK = 0xf };

// clang-format off
static const int always_refused[] = {
    // leaving the process group, or the watcher's sight
    SYS_setsid, SYS_setpgid, SYS_unshare, SYS_setns, SYS_mount, SYS_umount2, SYS_pivot_root,
    SYS_chroot, SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl,
    SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink,
    // other processes, and the kernel's rarer parts
    SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_setpriority, SYS_ioprio_set,
    SYS_perf_event_open, SYS_bpf, SYS_userfaultfd, SYS_keyctl, SYS_add_key, SYS_request_key,
    SYS_syslog,
    // the clock
    SYS_settimeofday, SYS_clock_settime, SYS_clock_adjtime, SYS_adjtimex,
    // anything but plain files: a link or a pipe in the work folder would be a trap for the judge
    SYS_mkdirat, SYS_mknodat, SYS_symlinkat, SYS_linkat,
#ifdef SYS_mkdir
    SYS_mkdir, SYS_mknod, SYS_symlink, SYS_link,
#endif
#ifdef SYS_socketcall
    SYS_socketcall, SYS_ipc,
#endif
};

// Landlock does not govern these, and the command may well own the instructor's files.
static const int changes_to_files[] = {
    SYS_truncate, SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_setxattr,
    SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
#ifdef SYS_chmod
    SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat,
#endif
};

// The first argument of each is a process.
static const int aimed_at_a_process[] = {
    SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo,
    SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr,
};
// clang-format on

static struct sock_filter program[MOST_INSTRUCTIONS];
static unsigned short length;

static void emit(uint16_t code, uint32_t value, uint8_t if_true, uint8_t if_false) {
  program[length++] = (struct sock_filter){code, if_true, if_false, value};
}

static void load(size_t offset) {
  emit(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
}
static void give_error(int error) {
  emit(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error, 0, 0);
}

// Goes on if this is `call`, and otherwise skips `size` instructions.
static void on_call(int call, uint8_t size) {
  load(offsetof(struct seccomp_data, nr));
  emit(BPF_JMP | BPF_JEQ | BPF_K, call, 0, size);
}

// Its low half, which comes first on these little-endian machines.
static void load_argument(int index) {
  load(offsetof(struct seccomp_data, args) + index * sizeof(uint64_t));
}

static void refuse(int call, int error) {
  on_call(call, 1);
  give_error(error);
}

static void refuse_if(int call, int argument, uint32_t mask, uint32_t value) {
  on_call(call, 4);
  load_argument(argument);
  emit(BPF_ALU | BPF_AND | BPF_K, mask, 0, 0);
  emit(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1);
  give_error(EPERM);
}

static void refuse_unless(int call, int argument, uint32_t mask, uint32_t either, uint32_t other) {
  on_call(call, 5);
  load_argument(argument);
  emit(BPF_ALU | BPF_AND | BPF_K, mask, 0, 0);
  emit(BPF_JMP | BPF_JEQ | BPF_K, either, 2, 0);
  emit(BPF_JMP | BPF_JEQ | BPF_K, other, 1, 0);
  give_error(EPERM);
}

static void refuse_strange_calls(void) {
  load(offsetof(struct seccomp_data, arch));
  emit(BPF_JMP | BPF_JEQ | BPF_K, ARCHITECTURE, 1, 0);
  give_error(ENOSYS);
  load(offsetof(struct seccomp_data, nr));
  emit(BPF_JMP | BPF_JGE | BPF_K, FIRST_NEW_CALL, 0, 1);
  give_error(ENOSYS);
}

// CUDA makes a local socket as it starts. A datagram would need no `connect`.
static void refuse_sockets(bool gpu) {
  refuse(SYS_connect, ENOENT); // what CUDA expects to hear when it looks for an MPS server
  if (!gpu)
    refuse(SYS_socket, EPERM);
  refuse_unless(SYS_socket, 0, UINT32_MAX, AF_UNIX, AF_UNIX);
  refuse_unless(SYS_socket, 1, SOCKET_TYPE_MASK, SOCK_STREAM, SOCK_SEQPACKET);
  refuse_unless(SYS_socketpair, 1, SOCKET_TYPE_MASK, SOCK_STREAM, SOCK_SEQPACKET);
}

static void refuse_signals_to_others(void) {
  for (size_t i = 0; i < COUNT(aimed_at_a_process); i++)
    refuse_unless(aimed_at_a_process[i], 0, UINT32_MAX, 0, getpid());
  refuse_if(SYS_fcntl, 1, UINT32_MAX, F_SETOWN);
  refuse_if(SYS_fcntl, 1, UINT32_MAX, F_SETOWN_EX);
  refuse_if(SYS_ioctl, 1, UINT32_MAX, FIOSETOWN);
  refuse_if(SYS_ioctl, 1, UINT32_MAX, SIOCSPGRP);
}

static void refuse_changes_to_files(void) {
  for (size_t i = 0; i < COUNT(changes_to_files); i++)
    refuse(changes_to_files[i], EPERM);
  // Before its version 3, Landlock lets a file that is opened for reading be emptied.
  refuse_if(SYS_openat, 2, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC);
  refuse_if(SYS_openat, 2, O_ACCMODE, O_ACCMODE);
#ifdef SYS_open
  refuse_if(SYS_open, 1, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC);
  refuse_if(SYS_open, 1, O_ACCMODE, O_ACCMODE);
#endif
}

// GNU ld makes its output executable this way. Taking the owner's rights would hide a folder.
static void refuse_locking_out(void) {
  refuse_unless(SYS_fchmod, 1, S_IRWXU, S_IRWXU, S_IRWXU);
  refuse_unless(SYS_fchmodat, 2, S_IRWXU, S_IRWXU, S_IRWXU);
#ifdef SYS_chmod
  refuse_unless(SYS_chmod, 1, S_IRWXU, S_IRWXU, S_IRWXU);
#endif
}

void restrict_calls(const Options *o) {
  refuse_strange_calls();
  for (size_t i = 0; i < COUNT(always_refused); i++)
    refuse(always_refused[i], EPERM);
  refuse_sockets(o->gpu);
  refuse_locking_out();
  refuse_unless(SYS_clone, 0, CLONE_NEWUSER | CLONE_PARENT, 0, 0);
  refuse_unless(SYS_prlimit64, 0, UINT32_MAX, 0, 0);
  refuse_if(SYS_prctl, 0, UINT32_MAX, PR_SET_DUMPABLE);
  refuse_if(SYS_prctl, 0, UINT32_MAX, PR_SET_PDEATHSIG);
  refuse_if(SYS_ioctl, 1, UINT32_MAX, TIOCSTI);
  bool own_pid_namespace = getppid() == 1;
  if (!o->user && !own_pid_namespace)
    refuse_signals_to_others();
  if (!o->user && o->landlock)
    refuse_changes_to_files();
  emit(BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0, 0);

  struct sock_fprog filter = {length, program};
  if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
    fail("cannot filter system calls");
}
