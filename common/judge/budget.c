// Holds the ledger of one call to the lab's budget.
#include "judge/judge.h"
#include <string.h>

// Scalars travel with every launch, and an answer may bring a partial sum back from each team.
enum { BYTES_PER_LAUNCH = 256, PARTIAL_SUMS = 64 << 10 };

static size_t beyond(size_t moved, size_t needed) {
  return moved > needed ? moved - needed : 0;
}

// Puts what is over budget in `text`, and returns whether anything is.
static bool over_budget(const OfflabCase *c, const OfflabLedger *ledger, char *text, size_t size) {
  const OfflabBudget *budget = &c->budget;
  size_t to = ledger->totals[OFFLAB_TO_DEVICE].bytes,
         from = ledger->totals[OFFLAB_FROM_DEVICE].bytes;
  size_t copies = ledger->totals[OFFLAB_TO_DEVICE].count + ledger->totals[OFFLAB_FROM_DEVICE].count;
  size_t needed = budget->to_device + budget->from_device;
  size_t room = budget->spare + needed / 10 + PARTIAL_SUMS +
                BYTES_PER_LAUNCH * ledger->totals[OFFLAB_KERNEL].count;
  if (beyond(to, budget->to_device) + beyond(from, budget->from_device) > room)
    snprintf(text, size, "moved %s (%s to the device, %s back), and %s is needed (%s and %s)",
             offlab_bytes((double)(to + from)).text, offlab_bytes((double)to).text,
             offlab_bytes((double)from).text, offlab_bytes((double)needed).text,
             offlab_bytes((double)budget->to_device).text,
             offlab_bytes((double)budget->from_device).text);
  else if (budget->copies && copies > budget->copies)
    snprintf(text, size, "made %zu copies, and the lab allows %zu", copies, budget->copies);
  else if (budget->device_memory && ledger->peak_device_bytes > budget->device_memory + 4096)
    snprintf(text, size, "held %s of device memory at once, and the lab allows %s",
             offlab_bytes((double)ledger->peak_device_bytes).text,
             offlab_bytes((double)budget->device_memory).text);
  else
    return false;
  return true;
}

void offlab_check_budget(const OfflabCase *solved, const OfflabLedger *ledger,
                         OfflabFindings *findings) {
  char excess[256];
  if (!over_budget(solved, ledger, excess, sizeof excess))
    return;
  OfflabFinding f = offlab_finding("excess-transfer", OFFLAB_ERROR, "the answer %s", excess);
  OFFLAB_SET(f.detail, "That is for %s. A GPU's link to the host is far slower than its memory.",
             offlab_size_label(&offlab_lab, solved->size).text);
  OFFLAB_SET(f.help,
             "for each array, ask which way it must travel, how much of it, and how often.");
  for (int i = 0; i < findings->count; i++) {
    OfflabFinding *cause = &findings->items[i];
    if (strcmp(cause->code, "excess-transfer") != 0)
      continue;
    if (cause->severity != OFFLAB_ERROR) {
      cause->severity = OFFLAB_ERROR;
      offlab_append(f.detail, sizeof f.detail, "\nAt a smaller size, %s.", cause->message);
      OFFLAB_SET(cause->message, "%s", f.message);
      OFFLAB_SET(cause->detail, "%s", f.detail);
    }
    return;
  }
  offlab_findings_add(findings, &f);
}
