#include "base/milestone.h"

#include <sched.h>

void milestone_reach(milestone *m, uint32_t step)
{
    pthread_mutex_lock(&m->lock);
    m->reached = step;
    pthread_cond_broadcast(&m->moved);
    pthread_mutex_unlock(&m->lock);
}

void milestone_await(milestone *m, uint32_t step)
{
    for (int i = 0; i < TRIES_BEFORE_SLEEP && m->reached < step; i++) sched_yield();
    pthread_mutex_lock(&m->lock);
    while (m->reached < step) pthread_cond_wait(&m->moved, &m->lock);
    pthread_mutex_unlock(&m->lock);
}

void milestone_free(milestone *m)
{
    pthread_cond_destroy(&m->moved);
    pthread_mutex_destroy(&m->lock);
}
