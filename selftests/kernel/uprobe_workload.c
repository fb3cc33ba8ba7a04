// SPDX-License-Identifier: GPL-2.0
/* uprobe_workload JOB N: a program whose calls, and their instructions, are known. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "uprobe_workload.h"

#define KEPT __attribute__((noinline, used))

static KEPT void app_leaf(void)
{
	spin(LEAF_NS);
}

static KEPT void app_jumper(void)
{
	spin(JUMPER_NS);
	app_leaf();
}

static KEPT void app_parent(void)
{
	app_leaf();
	app_leaf();
	app_jumper();
	spin(PARENT_NS);
}

static KEPT void app_recurse(long depth)
{
	if (depth > 1)
		app_recurse(depth - 1);
	spin(LEAF_NS);
}

static KEPT void app_sleep(void)
{
	usleep(SLEEP_NS / 1000);
	spin(LEAF_NS);
}

static KEPT void *app_repeat(void *times)
{
	for (long i = 0; i < *(long *)times; i++)
		app_parent();
	return NULL;
}

/* Both processes return from this. */
static KEPT pid_t app_fork(void)
{
	pid_t pid = fork();

	spin(LEAF_NS);
	return pid;
}

static KEPT void app_exec(char *self, char *times)
{
	execlp(self, self, "calls", times, NULL);
	exit(1);
}

static void run_threads(long times)
{
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, app_repeat, &times);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

static int run_fork(long times)
{
	pid_t pid = app_fork();
	int status = 0;

	app_repeat(&times);
	return pid && (waitpid(pid, &status, 0) != pid || status);
}

static void run_malloc(long times)
{
	while (times--) {
		void *volatile block = malloc(1);

		free(block);
		getppid();
	}
}

int main(int argc, char **argv)
{
	long n = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
	const char *job = argc == 3 ? argv[1] : "";

	if (!strcmp(job, "calls"))
		app_repeat(&n);
	else if (!strcmp(job, "threads"))
		run_threads(n);
	else if (!strcmp(job, "fork"))
		return run_fork(n);
	else if (!strcmp(job, "exec"))
		app_exec(argv[0], argv[2]);
	else if (!strcmp(job, "recurse"))
		app_recurse(n);
	else if (!strcmp(job, "sleep"))
		app_sleep();
	else if (!strcmp(job, "malloc"))
		run_malloc(n);
	else
		return 2;
	return 0;
}
