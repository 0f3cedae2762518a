// Puts a race into words. One between a `nowait` region and anything outside it is a missing wait.
#include "inspect/checks/races.h"
#include "inspect/checks/report.h"
#include "inspect/checks/spread.h"
#include "inspect/core/source.h"
#include "inspect/core/stack.h"
#include "inspect/device/mapping.h"
#include "inspect/openmp/team.h"
#include <string.h>

static const char *variable_at(const char *address, Site *site, Site *earlier) {
  const Block *block = block_holding(address);
  const Mapping *mapping = block ? mapping_of(block, address) : NULL;
  const char *written = site->directive ? "" : source_variable(site);
  if (mapping && mapping->name[0] && !strchr(written, '.'))
    return mapping->name;
  if (written[0])
    return written;
  Overlap overlap = {0};
  if (next_overlap(&overlap, address, 1) && overlap.mapping->name[0])
    return overlap.mapping->name;
  const OfflabArray *array = lab_array_at(address);
  if (array)
    return array->name;
  return earlier->directive ? "" : source_variable(earlier);
}

static const char *verb(int kind) {
  return kind & WRITE ? "writes" : "reads";
}

static void report_missing_wait(const Conflict *conflict, Site *region, int kind, Site *site) {
  const char *name = variable_at(conflict->address, site, conflict->site);
  const Actor *self = &current->is.actor;
  const char *who = current->is.device == HOST ? "the host" : "this kernel";
  if (site->directive)
    who = "this construct";
  report((Report){
      "missing-wait", ERROR, site, name,
      text("%s %s %s while the nowait region on %s may still be %s it", who,
           site->directive ? "copies" : verb(kind), named(name, "data"), site_text(region, site),
           conflict->kind & WRITE ? "writing" : "reading"),
      "`nowait` only queues the work. On a GPU the host runs ahead, and queued regions may run in "
      "any order.",
      .help = self->nowait ? "say which regions must follow which; `depend` does that"
                           : "something has to wait for that region before this line"});
}

static const char *help_for(const Conflict *conflict, int kind, Site *site, bool across_teams) {
  if (current->is.actor.explicit_task)
    return "tasks may run in any order, unless `depend` or a wait says otherwise";
  if (across_teams && current->locks > 0)
    return "`critical` and locks only keep out the threads of the same team";
  if ((conflict->kind ^ kind) & ATOMIC)
    return "only one of the two accesses is atomic";
  bool same_line = site_place(site)->line == site_place(conflict->site)->line;
  bool on_stack = stack_holding(conflict->address, page_of(conflict->address));
  bool indexed = source_is_indexed(site, source_variable(site));
  bool both_write = kind & conflict->kind & WRITE, in_loop = current->is.team->most_trips > 0;
  if (!indexed && same_line && both_write && !in_loop && !on_stack)
    return "they all write this one variable, where one of them would be enough";
  if (!indexed && (same_line || (on_stack && in_loop)))
    return "they all share this one variable. Does each need its own copy, or a reduction?";
  if (on_stack && !across_teams)
    return both_write ? "the threads share this array. Should each have its own, or its own part?"
                      : "a barrier makes a team's threads wait for each other between two steps";
  if (same_line)
    return "two iterations must not touch the same element, unless the update is atomic";
  return across_teams ? "teams cannot wait for each other inside a kernel; only the end of the "
                        "kernel does that"
                      : "the threads have to wait for each other between these two accesses";
}

static void report_reduction(const char *name, Site *site) {
  report((Report){
      "race", ERROR, site, name,
      text("the reduction of %s covers the threads of each team, but not the teams",
           named(name, "a variable")),
      "Every team then adds its part to the same variable, with nothing to keep them apart. On a "
      "GPU, parts get lost, and the result changes from run to run.",
      .help = "a reduction clause only covers the construct that it is written on"});
}

static const char *actors_text(const Actor *other, bool across_teams) {
  if (across_teams)
    return "team";
  return other->explicit_task || current->is.actor.explicit_task ? "task" : "thread";
}

static void report_race(const Conflict *conflict, const Actor *other, int kind, Site *site) {
  const Actor *self = &current->is.actor;
  bool across_teams = other->launch == self->launch && other->team != self->team;
  if (self->launch && other->launch == self->launch)
    spread_explain_race(across_teams);
  const char *name = variable_at(conflict->address, site, conflict->site);
  if (across_teams && current->reducing && current->is.team->level > 0)
    report_reduction(name, current->reducing);
  const char *actors = actors_text(other, across_teams);
  bool same_line = site_place(site)->line == site_place(conflict->site)->line;
  report((Report){"race", ERROR, site, name,
                  text("one %s %s %s while another %s %s it%s", actors, verb(kind),
                       named(name, "a variable"), actors, verb(conflict->kind),
                       same_line ? "" : text(" on %s", site_text(conflict->site, site))),
                  current->is.device == HOST
                      ? "Nothing puts the two in order, so the result depends on timing."
                      : "Nothing puts the two in order. A CPU often gets away with that; on a GPU "
                        "thousands of threads collide, and the result changes from run to run.",
                  .help = help_for(conflict, kind, site, across_teams)});
}

void races_report(const Conflict *conflict, int kind, Site *site) {
  if (!first_at(site, ORDER))
    return;
  // Every run of an inner `simd` loop stores the same last value in a counter that was declared
  // outside. Whoever reads it unordered still gets a finding.
  if (kind & WRITE && site == conflict->site && !current->reducing && source_is_final_count(site))
    return;
  // `initializer(omp_priv = omp_orig)` is the usual start for a reduction of one's own.
  if (strcmp(source_variable(kind & WRITE ? conflict->site : site), "omp_orig") == 0)
    return;
  Actor other = actor_of(conflict->segment);
  if (other.nowait && other.nowait_id != current->is.actor.nowait_id)
    report_missing_wait(conflict, other.nowait, kind, site);
  else
    report_race(conflict, &other, kind, site);
}

bool races_unsettled;
static struct {
  Conflict conflict;
  const char *address;
  size_t bytes;
  uint64_t before;
} store;

typedef struct {
  bool known, to_scalar, warned;
} StoreSite;

static StoreSite *store_site(Site *site) {
  static Table sites;
  StoreSite *about = table_record(&sites, (uintptr_t)site, sizeof *about);
  if (!about->known) {
    const char *name = source_variable(site);
    about->to_scalar = name[0] && source_is_assignment(site) && !source_is_indexed(site, name);
  }
  about->known = true;
  return about;
}

bool races_defer_store(const Conflict *conflict, const char *address, size_t bytes, Site *site) {
  if (session.lab || conflict->site != site || conflict->kind != WRITE || site->directive ||
      bytes > sizeof store.before || !store_site(site)->to_scalar ||
      actor_of(conflict->segment).nowait_id != current->is.actor.nowait_id)
    return false;
  races_settle();
  store.conflict = *conflict;
  store.address = address;
  store.bytes = bytes;
  memcpy(&store.before, address, bytes);
  races_unsettled = true;
  return true;
}

// `teams = omp_get_num_teams()` in every thread is a race, but one with a single outcome.
void races_judge_store(void) {
  Site *site = store.conflict.site;
  races_unsettled = false;
  if (memcmp(&store.before, store.address, store.bytes) != 0) {
    races_report(&store.conflict, WRITE, site);
  } else if (!store_site(site)->warned) {
    store_site(site)->warned = true;
    const char *name = source_variable(site);
    report((Report){"race", WARNING, site, name,
                    text("several threads store the same value in %s", name),
                    "By OpenMP's rules that is a race, though every order gives the same result.",
                    .help = "one thread is enough; otherwise make the store atomic"});
  }
}
