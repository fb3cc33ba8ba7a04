// SPDX-License-Identifier: GPL-2.0
/*
 * Times loops that have equally many instructions. Hardware takes far longer
 * to divide than to add, and an emulator far longer with subnormal numbers,
 * which it cannot leave to the host's FPU.
 */
#include <float.h>
#include <math.h>

#include "collect/machine/icount.h"

#define TRIALS		9
/* An emulated POWER's loops differ by only a fifth, which a busy host might once make up. */
#define ROUNDS		2
#define MIN_TURNS	1024
#define MAX_TURNS	32768
/* Long beside the step of any clock source, and short beside the tick. */
#define LOOP_S		100e-6
#define TOLERANCE	0.01

static void __attribute__((noinline)) add(double start, double by, unsigned int turns)
{
	for (volatile double x = start; turns; turns--)
		x = x + by;
}

static void __attribute__((noinline)) divide(double start, double by, unsigned int turns)
{
	for (volatile double x = start; turns; turns--)
		x = x / by;
}

/* An interrupt, or another virtual CPU's turn, can only add to a trial. */
static double least_s(double (*now)(void), void (*loop)(double, double, unsigned int),
		      double start, unsigned int turns)
{
	/* Hidden from the compiler, which would otherwise make a loop for each caller. */
	void (*volatile call)(double, double, unsigned int) = loop;
	double least = INFINITY;

	for (int i = 0; i < TRIALS; i++) {
		double began = now();

		call(start, 1.0000001, turns);
		least = fmin(least, now() - began);
	}
	return least;
}

static bool same(double a, double b)
{
	return fabs(a - b) < TOLERANCE * b;
}

/* To a coarse clock all loops are alike, so it has to tell a longer one as well. */
static bool all_alike(double (*now)(void), unsigned int turns)
{
	double add_s = least_s(now, add, M_PI, turns);

	return same(least_s(now, divide, M_PI, turns), add_s) &&
	       same(least_s(now, divide, DBL_MIN / M_PI, turns), add_s) &&
	       same(least_s(now, add, M_PI, turns + turns / 8), add_s * 9 / 8);
}

bool icount_detect(double (*now)(void))
{
	unsigned int turns = MIN_TURNS;

	while (turns < MAX_TURNS && least_s(now, add, M_PI, turns) < LOOP_S)
		turns *= 2;
	for (int round = 0; round < ROUNDS; round++)
		if (!all_alike(now, turns))
			return false;
	return true;
}
