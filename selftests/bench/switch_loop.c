// SPDX-License-Identifier: GPL-2.0
/*
 * switch_loop pipe N: two processes on one CPU pass a byte there and back N times.
 * switch_loop move N: one process moves between the first two CPUs N times.
 * Prints the nanoseconds that this took.
 */
#include <err.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "collect/interrupt.h"

static void move_to(long cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(2, "cannot move to CPU %ld", cpu);
}

static void pass(int to, int from, long rounds)
{
	char byte = 0;

	while (rounds--)
		if (write(to, &byte, 1) != 1 || read(from, &byte, 1) != 1)
			err(2, "cannot pass the byte");
}

/* Under SCHED_BATCH a wake-up preempts nothing, so each round is two switches. */
static double pipe_loop(long rounds)
{
	struct sched_param param = {};
	int there[2], back[2];
	double start, seconds;
	char byte;

	if (sched_setscheduler(0, SCHED_BATCH, &param) || pipe(there) || pipe(back))
		err(2, "cannot set up");
	if (!fork()) {
		close(there[1]);
		while (read(there[0], &byte, 1) == 1 && write(back[1], &byte, 1) == 1)
			;
		_exit(0);
	}
	pass(there[1], back[0], 1);
	start = clock_now();
	pass(there[1], back[0], rounds);
	seconds = clock_now() - start;
	close(there[1]);
	wait(NULL);
	return seconds;
}

static double move_loop(long moves)
{
	double start = clock_now();

	for (long i = 1; i <= moves; i++)
		move_to(i % 2);
	return clock_now() - start;
}

int main(int argc, char **argv)
{
	long n = argc == 3 ? strtol(argv[2], NULL, 10) : 0;

	if (n <= 0 || (strcmp(argv[1], "pipe") != 0 && strcmp(argv[1], "move") != 0))
		errx(2, "usage: switch_loop pipe|move N");
	move_to(0);
	printf("%.0f\n", 1e9 * (!strcmp(argv[1], "pipe") ? pipe_loop(n) : move_loop(n)));
	return 0;
}
