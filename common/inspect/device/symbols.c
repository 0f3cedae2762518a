#include "inspect/device/symbols.h"
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

static Table symbols; // by address

static void add_symbols(const char *file, const ElfW(Shdr) * section, uintptr_t base) {
  const ElfW(Sym) *symbol = (const ElfW(Sym) *)(file + section->sh_offset);
  for (size_t i = 0; i < section->sh_size / sizeof *symbol; i++)
    if (ELF64_ST_TYPE(symbol[i].st_info) == STT_OBJECT && symbol[i].st_size > 0)
      table_set(&symbols, base + symbol[i].st_value, (void *)&symbol[i]);
}

static void read_symbols(void) {
  int fd = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return;
  const char *file = mmap(NULL, lseek(fd, 0, SEEK_END), PROT_READ, MAP_PRIVATE, fd, 0);
  close(fd);
  struct link_map *program = NULL;
  if (file == MAP_FAILED || dlinfo(dlopen(NULL, RTLD_LAZY), RTLD_DI_LINKMAP, (void *)&program) != 0)
    return;
  const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)file;
  const ElfW(Shdr) *sections = (const ElfW(Shdr) *)(file + header->e_shoff);
  for (int i = 0; i < header->e_shnum; i++)
    if (sections[i].sh_type == SHT_SYMTAB)
      add_symbols(file, &sections[i], program->l_addr);
}

size_t global_size(const void *address) {
  static bool tried;
  if (!tried)
    read_symbols();
  tried = true;
  const ElfW(Sym) *symbol = table_get(&symbols, (uintptr_t)address);
  return symbol ? symbol->st_size : 0;
}
