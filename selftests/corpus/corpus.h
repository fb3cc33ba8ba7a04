/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the programs of the corpus share. Each is built twice, with BAD as 0 and
 * as 1, and defines prepare() and step(). The rest are bystanders, which must
 * not be blamed.
 */
#ifndef FNCOST_SELFTESTS_CORPUS_H
#define FNCOST_SELFTESTS_CORPUS_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#ifndef BAD
#define BAD 0
#endif

#if __has_attribute(noipa)
#define __apart __attribute__((noipa))
#else
#define __apart __attribute__((noinline))
#endif

#define INPUT_SIZE 4096

static uint32_t input[INPUT_SIZE];
static uint64_t state;

static void prepare(void);
static uint64_t step(void);

static inline uint32_t draw(void)
{
	state = state * 6364136223846793005ULL + 1442695040888963407ULL;
	return state >> 33;
}

static __apart void read_input(void)
{
	for (int i = 0; i < INPUT_SIZE; i++)
		input[i] = draw();
}

static __apart uint64_t checksum(void)
{
	uint64_t sum = 0;

	for (int i = 0; i < INPUT_SIZE; i++)
		sum = sum * 31 + input[i];
	return sum;
}

static __apart uint64_t count_odd(void)
{
	uint64_t odd = 0;

	for (int i = 0; i < INPUT_SIZE; i++)
		odd += input[i] & 1;
	return odd;
}

/* The argument is a seed for the input and its length; without one, the kernel's is taken. */
int main(int argc, char **argv)
{
	uint64_t sum = 0;

	if (argc > 1)
		state = strtoull(argv[1], NULL, 0);
	else
		memcpy(&state, (void *)getauxval(AT_RANDOM), sizeof(state));
	prepare();
	for (uint32_t steps = 10 + draw() % 3; steps; steps--) {
		read_input();
		sum += checksum() + count_odd() + step();
	}
	return sum == 1;
}

#endif
