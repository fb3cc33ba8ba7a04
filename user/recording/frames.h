/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The stacks of a recording's profile runs, as a tree. A root is named for the
 * event, and below it come the three places: FRAME_USER, FRAME_ENTRY and FRAME_KERNEL.
 */
#ifndef FNCOST_RECORDING_FRAMES_H
#define FNCOST_RECORDING_FRAMES_H

#include <stdint.h>

#include "util/api.h"

#define FRAME_USER	"[user]"
/* Stacks with no function that ftrace can trace: the ways into the kernel and out of it. */
#define FRAME_ENTRY	"[entry]"
#define FRAME_KERNEL	"[kernel]"
/* Below FRAME_ENTRY: the way out of a system call, where only an NMI can come in. */
#define FRAME_RETURN	"[system call return]"
#define FRAME_UNKNOWN	"[unknown]"

/* Of the tree, so that every walk up it is short. */
#define MAX_FRAME_DEPTH 128

struct call_frame {
	int parent;		/* an earlier frame, or -1 */
	unsigned int depth;	/* 0 for a root */
	uint32_t offset;	/* in the function: of the instruction, or of a byte within the call */
	const char *name;
};

struct frames {
	struct call_frame *items;
	size_t nr;
	struct names keys;	/* private: holds the names */
};

/* The samples of a run that ended in one frame. */
struct stack_total {
	uint32_t frame;
	double samples;
	double weight;		/* the events that they stand for */
};

/* The index of the equal frame if there is one, else of a new one. */
uint32_t frames_add(struct frames *frames, int parent, const char *name, uint32_t offset);
/* The name of the frame at @depth on the way to @frame; or of @frame, if that is not so deep. */
const char *frames_name_at(const struct frames *frames, uint32_t frame, unsigned int depth);
void frames_clear(struct frames *frames);

/* Sort by frame, and join those of one frame. Returns how many are left. */
size_t stack_totals_normalize(struct stack_total *totals, size_t nr);

#endif
