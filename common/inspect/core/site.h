// A place in the program: an instruction, or a directive.
#ifndef OFFLAB_INSPECT_SITE_H
#define OFFLAB_INSPECT_SITE_H

#include "base/locate.h"
#include "inspect/core/util.h"

// How the compiler describes a directive to the runtime.
typedef struct {
  int32_t reserved[4];
  const char *source; // ";file;function;line;column;;"
} Ident;

// What a finding is about.
typedef enum { ADDRESS, VALUE, ORDER, TOPICS } Topic;

typedef struct Site {
  const void *key; // a return address, or an Ident
  bool directive;
  uint32_t index;
  unsigned reported[TOPICS]; // the last session with such a finding here
  uint64_t samples;          // how often it was seen running
  OfflabPlace *place;
} Site;

enum { SITE_CACHE = 4096 };
extern Site *site_cache[SITE_CACHE];

Site *site_lookup(const void *key, bool directive);
Site *site_numbered(uint32_t index); // NULL past the last

static inline Site *site_at(const void *return_address) {
  Site *site = site_cache[(uintptr_t)return_address % SITE_CACHE];
  return site && site->key == return_address ? site : site_lookup(return_address, false);
}

static inline Site *site_of(const Ident *ident) {
  return site_lookup(ident, true);
}

// The first use for an instruction starts the symbolizer, so these are for findings only.
const OfflabPlace *site_place(Site *site);
// "line 7", with the file's name if it is not the file of `seen_from`.
const char *site_text(Site *site, Site *seen_from);

#endif
