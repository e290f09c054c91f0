/* Which run this process belongs to, and the process id that it sees. */
#include "seed.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Above every real id, so that the one shown to a run names no other process. */
enum { FIRST_APPARENT_PID = 1 << 22, APPARENT_PIDS = 1 << 22, HEAP_SHIFTS = 8000 };

static struct aj_identity identity;
static uint64_t forks;

pid_t aj_real_pid(void) { return REAL(getpid)(); }

/* Under a debugger there is no board, and a program that the run started may have lost it. */
static struct aj_board *find_board(void) {
    uint32_t magic = 0;
    int access = PROT_READ | PROT_WRITE;
    if (pread(AJ_BOARD_FD, &magic, sizeof magic, offsetof(struct aj_board, magic)) > 0 &&
        magic == AJ_BOARD_MAGIC)
        return mmap(NULL, sizeof(struct aj_board), access, MAP_SHARED, AJ_BOARD_FD, 0);
    struct aj_board *own = mmap(NULL, sizeof *own, access, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const char *seed = getenv("JUDGE_SEED");
    bool in_a_run = getenv("JUDGE_STACK_SHIFT") != NULL;
    own->main_pid = in_a_run ? 0 : aj_real_pid();
    own->seed = in_a_run || !seed ? (uint64_t)aj_real_pid() : strtoull(seed, NULL, 10);
    own->reseed = getenv("JUDGE_RESEED") != NULL;
    own->speed = 1;
    return own;
}

void aj_begin_run(void) {
    struct aj_board *board = identity.board;
    identity.is_main = board->main_pid == aj_real_pid();
    identity.seed = board->seed;
    if (!identity.is_main)
        identity.seed =
            aj_mix(board->seed) + __atomic_add_fetch(&board->descendants, 1, __ATOMIC_RELAXED);
    if (identity.is_main) board->drew |= AJ_REACHED;
}

/* Other libraries' constructors may call in before this one's has run. */
const struct aj_identity *aj_identity(void) {
    if (!identity.board) {
        identity.board = find_board();
        aj_begin_run();
    }
    return &identity;
}

__attribute__((constructor)) static void start(void) {
    /* Some programs seed from the address of `new char`. A larger block would not be on the heap.
     */
    static void *volatile shift;
    shift = malloc(aj_mix(~aj_identity()->seed) % HEAP_SHIFTS * 16);
    (void)shift;
}

void aj_note(uint32_t drew) {
    struct aj_board *board = aj_identity()->board;
    if (!(board->drew & drew)) __atomic_or_fetch(&board->drew, drew, __ATOMIC_RELAXED);
}

EXPORTED pid_t fork(void) {
    uint64_t child_seed = aj_mix(aj_identity()->seed ^ aj_mix(++forks));
    pid_t child = REAL(fork)();
    if (child == 0) identity.seed = child_seed, identity.is_main = false;
    return child;
}

pid_t aj_apparent_pid(void) {
    return FIRST_APPARENT_PID + (pid_t)(aj_mix(aj_identity()->board->seed + 1) % APPARENT_PIDS);
}

static pid_t apparent(pid_t pid) {
    return pid == aj_identity()->board->main_pid ? aj_apparent_pid() : pid;
}

static pid_t real(pid_t pid) {
    return pid == aj_apparent_pid() ? aj_identity()->board->main_pid : pid;
}

EXPORTED pid_t getpid(void) {
    aj_note(AJ_DREW_ENTROPY);
    return apparent(aj_real_pid());
}

EXPORTED pid_t getppid(void) { return apparent(REAL(getppid)()); }

EXPORTED int kill(pid_t pid, int signal) { return REAL(kill)(real(pid), signal); }
