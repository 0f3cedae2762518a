#include "inspect/checks/sections.h"
#include "inspect/checks/failures.h"
#include "inspect/checks/report.h"
#include "inspect/core/stack.h"
#include "inspect/device/symbols.h"
#include "inspect/openmp/heap.h"

static const char length_help[] = "a section is [first : length], counted in elements";

static const char *section_text(const char *section) {
  return named(section, "the section");
}

void sections_check_size(const Construct *construct, const Item *item) {
  if (item->bytes > IMPOSSIBLE_BYTES)
    stop_at_misuse(
        construct->site, item->name,
        text("%s has a negative or impossibly large length", section_text(item->section)));
}

void sections_check_extent(const Construct *construct, const Item *item, const char *base) {
  const OfflabArray *array = lab_array_at(base);
  const char *start = array ? array->data : base;
  size_t bytes = array ? array->count * element_bytes(array) : heap_size(base);
  if (!array && bytes == 0)
    bytes = global_size(base);
  // A local array's own end is unknown, but it cannot go on past its function's frame.
  const char *frame_end = !array && bytes == 0 ? stack_frame_end(item->host) : NULL;
  if (frame_end) {
    start = item->host;
    bytes = frame_end - start;
  }
  if ((!array && bytes == 0) || (item->host >= start && item->host + item->bytes <= start + bytes))
    return;
  // Only a copy does harm: device memory may be larger than the host's.
  if (!(item->type & (MAP_TO | MAP_FROM)))
    return;
  bool before = item->host < start;
  size_t beyond = before ? start - item->host : item->host + item->bytes - (start + bytes);
  report((Report){"out-of-section", ERROR, construct->site, item->name,
                  text("%s %s of the array on the host, by %s%s", section_text(item->section),
                       before ? "starts before the beginning" : "goes past the end",
                       frame_end ? "at least " : "", bytes_text(beyond)),
                  "The copy touches host memory that belongs to something else. That may crash, or "
                  "quietly spoil other data.",
                  .help = length_help});
  stop();
}

void sections_check_present(const Construct *construct, const Item *absent) {
  if (absent->type & MAP_PRESENT)
    stop_at_misuse(construct->site, absent->name,
                   text("%s must be `present` here, but it is not mapped to the device",
                        section_text(absent->section)));
}

static const char *mapped_text(const Mapping *mapping, Site *seen_from) {
  return text("%s, mapped on %s", section_text(mapping->section),
              site_text(mapping->mapped_at, seen_from));
}

void sections_refuse_extension(const Construct *construct, const Item *item,
                               const Mapping *mapping) {
  report((Report){"crash", ERROR, construct->site, item->name,
                  text("%s overlaps %s, but does not lie inside it", section_text(item->section),
                       mapped_text(mapping, construct->site)),
                  "Mapped data is one piece of device memory, which cannot grow or be joined to "
                  "another. The OpenMP runtime ends the program here, on a GPU too.",
                  .help = "the first map has to cover all that later constructs name"});
  stop();
}

bool sections_check_contained(const Construct *construct, const Item *item,
                              const Mapping *mapping) {
  if (mapping_contains(mapping, item->host, item->bytes))
    return true;
  if (first_at(construct->site, ADDRESS))
    report((Report){"out-of-section", ERROR, construct->site, item->name,
                    text("%s reaches outside %s", section_text(item->section),
                         mapped_text(mapping, construct->site)),
                    "Only what is mapped can be copied. The runtime skips this copy, or ends the "
                    "program.",
                    length_help, .spoils = true});
  return false;
}
