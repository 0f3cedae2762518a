// Builds the answer into the programs that the stages run. The builds run side by side.
#include "build/config.h"
#include "build/device_code.h"
#include "judge/judge.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SOURCE_BYTES = 1 << 20 };

static char *in_dir(const OfflabSite *site, const char *name) {
  return offlab_format("%s/%s", site->dir, name);
}

// The copy has the lab's own name, so that the compiler takes it for C whatever it was called.
static char *copy_source(const OfflabCheck *check, const char *path, const OfflabSite *site) {
  size_t length;
  char *text = offlab_read_file(path, MAX_SOURCE_BYTES, &length);
  if (!text && errno == EFBIG)
    offlab_die("%s is over the limit of 1 MiB for an answer", path);
  if (!text)
    offlab_die("cannot read %s: %s", path, strerror(errno));
  char *name = offlab_format("%s.c", check->id), *copy = in_dir(site, name);
  FILE *out = fopen(copy, "wbe");
  if (!out || fwrite(text, 1, length, out) != length || fclose(out) != 0)
    offlab_die("cannot write %s: %s", copy, strerror(errno));
  free(text);
  free(copy);
  return name;
}

// Starts Clang on `words`, with the lab's own settings under `lab_key` after them.
static OfflabProcess *start(const OfflabSite *site, const char *compile_key, OfflabWords words,
                            const char *lab_key, const char *link_key) {
  OfflabWords all = offlab_config_list("lab_compile");
  offlab_words_extend(&all, words);
  offlab_words_extend(&all, offlab_config_list(lab_key));
  OfflabProcess *clang = offlab_compile_start(site, compile_key, all, link_key);
  free((void *)all.items);
  return clang;
}

static void check_forbidden(const OfflabCheck *check, const char *source, const char *module,
                            OfflabFindings *found) {
  const OfflabSite *site = &check->options.site;
  OfflabFinding f = offlab_finding("forbidden", OFFLAB_ERROR,
                                   "this lab does not allow atomics, critical sections or locks");
  OFFLAB_SET(f.help, "give each thread its own place to write, and order the steps with barriers.");
  if (offlab_lab.forbids & OFFLAB_ATOMICS && offlab_device_code_find_atomic(module, &f))
    offlab_findings_add(found, &f);
  if (offlab_lab.forbids & OFFLAB_REDUCTIONS) {
    // The tree is far longer than a process's kept output, so the shell sends it to a file.
    OfflabSite dumping = {.dir = site->dir};
    offlab_words_extend(&dumping.wrap, site->wrap);
    offlab_words_extend(&dumping.wrap,
                        OFFLAB_WORDS("/bin/sh", "-c", "exec \"$@\" >tree.txt", "sh"));
    offlab_compile_finish(start(&dumping, "syntax_tree", OFFLAB_WORDS(source), "", ""), NULL,
                          found);
    offlab_check_reductions(in_dir(site, "tree.txt"), found);
  }
}

static bool take_findings(OfflabCheck *check, const OfflabFindings *found) {
  for (int i = 0; i < found->count; i++)
    offlab_add_finding(check, &check->findings, &found->items[i]);
  return !offlab_findings_have_error(found);
}

// The linker misses the lab's function from the call in problem.c, which has no line.
static void explain_missing_function(OfflabFindings *found) {
  OfflabFinding *f = &found->items[found->count - 1];
  if (f->variable[0] && f->line == 0) {
    OFFLAB_SET(f->message, "the file does not define %s", f->variable);
    OFFLAB_SET(f->detail, "The check calls each function that the lab's header declares.");
    OFFLAB_SET(f->help, "define it with that name and signature, and without `static`.");
  }
}

bool offlab_build_for_cpu(OfflabCheck *check) {
  static OfflabFindings found;
  const OfflabSite *site = &check->options.site;
  char *source = copy_source(check, check->options.source, site);
  OfflabProcess *object =
      start(site, "cpu_compile", OFFLAB_WORDS("-c", source, "-o", "answer.o"), "", "");
  OfflabProcess *inspected = start(site, "inspect_compile", OFFLAB_WORDS(source, "-o", "inspected"),
                                   "lab_inspect_link", "inspect_link");
  OfflabProcess *for_gpu =
      offlab_device_code_start(site, source, offlab_config_list("lab_compile"), "device.ll");
  if (offlab_compile_finish(object, NULL, &found))
    offlab_check_symbols(in_dir(site, "answer.o"), check->options.source, &found);
  if (offlab_findings_have_error(&found)) {
    offlab_compile_cancel(inspected);
    offlab_compile_cancel(for_gpu);
    return take_findings(check, &found);
  }
  OfflabProcess *verified = start(site, "cpu_compile", OFFLAB_WORDS("answer.o", "-o", "verified"),
                                  "lab_cpu_link", "cpu_link");
  char *module = offlab_device_code_finish(for_gpu, in_dir(site, "device.ll"), &found);
  if (module) {
    offlab_device_code_check_links(OFFLAB_WORDS(module), &found);
    check_forbidden(check, source, module, &found);
  }
  if (offlab_findings_have_error(&found))
    offlab_compile_cancel(verified);
  else if (!offlab_compile_finish(verified, NULL, &found))
    explain_missing_function(&found);
  if (offlab_findings_have_error(&found))
    offlab_compile_cancel(inspected);
  else
    offlab_compile_finish(inspected, NULL, &found);
  free(module);
  return take_findings(check, &found);
}

static OfflabProcess *start_timed(const OfflabCheck *check, const OfflabSite *site,
                                  const char *input) {
  OfflabWords words = {0};
  offlab_words_extend(&words, OFFLAB_WORDS(input, "-o", "timed"));
  offlab_words_add(&words, offlab_config(check->gpu ? "gpu_resident" : "cpu_resident"));
  OfflabProcess *clang = check->gpu ? start(site, "gpu_compile", words, "lab_gpu_link", "gpu_link")
                                    : start(site, "cpu_compile", words, "lab_cpu_link", "cpu_link");
  free((void *)words.items);
  return clang;
}

bool offlab_build_for_timing(OfflabCheck *check, const OfflabSite *site, const char *input) {
  static OfflabFindings found;
  // The answer has run in that folder, so nothing there is trusted to be what it was.
  char *source = offlab_format("%s/%s.c", site->dir, check->id);
  remove(source);
  free(source);
  OfflabProcess *clang = start_timed(check, site, copy_source(check, input, site));
  return offlab_compile_finish(clang, check->gpu ? "Only the GPU build refuses this." : NULL,
                               &found) ||
         take_findings(check, &found);
}

OfflabSite offlab_build_reference(OfflabCheck *check) {
  static OfflabFindings found;
  OfflabSite site = {.dir = offlab_temporary_dir()};
  const char *path = check->options.versus;
  char *input =
      offlab_ends_with(path, ".so") ? realpath(path, NULL) : copy_source(check, path, &site);
  if (!input)
    offlab_die("cannot read %s: %s", path, strerror(errno));
  if (!offlab_compile_finish(start_timed(check, &site, input), NULL, &found))
    offlab_die("%s does not build: %s", path, found.items[found.count - 1].message);
  free(input);
  return site;
}
