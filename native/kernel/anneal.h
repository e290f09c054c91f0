/* Simulated annealing for C and C++ with GCC or Clang. Link with -lm.
 *
 *     int order[1000];
 *     anneal_result result = anneal_tour(n, points, 0, anneal_for_seconds(0.9), order);
 *
 * Each model is one function that takes the problem, the options and room for the best state.
 * `annealjudge export FILE` inlines the models that FILE uses, so that it can be submitted. */
#ifndef ANNEAL_H
#define ANNEAL_H

/* Contestants often define it as long long. */
#pragma push_macro("int")
#undef int

#include "anneal/arrangement.h"
#include "anneal/box.h"
#include "anneal/median.h"
#include "anneal/own.h"
#include "anneal/polynomial.h"
#include "anneal/tour.h"

#pragma pop_macro("int")

#endif
