// The figures of a race. In each round, the answer and a reference are called on the same inputs.
#ifndef OFFLAB_RATIO_H
#define OFFLAB_RATIO_H

#include <stdbool.h>

enum { OFFLAB_FEWEST_ROUNDS = 6, OFFLAB_MOST_ROUNDS = 100 };

typedef struct {
  double answer, reference; // seconds
} OfflabRound;

typedef struct {
  OfflabRound rounds[OFFLAB_MOST_ROUNDS];
  int count;
  OfflabRound typical;
  double ratio;       // the reference's typical time over the answer's
  double uncertainty; // from the ratio to the far end of its 95% interval, by the bootstrap
} OfflabRace;

double offlab_median(double *values, int count); // sorts them
void offlab_race_add(OfflabRace *race, OfflabRound round);
// Whether another round is worth its time, when those so far took `seconds`.
bool offlab_race_goes_on(const OfflabRace *race, double seconds);

#endif
