#include "inspect/core/site.h"
#include "base/text.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

Site *site_cache[SITE_CACHE];
static Table by_key;
static LIST(Site *) sites;

Site *site_lookup(const void *key, bool directive) {
  Site *site = table_get(&by_key, (uintptr_t)key);
  if (!site) {
    site = table_record(&by_key, (uintptr_t)key, sizeof *site);
    *site = (Site){.key = key, .directive = directive, .index = sites.count};
    PUSH(sites, site);
  }
  site_cache[(uintptr_t)key % SITE_CACHE] = site;
  return site;
}

Site *site_numbered(uint32_t index) {
  return index < sites.count ? sites.items[index] : NULL;
}

// Reads from the right, because a file's name may hold a semicolon.
static void parse_ident(const Ident *ident, OfflabPlace *place) {
  char source[1024];
  snprintf(source, sizeof source, "%s", ident && ident->source ? ident->source : "");
  const char *fields[5]; // two empty ones, the column, the line and the function
  for (int i = 0; i < 5; i++) {
    char *separator = strrchr(source, ';');
    if (!separator)
      return;
    *separator = 0;
    fields[i] = separator + 1;
  }
  place->column = (int)strtol(fields[2], NULL, 10);
  place->line = (int)strtol(fields[3], NULL, 10);
  if (place->line > 0)
    snprintf(place->file, sizeof place->file, "%.511s", source + 1);
}

// The symbolizer gives a full path where a directive has the path as it was typed.
static void shorten_path(char *path) {
  char folder[4096];
  size_t skip = 0;
  if (getcwd(folder, sizeof folder) && offlab_starts_with(path, folder) &&
      path[strlen(folder)] == '/')
    skip = strlen(folder) + 1;
  while (offlab_starts_with(path + skip, "./"))
    skip += 2;
  memmove(path, path + skip, strlen(path + skip) + 1);
}

const OfflabPlace *site_place(Site *site) {
  static const OfflabPlace nowhere;
  if (!site)
    return &nowhere;
  if (!site->place) {
    site->place = record_new(sizeof *site->place);
    if (site->directive)
      parse_ident(site->key, site->place);
    else
      offlab_locate((const char *)site->key - 1, site->place);
    shorten_path(site->place->file);
  }
  return site->place;
}

const char *site_text(Site *site, Site *seen_from) {
  const OfflabPlace *place = site_place(site);
  if (place->line == 0)
    return "an unknown line";
  const char *file = offlab_basename(place->file), *other = site_place(seen_from)->file;
  if (!other[0] || strcmp(file, offlab_basename(other)) == 0)
    return text("line %d", place->line);
  return text("line %d of %s", place->line, file);
}
