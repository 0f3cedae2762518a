// Calls one routine on eight samples, so that the runtime's log is short enough to read.
// README.md has the commands.
#include "bughunt.h"
#include <stdio.h>
#include <string.h>

enum { N = 8, K = 3 };

int main(int argc, char **argv) {
  float x[N + TAPS - 1] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  float y[N] = {0, 0, 0, 64, 0, 0, 0, 1}, other[N] = {0};
  float *channels[K] = {x, other, x};
  const char *name = argc == 2 ? argv[1] : "";

  if (strcmp(name, "correlate") == 0) {
    printf("%g\n", correlate(N, K, x));
    return 0;
  }
  if (strcmp(name, "amplify") == 0) {
    amplify(N, K, x, y);
  } else if (strcmp(name, "mix") == 0) {
    mix(N, K, channels, y);
  } else if (strcmp(name, "echo") == 0) {
    echo(N, K, x, y);
  } else if (strcmp(name, "smooth") == 0) {
    smooth(N, K, y, other);
  } else {
    fprintf(stderr, "usage: %s amplify|correlate|mix|echo|smooth\n", argv[0]);
    return 2;
  }
  for (int i = 0; i < N; i++)
    printf("%g%c", y[i], i < N - 1 ? ' ' : '\n');
  return 0;
}
