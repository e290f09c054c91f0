/* Clock readings, recorded during a run and fed back in its replay.
 *
 * A loop may read the clock forty million times a second. So after its first readings a clock
 * moves in steps of 50 microseconds, or a 16,384th of its reading, and the tape counts repeats. */
#include "seed.h"

#include <string.h>

enum { EXACT_READINGS = 4096, LEAST_STEP_NS = 50000, STEP_SHIFT = 14 };

static struct head {
    int64_t shown_ns;
    uint32_t position, repeats_used;
    bool busy;
} heads[AJ_CLOCKS];

void aj_rewind_tapes(void) { memset(heads, 0, sizeof heads); }

int64_t aj_shown_ns(enum aj_clock clock) { return heads[clock].shown_ns; }

static void record(struct aj_board *board, enum aj_clock clock, int64_t now_ns) {
    struct head *head = &heads[clock];
    struct aj_reading *tape = board->tapes[clock];
    uint32_t length = head->position;
    int64_t advance = now_ns > head->shown_ns ? now_ns - head->shown_ns : 0;
    if (length >= EXACT_READINGS && (advance < LEAST_STEP_NS || advance < now_ns >> STEP_SHIFT)) {
        tape[length - 1].repeats++;
        return;
    }
    head->shown_ns += advance;
    for (; advance > UINT32_MAX && length < AJ_TAPE_LENGTH; advance -= UINT32_MAX)
        tape[length++] = (struct aj_reading){UINT32_MAX, 0};
    if (length < AJ_TAPE_LENGTH) tape[length++] = (struct aj_reading){advance, 1};
    board->tape_lengths[clock] = head->position = length;
}

/* Returns false at the end of the tape. */
static bool play(const struct aj_board *board, enum aj_clock clock) {
    struct head *head = &heads[clock];
    const struct aj_reading *tape = board->tapes[clock];
    while (head->position == 0 || head->repeats_used == tape[head->position - 1].repeats) {
        if (head->position == board->tape_lengths[clock]) return false;
        head->shown_ns += tape[head->position++].advance_ns;
        head->repeats_used = 0;
    }
    head->repeats_used++;
    return true;
}

int64_t aj_read_through_tape(enum aj_clock clock, int64_t (*read_ns)(enum aj_clock)) {
    const struct aj_identity *identity = aj_identity();
    struct head *head = &heads[clock];
    if (!identity->is_main) return read_ns(clock);
    /* Waiting for another thread could deadlock a signal handler. */
    if (__atomic_test_and_set(&head->busy, __ATOMIC_ACQUIRE)) return head->shown_ns;
    if (!identity->board->replaying) {
        record(identity->board, clock, read_ns(clock));
    } else if (!play(identity->board, clock)) {
        int64_t now_ns = read_ns(clock);
        if (now_ns > head->shown_ns) head->shown_ns = now_ns;
    }
    int64_t shown_ns = head->shown_ns;
    __atomic_clear(&head->busy, __ATOMIC_RELEASE);
    return shown_ns;
}
