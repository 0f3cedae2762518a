#include "inspect/device/image.h"
#include "inspect/checks/failures.h"
#include "inspect/device/mapping.h"
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// What the compiler registers: the device's code, and an entry for each kernel and global.
typedef struct {
  void *address;
  const char *name;
  size_t bytes;
  int32_t flags, data;
} Entry;

// LLVM 20 and later.
typedef struct {
  uint64_t reserved;
  uint16_t version, kind;
  int32_t flags;
  void *address;
  const char *name;
  uint64_t bytes, data;
  void *auxiliary;
} WideEntry;

typedef struct {
  const char *start, *end;
  const void *entries, *entries_end;
} Image;

typedef struct {
  int32_t count;
  const Image *images;
  const char *entries, *entries_end;
} Binary;

enum { INDIRECT_ENTRY = 0x08, REQUIRES_ENTRY = 0x10, UNIFIED_SHARED_MEMORY = 0x08 };

typedef struct {
  uintptr_t low, high;
} Extent;

bool unified_memory;
static LIST(const Binary *) binaries;
static Extent program, program_data;
static pthread_t main_thread;
static struct {
  size_t loaded; // how many of `binaries`
  LIST(Extent) images;
  Table kernels;
} devices[DEVICES];

static const char link_suffix[] = "_decl_tgt_ref_ptr";

static bool next_entry(const Binary *binary, const char **cursor, Entry *entry) {
  const char *at = *cursor ? *cursor : binary->entries;
  if (at >= binary->entries_end)
    return false;
  const WideEntry *wide = (const WideEntry *)at;
  bool is_wide = wide->reserved == 0 && wide->version == 1 && wide->kind == 1;
  *entry = is_wide ? (Entry){wide->address, wide->name, wide->bytes, wide->flags, (int)wide->data}
                   : *(const Entry *)at;
  *cursor = at + (is_wide ? sizeof *wide : sizeof *entry);
  return true;
}

EXPORT void __tgt_register_requires(int64_t flags) {
  unified_memory |= (flags & UNIFIED_SHARED_MEMORY) != 0;
}

EXPORT void __tgt_register_lib(const Binary *binary) {
  PUSH(binaries, binary);
  Entry entry;
  for (const char *cursor = NULL; next_entry(binary, &cursor, &entry);)
    if (entry.flags == REQUIRES_ENTRY)
      __tgt_register_requires(entry.data);
}

typedef struct {
  uintptr_t base;
  bool first_module;
  Extent all, data;
} Search;

static int measure_module(struct dl_phdr_info *module, UNUSED size_t size, void *argument) {
  Search *search = argument;
  if (!search->first_module && module->dlpi_addr != search->base)
    return 0;
  search->all = search->data = (Extent){UINTPTR_MAX, 0};
  for (int i = 0; i < module->dlpi_phnum; i++) {
    const ElfW(Phdr) *header = &module->dlpi_phdr[i];
    if (header->p_type != PT_LOAD)
      continue;
    uintptr_t low = module->dlpi_addr + header->p_vaddr, high = low + header->p_memsz;
    search->all = (Extent){MIN(search->all.low, low), MAX(search->all.high, high)};
    if (header->p_flags & PF_W)
      search->data = (Extent){low, high};
  }
  return 1;
}

void images_start(void) {
  Search search = {.first_module = true};
  dl_iterate_phdr(measure_module, &search);
  main_thread = pthread_self();
  program = search.all;
  program_data = search.data;
  if (program.high - program.low > MOST_HOST_BYTES)
    stop_at_limit("this program has more than 2 GiB of global data, which is the limit");
}

// The file has to stay, because the symbolizer reads it. One in memory leaves nothing behind.
static int new_image_file(char *path, size_t size) {
  int fd = access("/proc/self/fd", X_OK) == 0 ? memfd_create("device-image", MFD_CLOEXEC) : -1;
  if (fd < 0) { // a sandbox, whose folder is cleared afterwards
    snprintf(path, size, "./device_XXXXXX");
    return mkostemp(path, O_CLOEXEC);
  }
  snprintf(path, size, "/proc/self/fd/%d", fcntl(fd, F_DUPFD, 20));
  return fd;
}

static void *open_image(const Image *image) {
  const char *elf = memmem(image->start, image->end - image->start, ELFMAG, SELFMAG);
  char path[32];
  int fd = new_image_file(path, sizeof path);
  if (!elf || fd < 0 || write(fd, elf, image->end - elf) != image->end - elf)
    stop_unsupported("the program's device code could not be put in a file to load it");
  close(fd);
  void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!handle)
    stop_unsupported(text("the program's device code could not be loaded: %s", dlerror()));
  return handle;
}

// An initialiser such as `&table` or a string is different on each side from the start.
static bool holds_address(int device, const char *copy, size_t offset, size_t bytes) {
  const void *word = NULL;
  offset -= offset % sizeof word;
  if (offset + sizeof word <= bytes)
    memcpy((void *)&word, copy + offset, sizeof word);
  return is_in_image(device, word);
}

static void map_global(int device, const Entry *entry, char *copy) {
  if (mapping_find(device, entry->address, entry->bytes))
    return;
  const char *suffix = strstr(entry->name, link_suffix);
  if (suffix && unified_memory)
    memcpy(copy, entry->address, entry->bytes);
  Mapping *mapping = mapping_add((Mapping){.name = entry->name,
                                           .section = entry->name,
                                           .host = entry->address,
                                           .base = entry->address,
                                           .bytes = entry->bytes,
                                           .device = device,
                                           .block = block_for_global(device, copy, entry->bytes),
                                           .data = copy,
                                           .permanent = true});
  // A device is set up on first use, and the host may have changed its copy by then.
  for (size_t i = 0; !suffix && i < entry->bytes; i++)
    if (copy[i] != mapping->host[i] && !holds_address(device, copy, i, entry->bytes))
      mapping->block->state[i] |= HOST_NEWER;
}

static void load_binary(int device, const Binary *binary) {
  if (binary->count == 0)
    return;
  void *handle = open_image(&binary->images[0]);
  struct link_map *module = NULL;
  dlinfo(handle, RTLD_DI_LINKMAP, (void *)&module);
  Search search = {.base = module->l_addr};
  dl_iterate_phdr(measure_module, &search);
  PUSH(devices[device].images, search.all);

  Entry entry;
  for (const char *cursor = NULL; next_entry(binary, &cursor, &entry);) {
    void *symbol = entry.address ? dlsym(handle, entry.name) : NULL;
    if (!symbol || entry.flags & INDIRECT_ENTRY)
      continue;
    if (entry.bytes == 0)
      table_set(&devices[device].kernels, (uintptr_t)entry.address, symbol);
    else
      map_global(device, &entry, symbol);
  }
}

bool device_exists(int64_t number) {
  return number >= 0 && number <= DEVICES;
}

int device_select(int64_t number, Site *site) {
  if (current->is.device != HOST)
    return HOST; // device code cannot offload again
  if (number == -1)
    number = current->is.settings.default_device;
  if (number == DEVICES || number == -1)
    return HOST;
  if (!device_exists(number))
    stop_at_misuse(site, "",
                   text("there is no device %ld: the devices are numbered from 0 to %d",
                        (long)number, DEVICES - 1));
  while (devices[number].loaded < binaries.count)
    load_binary((int)number, binaries.items[devices[number].loaded++]);
  return (int)number;
}

void (*image_kernel(int device, const void *key))(void) {
  return (void (*)(void))table_get(&devices[device].kernels, (uintptr_t)key);
}

bool image_links(const char *name) {
  Entry entry;
  size_t length = strlen(name);
  for (size_t i = 0; i < binaries.count; i++)
    for (const char *cursor = NULL; next_entry(binaries.items[i], &cursor, &entry);)
      if (entry.address && strncmp(entry.name, name, length) == 0 && entry.name[length] == '_' &&
          strstr(entry.name + length, link_suffix))
        return true;
  return false;
}

static bool within(Extent extent, const void *address) {
  return (uintptr_t)address >= extent.low && (uintptr_t)address < extent.high;
}

bool is_in_image(int device, const void *address) {
  for (size_t i = 0; i < devices[device].images.count; i++)
    if (within(devices[device].images.items[i], address))
      return true;
  return false;
}

// A library's own threads call malloc too, and must not look at the fibers.
bool is_program_code(const void *address) {
  if (!program.high || !pthread_equal(pthread_self(), main_thread))
    return false;
  return within(program, address) ||
         (current->is.device != HOST && is_in_image(current->is.device, address));
}

bool is_kept_in_global(const void *pointer) {
  const void *data = (const void *)program_data.low;
  return memmem(data, program_data.high - program_data.low, (const void *)&pointer, sizeof pointer);
}
