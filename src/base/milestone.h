/* How far one job has come, for the later jobs of the same jobs_run to wait on. Jobs are begun in
 * order, so waiting for an earlier one cannot deadlock, however few threads there are. */
#pragma once

#include <pthread.h>
#include <stdint.h>

/* A thread that waits first yields this often, since many waits are shorter than the time that a
 * sleeping core takes to wake. */
enum { TRIES_BEFORE_SLEEP = 500 };

typedef struct milestone {
    pthread_mutex_t lock;
    pthread_cond_t moved;
    _Atomic uint32_t reached;
} milestone;

#define MILESTONE_START                                                                            \
    {                                                                                              \
        PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0                                     \
    }

/* What the job wrote before this is then safe to read for those that waited. */
void milestone_reach(milestone *m, uint32_t step);
void milestone_await(milestone *m, uint32_t step);
void milestone_free(milestone *m);
