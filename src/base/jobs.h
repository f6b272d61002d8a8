/* A loop spread over threads. See midori_run_jobs for the contract. */
#pragma once

#include <stdint.h>

enum { MAX_THREADS = 256 };

typedef void job_function(void *user, uint32_t index, uint32_t worker);

/* How many workers jobs_run will use: at least 1. */
uint32_t jobs_workers(uint32_t threads, uint32_t count);
void jobs_run(uint32_t threads, uint32_t count, job_function *job, void *user);
