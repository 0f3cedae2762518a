#include "inspect/checks/report.h"
#include "base/finding.h"
#include "inspect/core/fiber.h"
#include "inspect/core/source.h"
#include <string.h>

// Each finding starts the symbolizer, and nobody reads more than a few.
enum { MOST_OF_EACH = 6, MOST_HELD = 4 };

typedef struct {
  OfflabFinding finding;
  bool spoils;
} Entry;

Session session;
static Entry written[2 * MOST_OF_EACH], held[MOST_HELD];
static int written_count, held_count;

void reports_begin(void) {
  session.number++;
  session.fewer_teams = false;
  session.errors = written_count = held_count = 0;
}

bool first_at(Site *site, Topic topic) {
  if (session.errors >= MOST_OF_EACH || (site && site->reported[topic] == session.number))
    return false;
  if (site)
    site->reported[topic] = session.number;
  return true;
}

static bool same_variable(const OfflabFinding *a, const OfflabFinding *b) {
  if (a->variable[0] || b->variable[0])
    return strcmp(a->variable, b->variable) == 0;
  return a->line == b->line;
}

static bool explains(const Entry *earlier, const OfflabFinding *finding) {
  const OfflabFinding *cause = &earlier->finding;
  bool same_code = strcmp(cause->code, finding->code) == 0;
  if (cause->severity != OFFLAB_ERROR)
    return finding->severity != OFFLAB_ERROR &&
           ((same_variable(cause, finding) && (same_code || cause->suspect)) ||
            (earlier->spoils && finding->suspect));
  // One bad pointer spoils every member that is reached through it.
  const char *arrow = strstr(cause->variable, "->");
  if (same_code && earlier->spoils && arrow &&
      strncmp(cause->variable, finding->variable, arrow + 2 - cause->variable) == 0)
    return true;
  return same_variable(cause, finding) || finding->severity != OFFLAB_ERROR ||
         (earlier->spoils && !same_code);
}

static void write_entry(const Entry *entry) {
  bool error = entry->finding.severity == OFFLAB_ERROR;
  if ((error ? session.errors : written_count - session.errors) >= MOST_OF_EACH)
    return;
  for (int i = 0; i < written_count; i++)
    if (explains(&written[i], &entry->finding))
      return;
  session.errors += error;
  written[written_count++] = *entry;
  offlab_finding_write(OFFLAB_FINDINGS_FD, &entry->finding);
}

void report_held(void) {
  for (int i = 0; i < held_count; i++)
    write_entry(&held[i]);
  held_count = 0;
}

static void drop_held(const OfflabFinding *race) {
  int kept = 0;
  for (int i = 0; i < held_count; i++)
    if (!same_variable(&held[i].finding, race))
      held[kept++] = held[i];
  held_count = kept;
}

static OfflabFinding finding_from(const Report *report) {
  Weight weight = report->weight;
  bool error = weight == ERROR || weight == (session.lab ? ADVICE : LIKELY) ||
               (session.failed && weight >= SUSPECT);
  OfflabFinding finding =
      offlab_finding(report->code, error ? OFFLAB_ERROR : OFFLAB_WARNING, "%s", report->message);
  finding.suspect = !error && (weight == SUSPECT || weight == LIKELY);
  OfflabPlace place = source_statement(report->site);
  OFFLAB_SET(finding.file, "%s", place.file);
  finding.line = place.line;
  finding.column = place.column;
  OFFLAB_SET(finding.variable, "%s", named(report->variable, ""));
  OFFLAB_SET(finding.detail, "%s", named(report->detail, ""));
  OFFLAB_SET(finding.help, "%s", named(report->help, ""));
  return finding;
}

void report(Report finding) {
  Entry entry = {finding_from(&finding), finding.spoils};
  if (finding.hold && current->is.launch) {
    if (held_count < MOST_HELD)
      held[held_count++] = entry;
    return;
  }
  if (strcmp(finding.code, "race") == 0)
    drop_held(&entry.finding);
  report_held();
  write_entry(&entry);
}

size_t element_bytes(const OfflabArray *array) {
  if (array->type == OFFLAB_U8)
    return 1;
  return array->type == OFFLAB_F64 || array->type == OFFLAB_I64 ? 8 : 4;
}

const OfflabArray *lab_array_at(const char *address) {
  const OfflabArray *just_past = NULL;
  for (int i = 0; session.lab && i < OFFLAB_MAX_ARRAYS && session.lab->arrays[i].name; i++) {
    const OfflabArray *array = &session.lab->arrays[i];
    size_t offset = (uintptr_t)address - (uintptr_t)array->data;
    if (offset < array->count * element_bytes(array))
      return array;
    if (offset == array->count * element_bytes(array))
      just_past = array;
  }
  return just_past;
}

const char *named(const char *name, const char *otherwise) {
  return name && name[0] ? name : otherwise;
}
