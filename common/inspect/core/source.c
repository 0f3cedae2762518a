#include "inspect/core/source.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_LINE = 2048 };

// The rest of an overlong line is dropped.
static bool next_line(FILE *file, char *line) {
  if (feof(file) || ferror(file) || !fgets(line, LONGEST_LINE, file))
    return false;
  if (!strchr(line, '\n'))
    for (int c = 0; c != '\n' && c != EOF;)
      c = fgetc(file);
  line[strcspn(line, "\r\n")] = 0;
  return true;
}

// Reads a line together with those that continue it after a backslash.
static void read_line(const OfflabPlace *place, char *line) {
  line[0] = 0;
  FILE *file = fopen(place->file, "re");
  if (!file)
    return;
  for (int i = 0; i < place->line; i++)
    if (!next_line(file, line))
      line[0] = 0;
  char more[LONGEST_LINE];
  for (size_t n; (n = strlen(line)) > 0 && line[n - 1] == '\\' && next_line(file, more);)
    snprintf(line + n - 1, LONGEST_LINE - n + 1, " %.*s", (int)(LONGEST_LINE - n - 1), more);
  fclose(file);
}

static bool in_name(char c) {
  return isalnum((unsigned char)c) || c == '_' || (unsigned char)c >= 0x80;
}

static bool has_word(const char *line, const char *word) {
  for (const char *p = line; (p = strstr(p, word)); p++)
    if ((p == line || !in_name(p[-1])) && !in_name(p[strlen(word)]))
      return true;
  return false;
}

static bool is_directive(const char *line) {
  return line[strspn(line, " \t")] == '#' && has_word(line, "omp");
}

OfflabPlace source_statement(Site *site) {
  OfflabPlace place = *site_place(site);
  char line[LONGEST_LINE];
  read_line(&place, line);
  if (site && !site->directive && is_directive(line) && has_word(line, "atomic")) {
    place.line++;
    read_line(&place, line);
    place.column = (int)strspn(line, " \t{") + 1;
  }
  return place;
}

// From just after a closing bracket, back to the opening one.
static int skip_group(const char *line, int end) {
  int depth = 0;
  do {
    end--;
    depth += (line[end] == ']' || line[end] == ')') - (line[end] == '[' || line[end] == '(');
  } while (end > 0 && depth > 0);
  return end;
}

// From the end of something like `a[i].b->c[j]`, back to its start.
static int operand_start(const char *line, int end) {
  for (;;) {
    while (end > 0 && (line[end - 1] == ']' || line[end - 1] == ')'))
      end = skip_group(line, end);
    while (end > 0 && in_name(line[end - 1]))
      end--;
    if (end > 1 && line[end - 1] == '>' && line[end - 2] == '-')
      end -= 2;
    else if (end > 0 && line[end - 1] == '.')
      end--;
    else
      return end;
  }
}

// The first name at or after `p`, with the members that follow it and without subscripts.
static const char *name_from(const char *p) {
  char name[96];
  size_t used = 0;
  while (*p && !in_name(*p))
    p++;
  for (int depth = 0; *p && used + 2 < sizeof name; p++) {
    depth += (*p == '[') - (*p == ']');
    if (depth < 0)
      break;
    if (depth > 0 || *p == ']')
      continue;
    if (p[0] == '-' && p[1] == '>')
      name[used++] = *p++;
    else if (!in_name(*p) && *p != '.')
      break;
    name[used++] = *p;
  }
  return text("%.*s", (int)used, name);
}

static const char *name_in_directive(const char *line, int at) {
  const char *clause = strstr(line, "reduction"), *list = clause ? strchr(clause, ':') : NULL;
  if (list)
    return name_from(line + at > list && in_name(line[at]) ? line + at : list);
  return in_name(line[at]) && at > 0 && strchr("(,:", line[at - 1]) ? name_from(line + at) : "";
}

// Clang places a load at its name, or at its last member's, and a store at its operator.
const char *source_variable(Site *site) {
  OfflabPlace place = source_statement(site);
  char line[LONGEST_LINE];
  read_line(&place, line);
  int at = place.column - 1;
  if (at < 0 || at >= (int)strlen(line))
    return "";
  if (is_directive(line))
    return name_in_directive(line, at);
  size_t word = 0;
  while (in_name(line[at + word]))
    word++;
  if (word > 0 && line[at + word] == '(') // a call, such as memcpy: its first argument
    return name_from(line + at + word);
  if (word > 0)
    return name_from(line + operand_start(line, at));
  int end = at;
  while (end > 0 && isspace((unsigned char)line[end - 1]))
    end--;
  bool follows_operand = end > 0 && (in_name(line[end - 1]) || strchr("])", line[end - 1]));
  bool prefix = line[at] == '(' || (line[at] == '*' && line[at + 1] != '=') ||
                (strchr("+-", line[at]) && line[at + 1] == line[at] && in_name(line[at + 2]));
  return name_from(line + (follows_operand && !prefix ? operand_start(line, end) : at));
}

bool source_is_assignment(Site *site) {
  const OfflabPlace *place = site_place(site);
  char line[LONGEST_LINE];
  read_line(place, line);
  return place->column > 0 && place->column <= (int)strlen(line) && line[place->column - 1] == '=';
}

bool source_is_comparison(Site *site) {
  char line[LONGEST_LINE];
  read_line(site_place(site), line);
  return strstr(line, "==") || strstr(line, "!=") || has_word(line, "assert");
}

bool source_is_countdown(Site *site) {
  const OfflabPlace *place = site_place(site);
  char line[LONGEST_LINE];
  read_line(place, line);
  return place->column > 0 && place->column <= (int)strlen(line) &&
         strncmp(line + place->column - 1, "--", 2) == 0;
}

bool source_is_indexed(Site *site, const char *name) {
  OfflabPlace place = source_statement(site);
  char line[LONGEST_LINE];
  read_line(&place, line);
  return name[0] && strstr(line, text("%s[", name));
}

static bool starts_for(const char *line) {
  line += strspn(line, " \t");
  return strncmp(line, "for", 3) == 0 && !in_name(line[3]);
}

// Clang places that store in the loop's header.
bool source_is_final_count(Site *site) {
  OfflabPlace place = *site_place(site);
  char line[LONGEST_LINE];
  read_line(&place, line);
  if (!starts_for(line) || place.column > (int)strcspn(line, ")"))
    return false;
  for (int step = 0; step < 8 && !is_directive(line) && --place.line > 0; step++) {
    read_line(&place, line);
    if (!starts_for(line) && strchr(line, ';')) // an ordinary statement
      return false;
  }
  return is_directive(line) && (has_word(line, "simd") || has_word(line, "loop"));
}

static bool names_loop(char *line) {
  line[strcspn(line, "/")] = 0; // a comment
  return has_word(line, "omp") && has_word(line, "loop");
}

bool source_is_loop_construct(Site *site) {
  const OfflabPlace *place = site_place(site);
  char line[LONGEST_LINE];
  read_line(place, line);
  if (is_directive(line))
    return names_loop(line);
  // The directive came from a macro, so any `loop` in the file may be the one.
  bool found = false;
  FILE *file = fopen(place->file, "re");
  while (file && !found && next_line(file, line))
    found = names_loop(line) || (has_word(line, "teams") && has_word(line, "loop"));
  if (file)
    fclose(file);
  return found;
}
