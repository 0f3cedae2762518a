// The fibers' stacks.
#ifndef OFFLAB_INSPECT_STACK_H
#define OFFLAB_INSPECT_STACK_H

#include "inspect/core/fiber.h"
#include "inspect/core/pages.h"

extern Stack main_stack;

void stacks_start(void);
Stack *stack_take(bool large);
void stack_give_back(Stack *stack);
// Continues on `to`, calling `entry` there if it is new. Returns when someone switches back.
void stack_switch(Stack *from, Stack *to, void (*entry)(void));

static inline Stack *stack_holding(const char *address, const Page *page) {
  return address >= main_stack.low && address < main_stack.high ? &main_stack : page->stack;
}

// If `address` is on a stack, its owner's accesses to it are checked from now on.
void stack_watch(const char *address);
// The running fiber's frames below `address` are gone.
void stack_unwind(char *address);
// Where the frame that holds `address` ends, if it is one of the running fiber's. Else NULL.
const char *stack_frame_end(const char *address);

// A fiber's own stores to its stack are not followed, so what is still unwritten there is told by
// its value. This fills the part that the running fiber's next call will use.
void stack_poison(void);
bool stack_is_unwritten(const char *address, size_t bytes);

#endif
