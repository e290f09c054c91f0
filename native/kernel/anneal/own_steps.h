/* The part of a user's model that is compiled with the user's functions, so that they inline.
 * It is kept apart from the loop because Python compiles it while a solution's clock runs. */
#ifndef ANNEAL_OWN_STEPS_H
#define ANNEAL_OWN_STEPS_H

#include "chain.h"

typedef struct {
    size_t state_size, move_size;
    void (*start)(void *state, anneal_random *random);
    double (*energy)(void *state);
    anneal_proposer *propose;
    void (*commit)(void *state, const void *move);
    anneal_sweeper *sweep;
} anneal_own_steps;

/* The best state lies right after the current one. */
#define ANNEAL_OWN_STEPS(name, State, Move, start, energy, propose, commit)                        \
    static void name##_start(void *anneal_state, anneal_random *anneal_source) {                   \
        start((State *)anneal_state, anneal_source);                                               \
    }                                                                                              \
    static double name##_energy(void *anneal_state) { return energy((State *)anneal_state); }      \
    static double name##_propose(void *anneal_state, void *anneal_move,                            \
                                 anneal_random *anneal_source, double anneal_heat,                 \
                                 double anneal_threshold) {                                        \
        (void)anneal_threshold;                                                                    \
        return propose((State *)anneal_state, (Move *)anneal_move, anneal_source, anneal_heat);    \
    }                                                                                              \
    static void name##_commit(void *anneal_state, const void *anneal_move) {                       \
        commit((State *)anneal_state, (Move *)anneal_move);                                        \
    }                                                                                              \
    static void name##_save(void *anneal_state) {                                                  \
        memcpy((char *)anneal_state + sizeof(State), anneal_state, sizeof(State));                 \
    }                                                                                              \
    __attribute__((flatten)) static int64_t name##_sweep(void *__restrict anneal_state,            \
                                                         anneal_chain *__restrict anneal_walk,     \
                                                         int64_t anneal_count) {                   \
        Move anneal_move;                                                                          \
        memset((void *)&anneal_move, 0, sizeof anneal_move);                                       \
        return anneal_metropolis(anneal_walk, anneal_count, anneal_state, &anneal_move,            \
                                 name##_propose, name##_commit, name##_save);                      \
    }                                                                                              \
    static const anneal_own_steps name = {sizeof(State), sizeof(Move),   name##_start,             \
                                          name##_energy, name##_propose, name##_commit,            \
                                          name##_sweep};

#endif
