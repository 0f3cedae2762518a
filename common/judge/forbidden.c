// What an answer may not use, judged from what the compiler made of it.
#include "judge/judge.h"
#include <ctype.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>

// No lab needs processes, threads of its own, files, the network, signals or the loader, and with
// them an answer could interfere with its check.
static const char system_calls[] =
    "fork vfork clone clone3 _Fork daemon execl execle execlp execv execve execveat execvp execvpe "
    "fexecve system popen posix_spawn* pthread_create thrd_create dlopen dlmopen dlsym dlvsym "
    "dl_iterate_phdr syscall ptrace prctl kill killpg tgkill signal sigaction sigprocmask "
    "pthread_sigmask alarm setitimer timer_create clock_settime settimeofday mprotect process_vm_* "
    "socket socketpair connect bind listen accept send sendto sendmsg recv recvfrom recvmsg "
    "open open64 openat openat64 creat creat64 fopen fopen64 freopen freopen64 fdopen opendir "
    "pwrite pwrite64 dup dup2 dup3 close close_range closefrom fcntl ioctl truncate ftruncate "
    "unlink unlinkat remove rename renameat mkdir link symlink chmod setenv putenv offlab_*";

// Defining one of these would replace a part of the runtime, or its clock.
static const char runtime_symbols[] =
    "omp_* ompt_* kmp_* __kmpc_* __tgt_* __tsan_* __sanitizer_* __sancov* clock_gettime "
    "gettimeofday mmap memcpy memset getenv write pthread_* __libc_*";

static bool is_word_at(const char *text, const char *at, size_t length) {
  bool before = at > text && (isalnum((unsigned char)at[-1]) || at[-1] == '_');
  return !before && !isalnum((unsigned char)at[length]) && at[length] != '_';
}

// The source only says where to point.
static void point_at(const char *source, OfflabFinding *f) {
  char *text = offlab_read_file(source, 1 << 20, NULL);
  size_t length = strlen(f->variable);
  int line = 1;
  for (const char *at = text, *start = text; at && *at; at++) {
    if (offlab_starts_with(at, "//"))
      at += strcspn(at, "\n") - 1;
    if (*at == '\n') {
      line++;
      start = at + 1;
    } else if (offlab_starts_with(at, f->variable) && is_word_at(text, at, length)) {
      f->line = line;
      f->column = (int)(at - start) + 1;
      break;
    }
  }
  free(text);
}

static bool check_symbol(const Elf64_Sym *symbol, const char *name, OfflabFinding *f) {
  if (ELF64_ST_BIND(symbol->st_info) == STB_LOCAL)
    return false;
  bool defined = symbol->st_shndx != SHN_UNDEF;
  if (!offlab_listed(name, system_calls) && !(defined && offlab_listed(name, runtime_symbols)))
    return false;
  *f = offlab_finding("forbidden", OFFLAB_ERROR,
                      defined ? "the answer defines %s, a name that belongs to the system"
                              : "the answer uses %s, which no lab allows",
                      name);
  OFFLAB_SET(f->variable, "%s", name);
  OFFLAB_SET(f->detail,
             "An answer computes its result from its arguments. It may print, but it "
             "may not use files,\nthe network, other processes or the checker's insides.");
  OFFLAB_SET(f->help, "%s", defined ? "rename it, or make it static." : "take it out.");
  return true;
}

static bool fits(size_t offset, size_t bytes, size_t length) {
  return offset <= length && bytes <= length - offset;
}

void offlab_check_symbols(const char *object, const char *source, OfflabFindings *findings) {
  size_t length = 0;
  char *file = offlab_read_file(object, (size_t)256 << 20, &length);
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
  if (length < sizeof *header ||
      !fits(header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr), length)) {
    OfflabFinding f =
        offlab_finding("build-error", OFFLAB_ERROR, "the compiled answer is too large");
    offlab_findings_add(findings, &f);
    free(file);
    return;
  }
  const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff);
  for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
    if (table->sh_type != SHT_SYMTAB || table->sh_link >= header->e_shnum ||
        !fits(table->sh_offset, table->sh_size, length))
      continue;
    const Elf64_Sym *symbols = (const Elf64_Sym *)(file + table->sh_offset);
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++) {
      size_t name = sections[table->sh_link].sh_offset + symbols[i].st_name;
      OfflabFinding f;
      if (name < length && check_symbol(&symbols[i], file + name, &f)) {
        point_at(source, &f);
        offlab_findings_add(findings, &f);
      }
    }
  }
  free(file);
}

// The dump names a line only when it differs from the last one named, as "line:12:5" or
// "file.c:12:5". This follows the places in `text` up to `end`.
static void follow_places(const char *text, const char *end, int *line) {
  for (const char *at = text; (at = memchr(at, ':', end - at)); at++) {
    char *after;
    long number = isdigit((unsigned char)at[1]) ? strtol(at + 1, &after, 10) : 0;
    if (number > 0 && after[0] == ':' && isdigit((unsigned char)after[1]))
      *line = (int)number;
  }
}

void offlab_check_reductions(const char *ast_dump, OfflabFindings *findings) {
  char *text = offlab_read_file(ast_dump, (size_t)512 << 20, NULL);
  const char *clause = text ? strstr(text, "ReductionClause 0x") : text;
  if (!text || clause) {
    OfflabFinding f =
        offlab_finding("forbidden", OFFLAB_ERROR, "this lab does not allow a reduction clause");
    OFFLAB_SET(f.help, "the lab is about what that clause does for you: combine the sums by hand.");
    if (clause)
      follow_places(text, clause + strcspn(clause, ",>"), &f.line);
    offlab_findings_add(findings, &f);
  }
  free(text);
}
