// Text for people: safe printing of what users wrote, colour, units, and whole files.
#ifndef OFFLAB_TEXT_H
#define OFFLAB_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

// A short string returned by value, so that several can go in one printf: offlab_bytes(n).text
typedef struct {
  char text[96];
} OfflabLabel;

OfflabLabel offlab_bytes(double bytes);     // "1.6 GB"
OfflabLabel offlab_seconds(double seconds); // "3.2 ms"

// The length of the UTF-8 character at `s`, or 0 if it is malformed.
int offlab_utf8_length(const char *s);
// Prints `length` bytes at most, with '?' for each that could steer a terminal.
void offlab_print_safely(FILE *out, const char *s, size_t length);

typedef enum { OFFLAB_PLAIN, OFFLAB_BOLD, OFFLAB_RED, OFFLAB_GREEN, OFFLAB_YELLOW } OfflabStyle;
// `when` is "always", "never" or "auto": at a terminal, unless NO_COLOR is set.
void offlab_use_color(const char *when);
const char *offlab_style(OfflabStyle style);

// Returns a new string. Like every allocation here, it ends the program if memory runs out.
char *offlab_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *offlab_alloc(size_t bytes); // zeroed
// Appends to the string in `buffer`, cutting what does not fit.
void offlab_append(char *buffer, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

bool offlab_starts_with(const char *s, const char *prefix);
bool offlab_ends_with(const char *s, const char *suffix);
// Whether `word` is in a list of words that single spaces separate. "abc*" there matches a prefix.
bool offlab_listed(const char *word, const char *list);
const char *offlab_basename(const char *path);

// A whole regular file with a NUL after it, or NULL with errno set (EFBIG past `limit` bytes).
char *offlab_read_file(const char *path, size_t limit, size_t *length);
// Copies line `number` of a file, without its line end. Returns false if there is none.
bool offlab_read_line(const char *path, int number, char *line, size_t size);

// Reports a fault of the machine or of the command line, and exits with status 2.
_Noreturn void offlab_die(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
