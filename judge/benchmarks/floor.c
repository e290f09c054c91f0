/* The least that any judge must do: `floor RUNS JOBS PROGRAM INPUT` spawns and waits. */
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    int runs = atoi(argv[1]), jobs = atoi(argv[2]), failed = 0, status;
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, 0, argv[4], O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&streams, 1, "/dev/null", O_WRONLY, 0);
    for (int job = 0; job < jobs; job++) {
        if (fork() != 0) continue;
        for (int run = job; run < runs; run += jobs) {
            pid_t child;
            char *arguments[] = {argv[3], NULL}, *variables[] = {NULL};
            if (posix_spawn(&child, argv[3], &streams, NULL, arguments, variables)) return 1;
            if (waitpid(child, &status, 0) < 0 || status) return 1;
        }
        return 0;
    }
    while (wait(&status) > 0) failed |= status;
    return failed != 0;
}
