#include "base/words.h"
#include "base/text.h"
#include <stdlib.h>

void offlab_words_add(OfflabWords *words, const char *word) {
  const char **items =
      (const char **)realloc((void *)words->items, (words->count + 2) * sizeof word);
  if (!items)
    offlab_die("out of memory");
  items[words->count++] = word;
  items[words->count] = NULL;
  words->items = items;
}

void offlab_words_extend(OfflabWords *words, OfflabWords more) {
  for (size_t i = 0; i < more.count; i++)
    offlab_words_add(words, more.items[i]);
}
