/* The outermost loop starts a team of threads, which the loops inside its jobs share. A thread that
 * has run out of jobs joins one of those, so a long job need not end alone, and no more threads
 * run than were asked for. */
#define _GNU_SOURCE /* sched_getaffinity */
#include "base/jobs.h"

#include "base/maths.h"
#include "base/milestone.h"
#include "base/runtime.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

typedef struct job_queue {
    job_function *job;
    void *user;
    uint32_t count;
    const midori_runtime *runtime; /* the caller's */
    atomic_uint_fast64_t next;

    struct job_team *team;
    const struct job_queue *outer; /* the loop from one of whose jobs it is run, or NULL */
    /* Under the team's lock. */
    struct job_queue *newer;
    uint32_t wanted, joined, helping; /* workers */
} job_queue;

typedef struct job_team {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    _Atomic uint32_t changes;
    job_queue *oldest;       /* NULL once the outermost loop has ended */
    uint32_t limit, started; /* of threads: the limit counts the first caller's too */
    pthread_t threads[MAX_THREADS];
} job_team;

/* The loop whose job this thread is in. */
static _Thread_local const job_queue *running;

static uint32_t core_count(void)
{
#ifdef __linux__
    /* A cluster job or a container may have fewer cores than the machine. */
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return (uint32_t)CPU_COUNT(&allowed);
#endif
#ifdef _WIN32
    long cores = pthread_num_processors_np();
#else
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#endif
    return cores > 0 ? (uint32_t)cores : 1;
}

uint32_t jobs_workers(uint32_t threads, uint32_t count)
{
    if (!threads) threads = runtime_current()->thread_count;
    return clamp_u(min_u(threads ? threads : core_count(), count), 1, MAX_THREADS);
}

/* Each worker takes the next job until none is left, so one alone can do them all. */
static void work(void *argument, uint32_t worker)
{
    job_queue *queue = argument;
    const midori_runtime *before = midori_use_runtime(queue->runtime);
    const job_queue *outer = running;
    if (queue->team) running = queue;
    for (uint64_t i; (i = atomic_fetch_add(&queue->next, 1)) < queue->count;)
        queue->job(queue->user, (uint32_t)i, worker);
    running = outer;
    midori_use_runtime(before);
}

static bool is_inside(const job_queue *queue, const job_queue *outer)
{
    while (queue && queue != outer) queue = queue->outer;
    return queue != NULL;
}

/* Call these two with the lock held. */
static void announce_change(job_team *team)
{
    team->changes++;
    pthread_cond_broadcast(&team->changed);
}

static void await_change(job_team *team)
{
    const uint32_t seen = team->changes;
    pthread_mutex_unlock(&team->lock);
    for (int i = 0; i < TRIES_BEFORE_SLEEP && team->changes == seen; i++) sched_yield();
    pthread_mutex_lock(&team->lock);
    if (team->changes == seen) pthread_cond_wait(&team->changed, &team->lock);
}

/* Works on the oldest loop inside `outer` that has room and jobs left, or else waits for a change.
 * Call it with the lock held. */
static void help_or_wait(job_team *team, const job_queue *outer)
{
    job_queue *queue = team->oldest;
    while (queue && (queue->joined == queue->wanted || atomic_load(&queue->next) >= queue->count ||
                     !is_inside(queue, outer)))
        queue = queue->newer;
    if (!queue) {
        await_change(team);
        return;
    }
    const uint32_t worker = queue->joined++;
    queue->helping++;
    pthread_mutex_unlock(&team->lock);
    work(queue, worker);
    pthread_mutex_lock(&team->lock);
    if (--queue->helping == 0) announce_change(team);
}

static void *serve(void *argument)
{
    job_team *team = argument;
    pthread_mutex_lock(&team->lock);
    while (team->oldest) help_or_wait(team, team->oldest);
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

/* Where the team's list has `queue`, or its end for NULL. */
static job_queue **link_to(job_team *team, const job_queue *queue)
{
    job_queue **link = &team->oldest;
    while (*link != queue) link = &(*link)->newer;
    return link;
}

static void run_in_team(job_team *team, job_queue *queue, uint32_t threads)
{
    queue->team = team;
    pthread_mutex_lock(&team->lock);
    *link_to(team, NULL) = queue;
    team->limit = max_u(team->limit, threads);
    /* If a thread cannot start, the others do its share. */
    for (uint32_t i = 1; i < queue->wanted && team->started + 1 < team->limit; i++)
        team->started += pthread_create(&team->threads[team->started], NULL, serve, team) == 0;
    announce_change(team);
    pthread_mutex_unlock(&team->lock);

    work(queue, 0);

    /* Meanwhile it takes only jobs that this loop is waiting for. */
    pthread_mutex_lock(&team->lock);
    while (queue->helping) help_or_wait(team, queue);
    *link_to(team, queue) = queue->newer;
    if (!team->oldest) announce_change(team);
    pthread_mutex_unlock(&team->lock);
}

/* Sleeping through a thread's exit costs a large tree a twentieth of its time. */
static void join(pthread_t thread)
{
#ifdef __GLIBC__
    for (int i = 0; i < TRIES_BEFORE_SLEEP; i++) {
        if (pthread_tryjoin_np(thread, NULL) == 0) return;
        sched_yield();
    }
#endif
    pthread_join(thread, NULL);
}

void jobs_run(uint32_t threads, uint32_t count, job_function *job, void *user)
{
    const midori_runtime *runtime = runtime_current();
    threads = jobs_workers(threads, MAX_THREADS);
    job_queue queue = {.job = job,
                       .user = user,
                       .count = count,
                       .runtime = runtime,
                       .outer = running,
                       .wanted = min_u(threads, count),
                       .joined = 1};
    if (queue.wanted <= 1) {
        work(&queue, 0);
    } else if (runtime->run_tasks) {
        runtime->run_tasks(runtime->user, queue.wanted, work, &queue);
    } else if (running) {
        run_in_team(running->team, &queue, threads);
    } else {
        job_team team = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
        run_in_team(&team, &queue, threads);
        for (uint32_t i = 0; i < team.started; i++) join(team.threads[i]);
        pthread_cond_destroy(&team.changed);
        pthread_mutex_destroy(&team.lock);
    }
}
