// From the rounds of a race to a ratio, its uncertainty, and whether to go on.
#include "judge/ratio.h"
#include "judge/cases.h"
#include <math.h>
#include <stdlib.h>

enum { RESAMPLES = 400, TAIL = RESAMPLES / 40 }; // 2.5% at each end

// Rounds are added for this long in any case, and for longer while the ratio is not settled.
static const double cheap_seconds = 1, patient_seconds = 10;
static const double settled = 0.02; // of the ratio: a fifth of what grading counts as near an edge

static int ascending(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

double offlab_median(double *values, int count) {
  qsort(values, count, sizeof *values, ascending);
  return count ? values[(count - 1) / 2] : 0;
}

// A disturbance only ever adds time. So the faster half repeats better than the median, which
// jumps between two values when about half of the calls are disturbed.
static double mean_of_faster_half(double *seconds, int count) {
  qsort(seconds, count, sizeof *seconds, ascending);
  int half = (count + 1) / 2;
  double sum = 0;
  for (int i = 0; i < half; i++)
    sum += seconds[i];
  return sum / half;
}

// Of the rounds as they are for `draw` 0, and otherwise of as many drawn from them at random. A
// round is drawn whole, since both sides had the same inputs in it.
static OfflabRound typical(const OfflabRace *race, uint64_t draw) {
  double answers[OFFLAB_MOST_ROUNDS], references[OFFLAB_MOST_ROUNDS];
  for (int i = 0; i < race->count; i++) {
    uint64_t pick = draw ? offlab_mix(offlab_mix(draw) + i) % race->count : (uint64_t)i;
    answers[i] = race->rounds[pick].answer;
    references[i] = race->rounds[pick].reference;
  }
  return (OfflabRound){mean_of_faster_half(answers, race->count),
                       mean_of_faster_half(references, race->count)};
}

void offlab_race_add(OfflabRace *race, OfflabRound round) {
  race->rounds[race->count++] = round;
  race->typical = typical(race, 0);
  race->ratio = race->typical.reference / race->typical.answer;
  double ratios[RESAMPLES];
  for (int i = 0; i < RESAMPLES; i++) {
    OfflabRound drawn = typical(race, i + 1);
    ratios[i] = drawn.reference / drawn.answer;
  }
  qsort(ratios, RESAMPLES, sizeof *ratios, ascending);
  race->uncertainty = fmax(race->ratio - ratios[TAIL], ratios[RESAMPLES - 1 - TAIL] - race->ratio);
}

bool offlab_race_goes_on(const OfflabRace *race, double seconds) {
  if (race->count < OFFLAB_FEWEST_ROUNDS || race->count % 2) // each side goes first equally often
    return true;
  if (race->count == OFFLAB_MOST_ROUNDS)
    return false;
  if (race->uncertainty <= settled * race->ratio)
    return seconds < cheap_seconds;
  return seconds < patient_seconds || race->count < 2 * OFFLAB_FEWEST_ROUNDS;
}
