// Checks on the array sections that a construct names.
#ifndef OFFLAB_INSPECT_SECTIONS_H
#define OFFLAB_INSPECT_SECTIONS_H

#include "inspect/device/clauses.h"

// These end the run if the check fails.
void sections_check_size(const Construct *construct, const Item *item);
void sections_check_extent(const Construct *construct, const Item *item, const char *base);
void sections_check_present(const Construct *construct, const Item *absent);
_Noreturn void sections_refuse_extension(const Construct *construct, const Item *item,
                                         const Mapping *mapping);

// Reports, and returns false, if a copy would go beyond what is mapped.
bool sections_check_contained(const Construct *construct, const Item *item, const Mapping *mapping);

#endif
