// A fortified longjmp refuses to move to another stack.
#undef _FORTIFY_SOURCE
#include "inspect/core/stack.h"
#include "inspect/checks/failures.h"
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>

enum {
  GUARD_BYTES = 1 << 16,
  TEAM_BYTES = 1 << 16, // about as much as a GPU gives a team
  STACK_POISON = 0xfe,  // in every byte, this is an unlikely integer and an unlikely real number
};

Stack main_stack;
static Stack *unused[2];

void stacks_start(void) {
  struct rlimit limit = {.rlim_cur = 8 * MIB};
  getrlimit(RLIMIT_STACK, &limit);
  // `main` will start at about this depth, a little above or below it.
  char *here = __builtin_frame_address(0);
  main_stack = (Stack){.low = here - MIN(limit.rlim_cur, 1024 * MIB),
                       .high = here + PAGE_BYTES,
                       .watched = here + PAGE_BYTES,
                       .owner = &main_fiber,
                       .started = true};
}

static Stack *new_stack(bool large) {
  size_t bytes = large ? 8 * MIB : MIB / 2;
  char *memory = reserve_pages(GUARD_BYTES + bytes);
  if (!memory || mprotect(memory, GUARD_BYTES, PROT_NONE) != 0)
    stop_at_limit("this program has too many threads or tasks waiting at once");
  Stack *stack = record_new(sizeof *stack);
  stack->low = memory + GUARD_BYTES;
  stack->high = stack->watched = stack->low + bytes;
  stack->large = large;
  for (char *page = stack->low; page < stack->high; page += PAGE_BYTES)
    page_of(page)->stack = stack;
  return stack;
}

Stack *stack_take(bool large) {
  Stack *stack = unused[large];
  if (!stack)
    return new_stack(large);
  unused[large] = stack->next;
  return stack;
}

void stack_give_back(Stack *stack) {
  forget_memory(stack->watched, stack->high - stack->watched);
  stack->watched = stack->high;
  stack->owner = NULL;
  stack->next = unused[stack->large];
  unused[stack->large] = stack;
}

static void enter(Stack *stack, void (*entry)(void)) {
  static ucontext_t context;
  stack->started = true;
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = stack->low, .ss_size = stack->high - stack->low};
  makecontext(&context, entry, 0);
  setcontext(&context);
}

// swapcontext would make a system call at every switch.
void stack_switch(Stack *from, Stack *to, void (*entry)(void)) {
  if (from == to || _setjmp(from->context))
    return;
  if (to->started)
    _longjmp(to->context, 1);
  enter(to, entry);
}

void stack_watch(const char *address) {
  Stack *stack = stack_holding(address, page_of(address));
  if (stack && address < stack->watched) {
    stack->watched = (char *)address;
    fiber_refresh();
  }
}

void stack_unwind(char *address) {
  Stack *stack = current->stack;
  if (address <= stack->watched || address > stack->high)
    return;
  forget_memory(stack->watched, address - stack->watched);
  stack->watched = address;
  fiber_refresh();
}

// Each frame ends with a pointer to the end of its caller's. The C library keeps no such chain.
const char *stack_frame_end(const char *address) {
  const char *end = __builtin_frame_address(0), *high = current->stack->high;
  if (address < end || address >= high)
    return NULL;
  while (end <= address) {
    const char *next = *(const char *const *)end;
    if (next <= end || next >= high || (uintptr_t)next % sizeof next != 0)
      return NULL;
    end = next;
  }
  return end;
}

__attribute__((noinline)) void stack_poison(void) {
  char below[TEAM_BYTES];
  memset(below, STACK_POISON, sizeof below);
  __asm__ volatile("" : : "r"(below) : "memory"); // or the compiler would drop the stores
}

bool stack_is_unwritten(const char *address, size_t bytes) {
  for (size_t i = 0; i < bytes; i++)
    if ((uint8_t)address[i] != STACK_POISON)
      return false;
  return bytes >= sizeof(float);
}
