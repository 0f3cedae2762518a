// A growing list of strings: a command line, an environment, or a setting with several values.
#ifndef OFFLAB_WORDS_H
#define OFFLAB_WORDS_H

#include <stddef.h>

// The strings are borrowed. `items` ends with NULL, once anything was added.
typedef struct {
  const char **items;
  size_t count;
} OfflabWords;

void offlab_words_add(OfflabWords *words, const char *word);
void offlab_words_extend(OfflabWords *words, OfflabWords more);

// A list written in place: OFFLAB_WORDS("-o", path)
#define OFFLAB_WORDS(...)                                                                          \
  ((OfflabWords){(const char *[]){__VA_ARGS__},                                                    \
                 sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)})

#endif
