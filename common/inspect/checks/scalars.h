// Follows the scalars that a kernel gets by value, to see a result being written to such a copy.
//
// Unoptimised code passes a scalar by loading it, storing it in a temporary and loading that as a
// whole word. The hooks note each such handover. The callee's first stores then put its arguments
// in slots, in order, and any later store to a slot is an assignment to the variable.
#ifndef OFFLAB_INSPECT_SCALARS_H
#define OFFLAB_INSPECT_SCALARS_H

#include "inspect/core/fiber.h"

typedef struct Scalars Scalars;

void scalars_note_handover(const char *temporary);
// Keeps the handovers so far for the next kernel: its mappers may run program code first.
void scalars_freeze_handovers(void);

// `names` has an entry for each argument that is firstprivate without the program saying so.
Scalars *scalars_enter_kernel(void *const *arguments, const char *const *names, int count);
void scalars_leave_kernel(Scalars *scalars, Site *kernel);
// For the arguments of a `teams` or `parallel` region. NULL if none of them is being followed.
Scalars *scalars_passed_on(const Ident *where, void *const *arguments, int count);
// The running fiber is about to call a function with those arguments.
void scalars_receive(const Scalars *scalars);
// How much of the fiber's stack, from its low end, holds no slot.
size_t scalars_unwatched_bytes(const Fiber *fiber);

void scalars_stored(Fiber *owner, const char *address, int kind, const void *pc);
void scalars_loaded(const Fiber *owner, const char *address, const void *pc);
void scalars_host_read(const char *address, Site *site);
void scalars_host_wrote(const char *address, size_t bytes);
void scalars_finish(void);

#endif
