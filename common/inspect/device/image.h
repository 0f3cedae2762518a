// The program's code for the device. Each device loads its own copy, and so has its own globals.
#ifndef OFFLAB_INSPECT_IMAGE_H
#define OFFLAB_INSPECT_IMAGE_H

#include "inspect/core/site.h"

extern bool unified_memory; // the program has `requires unified_shared_memory`

void images_start(void);
// Turns a `device` clause's value into a device or HOST, and gets that device ready.
int device_select(int64_t number, Site *site);
bool device_exists(int64_t number); // the host counts
void (*image_kernel(int device, const void *key))(void);
// Whether the program has `declare target link(name)`.
bool image_links(const char *name);

// In the executable, or in one of its device images.
bool is_program_code(const void *address);
bool is_in_image(int device, const void *address);
// Whether one of the executable's global variables holds this pointer.
bool is_kept_in_global(const void *pointer);

#endif
