#ifndef HELLO_H
#define HELLO_H

#include <stddef.h>

typedef struct {
  int devices;   // how many devices this machine offers
  int on_device; // 1 if the code that computed `answer` ran on a device, else 0
  int answer;    // 2 * question + 1
  int teams;     // how many teams ran that code
  int threads;   // how many threads the first team had
} Greeting;

// Has a device answer the question, and say who it is.
Greeting hello(int question);

#endif
