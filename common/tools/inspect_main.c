// offlab-inspect: builds any OpenMP C program with the inspection, runs it, and reports.
#include "base/text.h"
#include "build/config.h"
#include "build/device_code.h"
#include "build/ending.h"
#include "cpu_device/environment.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static OfflabWords sources, flags, arguments;
static bool json;
static double timeout = 60;
static OfflabFindings findings;

static void parse_arguments(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    const char *word = argv[i];
    if (!strcmp(word, "--")) {
      while (++i < argc)
        offlab_words_add(offlab_ends_with(argv[i], ".c") ? &sources : &flags, argv[i]);
    } else if (!strcmp(word, "--json")) {
      json = true;
    } else if (!strcmp(word, "--arg") && i + 1 < argc) {
      offlab_words_add(&arguments, argv[++i]);
    } else if (offlab_starts_with(word, "--arg=")) {
      offlab_words_add(&arguments, word + strlen("--arg="));
    } else if (!strcmp(word, "--timeout") && i + 1 < argc) {
      timeout = strtod(argv[++i], NULL);
    } else if (word[0] == '-') {
      offlab_die("unknown option %s. Compiler flags go after --", word);
    } else {
      offlab_words_add(&sources, word);
    }
  }
  if (!sources.count || !(timeout > 0))
    offlab_die("usage: offlab-inspect FILE.c... [--json] [--timeout SECONDS] [--arg ARGUMENT]... "
               "[-- COMPILER FLAGS]");
  for (size_t i = 0; i < sources.count; i++) {
    char *text = offlab_read_file(sources.items[i], (size_t)16 << 20, NULL);
    if (!text)
      offlab_die("cannot read %s: %s", sources.items[i], strerror(errno));
    free(text);
  }
}

static void check_for_gpu(const OfflabSite *site, const char *dir) {
  OfflabWords modules = {0};
  char *ir = offlab_format("%s/device.ll", dir);
  for (size_t i = 0; i < sources.count; i++) {
    char *module = offlab_device_code_finish(
        offlab_device_code_start(site, sources.items[i], flags, ir), ir, &findings);
    if (!module)
      break;
    offlab_words_add(&modules, module);
  }
  if (modules.count == sources.count)
    offlab_device_code_check_links(modules, &findings);
  free(ir);
}

// The user's flags come first, so that they cannot switch off what the inspection needs.
static bool build(const char *dir, const char *program) {
  static OfflabFindings gpu_findings;
  OfflabSite here = {0};
  OfflabWords words = {0};
  offlab_words_extend(&words, sources);
  offlab_words_extend(&words, flags);
  offlab_words_extend(&words, offlab_config_list("inspect_compile"));
  offlab_words_extend(&words, OFFLAB_WORDS("-o", program));
  OfflabProcess *clang = offlab_compile_start(&here, "", words, "inspect_link");
  check_for_gpu(&here, dir);
  gpu_findings = findings;
  findings.count = 0;
  bool built = offlab_compile_finish(clang, NULL, &findings);
  // A missing definition is better explained by the GPU's check than by the linker.
  if (!built && findings.items[0].variable[0] && offlab_findings_have_error(&gpu_findings))
    findings.count = 0;
  if (findings.count == 0 || built)
    for (int i = 0; i < gpu_findings.count; i++)
      offlab_findings_add(&findings, &gpu_findings.items[i]);
  return !offlab_findings_have_error(&findings);
}

// Returns the program's exit status.
static int run(const char *program) {
  static OfflabProcess p = {.interactive = true, .echo_fd = STDERR_FILENO};
  int records = memfd_create("findings", MFD_CLOEXEC);
  p.passed[0] = (OfflabPassedFd){records, OFFLAB_FINDINGS_FD};
  if (!json)
    p.echo_fd = STDOUT_FILENO;
  offlab_words_add(&p.argv, program);
  offlab_words_extend(&p.argv, arguments);
  offlab_cpu_checking_environment(&p.environment);
  offlab_words_add(&p.environment,
                   offlab_format("OFFLAB_SYMBOLIZER=%s", offlab_config("symbolizer")));
  offlab_words_add(&p.environment, offlab_format("OFFLAB_TIMEOUT=%g", timeout));
  offlab_process_start(&p, &(OfflabSite){0});
  offlab_process_finish(&p, timeout + 5);
  offlab_findings_read(records, &findings);
  offlab_refuse_past_limit(&findings);
  if ((p.signal || p.timed_out) && !offlab_findings_have_error(&findings)) {
    OfflabFinding f = offlab_ending(&p, timeout);
    OFFLAB_SET(f.file, "%s", sources.items[0]);
    offlab_findings_add(&findings, &f);
  }
  return p.exit_code;
}

static void report(int status) {
  if (json) {
    OfflabJson out = {.out = stdout};
    offlab_json_open(&out, NULL, '{');
    offlab_json_integer(&out, "format", 1);
    offlab_findings_json(&out, &findings);
    offlab_json_integer(&out, "exit_status", status);
    offlab_json_close(&out, '}');
    putchar('\n');
    return;
  }
  offlab_use_color("auto");
  offlab_findings_print(stdout, &findings, NULL);
  if (!offlab_findings_have_error(&findings))
    printf("offlab: no errors found; the program's exit status was %d\n", status);
}

int main(int argc, char **argv) {
  parse_arguments(argc, argv);
  offlab_config_load("toolchain.txt");
  const char *dir = offlab_temporary_dir();
  char *program = offlab_format("%s/program", dir);
  int status = build(dir, program) ? run(program) : -1;
  // A program that says it failed has a wrong result, which a suspect may explain.
  if (status > 0 && !offlab_findings_have_error(&findings))
    offlab_blame_suspects(&findings);
  report(status);
  free(program);
  return offlab_findings_have_error(&findings);
}
