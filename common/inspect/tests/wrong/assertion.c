#include <assert.h>

int main(int argc, char **argv) {
  assert(argc > 1 && argv); // expect: crash
}
