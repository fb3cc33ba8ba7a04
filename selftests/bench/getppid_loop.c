// SPDX-License-Identifier: GPL-2.0
/* getppid_loop CALLS FILE: writes to FILE the nanoseconds that each of CALLS calls took. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static double now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1e9 + now.tv_nsec;
}

int main(int argc, char **argv)
{
	long calls = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
	double start_ns, ns_per_call;
	FILE *file;

	if (calls <= 0)
		errx(2, "usage: getppid_loop CALLS FILE");

	start_ns = now_ns();
	for (long i = 0; i < calls; i++)
		getppid();
	ns_per_call = (now_ns() - start_ns) / calls;

	file = fopen(argv[2], "w");
	if (!file || fprintf(file, "%.2f\n", ns_per_call) < 0 || fclose(file))
		err(2, "cannot write %s", argv[2]);
	return 0;
}
