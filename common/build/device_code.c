#include "build/device_code.h"
#include "base/text.h"
#include <stdlib.h>
#include <string.h>

// What LLVM's device runtime and the GPU's math library define.
static const char provided[] =
    "llvm.* omp_* ompx_* llvm_omp_* __kmpc_* __tgt_* __nv_* __llvm_omp_* __omp_* __ocml_* vprintf "
    "printf malloc free memcpy memset memcmp __assert_fail __assertfail __mul* __div* __atomic_*";

OfflabProcess *offlab_device_code_start(const OfflabSite *site, const char *source,
                                        OfflabWords flags, const char *ir) {
  OfflabWords words = {0};
  offlab_words_extend(&words, flags);
  offlab_words_extend(&words, OFFLAB_WORDS(source, "-o", ir));
  OfflabProcess *clang = offlab_compile_start(site, "device_ir", words, "");
  free((void *)words.items);
  return clang;
}

char *offlab_device_code_finish(OfflabProcess *clang, const char *ir, OfflabFindings *findings) {
  if (!offlab_compile_finish(clang, "The CPU device would accept this, but a GPU build refuses it.",
                             findings))
    return NULL;
  char *text = offlab_read_file(ir, (size_t)256 << 20, NULL);
  return text ? text : offlab_alloc(1);
}

static const char *line_end(const char *p) {
  return p + strcspn(p, "\n");
}

static const char *line_start(const char *module, const char *p) {
  while (p > module && p[-1] != '\n')
    p--;
  return p;
}

// The number after `label` on the rest of the line at `p`, or 0.
static int number_after(const char *p, const char *label) {
  const char *at = p ? memmem(p, line_end(p) - p, label, strlen(label)) : NULL;
  return at ? (int)strtol(at + strlen(label), NULL, 10) : 0;
}

static const char *metadata(const char *module, int id) {
  char head[32];
  OFFLAB_SET(head, "\n!%d = ", id);
  const char *at = id > 0 ? strstr(module, head) : NULL;
  return at ? at + 1 : NULL;
}

// Follows the `!dbg` note of the instruction at `p`.
static void locate(const char *module, const char *p, OfflabFinding *f) {
  const char *location = metadata(module, number_after(p, "!dbg !"));
  f->line = number_after(location, "line: ");
  f->column = number_after(location, "column: ");
  const char *scope = metadata(module, number_after(location, "scope: !"));
  const char *file = metadata(module, number_after(scope, "file: !"));
  file = file ? strchr(file, '"') : NULL;
  if (file)
    OFFLAB_SET(f->file, "%.*s", (int)strcspn(file + 1, "\""), file + 1);
}

static size_t name_length(const char *name) {
  return strcspn(name, " (),\n");
}

// The first line that starts with `head` and mentions @name.
static const char *find_mention(const char *module, const char *head, const char *name) {
  for (const char *at = module; (at = strchr(at, '@')); at++)
    if (name_length(at + 1) == strlen(name) && offlab_starts_with(at + 1, name) &&
        offlab_starts_with(line_start(module, at), head))
      return line_start(module, at);
  return NULL;
}

static bool is_external_global(const char *line) {
  return line[0] == '@' && offlab_starts_with(line + name_length(line), " = external ");
}

static bool defined_somewhere(OfflabWords modules, const char *name) {
  char head[128];
  OFFLAB_SET(head, "@%s = ", name);
  for (size_t i = 0; i < modules.count; i++) {
    const char *global = find_mention(modules.items[i], head, name);
    if (find_mention(modules.items[i], "define ", name) || (global && !is_external_global(global)))
      return true;
  }
  return false;
}

static OfflabFinding unlinkable(const char *module, const char *name, const char *use) {
  OfflabFinding f = offlab_finding("build-error", OFFLAB_ERROR,
                                   "device code uses %s, which does not exist on a GPU", name);
  OFFLAB_SET(f.variable, "%s", name);
  locate(module, use, &f);
  OFFLAB_SET(f.detail, "The CPU device can borrow the host's code, but a GPU build fails to link.\n"
                       "A GPU has the math functions, printf, malloc and assert, and your own code "
                       "that is in\nthe kernel's file or marked `declare target`.");
  OFFLAB_SET(f.help, "do this on the host, or give the device its own definition of %s.", name);
  return f;
}

void offlab_device_code_check_links(OfflabWords modules, OfflabFindings *findings) {
  for (size_t i = 0; i < modules.count; i++) {
    const char *module = modules.items[i];
    for (const char *line = module; *line; line = line_end(line) + (*line_end(line) != 0)) {
      const char *at = strchr(line, '@');
      if (!at || !(offlab_starts_with(line, "declare ") || is_external_global(line)))
        continue;
      char name[96];
      OFFLAB_SET(name, "%.*s", (int)name_length(at + 1), at + 1);
      if (offlab_listed(name, provided) || defined_somewhere(modules, name))
        continue;
      const char *use = find_mention(module, "  ", name);
      if (use) {
        OfflabFinding f = unlinkable(module, name, use);
        if (is_external_global(line))
          OFFLAB_SET(
              f.help,
              "a global variable exists on the device only if it is marked `declare target`.");
        offlab_findings_add(findings, &f);
        return;
      }
    }
  }
}

bool offlab_device_code_find_atomic(const char *module, OfflabFinding *finding) {
  static const char *const signs[] = {" atomicrmw ",    " cmpxchg ",       " load atomic ",
                                      " store atomic ", "@__atomic_",      "@__kmpc_critical",
                                      "@omp_set_lock(", "@omp_test_lock(", "@omp_set_nest_lock("};
  for (size_t i = 0; i < sizeof signs / sizeof *signs; i++) {
    for (const char *at = module; (at = strstr(at, signs[i])); at++) {
      if (offlab_starts_with(line_start(module, at), "  ")) {
        locate(module, at, finding);
        return true;
      }
    }
  }
  return false;
}
