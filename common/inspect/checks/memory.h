// Checks each access against the side that it comes from and the state of the bytes.
#ifndef OFFLAB_INSPECT_MEMORY_H
#define OFFLAB_INSPECT_MEMORY_H

#include "inspect/device/mapping.h"

// An access by the running fiber, from the instruction before `pc`.
void memory_access(const char *address, size_t bytes, int kind, const void *pc);
// A memcpy: values that are not fit to use may be moved, and stay unfit.
void memory_move(const char *to, const char *from, size_t bytes, const void *pc);

void memory_device_access(Block *block, const char *address, size_t bytes, int kind, Site *site);
// Updates the states for a write to the host's memory. `except` is the mapping that it came from.
void memory_host_wrote(const char *address, size_t bytes, Site *site, const Mapping *except);
void memory_check_host_copy(const char *address, size_t bytes, Site *site);

// The block for a device pointer that a routine is given. Reports, and returns NULL, if it is none.
// `device` may be ANY_DEVICE.
enum { ANY_DEVICE = -2 };
Block *memory_for_call(const char *routine, const char *parameter, int device, const char *address,
                       size_t bytes, Site *site);

// The findings, from memory_report.c.
void report_bad_address(const char *address, size_t bytes, int kind, Site *site);
void report_device_pointer_on_host(const Block *block, const char *address, int kind, Site *site);
void report_uninitialized(const Block *block, const char *address, size_t bytes, Site *site);
void report_uninitialized_in_team(Site *site);
void report_stale_on_device(const Mapping *mapping, const char *address, size_t bytes, Site *site);
void report_stale_on_host(const Mapping *mapping, const char *host, size_t bytes, Site *site);

#endif
