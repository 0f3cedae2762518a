// Reads the program's text, only to word a finding that has already been made.
#ifndef OFFLAB_INSPECT_SOURCE_H
#define OFFLAB_INSPECT_SOURCE_H

#include "inspect/core/site.h"

// The variable that the instruction reads or writes, as in "x" or "A->values". Empty if unknown.
const char *source_variable(Site *site);
// Whether the instruction belongs to a plain `=`. A load there is how a bit-field gets written.
bool source_is_assignment(Site *site);
// Whether the instruction's line gives that variable a subscript.
bool source_is_indexed(Site *site, const char *name);
// Whether the store is the one with which a `simd` or `loop` construct leaves its counter's last
// value.
bool source_is_final_count(Site *site);
// Whether the instruction's line asks if two values are equal.
bool source_is_comparison(Site *site);
// Whether the instruction is a `--`.
bool source_is_countdown(Site *site);
// Whether the directive is a `loop` construct.
bool source_is_loop_construct(Site *site);
// Moves a place from an `atomic` directive to its statement.
OfflabPlace source_statement(Site *site);

#endif
