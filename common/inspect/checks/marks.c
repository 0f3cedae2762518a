#include "inspect/checks/marks.h"
#include "inspect/checks/report.h"
#include "inspect/core/source.h"
#include "inspect/core/stack.h"

typedef struct Mark {
  uint32_t cause : 24, value : 8; // causes count from 1
} Mark;

static LIST(Cause) causes;
static LIST(Page *) marked_pages;
static Table cause_numbers;

static uint32_t number_of(const Cause *cause) {
  uint64_t key = mix(mix(cause->loss * 2 + cause->doubtful, (uintptr_t)cause->name),
                     mix((uintptr_t)cause->site, (uintptr_t)cause->written_at));
  uint32_t *number = table_record(&cause_numbers, key, sizeof *number);
  if (*number == 0) {
    PUSH(causes, *cause);
    *number = causes.count;
  }
  return *number;
}

static Mark *marks_for(const char *host) {
  Page *page = page_of(host);
  if (!page->marks) {
    page->marks = record_new(PAGE_BYTES * sizeof(Mark));
    PUSH(marked_pages, page);
  }
  return &page->marks[page_offset(host)];
}

void marks_set(const char *host, size_t bytes, const Cause *cause) {
  uint32_t number = number_of(cause);
  stack_watch(host);
  for (size_t i = 0; i < bytes; i++)
    *marks_for(host + i) = (Mark){number, (uint8_t)host[i]};
}

void marks_clear(const char *host, size_t bytes) {
  for (Piece p = first_piece(host, bytes); p.bytes; p = next_piece(p)) {
    Mark *marks = page_of(p.at)->marks;
    for (size_t i = 0; marks && i < p.bytes; i++)
      marks[page_offset(p.at) + i].cause = 0;
  }
}

static const Mark *mark_at(const char *host) {
  const Mark *marks = page_of(host)->marks;
  return marks && marks[page_offset(host)].cause ? &marks[page_offset(host)] : NULL;
}

bool marks_any(const char *host) {
  return mark_at(host) != NULL;
}

void marks_copy(const char *to, const char *from, size_t bytes) {
  for (Piece p = first_piece(from, bytes); p.bytes; p = next_piece(p))
    for (size_t i = 0; page_of(p.at)->marks && i < p.bytes; i++)
      if (mark_at(p.at + i)) {
        stack_watch(to + (p.at - from) + i);
        *marks_for(to + (p.at - from) + i) = *mark_at(p.at + i);
      }
}

// A value is garbage only if all of it is: a struct's padding never gets written.
static const Cause *cause_at(const char *host, size_t bytes) {
  const Cause *cause = NULL;
  size_t garbage = 0;
  for (size_t i = 0; i < bytes; i++) {
    const Mark *mark = mark_at(host + i);
    if (!mark)
      continue;
    if (mark->value != (uint8_t)host[i])
      return NULL;
    const Cause *own = &causes.items[mark->cause - 1];
    if (own->loss != GARBAGE || ++garbage == bytes)
      cause = own;
  }
  return cause;
}

static const char *help_for_discarded(const Cause *cause, Site *site) {
  if (cause->ignored_from)
    return text("the map on %s copies nothing, because the data is still mapped further out. "
                "Which construct unmaps it last?",
                site_text(cause->ignored_from, site));
  return text("look at the map type on %s: which way does the data have to go?",
              site_text(cause->site, site));
}

// `use` finishes a sentence: "line 12 reads it".
static Report describe(const Cause *cause, const char *name, const char *use) {
  Site *site = cause->loss == DISCARDED && cause->written_at ? cause->written_at : cause->site;
  const char *shown = named(name, "the data");
  Report r = {"result-lost", cause->doubtful ? SUSPECT : LIKELY, site, name, .spoils = true};
  if (cause->loss == DISCARDED) {
    r.message = text("the kernel writes %s, but that never comes back to the host", shown);
    r.detail = text("The device has its own copy, which is thrown away at the end of the construct "
                    "on %s. The host keeps the old values, and %s.",
                    site_text(cause->site, site), use);
    r.help = help_for_discarded(cause, site);
  } else if (cause->loss == OVERWRITTEN) {
    r.message = text("this copies the host's old %s over the device's result", shown);
    r.detail = text("The kernel wrote it on %s. The host keeps the old values, and %s.",
                    site_text(cause->written_at, site), use);
    r.help = "`to` means to the device, and `from` means from the device";
  } else if (cause->loss == REVERTED) {
    r.code = "stale-read";
    r.message = text("this copies the device's old %s over the host's newer values", shown);
    r.detail = text("The host changed it on %s, while it was mapped. That change is gone, and %s.",
                    site_text(cause->written_at, site), use);
    r.help = "the device's copy changes only when something copies to it";
  } else {
    r.code = "uninitialized-read";
    r.message = text("%s is copied back from device memory that nothing has written", shown);
    r.detail = text("That puts garbage over the host's values, and %s.", use);
    r.help = "`from` and `alloc` copy nothing in, so every element that comes back must be written "
             "on the device";
  }
  return r;
}

void marks_check(const char *host, size_t bytes, Site *site) {
  const Cause *cause = cause_at(host, bytes);
  if (!cause || !first_at(site, VALUE) || source_is_assignment(site))
    return;
  const char *use = text("%s reads them", site_text(site, cause->site));
  report(describe(cause, named(cause->name, source_variable(site)), use));
}

static void check_returned(const OfflabArray *array) {
  size_t size = element_bytes(array);
  for (size_t i = 0; i < array->count; i++) {
    const Cause *cause = cause_at((const char *)array->data + i * size, size);
    if (!cause || (array->role == OFFLAB_IN && cause->loss != GARBAGE))
      continue;
    const char *use =
        text("the caller gets them, starting with %s[%zu] of %zu", array->name, i, array->count);
    Report finding = describe(cause, array->name, use);
    if (cause->loss == GARBAGE && i > 0)
      finding.message =
          text("%s is copied back, but the device has written only part of it", array->name);
    if (cause->loss == GARBAGE && i > 0 && session.fewer_teams)
      finding.help = "a kernel may get fewer teams and threads than it asks for, and here it did. "
                     "Does it still cover every element?";
    if (cause->loss == GARBAGE ? array->role != OFFLAB_OUT : !cause->doubtful)
      finding.weight = cause->loss == REVERTED ? SUSPECT : ERROR;
    report(finding);
    return;
  }
}

void marks_finish(void) {
  for (int i = 0; session.lab && i < OFFLAB_MAX_ARRAYS && session.lab->arrays[i].name; i++) {
    OfflabRole role = session.lab->arrays[i].role;
    if (marked_pages.count > 0 && (role == OFFLAB_IN || role == OFFLAB_OUT || role == OFFLAB_INOUT))
      check_returned(&session.lab->arrays[i]);
  }
  for (; marked_pages.count > 0; marked_pages.count--) {
    Page *page = marked_pages.items[marked_pages.count - 1];
    record_free(page->marks);
    page->marks = NULL;
  }
}
