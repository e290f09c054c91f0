/* The seed library, preloaded into every run.
 *
 * It answers the calls that programs seed from out of the run's seed, so that an unmodified
 * program draws afresh under each seed and alike under the same one. It also keeps each clock
 * reading on a tape, from which a replay is answered. Its names are libc's by design. */
#ifndef AJ_SEED_H
#define AJ_SEED_H

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>
#include <time.h>

#include "../board.h"

#define EXPORTED __attribute__((visibility("default")))

/* The function that this library hides, found on first use. */
#define REAL(name)                                                                                 \
    ({                                                                                             \
        static __typeof__(name) *real;                                                             \
        if (!real) real = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                             \
        real;                                                                                      \
    })

#define NS_PER_SECOND INT64_C(1000000000)

struct aj_identity {
    struct aj_board *board;
    uint64_t seed; /* the run's, or for a descendant one derived from it */
    bool is_main;
};

/* identity.c */
const struct aj_identity *aj_identity(void);
void aj_begin_run(void);
void aj_note(uint32_t drew);
pid_t aj_real_pid(void);
pid_t aj_apparent_pid(void);

/* clocks.c */
void aj_reset_clocks(void);
clockid_t aj_clock_of(const struct timespec *deadline);
const struct timespec *aj_real_deadline(const struct timespec *apparent, struct timespec *real);

/* tape.c */
void aj_rewind_tapes(void);
int64_t aj_shown_ns(enum aj_clock);
int64_t aj_read_through_tape(enum aj_clock, int64_t (*read_ns)(enum aj_clock));

/* entropy.c */
void aj_reset_entropy(void);
unsigned aj_draw_count(void);

/* warm.c */
bool aj_asked_to_serve(void);
ssize_t aj_serve_forks(char *words, size_t room);

#endif
