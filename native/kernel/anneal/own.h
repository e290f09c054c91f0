/* A model of your own. Write two types and four functions,
 *
 *     void start(State *state, anneal_random *random);
 *     double energy(const State *state);
 *     double propose(const State *state, Move *move, anneal_random *random, double temperature);
 *     void commit(State *state, const Move *move);
 *
 * where `propose` fills in a move and returns its change in energy, or INFINITY to pass. Then
 *
 *     ANNEAL_MODEL(solve, State, Move, start, energy, propose, commit)
 *
 * defines `anneal_result solve(anneal_options options, State *best)`. A state is copied byte by
 * byte, so whatever changes must lie inside it. */
#ifndef ANNEAL_OWN_H
#define ANNEAL_OWN_H

#include "loop.h"
#include "own_steps.h"

typedef struct {
    const anneal_own_steps *steps;
    const void *blank;
    void *state, *best, *spare, *move;
    int checks;
    anneal_chain *chain;
} anneal_own_state;

static inline void anneal_own_commit(void *self, const void *move) {
    anneal_own_state *own = (anneal_own_state *)self;
    own->steps->commit(own->state, move);
}

static inline void anneal_own_save(void *self) {
    anneal_own_state *own = (anneal_own_state *)self;
    memcpy(own->best, own->state, own->steps->state_size);
}

/* When checking, makes the proposed move on a spare copy to compare the claim with the energy. */
static inline double anneal_own_propose(void *self, void *move, anneal_random *random,
                                        double temperature, double threshold) {
    anneal_own_state *own = (anneal_own_state *)self;
    const anneal_own_steps *steps = own->steps;
    if (!own->checks) return steps->propose(own->state, move, random, temperature, threshold);
    double before = steps->energy(own->state);
    double rise = steps->propose(own->state, move, random, temperature, threshold);
    memcpy(own->spare, own->state, steps->state_size);
    if (rise != INFINITY) steps->commit(own->spare, move);
    anneal_verify(own->chain, rise == INFINITY ? 0 : rise, before, steps->energy(own->spare));
    return own->chain->status ? NAN : rise;
}

static inline double anneal_own_start(void *self, anneal_chain *chain, const void *from) {
    anneal_own_state *own = (anneal_own_state *)self;
    size_t size = own->steps->state_size;
    own->chain = chain;
    chain->save_gap = anneal_save_gap(size);
    if (from || own->blank)
        memcpy(own->state, from ? from : own->blank, size);
    else
        memset(own->state, 0, size);
    if (!from) own->steps->start(own->state, &chain->random);
    return own->steps->energy(own->state);
}

static inline double anneal_own_trial(void *self, anneal_chain *chain) {
    anneal_own_state *own = (anneal_own_state *)self;
    double rise = anneal_own_propose(own, own->move, &chain->random, chain->temperature, INFINITY);
    if (isfinite(rise)) anneal_own_commit(own, own->move);
    return rise;
}

static inline int64_t anneal_own_sweep(void *self, anneal_chain *chain, int64_t steps) {
    anneal_own_state *own = (anneal_own_state *)self;
    if (!own->checks) return own->steps->sweep(own->state, chain, steps);
    return anneal_metropolis(chain, steps, own, own->move, anneal_own_propose, anneal_own_commit,
                             anneal_own_save);
}

static inline anneal_rank anneal_own_finish(void *self, anneal_chain *chain, void *best,
                                            void *last) {
    anneal_own_state *own = (anneal_own_state *)self;
    if (chain->unsaved) anneal_own_save(own);
    double energy = own->steps->energy(own->best);
    chain->above = own->steps->energy(own->state) - energy;
    if (energy < chain->record) memcpy(best, own->best, own->steps->state_size);
    if (last) memcpy(last, own->state, own->steps->state_size);
    return anneal_conclude(chain, energy);
}

/* Before `start` is called, the state is a copy of `blank`, or all zeros if that is null. */
static inline anneal_result anneal_own(const anneal_own_steps *steps, const void *blank,
                                       anneal_options options, void *best) {
    double began = anneal_clock();
    size_t size = steps->state_size, states = (3 * size + 63) / 64 * 64;
    char *room = (char *)calloc(states + steps->move_size + 64, 1);
    if (!room) return anneal_failure(ANNEAL_NO_MEMORY);
    char *state = room + -(uintptr_t)room % 64;
    anneal_own_state own = {steps,          blank,         state, state + size, state + 2 * size,
                            state + states, options.check, NULL};
    anneal_model model = anneal_model_of(&own, anneal_own_start, anneal_own_trial, anneal_own_sweep,
                                         anneal_own_finish);
    anneal_result result = anneal_run_model(&model, options, best, began);
    free(room);
    return result;
}

#ifdef __cplusplus
#define ANNEAL_IS_PLAIN(type)                                                                      \
    static_assert(__is_trivially_copyable(type), #type " is copied byte by byte: use plain "       \
                                                       "arrays");
#else
#define ANNEAL_IS_PLAIN(type)
#endif

#define ANNEAL_MODEL(name, State, Move, start, energy, propose, commit)                            \
    ANNEAL_IS_PLAIN(State)                                                                         \
    ANNEAL_IS_PLAIN(Move)                                                                          \
    ANNEAL_OWN_STEPS(name##_steps, State, Move, start, energy, propose, commit)                    \
    static inline anneal_result name(anneal_options options, State *best) {                        \
        return anneal_own(&name##_steps, NULL, options, best);                                     \
    }

#endif
