/* SPDX-License-Identifier: GPL-2.0 */
/* Empty functions that every session probes, to prove and price its probes. */
#ifndef FNCOST_TARGET_H
#define FNCOST_TARGET_H

/* Enough that a caller's own prologue is no part of the price of a call. */
#define FNCOST_TARGET_CALLS 8

enum fncost_target {
	FNCOST_TARGET_LEAF,
	FNCOST_TARGET_CALLER,		/* calls LEAF, FNCOST_TARGET_CALLS times */
	FNCOST_TARGET_JUMPER,		/* ends in a tail call to LEAF */
	FNCOST_TARGET_JUMPER_CALLER,	/* calls JUMPER as often */
	FNCOST_TARGET_DIRECT_CALLER,	/* calls DIRECT as often */
	FNCOST_TARGET_KEEPER,		/* never called: it keeps a filter from being empty */
	FNCOST_TARGET_DIRECT,		/* a twin of LEAF, with a direct call or else no probe */
	FNCOST_NR_TARGETS
};

extern void (*const fncost_targets[FNCOST_NR_TARGETS])(void);

/* Call LEAF, DIRECT, or a twin that has no probe, @times times. */
void fncost_target_repeat(unsigned int times);
void fncost_target_repeat_direct(unsigned int times);
void fncost_target_repeat_bare(unsigned int times);

#endif
