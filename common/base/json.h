// Writes JSON to a stream. `key` is NULL for an item of an array and for the outermost value.
#ifndef OFFLAB_JSON_H
#define OFFLAB_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
  FILE *out;
  bool needs_comma;
} OfflabJson;

void offlab_json_open(OfflabJson *json, const char *key, char bracket); // '{' or '['
void offlab_json_close(OfflabJson *json, char bracket);
void offlab_json_string(OfflabJson *json, const char *key, const char *value); // NULL is null
void offlab_json_integer(OfflabJson *json, const char *key, int64_t value);
void offlab_json_number(OfflabJson *json, const char *key, double value); // 0 if not finite
void offlab_json_bool(OfflabJson *json, const char *key, bool value);

#endif
