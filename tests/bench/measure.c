/*
 * measure RUNS COMMAND...: prints the least wall time of the runs, in seconds, and the most memory
 * that any one process took, in MiB. The command's output is thrown away; if it fails, so does
 * this.
 */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char **argv)
{
    posix_spawn_file_actions_t actions;
    struct rusage usage;
    double best = 0;

    if (argc < 3)
        return EXIT_FAILURE;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    for (long runs = strtol(argv[1], NULL, 10); runs > 0; runs--) {
        const double start = now();
        pid_t child;
        int status;

        if (posix_spawnp(&child, argv[2], &actions, NULL, argv + 2, environ) != 0 ||
            waitpid(child, &status, 0) < 0 || status != 0) {
            fprintf(stderr, "measure: %s failed\n", argv[2]);
            return EXIT_FAILURE;
        }

        const double taken = now() - start;

        if (best == 0 || taken < best)
            best = taken;
    }
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("%.6f %.1f\n", best, (double)usage.ru_maxrss / 1024);
    return EXIT_SUCCESS;
}
