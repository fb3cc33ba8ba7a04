/* SPDX-License-Identifier: GPL-2.0 */
#ifndef FNCOST_SELFTESTS_CORPUS_THREADS_H
#define FNCOST_SELFTESTS_CORPUS_THREADS_H

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

#define THREADS 4

/* Run @work at once on CPUs far apart, each with its number as the argument. */
static void on_each_thread(void *(*work)(void *))
{
	pthread_t threads[THREADS];
	cpu_set_t allowed;
	int cpu = -1, seen = 0;

	sched_getaffinity(0, sizeof(allowed), &allowed);
	for (long i = 0; i < THREADS; i++) {
		pthread_attr_t attr;
		cpu_set_t one;

		while (seen <= i * CPU_COUNT(&allowed) / THREADS)
			seen += !!CPU_ISSET(++cpu, &allowed);
		CPU_ZERO(&one);
		CPU_SET(cpu, &one);
		pthread_attr_init(&attr);
		pthread_attr_setaffinity_np(&attr, sizeof(one), &one);
		if (pthread_create(&threads[i], &attr, work, (void *)i))
			abort();
		pthread_attr_destroy(&attr);
	}
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

#endif
