// Counts the copies of each variable at each line, and how many of them were needless.
#ifndef OFFLAB_INSPECT_LEDGER_H
#define OFFLAB_INSPECT_LEDGER_H

#include "inspect/checks/copies.h"

extern uint32_t ledger_copies; // so far

// Each is called just after the copy.
void ledger_upload(const Copy *copy, bool replaced_result);
void ledger_download(const Copy *copy, size_t changed);
void ledger_routine(const char *host, size_t bytes, const Block *block, bool upload, Site *site);
void ledger_unmapped(const Mapping *mapping, bool result_lost);
// Reports the waste, largest first, if asked to, and starts afresh.
void ledger_finish(bool advise);

#endif
