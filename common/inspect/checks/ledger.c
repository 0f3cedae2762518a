#include "inspect/checks/ledger.h"
#include "inspect/checks/report.h"
#include <string.h>

// Scalars have to go back and forth, and a few hundred bytes cost no more than one.
enum { SMALLEST_COPY = 256, SMALLEST_WASTE = 2048 };

typedef enum {
  RESENT,         // the device has had these very values before
  NOT_READ_THERE, // the device never read them
  UNCHANGED,      // came back as they went
  NOT_READ_HERE,  // the host never read them
  WASTES,
} Waste;

// The copies of one variable, in one direction, at one line.
typedef struct Traffic {
  const char *name;
  Site *site;
  bool upload;
  size_t copies, bytes, wasted[WASTES];
} Traffic;

// The last copy of one range of host memory to or from one device.
typedef struct {
  const char *host;
  size_t bytes;
  uint64_t contents; // 0 once the device's values have moved on
  Traffic *download; // if it was one, and has not been counted as waste
  uint32_t number;
} Range;

uint32_t ledger_copies;
static Table traffic_by_key, range_by_key;
static LIST(Traffic *) traffics;
static LIST(Range *) ranges;

static Traffic *count_copy(const char *name, Site *site, bool upload, size_t bytes) {
  uint64_t key = mix(mix(upload, (uintptr_t)name), (uintptr_t)site);
  Traffic *traffic = table_record(&traffic_by_key, key, sizeof *traffic);
  if (traffic->copies == 0) {
    *traffic = (Traffic){name, site, upload, .copies = 0};
    PUSH(traffics, traffic);
  }
  traffic->copies++;
  traffic->bytes += bytes;
  ledger_copies++;
  return traffic;
}

static Range *range_for(int device, const char *host, size_t bytes) {
  uint64_t key = mix(mix(mix(3, device), (uintptr_t)host), bytes);
  Range *range = table_record(&range_by_key, key, sizeof *range);
  if (!range->host) {
    *range = (Range){host, bytes, .contents = 0};
    PUSH(ranges, range);
  }
  return range;
}

static uint64_t hash_of(const char *data, size_t bytes) {
  uint64_t hash = 1, word = 0;
  for (size_t i = 0; i + sizeof word <= bytes; i += sizeof word) {
    memcpy(&word, data + i, sizeof word);
    hash = mix(hash, word);
  }
  memcpy(&word, data + bytes - bytes % sizeof word, bytes % sizeof word);
  return mix(hash, word) | 1;
}

// Judged by whole pages. The ones at the ends are left out if there are others, because they also
// hold other data.
static void count_if_unread(const Range *range) {
  bool has_inner_pages = range->bytes >= 2 * (size_t)PAGE_BYTES;
  for (Piece p = first_piece(range->host, range->bytes); p.bytes; p = next_piece(p))
    if ((p.bytes == PAGE_BYTES || !has_inner_pages) && page_of(p.at)->read_at >= range->number)
      return;
  if (range->download)
    range->download->wasted[NOT_READ_HERE] += range->bytes;
}

// Returns the traffic, unless the copy is already known to be needless.
static Traffic *note_upload(const char *name, Site *site, Range *range) {
  Traffic *traffic = count_copy(name, site, true, range->bytes);
  uint64_t contents = hash_of(range->host, range->bytes);
  bool resent = contents == range->contents;
  if (resent) {
    traffic->wasted[RESENT] += range->bytes;
    count_if_unread(range);
  }
  range->contents = contents;
  range->download = NULL;
  return resent ? NULL : traffic;
}

static void note_download(const char *name, Site *site, Range *range, bool changed) {
  Traffic *traffic = count_copy(name, site, false, range->bytes);
  // A program may hand the data to a library, where reads are not seen.
  if (session.lab)
    count_if_unread(range);
  if (!changed)
    traffic->wasted[UNCHANGED] += range->bytes;
  range->contents = hash_of(range->host, range->bytes);
  range->download = changed ? traffic : NULL;
  range->number = ledger_copies;
}

void ledger_upload(const Copy *copy, bool replaced_result) {
  Mapping *mapping = copy->mapping;
  if (copy->bytes < SMALLEST_COPY)
    return;
  Range *range = range_for(mapping->device, copy->host, copy->bytes);
  if (replaced_result)
    range->contents = 0;
  Traffic *traffic = note_upload(mapping->name, copy->site, range);
  if (!mapping->sent) {
    mapping->first_upload = traffic;
    mapping->first_upload_bytes = copy->bytes;
  }
}

void ledger_download(const Copy *copy, size_t changed) {
  Mapping *mapping = copy->mapping;
  if (changed > 0 && changed < copy->bytes)
    mapping->first_upload = NULL; // it supplied the rest
  if (copy->bytes >= SMALLEST_COPY)
    note_download(mapping->name, copy->site, range_for(mapping->device, copy->host, copy->bytes),
                  changed > 0);
}

// Sending the same values again is needless only if no kernel has written over them.
void ledger_routine(const char *host, size_t bytes, const Block *block, bool upload, Site *site) {
  if (bytes < SMALLEST_COPY)
    return;
  const OfflabArray *array = lab_array_at(host);
  Range *range = range_for(block->device, host, bytes);
  if (upload && block->kernel_wrote && !range->download)
    range->contents = 0;
  if (upload)
    note_upload(array ? array->name : "", site, range);
  else
    note_download(array ? array->name : "", site, range, true);
}

void ledger_unmapped(const Mapping *mapping, bool result_lost) {
  if (mapping->first_upload && !mapping->block->read)
    mapping->first_upload->wasted[NOT_READ_THERE] += mapping->first_upload_bytes;
  if (result_lost && mapping->bytes >= SMALLEST_COPY)
    range_for(mapping->device, mapping->host, mapping->bytes)->contents = 0;
}

static size_t total_waste(const Traffic *traffic) {
  size_t total = 0;
  for (int i = 0; i < WASTES; i++)
    total += traffic->wasted[i];
  return total;
}

static void advise_on(const Traffic *traffic) {
  static const char *const reasons[WASTES] = {
      "the device has had those values before", "no kernel reads those values",
      "the device has not changed it", "the host does not read those values"};
  static const char *const helps[WASTES] = {
      "data can stay on the device from one kernel to the next",
      "data that the device only writes need not be copied in",
      "data that the device only reads need not be copied back",
      "copy back only what the host needs, when it needs it"};
  Waste worst = RESENT;
  for (Waste i = RESENT; i < WASTES; i++)
    if (traffic->wasted[i] > traffic->wasted[worst])
      worst = i;
  size_t needed = traffic->bytes - total_waste(traffic);
  bool once = traffic->copies > 1 && needed > 0 && needed <= traffic->bytes / traffic->copies;
  report((Report){
      "excess-transfer", WARNING, traffic->site, traffic->name,
      text("%s was copied %s the device%s at %s (%s); %s", named(traffic->name, "data"),
           traffic->upload ? "to" : "from",
           traffic->copies > 1 ? text(" %zu times", traffic->copies) : "",
           site_text(traffic->site, NULL), bytes_text(traffic->bytes),
           once ? "once is enough" : reasons[worst]),
      text("%s of that is needless. The link to a GPU is many times slower than the GPU's own "
           "memory, so copies often take longer than the kernels.",
           bytes_text(total_waste(traffic))),
      .help = helps[worst]});
}

// On a tie the earlier copy wins, which is the one to the device.
static Traffic *take_most_wasteful(void) {
  Traffic **most = NULL;
  for (Traffic **t = traffics.items; t < traffics.items + traffics.count; t++)
    if (*t && total_waste(*t) >= SMALLEST_WASTE && (!most || total_waste(*t) > total_waste(*most)))
      most = t;
  Traffic *taken = most ? *most : NULL;
  if (most)
    *most = NULL;
  return taken;
}

void ledger_finish(bool advise) {
  for (size_t i = 0; i < ranges.count; i++) {
    const OfflabArray *array = lab_array_at(ranges.items[i]->host);
    if (array && (array->role == OFFLAB_SCRATCH || array->role == OFFLAB_CONSUMED))
      count_if_unread(ranges.items[i]);
  }
  for (const Traffic *traffic; advise && (traffic = take_most_wasteful());)
    advise_on(traffic);
  traffics.count = ranges.count = 0;
  table_clear(&traffic_by_key, record_free);
  table_clear(&range_by_key, record_free);
}
