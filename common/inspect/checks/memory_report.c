// Puts a bad access into words.
#include "inspect/checks/memory.h"
#include "inspect/checks/report.h"
#include "inspect/core/source.h"
#include "inspect/device/image.h"
#include "inspect/device/launch.h"
#include "inspect/openmp/heap.h"
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char *verb(int kind) {
  return kind & WRITE ? "writes" : "reads";
}

static bool is_member(const char *name) {
  return strpbrk(name, ".>") != NULL;
}

// A mapped struct is better named by the member that the line uses.
static const char *name_for(const Mapping *mapping, Site *site) {
  const char *written = source_variable(site);
  return mapping && mapping->name[0] && !is_member(written) ? mapping->name : written;
}

// "x[12]" for an element, and the bare name for a scalar or a member of a struct.
static const char *element_text(const Mapping *mapping, const char *name, const char *host,
                                size_t bytes) {
  bool array = mapping && strcmp(mapping->name, name) == 0 &&
               (strchr(mapping->section, '[') || mapping->bytes > bytes);
  if (!array || !name[0] || bytes > sizeof(long double))
    return named(name, "memory");
  return text("%s[%td]", name, (host - mapping->base) / (ptrdiff_t)bytes);
}

static const char *device_element_text(const Mapping *mapping, const char *name,
                                       const char *address, size_t bytes) {
  return element_text(mapping, name, mapping ? on_host(mapping, address) : NULL, bytes);
}

static const char *extent_text(const Block *block, size_t element, Site *site) {
  const Mapping *mapping = block->kind == BLOCK_MAPPED ? block->mapping : NULL;
  if (!mapping)
    return text("the %s allocated on %s", bytes_text(block->bytes),
                site_text(block->made_at, site));
  size_t first = (mapping->host - mapping->base) / element, count = mapping->bytes / element;
  const char *range = text("elements %zu to %zu", first, first + count - 1);
  if (count <= 1)
    range = count ? text("only element %zu", first) : bytes_text(mapping->bytes);
  return text("%s (%s), mapped on %s", named(mapping->section, "the section"), range,
              site_text(block->made_at, site));
}

static void report_out_of_section(const Block *block, const char *address, size_t bytes, int kind,
                                  Site *site) {
  const char *name = name_for(block->mapping, site);
  report((Report){"out-of-section", ERROR, site, name,
                  text("the kernel %s %s, outside %s", verb(kind),
                       device_element_text(block->mapping, name, address, bytes),
                       extent_text(block, bytes, site)),
                  "The device has only that much of it. On a GPU this gives garbage, spoils other "
                  "data, or is an illegal memory access.",
                  "compare the indices that the kernel uses with the section, which is "
                  "[first : length]",
                  .spoils = true});
}

static void report_gone(const Block *block, int kind, Site *site) {
  const char *name = source_variable(site);
  bool elsewhere = block->state != NULL;
  report(
      (Report){"unmapped-access", ERROR, site, name,
               elsewhere ? text("the kernel on device %d %s %s, which is memory of device %d",
                                current->is.device, verb(kind), named(name, "data"), block->device)
                         : text("the kernel %s %s, whose device memory was released on %s",
                                verb(kind), named(name, "data"), site_text(block->freed_at, site)),
               "On a GPU this is an illegal memory access.",
               elsewhere ? "each device has its own memory; check the `device` clause"
                         : "a device address is good only while its memory is mapped or allocated",
               .spoils = true});
}

// The item of the running kernel that has this name, or that is this host pointer unmapped.
static const Item *kernel_item(const char *name, const void *unmapped) {
  const Construct *construct = current->is.launch->construct;
  for (size_t i = 0; i < construct->items.count; i++) {
    const Item *item = &construct->items.items[i];
    if (name ? strcmp(item->name, name) == 0 : !item->mapping && item->host == unmapped)
      return item;
  }
  return NULL;
}

static const char *unmapped_detail(const char *name, const char *address) {
  const Item *item = kernel_item(name, NULL);
  if (mapping_find(current->is.device, address, 1))
    return "The data is on the device, but this pointer still holds the host's address.";
  if (item && item->mapping && item->bytes == sizeof(void *) && !strchr(item->section, '['))
    return "Mapping a pointer copies the address that it holds, not the data that it points to.";
  if (image_links(name))
    return "A `declare target link` variable gets device memory only while it is mapped.";
  if (is_member(name))
    return "Mapping a struct copies the pointers in it as they are, and not what they point to. "
           "(Clang 19 does not apply a mapper to a `const` struct.)";
  if (item && item->mapping)
    return "Mapping an array of pointers copies the addresses, and not what they point to.";
  return "A pointer has no length, so OpenMP cannot copy what it points to unless you say how "
         "much.";
}

// A helper function may know the pointer by another name, so the address is asked first.
static const Item *item_for(const char *name, const char *address) {
  const Item *by_name = kernel_item(name, NULL);
  const OfflabArray *array = lab_array_at(address);
  const Item *by_address = kernel_item(NULL, array ? array->data : address);
  return (by_name && !by_name->mapping) || !by_address ? by_name : by_address;
}

static void report_unmapped(const char *address, size_t bytes, int kind, Site *site) {
  const char *name = source_variable(site);
  const Item *item = item_for(name, address);
  if (item && item->name[0])
    name = item->name;
  const char *message, *needed = named(name, "that data");
  if (item && !item->mapping && bytes <= sizeof(long double)) {
    message = text("the kernel %s %s[%td], but %s was never mapped to the device", verb(kind), name,
                   (address - item->base) / (ptrdiff_t)bytes, name);
  } else if (item && item->mapping) {
    message =
        text("the kernel %s through %s, but what that points to was never mapped to the device",
             verb(kind), name);
    needed = text("the data behind %s", name);
  } else {
    message = text("the kernel %s %s at a host address", verb(kind), named(name, "data"));
  }
  const char *help = text("the target construct on %s needs a map clause for %s",
                          site_text(current->is.launch->kernel->site, site), needed);
  if (mapping_find(current->is.device, address, 1))
    help = "a stored pointer is redirected only when its data is mapped through it";
  report((Report){
      "unmapped-access", ERROR, site, name, message,
      text("%s\nOn a GPU this is an illegal memory access.", unmapped_detail(name, address)), help,
      .spoils = true});
}

// `stderr`, `errno` and the tables of <ctype.h> belong to the device's own C library.
static bool is_library_data(const char *address) {
  Dl_info module;
  return address == (const char *)&errno || address == (const char *)&stderr ||
         address == (const char *)&stdout ||
         (dladdr(address, &module) && strstr(module.dli_fname, "/libc.so"));
}

void report_bad_address(const char *address, size_t bytes, int kind, Site *site) {
  if (site->reported[ADDRESS] == session.number ||
      (!lab_array_at(address) && heap_is_shared(address)) || is_library_data(address) ||
      !first_at(site, ADDRESS))
    return;
  const Block *block = block_holding(address);
  const Item *item = kernel_item(source_variable(site), NULL);
  bool inside = block && address >= block->data && address + bytes <= block->data + block->bytes;
  if (is_device_space(address) && item && item->mapping && strchr(item->section, '[') &&
      (!block || !block->state))
    report_out_of_section(item->mapping->block, address, bytes, kind, site);
  else if (inside)
    report_gone(block, kind, site);
  else if (block)
    report_out_of_section(block, address, bytes, kind, site);
  else if ((uintptr_t)address >= 1 << 16 || image_links(source_variable(site)))
    report_unmapped(address, bytes, kind, site);
  // What is left is a null pointer, which is about to crash.
}

void report_device_pointer_on_host(const Block *block, UNUSED const char *address, int kind,
                                   Site *site) {
  if (!first_at(site, ADDRESS))
    return;
  const char *name = source_variable(site);
  report((Report){"unmapped-access", ERROR, site, name,
                  text("the host %s %s, which is memory of device %d", verb(kind),
                       named(name, "data"), block->device),
                  "A device address means nothing on the host. With a GPU this is a segmentation "
                  "fault.",
                  "use it inside a target region, or copy the data to the host first",
                  .spoils = true});
}

static const char *reader_text(void) {
  return current->is.launch ? "the kernel" : "this call";
}

void report_uninitialized(const Block *block, const char *address, size_t bytes, Site *site) {
  if (!first_at(site, VALUE) || source_is_assignment(site))
    return;
  const Mapping *mapping = mapping_of(block, address);
  const char *name = name_for(mapping, site), *made = site_text(block->made_at, site);
  const char *help = text("the memory from %s needs values before this line", made);
  if (mapping && mapping->ignored_to)
    help = text("the map on %s copies nothing, because %s has already mapped the data",
                site_text(mapping->ignored_to, site), made);
  else if (block->kind == BLOCK_MAPPED)
    help = text("look at the map type on %s: does it bring the host's values along?", made);
  report((Report){"uninitialized-read", ERROR, site, name,
                  text("%s reads %s before anything has written it on the device", reader_text(),
                       device_element_text(mapping, name, address, bytes)),
                  "New device memory is not cleared, and `alloc` and `from` copy nothing into it. "
                  "On a GPU it holds whatever an earlier program left there.",
                  help, .spoils = true, .hold = true});
}

// Only a suspect, because the edge of a tile may feed results that are then thrown away.
void report_uninitialized_in_team(Site *site) {
  if (!first_at(site, VALUE) || source_is_assignment(site))
    return;
  const char *name = source_variable(site);
  report((Report){
      "uninitialized-read", SUSPECT, site, name,
      text("the kernel reads a part of %s that nothing has written", named(name, "a variable")),
      "A team's variables are not cleared. On a GPU they hold whatever an earlier team left there.",
      "compare the elements that are filled with those that are read", .hold = true});
}

void report_stale_on_device(const Mapping *mapping, const char *address, size_t bytes, Site *site) {
  if (!first_at(site, VALUE))
    return;
  const char *name = name_for(mapping, site);
  const char *help = "something has to copy the new value to the device before this kernel";
  if (mapping->ignored_to)
    help = text("the map on %s copies nothing, because the data is already on the device",
                site_text(mapping->ignored_to, site));
  report((Report){"stale-read", LIKELY, site, name,
                  text("%s reads %s, but the host has changed its own copy%s", reader_text(),
                       device_element_text(mapping, name, address, bytes),
                       mapping->host_written_at
                           ? text(" on %s", site_text(mapping->host_written_at, site))
                           : ""),
                  mapping->block->kind == BLOCK_GLOBAL
                      ? "A `declare target` variable has a separate copy on the device, which "
                        "starts with the initial value and follows no assignment on the host."
                      : "The device has a separate copy, which still holds the old value.",
                  help, .spoils = true, .hold = true});
}

void report_stale_on_host(const Mapping *mapping, const char *host, size_t bytes, Site *site) {
  if (!first_at(site, VALUE))
    return;
  const char *name = name_for(mapping, site);
  const char *help = "something has to copy the new value from the device before this line";
  if (mapping->ignored_from)
    help = text("the map on %s copies nothing back, because the data stays mapped",
                site_text(mapping->ignored_from, site));
  report((Report){"stale-read", LIKELY, site, name,
                  text("the host reads %s, but the device has a newer value from %s",
                       element_text(mapping, name, host, bytes),
                       site_text(mapping->block->written_at, site)),
                  "While data is mapped there are two copies, and a kernel changes only the "
                  "device's.",
                  help, .spoils = true});
}

Block *memory_for_call(const char *routine, const char *parameter, int device, const char *address,
                       size_t bytes, Site *site) {
  Block *block = block_holding(address);
  bool right_device = block && (device == ANY_DEVICE || block->device == device);
  if (right_device && block_contains(block, address, bytes))
    return block;
  if (!first_at(site, ADDRESS))
    return NULL;
  const OfflabArray *array = lab_array_at(address);
  const char *name = array ? array->name : "";
  if (block && block->mapping)
    name = block->mapping->name;
  Report r = {"unmapped-access", ERROR, site, name, .spoils = true};
  r.detail = "With a GPU this call fails, or makes an illegal memory access.";
  r.help = "check which memory each pointer belongs to, and that the call is told the same";
  if (!block) {
    r.message =
        text("%s needs a device address as its %s, but gets a host address", routine, parameter);
  } else if (!block->state) {
    r.message = text("the %s of %s was released on %s", parameter, routine,
                     site_text(block->freed_at, site));
  } else if (!right_device) {
    r.message = text("the %s of %s is memory of device %d, not of %s", parameter, routine,
                     block->device, device == HOST ? "the host" : text("device %d", device));
  } else {
    r.code = "out-of-section";
    r.message =
        text("%s uses %s of its %s, which goes outside the %s from %s", routine, bytes_text(bytes),
             parameter, bytes_text(block->bytes), site_text(block->made_at, site));
    r.help = "check the length and the offset; OpenMP's routines count both in bytes";
  }
  report(r);
  return NULL;
}
