// Whatever bytes an answer produces, they stay text in JSON and in a terminal.
#include "base/finding.h"
#include "expect.h"
#include "judge/cases.h"
#include <sys/mman.h>

static void expect_clean(const char *s) {
  for (int length; *s; s += length) {
    length = offlab_utf8_length(s);
    EXPECT(length > 0 && ((unsigned char)*s >= ' ' || *s == '\t'));
  }
}

static void random_bytes_stay_text(uint64_t seed) {
  char bytes[40] = "", *printed, *json;
  for (size_t i = 0; i + 1 < sizeof bytes; i++)
    bytes[i] = (char)(1 + offlab_mix(seed * 64 + i) % 255);
  size_t size;
  FILE *out = open_memstream(&printed, &size);
  offlab_print_safely(out, bytes, sizeof bytes);
  fclose(out);
  expect_clean(printed);
  out = open_memstream(&json, &size);
  offlab_json_string(&(OfflabJson){.out = out}, NULL, bytes);
  fclose(out);
  expect_clean(json);
  EXPECT(strchr(json + 1, '"') == json + size - 1);
  free(printed);
  free(json);
}

static void forged_records_are_made_harmless(void) {
  static OfflabFindings list;
  OfflabFinding junk;
  memset(&junk, 'a', sizeof junk);
  int fd = memfd_create("records", 0);
  offlab_finding_write(fd, &junk);
  offlab_findings_read(fd, &list);
  EXPECT(list.count == 1 && list.items[0].severity == OFFLAB_ERROR);
  EXPECT(strlen(list.items[0].message) == sizeof junk.message - 1);
}

static void warnings_cannot_crowd_out_an_error(void) {
  static OfflabFindings list;
  for (int i = 0; i <= 2 * OFFLAB_MAX_FINDINGS; i++) {
    EXPECT(!offlab_findings_have_error(&list));
    OfflabFinding f = offlab_finding(
        "race", i < 2 * OFFLAB_MAX_FINDINGS ? OFFLAB_WARNING : OFFLAB_ERROR, "%d", i);
    offlab_findings_add(&list, &f);
  }
  EXPECT(offlab_findings_have_error(&list));
}

int main(void) {
  for (uint64_t seed = 0; seed < 2000; seed++)
    random_bytes_stay_text(seed);
  forged_records_are_made_harmless();
  warnings_cannot_crowd_out_an_error();
  EXPECT(!strcmp(offlab_bytes(1.6e9).text, "1.6 GB") && !strcmp(offlab_bytes(999.7).text, "1 kB"));
  EXPECT(offlab_listed("execve", "fork exec*") && !offlab_listed("for", "fork exec*"));
  return 0;
}
