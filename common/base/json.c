#include "base/json.h"
#include "base/text.h"
#include <inttypes.h>
#include <math.h>

static void write_string(FILE *out, const char *s) {
  fputc('"', out);
  while (*s) {
    int length = offlab_utf8_length(s);
    if (length == 0)
      fputs("\\ufffd", out);
    else if (*s == '"' || *s == '\\' || (unsigned char)*s < ' ')
      fprintf(out, "\\u%04x", *s);
    else
      fwrite(s, 1, length, out);
    s += length ? length : 1;
  }
  fputc('"', out);
}

static void begin_value(OfflabJson *json, const char *key) {
  if (json->needs_comma)
    fputs(", ", json->out);
  if (key) {
    write_string(json->out, key);
    fputs(": ", json->out);
  }
  json->needs_comma = true;
}

void offlab_json_open(OfflabJson *json, const char *key, char bracket) {
  begin_value(json, key);
  fputc(bracket, json->out);
  json->needs_comma = false;
}

void offlab_json_close(OfflabJson *json, char bracket) {
  fputc(bracket, json->out);
  json->needs_comma = true;
}

void offlab_json_string(OfflabJson *json, const char *key, const char *value) {
  begin_value(json, key);
  if (value)
    write_string(json->out, value);
  else
    fputs("null", json->out);
}

void offlab_json_integer(OfflabJson *json, const char *key, int64_t value) {
  begin_value(json, key);
  fprintf(json->out, "%" PRId64, value);
}

void offlab_json_number(OfflabJson *json, const char *key, double value) {
  begin_value(json, key);
  fprintf(json->out, "%.6g", isfinite(value) ? value : 0);
}

void offlab_json_bool(OfflabJson *json, const char *key, bool value) {
  begin_value(json, key);
  fputs(value ? "true" : "false", json->out);
}
