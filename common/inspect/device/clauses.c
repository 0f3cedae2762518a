#include "inspect/device/clauses.h"
#include <string.h>

typedef struct {
  char name[96], section[128];
} Names;

// "a[i].values[0:n]" is a section of "a.values".
static void drop_subscripts(const char *section, char *name, size_t size) {
  size_t used = 0;
  for (int depth = 0; *section && used + 1 < size; section++) {
    depth += *section == '[';
    if (depth == 0 && !strchr("*() ", *section))
      name[used++] = *section;
    depth -= *section == ']';
  }
}

// The compiler describes an item as ";x[0:n];file;line;column;;".
static void name_item(Item *item, const char *description) {
  static Table known;
  Names *names = table_record(&known, (uintptr_t)description, sizeof *names);
  if (description && !names->section[0] && strncmp(description, ";unknown;", 9) != 0) {
    size_t length = strcspn(description + 1, ";");
    memcpy(names->section, description + 1, MIN(length, sizeof names->section - 1));
    drop_subscripts(names->section, names->name, sizeof names->name);
  }
  item->name = names->name;
  item->section = names->section;
}

Item clause_item(const Clauses *clauses, int index) {
  Item item = {.base = clauses->bases[index],
               .host = clauses->starts[index],
               .bytes = clauses->sizes[index],
               .type = clauses->types[index]};
  name_item(&item, clauses->names ? clauses->names[index] : NULL);
  return item;
}

static void add_item(Construct *construct, Item item) {
  if (item.type & MAP_ATTACH)
    PUSH(construct->attachments, item);
  else
    PUSH(construct->items, item);
}

EXPORT int64_t __tgt_mapper_num_components(const Construct *construct) {
  return (int64_t)construct->items.count;
}

EXPORT void __tgt_push_mapper_component(Construct *construct, void *base, void *start,
                                        int64_t bytes, uint64_t type, const char *description) {
  Item item = {.base = base, .host = start, .bytes = bytes, .type = type};
  name_item(&item, description);
  add_item(construct, item);
}

// A mapper's items are named after its own variable, or not at all.
static void expand_mapper(Construct *construct, const Clauses *clauses, int index, Item whole) {
  size_t first = construct->items.count;
  clauses->mappers[index](construct, whole.base, whole.host, (int64_t)whole.bytes, whole.type,
                          clauses->names ? clauses->names[index] : NULL);
  for (size_t i = first; i < construct->items.count; i++) {
    Item *item = &construct->items.items[i];
    if (!item->name[0] || (item->host == whole.host && !(item->type & MAP_POINTEE))) {
      item->name = whole.name;
      item->section = whole.section;
    }
  }
}

Construct construct_new(int device, Site *site, const Clauses *clauses) {
  Construct construct = {.device = device, .site = site};
  for (int i = 0; i < clauses->count; i++) {
    Item item = clause_item(clauses, i);
    if (item.type & (MAP_LITERAL | MAP_PRIVATE))
      continue;
    if (clauses->mappers && clauses->mappers[i])
      expand_mapper(&construct, clauses, i, item);
    else
      add_item(&construct, item);
  }
  return construct;
}

void construct_free(Construct *construct) {
  record_free(construct->items.items);
  record_free(construct->attachments.items);
}

char *item_on_device(int device, const Item *item) {
  char *base = item->type & MAP_POINTEE ? *(char **)item->base : item->base;
  const Mapping *mapping = mapping_find(device, item->host, item->bytes);
  return mapping ? on_device(mapping, base) : base;
}
