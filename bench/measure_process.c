/* measure_process PROGRAM ARGUMENT...: runs it, then prints its milliseconds and peak MiB.
 * Started straight from Node, a child would be charged for Node's fork and memory. */
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

extern char **environ;

#ifdef __APPLE__
enum { RSS_UNITS_IN_MIB = 1 << 20 };
#else
enum { RSS_UNITS_IN_MIB = 1 << 10 };
#endif

int main(int argc, char **argv)
{
    struct timespec start, end;
    pid_t child = 0;
    int status = 0;
    clock_gettime(CLOCK_MONOTONIC, &start);
    if (argc < 2 || posix_spawn(&child, argv[1], NULL, NULL, argv + 1, environ) ||
        waitpid(child, &status, 0) < 0 || status) {
        fprintf(stderr, "measure_process: the program did not succeed\n");
        return 1;
    }
    clock_gettime(CLOCK_MONOTONIC, &end);

    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    printf("%.3f %.2f\n",
           (double)(end.tv_sec - start.tv_sec) * 1e3 + (double)(end.tv_nsec - start.tv_nsec) / 1e6,
           (double)usage.ru_maxrss / RSS_UNITS_IN_MIB);
    return 0;
}
