#ifndef OFFLAB_EXPECT_H
#define OFFLAB_EXPECT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void expect_at(int holds, const char *what, const char *file, int line) {
  if (!holds) {
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, what);
    exit(1);
  }
}

#define EXPECT(condition) expect_at(!!(condition), #condition, __FILE__, __LINE__)
#define EXPECT_IN(text, part) expect_at(strstr(text, part) != NULL, text, __FILE__, __LINE__)

#endif
