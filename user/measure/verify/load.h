/* SPDX-License-Identifier: GPL-2.0 */
/* Work that is known without measuring it. */
#ifndef FNCOST_MEASURE_VERIFY_LOAD_H
#define FNCOST_MEASURE_VERIFY_LOAD_H

#include "util/api.h"

#define LOAD_COUNTED "write_full"
#define LOAD_TIMED "read_zero"
/* Unwinding by frame pointers skips LOAD_TIMED while that is in a leaf. */
#define LOAD_TIMED_CALLER "vfs_read"

struct load {
	int full, zero;
	int pipe[2], sockets[2];
	char *buffer;
};

typedef void load_function(const struct load *load, unsigned long times);

/* Close it even if this fails. */
int load_open(struct load *load, struct error *err);
void load_close(struct load *load);

/* Calls LOAD_COUNTED, which nothing else on a machine has a use for. */
load_function load_count;
/* Both call LOAD_TIMED: for some microseconds, and for next to nothing. */
load_function load_long_read, load_short_read;
/* Files, pipes, sockets and memory: some hundreds of functions. */
load_function load_mixed;
/* Runs that many instructions, an even number. */
load_function load_instructions;

#endif
