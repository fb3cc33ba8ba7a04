// SPDX-License-Identifier: GPL-2.0
/* Loads for the daemon. They are nearly all kernel time, and idle for most of each second. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "collect/interrupt.h"
#include "collect/module/kernel.h"
#include "collect/module/scope.h"
#include "math/rng.h"
#include "util/alloc.h"

#define BURSTS_A_SECOND 10
#define BURST_ROUNDS 20
#define ROUND_MESSAGES 8
/* About a tenth of a CPU. The daemon's fixed costs alone would be over 1% of a hundredth. */
#define STEADY_ROUNDS 200
/* A varying load keeps its level and its mix for this many bursts. */
#define SPELL 7

static char buffer[32768];
static int pipe_fds[2], zero_fd;

static void require(bool ok)
{
	if (ok)
		return;
	perror("daemon_load");
	exit(1);
}

static void pass_through_pipe(void)
{
	require(write(pipe_fds[1], buffer, 16384) > 0 && read(pipe_fds[0], buffer, 16384) > 0);
}

static void read_zeros(void)
{
	require(read(zero_fd, buffer, sizeof(buffer)) > 0);
}

static void map_pages(void)
{
	void *pages = mmap(NULL, 16384, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	require(pages != MAP_FAILED && !munmap(pages, 16384));
}

static void (*const jobs[])(void) = { pass_through_pipe, read_zeros, map_pages };

static void run_rounds(unsigned long rounds)
{
	for (size_t j = 0; j < ARRAY_SIZE(jobs); j++)
		for (unsigned long i = 0; i < rounds; i++)
			jobs[j]();
}

static void rest(void)
{
	nanosleep(&(struct timespec){ .tv_nsec = 1000000000 / BURSTS_A_SECOND }, NULL);
}

static void vary(unsigned long seed)
{
	struct rng rng;

	for (rng_seed(&rng, seed);;) {
		double level = BURST_ROUNDS * (0.5 + rng_uniform(&rng));
		int counts[ARRAY_SIZE(jobs)];

		for (size_t j = 0; j < ARRAY_SIZE(jobs); j++)
			counts[j] = (int)(level * (0.6 + 0.8 * rng_uniform(&rng)) + 0.5);
		for (int burst = 0; burst < SPELL; burst++, rest())
			for (size_t j = 0; j < ARRAY_SIZE(jobs); j++)
				for (int i = 0; i < counts[j]; i++)
					jobs[j]();
	}
}

/* Prints the nanoseconds for which the whole machine was busy meanwhile. */
static void steady(unsigned long seconds)
{
	const struct scope machine = {};
	struct netlink *link;
	struct error err;
	double before_s;

	require(!kernel_open(&link, &err));
	before_s = scope_cpu_time(&machine, link).busy_s;
	for (unsigned long burst = 0; burst < seconds * BURSTS_A_SECOND; burst++, rest())
		run_rounds(STEADY_ROUNDS);
	printf("%.0f\n", 1e9 * (scope_cpu_time(&machine, link).busy_s - before_s));
	netlink_close(link);
}

/* Prints the nanoseconds of one round, in which each job runs once. */
static void price(unsigned long rounds)
{
	double start = clock_now();

	run_rounds(rounds);
	printf("%.0f\n", 1e9 * (clock_now() - start) / (double)rounds);
}

/* Work that shares next to no function with the rest. */
static void foreign(unsigned long calls)
{
	for (;; rest())
		for (unsigned long i = 0; i < calls; i++)
			require(getrandom(buffer, 256, 0) > 0);
}

static void run_round_with_messages(size_t bytes)
{
	run_rounds(1);
	for (int i = 0; i < ROUND_MESSAGES; i++)
		require(write(pipe_fds[1], buffer, bytes) > 0 && read(pipe_fds[0], buffer, bytes) > 0);
}

/* Up to a page, the size of a message changes the time of the calls, and not their number. */
static void messages(unsigned long bytes)
{
	struct rng rng;

	for (rng_seed(&rng, 1);;) {
		int count = (int)(BURST_ROUNDS * (0.5 + rng_uniform(&rng)));

		for (int burst = 0; burst < SPELL; burst++, rest())
			for (int i = 0; i < count; i++)
				run_round_with_messages(bytes);
	}
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(unsigned long arg);
	} modes[] = {
		{ "vary", vary }, { "steady", steady }, { "price", price }, { "foreign", foreign },
		{ "messages", messages },
	};

	zero_fd = open("/dev/zero", O_RDONLY);
	require(zero_fd >= 0 && !pipe(pipe_fds));
	run_rounds(2);
	for (size_t i = 0; argc == 3 && i < ARRAY_SIZE(modes); i++) {
		if (!strcmp(argv[1], modes[i].name)) {
			modes[i].run(strtoul(argv[2], NULL, 0));
			return 0;
		}
	}
	fputs("usage: daemon_load vary SEED | steady SECONDS | price ROUNDS | foreign CALLS | messages BYTES\n",
	      stderr);
	return 2;
}
